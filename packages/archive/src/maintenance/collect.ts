import type { Database, Transaction } from '@firmstack/database';
import { FirmstackError } from '@firmstack/model';
import { advanceArchiveEpoch, lockArchiveEpochShared } from '../queries/epoch.ts';
import { deletePacks, listPacks } from '../queries/objects.ts';
import { listRoots, unregisterRootRecords } from '../queries/roots.ts';
import { waitForReaders } from '../read/reader-lease.ts';
import { listArchiveFiles, type Storage, type StoredFile } from '../storage/storage.ts';
import { compactPacks, createCollectionDamageError, planCompaction, sumFileSizes } from './compact.ts';
import { pruneIndex } from './prune.ts';
import { classifyRecords, listUnpublishedRoots, republishRecord } from './records.ts';

export interface GarbageCollectionOptions {
  /** How long to wait for earlier reads to end. After that, their packs are deferred to the next garbage collection. */
  readerWaitMs?: number;
  /** Reports the number of compacted pack groups. */
  onProgress?: (progress: { done: number; total: number }) => void;
}

export interface GarbageCollectionReport {
  removedPacks: number;
  writtenPacks: number;
  /** The size of the removed packs minus the size of the written packs. */
  freedBytes: number;
  /** The number of obsolete packs that were not removed because a reader may still use them. */
  deferredPacks: number;
}

/** The result of one transaction on the index. No read that starts after it uses `obsoletePacks`. */
interface StepResult {
  obsoletePacks: StoredFile[];
  newPacks: StoredFile[];
}

/**
 * Removes the packs without live objects first, which needs no free space. Then compacts packs in small groups, which
 * needs free space for only one group at a time.
 */
export async function collectGarbage(
  db: Database,
  storage: Storage,
  { readerWaitMs = 30_000, onProgress }: GarbageCollectionOptions,
): Promise<GarbageCollectionReport> {
  const report = { removedPacks: 0, writtenPacks: 0, freedBytes: 0, deferredPacks: 0 };

  /** Runs `updateIndex` in a new epoch, and removes the packs that it made obsolete once their readers have ended. */
  async function runStep<T extends StepResult>(updateIndex: (trx: Transaction) => Promise<T>): Promise<T> {
    const [epoch, step] = await db
      .transaction()
      .execute(async (trx) => [await advanceArchiveEpoch(trx), await updateIndex(trx)] as const);
    const { obsoletePacks, newPacks } = step;
    const wasRemoved =
      obsoletePacks.length > 0 &&
      (await waitForReaders(db, readerWaitMs)) &&
      (await removePacks(db, storage, epoch, obsoletePacks));
    report[wasRemoved ? 'removedPacks' : 'deferredPacks'] += obsoletePacks.length;
    report.writtenPacks += newPacks.length;
    report.freedBytes += (wasRemoved ? sumFileSizes(obsoletePacks) : 0) - sumFileSizes(newPacks);
    return step;
  }

  const { livePacks } = await runStep((trx) => sweepIndex(trx, storage));
  const packGroups = await planCompaction(storage, livePacks);
  for (const [done, packs] of packGroups.entries()) {
    if (report.deferredPacks > 0) break;
    onProgress?.({ done, total: packGroups.length });
    await runStep((trx) => compactPacks(trx, storage, packs));
  }
  return report;
}

/** Deletes unreachable objects and packs from the index, and outdated root records from storage. */
async function sweepIndex(trx: Transaction, storage: Storage) {
  const { storedRecords, registeredRecords, unknownRecords } = await classifyRecords(trx, storage);
  if (unknownRecords.length > 0) {
    const message = `The archive has ${unknownRecords.length} root record(s) that the database lacks, such as ${unknownRecords[0]}, so nothing was collected. Run \`check --rebuild\` to restore them. A record that is still listed afterwards is damaged, and can be deleted manually.`;
    throw new FirmstackError('unknown_roots', message);
  }

  const liveBytesByPack = await pruneIndex(trx, storage);
  const storedPacks = await listArchiveFiles(storage, 'packs');
  const storedNames = new Set(storedPacks.map(({ name }) => name));
  // If a live pack is missing, the index may be older than the storage, and unindexed packs may hold the only copies.
  if (!liveBytesByPack || liveBytesByPack.keys().some((name) => !storedNames.has(name)))
    throw createCollectionDamageError();

  // Outdated root records must be removed before the objects that they reference.
  const roots = await listRoots(trx);
  for (const row of await listUnpublishedRoots(storage, roots)) await republishRecord(trx, storage, row);
  const currentRecords = new Set(roots.map(({ recordName }) => recordName));
  await storage.remove(storedRecords.filter((name) => !currentRecords.has(name)));
  await unregisterRootRecords(trx, [...registeredRecords.difference(currentRecords)]);

  const indexedPacks = await listPacks(trx);
  await deletePacks(
    trx,
    indexedPacks.map(({ name }) => name).filter((name) => !liveBytesByPack.has(name)),
  );
  await storage.removeTemporaryFiles();
  return {
    // This includes packs that were never indexed. Their writers started in an earlier epoch, so they cannot commit.
    obsoletePacks: storedPacks.filter(({ name }) => !liveBytesByPack.has(name)),
    newPacks: [],
    livePacks: indexedPacks.flatMap((pack) => {
      const liveBytes = liveBytesByPack.get(pack.name);
      return liveBytes === undefined ? [] : [{ ...pack, liveBytes }];
    }),
  };
}

/** Removes nothing and returns false if the epoch has changed, because a rebuild may have indexed `packs` again. */
function removePacks(db: Database, storage: Storage, epoch: number, packs: StoredFile[]): Promise<boolean> {
  return db.transaction().execute(async (trx) => {
    if ((await lockArchiveEpochShared(trx)) !== epoch) return false;
    await storage.remove(packs.map(({ name }) => name));
    return true;
  });
}
