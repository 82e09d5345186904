import { type Database, type Transaction, toAnyOperand } from '@firmstack/database';
import { sql } from 'kysely';
import { deleteDerivedRows } from '../comparisons/derived-rows.ts';

/** Lists the analyses that have no program and no task, as after a Ghidra upgrade or a change of raw image settings. */
export async function listUnusedAnalyses(db: Database): Promise<string[]> {
  const { rows } = await sql<{ id: string }>`
    select id from analyses where not exists (select from programs where analysis_id = analyses.id)
      and not exists (select from tasks where subject = analyses.id)`.execute(db);
  return rows.map(({ id }) => id);
}

/**
 * Deletes analyses with their inventories and derived rows. `ids` may include other task subjects, such as imports,
 * whose attempts are deleted too.
 */
export async function deleteAnalyses(trx: Transaction, ids: string[]): Promise<void> {
  await trx.deleteFrom('analyses').where('id', '=', toAnyOperand(ids)).execute();
  await trx.deleteFrom('attempts').where('subject', '=', toAnyOperand(ids)).execute();
  const { rows } = await sql<{ id: number }>`
    delete from inventories where not exists (select from analyses where inventory_id = inventories.id)
    returning id`.execute(trx);
  const inventoryIds = rows.map(({ id }) => id);
  await trx.deleteFrom('functions').where('inventory_id', '=', toAnyOperand(inventoryIds)).execute();
  await deleteDerivedRows(trx, inventoryIds);
}
