import { type Database, toAnyOperand } from '@firmstack/database';
import type { ImportOptions, Upload } from '@firmstack/model';
import { releaseQueueCapacity } from '@firmstack/queue';
import { enqueuePreparations } from './scheduling.ts';

/** The files of one request, which are accepted atomically. */
export interface Submission {
  requestId: string;
  idempotencyKey: string | null;
  options: ImportOptions;
  uploads: Upload[];
}

export function findUpload(db: Database, id: string): Promise<Upload | undefined> {
  return db.selectFrom('imports').select(['id', 'name', 'blake3', 'size']).where('id', '=', id).executeTakeFirst();
}

export async function findIdempotentUploads(db: Database, key: string): Promise<Upload[] | undefined> {
  const row = await db.selectFrom('idempotency_keys').select('uploads').where('key', '=', key).executeTakeFirst();
  return row?.uploads;
}

/**
 * Inserts the imports and their tasks, and is idempotent. Returns the submission's uploads, or those of an earlier
 * request that had the same idempotency key.
 */
export function insertImports(db: Database, submission: Submission): Promise<Upload[]> {
  const { requestId, idempotencyKey, options, uploads } = submission;
  return db.transaction().execute(async (trx) => {
    await releaseQueueCapacity(trx, requestId);
    const previousUploads =
      idempotencyKey === null ? undefined : await claimIdempotencyKey(trx, idempotencyKey, uploads);
    if (previousUploads) return previousUploads;
    const { product, version } = options;
    const commonColumns = { product, version, options: JSON.stringify(options), request_id: requestId };
    const insertedImports = await trx
      .insertInto('imports')
      .values(uploads.map(({ id, name, blake3, size }) => ({ id, name, blake3, size, ...commonColumns })))
      .onConflict((conflict) => conflict.column('id').doNothing())
      .returning(['id', 'product', 'version', 'size'])
      .execute();
    if (insertedImports.length > 0) await enqueuePreparations(trx, insertedImports);
    return uploads;
  });
}

/** Returns undefined if `key` is new, and otherwise the uploads of the request that first used it. */
async function claimIdempotencyKey(trx: Database, key: string, uploads: Upload[]): Promise<Upload[] | undefined> {
  const insertedKey = await trx
    .insertInto('idempotency_keys')
    .values({ key, import_id: uploads[0]?.id ?? '', uploads: JSON.stringify(uploads) })
    .onConflict((conflict) => conflict.doNothing())
    .returning('key')
    .executeTakeFirst();
  return insertedKey ? undefined : findIdempotentUploads(trx, key);
}

/** Returns the state of each existing import in `ids`, and whether its original is in the archive. */
export function listUploadStates(db: Database, ids: string[]) {
  return db
    .selectFrom('imports')
    .leftJoin('stages', (join) => join.onRef('import_id', '=', 'id').on('stages.name', '=', 'retain'))
    .select((eb) => ['id', 'state', eb('import_id', 'is not', null).$castTo<boolean>().as('retained')])
    .where('id', '=', toAnyOperand(ids))
    .execute();
}
