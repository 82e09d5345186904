import { type Database, now, type StoredImportState, serializeProblem, type Transaction } from '@firmstack/database';
import { FirmstackError, type Problem } from '@firmstack/model';
import { type Claim, cancelTasks, finishTask } from '@firmstack/queue';
import { sql } from 'kysely';
import { analysisGapsCondition } from '../analyses/analyses.ts';
import { lockSubscriptions } from '../analyses/profiles.ts';
import { type DiscoveredProgram, hasAnyProgram, replacePrograms } from '../analyses/programs.ts';
import { subscribePrograms, unsubscribePrograms } from '../analyses/subscriptions.ts';
import { finalizeImport } from './finalization.ts';
import { createImportNotFoundError } from './records.ts';
import { enqueuePreparations, type SchedulableImport } from './scheduling.ts';

// Locks are always taken in one order: subscriptions, then an import, then tasks.

export const isActiveImportState = (state: StoredImportState) => state === 'queued' || state === 'waiting_for_analysis';

export function lockImport(trx: Transaction, id: string) {
  const query = trx.selectFrom('imports').selectAll().where('id', '=', id).forNoKeyUpdate();
  return query.executeTakeFirstOrThrow(() => createImportNotFoundError(id));
}

/** Ends the preparation task, saves the import's snapshot and programs, and queues the analyses that they need. */
export async function finishPreparation(
  trx: Transaction,
  claim: Claim,
  id: string,
  snapshot: string,
  programs: DiscoveredProgram[],
) {
  const hasPrograms = programs.length > 0 || (await hasAnyProgram(trx, id));
  if (hasPrograms) await lockSubscriptions(trx);
  const importRow = await trx
    .updateTable('imports')
    .set({ snapshot, reextract: false, state: hasPrograms ? 'waiting_for_analysis' : 'completed', changed_at: now })
    .where('id', '=', id)
    .returningAll()
    .executeTakeFirstOrThrow(() => createImportNotFoundError(id));
  await finishTask(trx, claim);
  if (!hasPrograms) return;
  await replacePrograms(trx, id, programs);
  await subscribePrograms(trx, importRow);
  await finalizeImport(trx, id);
}

export function failPreparation(db: Database, claim: Claim, id: string, error: Problem): Promise<void> {
  return db.transaction().execute(async (trx) => {
    const changes = { state: 'failed', error: serializeProblem(error), changed_at: now } as const;
    await trx.updateTable('imports').set(changes).where('id', '=', id).execute();
    await finishTask(trx, claim, error);
  });
}

/** Cancelling an import that has ended changes nothing. */
export function cancelImport(db: Database, id: string): Promise<void> {
  return db.transaction().execute(async (trx) => {
    await lockSubscriptions(trx);
    if (!isActiveImportState((await lockImport(trx, id)).state)) return;
    await cancelTasks(trx, [id, ...(await unsubscribePrograms(trx, id))]);
    await trx.updateTable('imports').set({ state: 'cancelled', changed_at: now }).where('id', '=', id).execute();
  });
}

/** `retry` keeps every output that has no gaps; `reextract` keeps only the original. Both keep the program selection. */
export function restartImport(db: Database, id: string, mode: 'retry' | 'reextract'): Promise<void> {
  const reextract = mode === 'reextract';
  return db.transaction().execute(async (trx) => {
    await lockSubscriptions(trx);
    const importRow = await lockImport(trx, id);
    if (isActiveImportState(importRow.state)) {
      throw new FirmstackError('import_active', 'This import is still active. Wait for it to end, or cancel it first.');
    }
    await trx
      .deleteFrom('stages')
      .where('import_id', '=', id)
      .where('name', '<>', 'retain')
      .$if(!reextract, (query) => query.where((eb) => eb('name', 'in', ['analyze', 'index']).or('has_gaps', '=', true)))
      .execute();
    await trx
      .updateTable('programs')
      .set({ state: 'selected', error: null, reused: false, ...(reextract && { analysis_id: null }) })
      .where('import_id', '=', id)
      .where('state', '<>', 'skipped')
      .where(sql<boolean>`${reextract} or state <> 'completed' or exists (
        select from analyses join inventories on inventories.id = inventory_id
        where analyses.id = analysis_id and ${analysisGapsCondition})`)
      .execute();
    if (reextract) await trx.updateTable('imports').set({ reextract, snapshot: null }).where('id', '=', id).execute();
    await requeueImport(trx, importRow);
  });
}

/** Resets the import to `queued` and enqueues its preparation. The caller must hold the import's lock. */
export async function requeueImport(trx: Transaction, importRow: SchedulableImport & { size: number }): Promise<void> {
  const changes = { state: 'queued', error: null, upgrade_error: null, changed_at: now } as const;
  await trx.updateTable('imports').set(changes).where('id', '=', importRow.id).execute();
  // A subject has at most one task, and this import may have an extraction upgrade.
  await cancelTasks(trx, [importRow.id]);
  await enqueuePreparations(trx, [importRow]);
}

/**
 * Subscribes the selected programs of an extracted import to analyses, and recomputes its state. The caller must hold
 * the subscriptions lock and the import's lock.
 */
export async function analyzeSelectedPrograms(trx: Transaction, importRow: SchedulableImport): Promise<void> {
  const { id } = importRow;
  await trx.deleteFrom('stages').where('import_id', '=', id).where('name', 'in', ['analyze', 'index']).execute();
  const changes = { state: 'waiting_for_analysis', error: null, changed_at: now } as const;
  await trx.updateTable('imports').set(changes).where('id', '=', id).execute();
  await subscribePrograms(trx, importRow);
  await finalizeImport(trx, id);
}
