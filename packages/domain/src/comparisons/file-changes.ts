import {
  type Database,
  type PageRequest,
  readPage,
  type Tables,
  toAnyOperand,
  toContainsPattern,
} from '@firmstack/database';
import type { FileChangeKind } from '@firmstack/model';
import type { Claim } from '@firmstack/queue';
import type { Selectable } from 'kysely';
import { completeComparison, insertResults } from './comparisons.ts';
import { runDerivedRowsTransaction } from './derived-rows.ts';
import { queueChangedProgramComparisons, upgradeUncomparedPrograms } from './program-scheduling.ts';

type ResultRow<Table extends 'file_changes' | 'program_pairs'> = Omit<
  Selectable<Tables[Table]>,
  'comparison_id' | 'ordinal'
>;

export interface FileResults {
  changes: ResultRow<'file_changes'>[];
  programs: ResultRow<'program_pairs'>[];
  counts: Record<FileChangeKind | 'unchanged', number>;
}

const CHANGE_COLUMNS = 'program_ordinal integer, change text, path text, record json';
const PROGRAM_COLUMNS = `change text, from_path text, from_import uuid, from_source text, from_blake3 text,
  to_path text, to_import uuid, to_source text, to_blake3 text`;

/** Saves the results, and queues the comparison of each changed program that is analyzed on both sides. */
export async function finishFileComparison(
  db: Database,
  claim: Claim,
  comparisonId: string,
  results: FileResults,
): Promise<void> {
  await runDerivedRowsTransaction(db, async (trx) => {
    await insertResults(trx, 'file_changes', comparisonId, results.changes, CHANGE_COLUMNS);
    await insertResults(trx, 'program_pairs', comparisonId, results.programs, PROGRAM_COLUMNS);
    await queueChangedProgramComparisons(trx, [comparisonId]);
    await completeComparison(trx, claim, comparisonId, results.counts);
  });
  await upgradeUncomparedPrograms(db, [comparisonId]);
}

export interface FileChangeFilter extends PageRequest {
  change?: FileChangeKind[] | undefined;
  /** A substring of the path. */
  q?: string | undefined;
}

export function listFileChanges(db: Database, comparisonId: string, filter: FileChangeFilter) {
  const changesQuery = db
    .selectFrom('file_changes')
    .selectAll()
    .where('comparison_id', '=', comparisonId)
    .$if(filter.change !== undefined, (query) => query.where('change', '=', toAnyOperand(filter.change ?? [])))
    .$if(Boolean(filter.q), (query) => query.where('path', 'ilike', toContainsPattern(filter.q ?? '')));
  return readPage(db, changesQuery, filter);
}
