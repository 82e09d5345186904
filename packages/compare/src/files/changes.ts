import { isDeepStrictEqual } from 'node:util';
import {
  compareByPath,
  type Entry,
  type FileChangeKind,
  type FileDifference,
  type Gap,
  getBaseName,
} from '@firmstack/model';
import { createGapLookup } from './gaps.ts';
import { indexByPath } from './tree.ts';

export interface FileChange {
  /** The path in the newer tree, or in the older tree if the entry was removed. */
  path: string;
  change: FileChangeKind;
  differences: FileDifference[];
  from: Entry | null;
  to: Entry | null;
  /** Why the change is `unknown`. */
  gap?: Gap;
}

export interface FileComparison {
  /** In path order, without the unchanged entries. */
  changes: FileChange[];
  counts: Record<FileChangeKind | 'unchanged', number>;
}

/**
 * Compares two trees. A path that is missing from a `partial` side is `unknown`, because it may exist on the device.
 */
export function compareFiles(
  from: readonly Entry[],
  to: readonly Entry[],
  partial = { from: false, to: false },
): FileComparison {
  const unvisitedOlderEntries = indexByPath(from);
  const findGap = createGapLookup(unvisitedOlderEntries, indexByPath(to));
  const changesWithoutMoves: FileChange[] = [];
  let unchangedCount = 0;

  const classifyPath = (path: string, olderEntry: Entry | null, newerEntry: Entry | null) => {
    const areBothComplete = olderEntry?.status === 'ok' && newerEntry?.status === 'ok';
    const differences = areBothComplete ? listDifferences(olderEntry, newerEntry) : [];
    const changeFields = { path, differences, from: olderEntry, to: newerEntry };
    const missingSide = !olderEntry ? 'from' : !newerEntry ? 'to' : undefined;
    const omissionGap: Gap | undefined =
      missingSide && partial[missingSide] ? { side: missingSide, path: '', status: 'partial' } : undefined;
    const gap = findGap(path) ?? omissionGap;
    // A difference between two completely read entries is certain, even below a gap.
    if (differences.length > 0) changesWithoutMoves.push({ ...changeFields, change: 'modified' });
    else if (gap) changesWithoutMoves.push({ ...changeFields, change: 'unknown', gap });
    else if (areBothComplete) unchangedCount++;
    else changesWithoutMoves.push({ ...changeFields, change: newerEntry ? 'added' : 'removed' });
  };
  for (const entry of to) {
    classifyPath(entry.path, unvisitedOlderEntries.get(entry.path) ?? null, entry);
    unvisitedOlderEntries.delete(entry.path);
  }
  for (const entry of unvisitedOlderEntries.values()) classifyPath(entry.path, entry, null);

  const changes = detectMoves(changesWithoutMoves.sort(compareByPath));
  return { changes, counts: countChanges(changes, unchangedCount) };
}

export function countChanges(changes: FileChange[], unchangedCount: number): FileComparison['counts'] {
  const counts = { added: 0, removed: 0, modified: 0, moved: 0, unknown: 0, unchanged: unchangedCount };
  for (const { change } of changes) counts[change]++;
  return counts;
}

function listDifferences(from: Entry, to: Entry): FileDifference[] {
  if (from.type !== to.type) return ['type'];
  // Some formats (FAT, zip) store no mode or owner. An absent value is not a difference.
  const isFieldDifferent = (key: 'mode' | 'uid' | 'gid') =>
    from[key] !== undefined && to[key] !== undefined && from[key] !== to[key];
  const differences: FileDifference[] = [];
  if (from.blake3 !== to.blake3 || from.size !== to.size || from.device !== to.device) differences.push('content');
  if (from.linkTarget !== to.linkTarget) differences.push('link_target');
  if (isFieldDifferent('mode')) differences.push('mode');
  if (isFieldDifferent('uid') || isFieldDifferent('gid')) differences.push('owner');
  if (!isDeepStrictEqual(from.header, to.header)) differences.push('header');
  if (!isDeepStrictEqual(from.xattrs, to.xattrs)) differences.push('xattrs');
  return differences;
}

/**
 * Merges a removed and an added file with equal content into a move, preferring files with the same base name. Empty
 * files are excluded, because they all have the same content.
 */
function detectMoves(changes: FileChange[]): FileChange[] {
  const moveSources = new Set<FileChange>();
  for (const getMoveKey of [
    (entry: Entry) => `${entry.blake3}/${getBaseName(entry.path)}`,
    (entry: Entry) => entry.blake3,
  ]) {
    const removals = changes.filter((change) => change.change === 'removed' && !moveSources.has(change));
    const removalsByKey = Map.groupBy(removals.reverse(), ({ from }) => (from?.size ? getMoveKey(from) : undefined));
    removalsByKey.delete(undefined);
    for (const change of changes) {
      if (change.change !== 'added' || !change.to) continue;
      const source = removalsByKey.get(getMoveKey(change.to))?.pop();
      if (!source?.from) continue;
      moveSources.add(source);
      change.change = 'moved';
      change.from = source.from;
      change.differences = listDifferences(source.from, change.to);
    }
  }
  return changes.filter((change) => !moveSources.has(change));
}
