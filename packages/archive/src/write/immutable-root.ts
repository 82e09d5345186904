import { randomUUID } from 'node:crypto';
import type { Database, Transaction } from '@firmstack/database';
import { encodeRootDocument, type RootRef } from '../format/root.ts';
import { lockArchiveEpochShared, readArchiveEpoch } from '../queries/epoch.ts';
import { insertImmutableRoot, registerRootRecord, unregisterRootRecords } from '../queries/roots.ts';
import type { Storage } from '../storage/storage.ts';
import { publishRecord } from './records.ts';

/** Commits `record` as a new root with `trx`. Call it at most once, as the last step of the transaction. */
export type ImmutableRootWriter<RootRecord> = (trx: Transaction, record: RootRecord) => Promise<void>;

class EpochChangedError extends Error {}

/**
 * Runs `runTransaction`, which may add one root of `kind` that is never replaced. It runs again if a garbage
 * collection removed the record's registration in the meantime.
 */
export async function withImmutableRootWriter<T>(
  db: Database,
  storage: Storage,
  kind: RootRef['kind'],
  runTransaction: (writeRecord: ImmutableRootWriter<unknown>) => Promise<T>,
): Promise<T> {
  const ref = { kind, id: randomUUID() };
  const recordName = `roots/${randomUUID()}`;
  const epoch = await readArchiveEpoch(db);
  await registerRootRecord(db, recordName, ref);
  let mayBePublished = false;
  try {
    return await runTransaction(async (trx, record) => {
      if ((await lockArchiveEpochShared(trx)) !== epoch) throw new EpochChangedError();
      const document = encodeRootDocument({ ...ref, blobs: [], snapshots: [], record });
      const row = await insertImmutableRoot(trx, { ...ref, recordName, document });
      mayBePublished = true;
      await publishRecord(storage, row);
    });
  } catch (error) {
    if (error instanceof EpochChangedError) return await withImmutableRootWriter(db, storage, kind, runTransaction);
    throw error;
  } finally {
    // If this fails, the next garbage collection removes the row.
    if (!mayBePublished) await unregisterRootRecords(db, [recordName]).catch(() => {});
  }
}
