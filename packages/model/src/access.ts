export const ACCESS_LEVELS = ['full', 'read'] as const;
export type AccessLevel = (typeof ACCESS_LEVELS)[number];
