import { type Database, mapPage, type PageRequest } from '@firmstack/database';
import { requestCurrentTrees } from '../imports/upgrades.ts';
import { resolveLayers } from '../releases/composition.ts';
import { COMPARISON_PRIORITY, isComputed, requestFileComparison } from './comparisons.ts';
import { type FileChangeFilter, listFileChanges } from './file-changes.ts';
import { countChangedPrograms, findProgramPairs, listChangedPrograms, type ProgramPair } from './program-pairs.ts';
import { requestChangedProgramComparisons } from './program-scheduling.ts';

/** `from` and `to` are each an import id or `product@version`. */
interface ReleaseComparisonRequest {
  from: string;
  to: string;
  /** Computes a failed comparison again. */
  retry: boolean;
}

/** Returns undefined until the extraction upgrades of both trees have finished or failed and the trees are compared. */
async function requestReleaseComparison(db: Database, request: ReleaseComparisonRequest) {
  const { retry } = request;
  const [from, to] = [await resolveLayers(db, request.from), await resolveLayers(db, request.to)];
  if (!from || !to) return undefined;
  const outdatedImports = await requestCurrentTrees(
    db,
    [...from, ...to].map(({ id }) => id),
  );
  if (!outdatedImports) return undefined;
  const comparison = await requestFileComparison(db, { from, to }, { priority: COMPARISON_PRIORITY.files, retry });
  if (!isComputed(comparison)) return undefined;
  if (retry) await requestChangedProgramComparisons(db, comparison.id, true);
  const warnings = outdatedImports.map(({ id, name, error }) => ({
    import_id: id,
    code: error.code,
    message: `${name}: ${error.message}`,
  }));
  return { ...comparison, warnings };
}

type ReleaseComparison = NonNullable<Awaited<ReturnType<typeof requestReleaseComparison>>>;

/** Returns the counts and warnings, and queues the function comparisons that `listedPairs` still need. */
async function summarizeComparison(
  db: Database,
  { id, counts, warnings }: ReleaseComparison,
  listedPairs: ProgramPair[],
) {
  const needsComparison = ({ state, from, to }: ProgramPair) => state === 'pending' && from?.analysis && to?.analysis;
  if (listedPairs.some(needsComparison)) await requestChangedProgramComparisons(db, id, false);
  const programCounts = await countChangedPrograms(db, id);
  return { counts: counts && { ...counts, ...programCounts }, warnings };
}

/** Returns a page of changed files, or undefined while the comparison is pending. */
export async function compareReleaseFiles(db: Database, request: ReleaseComparisonRequest & FileChangeFilter) {
  const comparison = await requestReleaseComparison(db, request);
  if (!comparison) return undefined;
  const page = await listFileChanges(db, comparison.id, request);
  const ordinals = page.items.flatMap(({ program_ordinal }) => program_ordinal ?? []);
  const pairs = await findProgramPairs(db, comparison.id, ordinals);
  const pairsByOrdinal = new Map<number | null, ProgramPair>(pairs.map((pair) => [pair.ordinal, pair]));
  return {
    ...(await summarizeComparison(db, comparison, pairs)),
    ...mapPage(page, (row) => ({ ...row, program: pairsByOrdinal.get(row.program_ordinal) ?? null })),
  };
}

/** Returns a page of changed programs, or undefined while the comparison is pending. */
export async function compareReleasePrograms(db: Database, request: ReleaseComparisonRequest & PageRequest) {
  const comparison = await requestReleaseComparison(db, request);
  if (!comparison) return undefined;
  const page = await listChangedPrograms(db, comparison.id, request);
  return { ...(await summarizeComparison(db, comparison, page.items)), ...page };
}
