import { compareByPath, type Entry, getParentPath } from '@firmstack/model';
import { findPrefixMappings, relocatePath } from './prefix-mappings.ts';
import { createAncestorLookup, indexByPath } from './tree.ts';

/**
 * The path at which a single-file update is added. Entry paths omit the upload's name, so the file that the update
 * replaces is unknown.
 */
const SINGLE_FILE_UPDATE_PATH = '(update)';

/**
 * Returns the tree that results from installing `update` on `base`. A path that the update omits is kept. If part of
 * the update was not read completely, its target takes that status, because the unread data may replace anything there.
 */
export function applyUpdate(base: readonly Entry[], update: readonly Entry[]): Entry[] {
  if (base.length === 0 || (base.length === 1 && update.length === 1)) return [...update];
  const [firstEntry] = update;
  if (firstEntry?.type === 'file' && firstEntry.format === undefined && update.length === 1) {
    const baseEntries = base.map((entry) =>
      entry.path === '' && entry.status === 'ok' ? { ...entry, status: firstEntry.status } : entry,
    );
    return [
      ...baseEntries.filter(({ path }) => path !== SINGLE_FILE_UPDATE_PATH),
      { ...firstEntry, path: SINGLE_FILE_UPDATE_PATH },
    ].sort(compareByPath);
  }
  const prefixMappings = findPrefixMappings(base, update);
  const findMapping = createAncestorLookup(new Map(prefixMappings.map((mapping) => [mapping.from, mapping])));
  const mappedPrefixesAndAncestors = new Set(prefixMappings.flatMap(({ from }) => listPathAndAncestors(from)));
  const tree = indexByPath(base);
  const replacedPaths = new Map<string, true>();
  const writtenPaths = new Set<string>();
  const propagateStatus = (path: string, status: Entry['status']) => {
    const entry = tree.get(path);
    if (entry?.status === 'ok') tree.set(path, { ...entry, status });
  };

  for (const entry of update) {
    const mapping = findMapping(entry.path);
    const path = mapping ? relocatePath(entry.path, mapping) : entry.path;
    const existingEntry = tree.get(path);
    if (mappedPrefixesAndAncestors.has(entry.path)) {
      propagateStatus(path, entry.status);
      for (const { from, to } of entry.status === 'ok' ? [] : prefixMappings) {
        if (listPathAndAncestors(from).includes(entry.path)) propagateStatus(to, entry.status);
      }
    } else if (existingEntry?.type === 'directory' && entry.type === 'directory') {
      tree.set(path, {
        ...existingEntry,
        ...entry,
        path,
        status: existingEntry.status === 'ok' ? entry.status : existingEntry.status,
      });
    } else {
      if (existingEntry) replacedPaths.set(path, true);
      tree.set(path, { ...entry, path });
    }
    writtenPaths.add(path);
  }
  for (const path of tree.keys()) {
    const parent = getParentPath(path);
    if (!tree.has(parent)) tree.set(parent, { path: parent, type: 'directory', size: 0, status: 'ok' });
  }

  const isReplaced = createAncestorLookup(replacedPaths);
  return [...tree.values()].filter(({ path }) => writtenPaths.has(path) || !isReplaced(path)).sort(compareByPath);
}

function listPathAndAncestors(path: string): string[] {
  return path === '' ? [''] : [path, ...listPathAndAncestors(getParentPath(path))];
}
