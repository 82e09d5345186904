import { acquireTransactionLock, type Database, type Transaction } from '@firmstack/database';
import { cancelTasks } from '@firmstack/queue';
import { sql } from 'kysely';

const LOCK_NAME = 'derived rows';

/**
 * Runs `callback` in a transaction that never overlaps `deleteDerivedRows`. `callback` must check that the imports or
 * analyses it refers to still exist.
 */
export function runDerivedRowsTransaction<T>(db: Database, callback: (trx: Transaction) => Promise<T>): Promise<T> {
  return db.transaction().execute(async (trx) => {
    await sql`select pg_advisory_xact_lock_shared(hashtext(${LOCK_NAME}))`.execute(trx);
    return callback(trx);
  });
}

/**
 * Deletes the comparisons, index rows and inferred names of deleted imports, analyses and `inventoryIds`. Must be
 * called after those are deleted. User names are kept.
 */
export async function deleteDerivedRows(trx: Transaction, inventoryIds: number[]): Promise<void> {
  await acquireTransactionLock(trx, LOCK_NAME);
  const { rows } = await sql<{ id: string }>`
    delete from comparisons
    where from_inventory = any(${inventoryIds}) or to_inventory = any(${inventoryIds})
      or exists (select from unnest(import_ids) used (id) where used.id not in (select id from imports))
    returning id`.execute(trx);
  const comparisonIds = rows.map(({ id }) => id);
  await cancelTasks(trx, comparisonIds);
  await sql`delete from attempts where subject = any(${comparisonIds})`.execute(trx);
  for (const table of ['file_changes', 'program_pairs', 'function_pairs']) {
    await sql`delete from ${sql.table(table)} where comparison_id = any(${comparisonIds})`.execute(trx);
  }
  for (const table of ['signed_inventories', 'signatures', 'function_words', 'function_trigrams']) {
    await sql`delete from ${sql.table(table)} where inventory_id = any(${inventoryIds})`.execute(trx);
  }
  const analyzedPrograms = sql`(select program from analyses where inventory_id is not null)`;
  await sql`delete from inferred_names where program not in ${analyzedPrograms} or source_program not in ${analyzedPrograms}`.execute(
    trx,
  );
  // Deleting a release makes its predecessor and successor adjacent, so all comparisons are planned again.
  await trx.deleteFrom('planned_imports').execute();
}
