import { compareByPath, type Entry, getParentPath, joinPath } from '@firmstack/model';
import { compareFiles, countChanges, type FileChange, type FileComparison } from './changes.ts';
import { type ContainerPaths, markPackagingChanges } from './containers.ts';
import { applyUpdate } from './overlay.ts';
import { pairPrograms } from './programs.ts';
import { indexByPath } from './tree.ts';

/** One import of a release. A release lists its full imports first, then its updates in installation order. */
export interface ReleasePart {
  id: string;
  partial: boolean;
  entries: readonly Entry[];
}

/**
 * `origin` is the import's id and the path in that import. It is absent for a parent directory that an update implies.
 */
export type ReleaseEntry = Entry & { origin?: { id: string; path: string } };

interface ProgramChange {
  change: 'unchanged' | 'modified' | 'added' | 'removed' | 'unknown';
  from: ReleaseEntry | null;
  to: ReleaseEntry | null;
}

interface ReleaseComparison extends FileComparison {
  /** Every program of both sides once, in path order. */
  programs: ProgramChange[];
}

const hasOnlyUpdates = (parts: { partial: boolean }[]) => parts.every(({ partial }) => partial);

/** Returns the parts of the newer side. If `to` has only updates and shares no part with `from`, `from` is its base. */
export function resolveNewerParts<Part extends Omit<ReleasePart, 'entries'>>(from: Part[], to: Part[]): Part[] {
  const isStandaloneUpdate = hasOnlyUpdates(to) && !to.some(({ id }) => from.some((part) => part.id === id));
  return isStandaloneUpdate ? [...from, ...to] : to;
}

export function compareReleases(from: ReleasePart[], requestedTo: ReleasePart[]): ReleaseComparison {
  const to = resolveNewerParts(from, requestedTo);
  const [older, newer] = [assembleRelease(from), assembleRelease(to)];
  const treeComparison = compareFiles(older, newer, { from: hasOnlyUpdates(from), to: hasOnlyUpdates(to) });
  const [olderContainers, newerContainers] = [getContainerPaths(from, older), getContainerPaths(to, newer)];
  const markedChanges = markPackagingChanges(treeComparison.changes, olderContainers, newerContainers);
  const changes = markedChanges.length > 0 ? markedChanges : compareUploads(from, to);
  // An extracted upload does not count as one of its own files.
  const changedPaths = new Set(treeComparison.changes.map(({ path }) => path));
  const unchangedUploads = newerContainers.uploadPaths
    .intersection(newerContainers.extractedPaths)
    .difference(changedPaths);
  const counts = countChanges(changes, treeComparison.counts.unchanged - unchangedUploads.size);
  return { changes, counts, programs: listProgramChanges(older, newer, changes) };
}

/** Upload names contain the version, so each full import after the first is prefixed by its index instead. */
const getPathPrefix = ({ partial }: ReleasePart, index: number) =>
  partial || index === 0 ? '' : `(part ${index + 1})`;

export function assembleRelease(parts: ReleasePart[]): ReleaseEntry[] {
  let tree: ReleaseEntry[] = [];
  for (const [index, part] of parts.entries()) {
    const prefix = getPathPrefix(part, index);
    const partEntries = part.entries.map((entry) => ({
      ...entry,
      path: entry.path === '' ? prefix : joinPath(prefix, entry.path),
      origin: { id: part.id, path: entry.path },
    }));
    tree = part.partial ? applyUpdate(tree, partEntries) : tree.concat(partEntries);
  }
  return tree;
}

function getContainerPaths(parts: ReleasePart[], tree: Entry[]): ContainerPaths {
  const uploadPaths = new Set(parts.map(getPathPrefix));
  const parentPaths = new Set(tree.flatMap(({ path }) => (uploadPaths.has(path) ? [] : getParentPath(path))));
  const extractedFiles = tree.filter(
    ({ type, path, format }) => type === 'file' && (format !== undefined || parentPaths.has(path)),
  );
  return { uploadPaths, extractedPaths: new Set(extractedFiles.map(({ path }) => path)) };
}

/**
 * Returns a change for the first pair of uploads whose hashes differ. It is needed when the assembled trees are equal,
 * because they omit the root entry of an update.
 */
function compareUploads(from: ReleasePart[], to: ReleasePart[]): FileChange[] {
  const getUpload = (parts: ReleasePart[], index: number): ReleaseEntry | null => {
    const part = parts[index] ?? parts.at(-1);
    const entry = part?.entries.find(({ path }) => path === '');
    return part && entry ? { ...entry, origin: { id: part.id, path: '' } } : null;
  };
  for (let index = 0; index < Math.max(from.length, to.length); index++) {
    const [older, newer] = [getUpload(from, index), getUpload(to, index)];
    if (older?.blake3 === newer?.blake3) continue;
    return [{ path: '', change: 'modified', differences: ['content', 'packaging'], from: older, to: newer }];
  }
  return [];
}

function listProgramChanges(older: Entry[], newer: Entry[], changes: FileChange[]): ProgramChange[] {
  const programs = pairPrograms(changes).map(({ from, to }): ProgramChange => {
    const areBothComplete = from.status === 'ok' && to.status === 'ok';
    return { change: areBothComplete ? 'modified' : 'unknown', from, to };
  });
  const pairedEntries = new Set(programs.flatMap(({ from, to }) => [from, to]));
  const getUnpairedProgram = (entry: Entry | null) => (entry?.program && !pairedEntries.has(entry) ? entry : null);
  for (const fileChange of changes) {
    const [from, to] = [getUnpairedProgram(fileChange.from), getUnpairedProgram(fileChange.to)];
    const definiteChange = !from ? 'added' : !to ? 'removed' : 'unchanged';
    if (from || to) programs.push({ change: fileChange.change === 'unknown' ? 'unknown' : definiteChange, from, to });
  }
  const [olderTree, changedEntries] = [indexByPath(older), new Set(changes.map(({ to }) => to))];
  for (const to of newer) {
    if (to.program && !changedEntries.has(to))
      programs.push({ change: 'unchanged', from: olderTree.get(to.path) ?? null, to });
  }
  const toSortKey = ({ from, to }: ProgramChange) => ({ path: (to ?? from)?.path ?? '' });
  return programs.sort((a, b) => compareByPath(toSortKey(a), toSortKey(b)));
}
