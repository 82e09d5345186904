import { type Entry, getParentPath } from '@firmstack/model';

export type Tree = Map<string, Entry>;

export function indexByPath(entries: readonly Entry[]): Tree {
  const tree: Tree = new Map();
  for (const entry of entries) tree.set(entry.path, entry);
  return tree;
}

/** Returns a function that looks up the value of a path or, if it has none, of its nearest ancestor that has one. */
export function createAncestorLookup<T>(valueByPath: ReadonlyMap<string, T>): (path: string) => T | undefined {
  return (path) => {
    if (valueByPath.size === 0) return undefined;
    let ancestorPath = path;
    while (ancestorPath !== '' && !valueByPath.has(ancestorPath)) ancestorPath = getParentPath(ancestorPath);
    return valueByPath.get(ancestorPath);
  };
}
