export const SEARCH_KINDS = ['path', 'symbol', 'string', 'code'] as const;
export type SearchKind = (typeof SEARCH_KINDS)[number];

export const SEARCH_MODES = ['substring', 'identifier', 'regex'] as const;
export type SearchMode = (typeof SEARCH_MODES)[number];
