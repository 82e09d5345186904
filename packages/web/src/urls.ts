// View state is stored in the URL, so that bookmarks, shared links and the browser's Back button restore it.

export type QueryParams = Record<string, string | null | undefined>;

/** Applies `changes` to `baseQuery` and appends the result to `path`. Null or undefined removes a parameter. */
export function buildUrl(path: string, changes: QueryParams, baseQuery = ''): string {
  const query = new URLSearchParams(baseQuery);
  for (const [key, value] of Object.entries(changes)) {
    if (typeof value === 'string') query.set(key, value);
    else query.delete(key);
  }
  return query.size > 0 ? `${path}?${query}` : path;
}

export const getImportUrl = (id: string) => `/imports/${id}`;

export const getFilesUrl = (id: string, path?: string) => buildUrl(`/imports/${id}/files`, { path });

export const getProgramsUrl = (id: string) => `/imports/${id}/programs`;

export const getJobUrl = (id: string) => `/jobs/${id}`;

export const getCodeUrl = (analysisId: string, functionAddress?: string, extraParams: QueryParams = {}) =>
  buildUrl(`/code/${analysisId}`, { at: functionAddress, ...extraParams });

export const getReleasesUrl = (product: string) => buildUrl('/releases', { product });

export const getCompareUrl = (from: string, to: string) => buildUrl('/compare', { from, to });
