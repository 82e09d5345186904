import type { Entry, ImportOptions, Warning } from '@firmstack/model';
import picomatch from 'picomatch';
import { type DiscoveredProgram, toProgram } from '../../analyses/programs.ts';

/** A glob matches at any depth, because users know a path within its file system, but not the partition prefix. */
const createGlobMatcher = (glob: string) => picomatch(`**/${glob.replace(/^\.?\//, '')}`, { dot: true });

/** A truncated program is listed but not selected, because comparisons would report its missing functions as removed. */
export function findPrograms(entries: Entry[], { analyze, raw }: ImportOptions): DiscoveredProgram[] {
  const matchers = Array.isArray(analyze) ? analyze.map(createGlobMatcher) : [() => analyze === 'all'];
  return entries.flatMap((entry) => {
    if (raw && entry.path === '') return toProgram(entry, analyze !== 'none', raw) ?? [];
    if (!entry.program) return [];
    return (
      toProgram(entry, entry.status !== 'truncated' && matchers.some((isMatch) => isMatch(entry.path)), null) ?? []
    );
  });
}

export function listUnmatchedGlobWarnings(entries: Entry[], { analyze }: ImportOptions): Warning[] {
  if (!Array.isArray(analyze)) return [];
  const paths = entries.filter(({ program }) => program).map(({ path }) => path);
  const isUnmatched = (isMatch: (path: string) => boolean) => !paths.some((path) => isMatch(path));
  return analyze
    .filter((glob) => isUnmatched(createGlobMatcher(glob)))
    .map((glob) => ({ code: 'glob_unmatched', path: '', message: `No program matches ${JSON.stringify(glob)}.` }));
}
