import { now, type Transaction } from '@firmstack/database';
import type { RawImage } from '@firmstack/model';
import { cancelTasks } from '@firmstack/queue';
import { sql } from 'kysely';
import type { SavedImport } from '../../imports/records.ts';
import { enqueuePreparations } from '../../imports/scheduling.ts';
import { saveStages } from '../../imports/stage-results.ts';
import type { NewJob } from '../../jobs/jobs.ts';

// Each function here inserts the row that a root records, or updates a row that is older than its root.

/** The record in an analysis's archive root. */
export interface SavedAnalysis {
  id: string;
  program: string;
  profile: string;
  raw: RawImage | null;
  saved_output: string;
}

/** The record in a job's archive root. */
export interface SavedJob extends NewJob {
  id: string;
  profile: string;
  output: string;
  reused: boolean;
}

/** Queues the import. Its preparation skips the archived stages, and lists the programs again. */
export async function restoreImport(trx: Transaction, { stages, options, ...saved }: SavedImport): Promise<void> {
  const { product, version } = options;
  const changes = { state: 'queued', reextract: false, error: null, upgrade_error: null, changed_at: now } as const;
  const row = await trx
    .insertInto('imports')
    .values({ ...saved, product, version, options: JSON.stringify(options), created_at: new Date(saved.created_at) })
    .onConflict((conflict) => conflict.column('id').doUpdateSet(changes))
    .returningAll()
    .executeTakeFirstOrThrow();
  await trx.deleteFrom('stages').where('import_id', '=', saved.id).execute();
  await saveStages(
    trx,
    saved.id,
    stages.filter(({ output }) => output !== null),
  );
  await trx
    .updateTable('programs')
    .set({ state: 'selected', error: null })
    .where('import_id', '=', saved.id)
    .where('state', 'in', ['failed', 'cancelled'])
    .execute();
  await cancelTasks(trx, [saved.id]);
  await enqueuePreparations(trx, [row]);
}

/**
 * `inventoryId` is undefined if the output is unreadable. Returns false, and changes nothing, if another analysis
 * already has a result for the same input.
 */
export async function restoreAnalysis(
  trx: Transaction,
  { id, program, profile, raw }: SavedAnalysis,
  inventoryId: number | undefined,
): Promise<boolean> {
  const duplicate = await trx
    .selectFrom('analyses')
    .select(['id', 'inventory_id'])
    .where((eb) => eb.and({ program, profile }))
    .where('raw', '=', sql<RawImage>`${JSON.stringify(raw)}::jsonb`)
    .where('id', '<>', id)
    .executeTakeFirst();
  if (duplicate?.inventory_id) return false;
  if (duplicate) {
    await cancelTasks(trx, [duplicate.id]);
    await trx
      .updateTable('programs')
      .set({ analysis_id: null, state: sql`case state when 'waiting' then 'selected' else state end` })
      .where('analysis_id', '=', duplicate.id)
      .execute();
    await trx.deleteFrom('analyses').where('id', '=', duplicate.id).execute();
  }
  const result = { profile, saved_output: null, inventory_id: inventoryId };
  await trx
    .insertInto('analyses')
    .values({ id, program, raw: JSON.stringify(raw), ...result })
    .onConflict((conflict) => conflict.column('id').doUpdateSet(result))
    .execute();
  return true;
}

export async function restoreJob(trx: Transaction, rootRecord: SavedJob): Promise<void> {
  const { id, profile, output, reused } = rootRecord;
  const import_id = trx.selectFrom('imports').select('id').where('id', '=', rootRecord.import_id);
  const changes = { state: 'completed', profile, output, reused, error: null } as const;
  await trx
    .insertInto('jobs')
    .values({ ...rootRecord, import_id, ...changes })
    .onConflict((conflict) => conflict.column('id').doUpdateSet(changes))
    .execute();
  await cancelTasks(trx, [id]);
}
