export function joinPath(parent: string, name: string): string {
  return parent === '' ? name : `${parent}/${name}`;
}

export function getParentPath(path: string): string {
  return path.slice(0, Math.max(0, path.lastIndexOf('/')));
}

export function getBaseName(path: string): string {
  return path.slice(path.lastIndexOf('/') + 1);
}

/** The comparator for the order of a snapshot's entries. */
export function compareByPath(a: { path: string }, b: { path: string }): number {
  return a.path < b.path ? -1 : Number(a.path > b.path);
}

/** Returns true if the components of `subpath` occur consecutively in `path`. Users may omit leading components. */
export function containsPath(path: string, subpath: string): boolean {
  return `/${path}/`.includes(`/${subpath}/`);
}
