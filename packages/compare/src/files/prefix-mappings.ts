import { compareByPath, type Entry, getBaseName, getParentPath, joinPath } from '@firmstack/model';
import { createAncestorLookup, indexByPath, type Tree } from './tree.ts';

/** Maps the path prefix `from` in an update to the prefix `to` in the release that it updates. */
export interface PrefixMapping {
  from: string;
  to: string;
}

/** A base name that occurs more often than this is weak evidence for a mapping and is expensive to evaluate. */
const MAX_SAME_NAME_ENTRIES = 16;
/** Directory names such as `etc` are common, so their votes only break ties between the votes of files. */
const DIRECTORY_VOTE_WEIGHT = 1 / 1024;
/**
 * The minimum vote count for a target that is not a volume root, where one or two equal file names can be coincidence.
 */
const MIN_VOTES_INSIDE_VOLUME = 3;

export function relocatePath(path: string, { from, to }: PrefixMapping): string {
  return path === from ? to : joinPath(to, from === '' ? path : path.slice(from.length + 1));
}

/**
 * Maps path prefixes of `update` to prefixes of `base`. An update may store `usr/bin/game` or `rootfs/usr/bin/game` for
 * the disk's `partition2/usr/bin/game`, so each common path suffix votes for the prefixes that precede it.
 */
export function findPrefixMappings(base: readonly Entry[], update: readonly Entry[]): PrefixMapping[] {
  const [baseTree, updateTree] = [indexByPath(base), indexByPath(update)];
  const votes = collectVotes(base, update);
  const mappingByPrefix = new Map<string, PrefixMapping>();
  const findMapping = createAncestorLookup(mappingByPrefix);
  const unmappedPrefixes = new Set<string>();

  for (const entry of update.filter(({ path }) => votes.has(path) || path === '').sort(compareByPath)) {
    const from = entry.path;
    const parentMapping = from === '' ? undefined : findMapping(getParentPath(from));
    const inheritedTarget = parentMapping ? relocatePath(from, parentMapping) : from;
    const isParentMapped = parentMapping !== undefined && !unmappedPrefixes.has(parentMapping.from);
    // Below a mapped prefix, only a direct child (such as `boot`) or a nested archive can have its own mapping.
    if (isParentMapped && !isVolume(updateTree, from) && getParentPath(from) !== parentMapping.from) continue;
    if (baseTree.get(inheritedTarget)?.type === 'file' && from !== '') continue;

    const votesByTarget = votes.get(from) ?? new Map<string, number>();
    let [to, bestVoteCount] = [inheritedTarget, votesByTarget.get(inheritedTarget) ?? 0];
    for (const [candidate, voteCount] of [...votesByTarget].sort(([a], [b]) => (a < b ? -1 : 1))) {
      const minVoteCount = !isVolume(baseTree, candidate) ? MIN_VOTES_INSIDE_VOLUME : isParentMapped ? 1 : 0;
      if (voteCount > bestVoteCount && voteCount >= minVoteCount) [to, bestVoteCount] = [candidate, voteCount];
    }
    if (from === '' && bestVoteCount === 0) unmappedPrefixes.add(from);
    const isNewlyMapped = !isParentMapped && bestVoteCount > 0;
    if (from === '' || to !== inheritedTarget || isNewlyMapped) mappingByPrefix.set(from, { from, to });
  }
  while (removeConflictingMappings(mappingByPrefix, update));
  return [...mappingByPrefix.values()];
}

/**
 * Removes mappings that give two files of `update` the same path, as with variants for two boards. Returns true if
 * any was removed.
 */
function removeConflictingMappings(mappingByPrefix: Map<string, PrefixMapping>, update: readonly Entry[]): boolean {
  const findMapping = createAncestorLookup(mappingByPrefix);
  const entryByTargetPath = new Map<string, Entry>();
  const conflictingPrefixes = new Set<string | undefined>();
  for (const entry of update) {
    const mapping = findMapping(entry.path);
    if (!mapping || mapping.from === entry.path) continue;
    const path = relocatePath(entry.path, mapping);
    const conflictingEntry = entryByTargetPath.get(path);
    entryByTargetPath.set(path, entry);
    if (!conflictingEntry || (conflictingEntry.type === 'directory' && entry.type === 'directory')) continue;
    conflictingPrefixes.add(mapping.from).add(findMapping(conflictingEntry.path)?.from);
  }
  return [...conflictingPrefixes].filter((from) => from && mappingByPrefix.delete(from)).length > 0;
}

function isVolume(tree: Tree, path: string): boolean {
  return path === '' || tree.get(path)?.format !== undefined;
}

/** Returns the vote counts by prefix of `update` and then by prefix of `base`. */
function collectVotes(base: readonly Entry[], update: readonly Entry[]): Map<string, Map<string, number>> {
  const baseEntriesByName = Map.groupBy(base, ({ path }) => getBaseName(path));
  const basePaths = new Set(base.map(({ path }) => path));
  const votes = new Map<string, Map<string, number>>();
  for (const { path, type } of update) {
    const candidates = baseEntriesByName.get(getBaseName(path)) ?? [];
    const distinctivePaths = candidates.length <= MAX_SAME_NAME_ENTRIES ? candidates.map((entry) => entry.path) : [];
    for (const candidate of distinctivePaths.length === 0 && basePaths.has(path) ? [path] : distinctivePaths) {
      let [from, to] = [path, candidate];
      while (from !== '' && to !== '' && getBaseName(from) === getBaseName(to)) {
        [from, to] = [getParentPath(from), getParentPath(to)];
        const votesByTarget = votes.get(from) ?? new Map<string, number>();
        votes.set(
          from,
          votesByTarget.set(to, (votesByTarget.get(to) ?? 0) + (type === 'directory' ? DIRECTORY_VOTE_WEIGHT : 1)),
        );
      }
    }
  }
  return votes;
}
