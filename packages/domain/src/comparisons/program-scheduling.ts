import { acquireTransactionLock, type Database, type Transaction } from '@firmstack/database';
import { sql } from 'kysely';
import { requestAnalysisUpgrades } from '../analyses/upgrades.ts';
import { appendTaskInsert, buildFunctionComparisonInsert, COMPARISON_PRIORITY } from './comparisons.ts';
import { runDerivedRowsTransaction } from './derived-rows.ts';
import { hasDifferentProfiles, pairsWithPrograms } from './program-pairs.ts';

/**
 * Serializes planning. Otherwise an import and a file comparison that finish concurrently could each miss the other's
 * result, and neither would queue the function comparisons.
 */
export const lockPlanning = (trx: Transaction) => acquireTransactionLock(trx, 'comparison planning');

/** Queues a function comparison for each changed program in `comparisonIds` that has both analyses. */
export async function queueChangedProgramComparisons(trx: Transaction, comparisonIds: string[]): Promise<void> {
  await lockPlanning(trx);
  const pairs = sql`
    select older.id as from_id, newer.id as to_id from ${pairsWithPrograms}
    where comparison_id = any(${comparisonIds}) and change <> 'unchanged'`;
  await appendTaskInsert(buildFunctionComparisonInsert(pairs), COMPARISON_PRIORITY.background).execute(trx);
}

/** Lists the analyses of the changed programs in `comparisonIds` whose two sides have different profiles. */
async function listProfileMismatchAnalysisIds(
  db: Database,
  comparisonIds: string[],
  condition = sql`true`,
): Promise<string[]> {
  const { rows } = await sql<{ id: string }>`
    select distinct unnest(array[older.id, newer.id]) as id from ${pairsWithPrograms}
    where comparison_id = any(${comparisonIds}) and change <> 'unchanged' and ${hasDifferentProfiles} and (${condition})`.execute(
    db,
  );
  return rows.map(({ id }) => id);
}

/**
 * Requests the analysis upgrades that let names propagate to a new release. Programs that were compared before are
 * omitted, because each upgrade would otherwise trigger an upgrade of the preceding release. Must be called outside
 * `runDerivedRowsTransaction`, whose lock is acquired after `lockSubscriptions`.
 */
export async function upgradeUncomparedPrograms(db: Database, comparisonIds: string[]): Promise<void> {
  const isUncompared = sql`not exists (
    select from comparisons where from_program = pair.from_blake3 and to_program = pair.to_blake3)`;
  await requestAnalysisUpgrades(db, await listProfileMismatchAnalysisIds(db, comparisonIds, isUncompared));
}

/** Queues the missing analysis upgrades and function comparisons for the changed programs of file comparison `id`. */
export async function requestChangedProgramComparisons(db: Database, id: string, retry: boolean): Promise<void> {
  await requestAnalysisUpgrades(db, await listProfileMismatchAnalysisIds(db, [id]), retry);
  await runDerivedRowsTransaction(db, (trx) => queueChangedProgramComparisons(trx, [id]));
}
