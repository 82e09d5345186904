import { type Entry, getBaseName } from '@firmstack/model';
import { compareVersions } from '../versions.ts';
import type { FileChange } from './changes.ts';

interface ProgramPair {
  from: Entry;
  to: Entry;
  /** `path`: the same path. `version`: the same path except for version numbers. `name`: moved to another directory. */
  reason: 'path' | 'version' | 'name';
}

/**
 * Matches the numbers in `libc-2.36.so`, `libz.so.1.2.13` and `liblua5.3.so.0`, but not in `sha256sum` or `mp3play`.
 */
const VERSION_PATTERN = /(?:[-_.]v?\d+|\d+(?=\.\d))(?:\.\d+)*[a-z]?(?:[-~]?(?:rc|beta|alpha)\d*)?(?![a-z\d])/gi;

const removeVersion = (path: string) => path.replace(VERSION_PATTERN, '');

/** Returns the pairs of corresponding programs whose content differs. */
export function pairPrograms(changes: readonly FileChange[]): ProgramPair[] {
  const pairs: ProgramPair[] = [];
  const [unpairedOlder, unpairedNewer] = [new Set<Entry>(), new Set<Entry>()];
  for (const { from, to } of changes) {
    if (from?.program && to?.program) pairs.push({ from, to, reason: 'path' });
    else if (from?.program) unpairedOlder.add(from);
    else if (to?.program) unpairedNewer.add(to);
  }

  const sortByVersion = (entries: Entry[]) => entries.sort((a, b) => compareVersions(a.path, b.path));
  const pairByName = (reason: ProgramPair['reason'], getName: (path: string) => string) => {
    const getKey = (entry: Entry) => `${entry.program?.architecture}:${getName(entry.path)}`;
    const newerByKey = Map.groupBy(unpairedNewer, getKey);
    for (const [key, olderGroup] of Map.groupBy(unpairedOlder, getKey)) {
      const counterparts = sortByVersion(newerByKey.get(key) ?? []);
      // Several versions in one directory are paired in version order. Equal names in several directories are
      // ambiguous.
      if (reason === 'name' && (olderGroup.length > 1 || counterparts.length > 1)) continue;
      for (const from of sortByVersion(olderGroup).reverse()) {
        const to = counterparts.pop();
        if (!to) break;
        pairs.push({ from, to, reason });
        unpairedOlder.delete(from);
        unpairedNewer.delete(to);
      }
    }
  };
  pairByName('version', removeVersion);
  pairByName('name', getBaseName);
  pairByName('name', (path) => removeVersion(getBaseName(path)));
  return pairs.filter(({ from, to }) => from.blake3 !== to.blake3);
}
