import { getParentPath } from '@firmstack/model/paths';

export const getPathDepth = (path: string) => path.split('/').length;

/** Returns the ancestors of `path`, outermost first, such as `['', 'a', 'a/b']` for `a/b/c`. */
export const listAncestorPaths = (path: string): string[] =>
  path === '' ? [] : [...listAncestorPaths(getParentPath(path)), getParentPath(path)];
