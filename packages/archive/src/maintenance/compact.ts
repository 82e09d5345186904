import type { Transaction } from '@firmstack/database';
import { FirmstackError, MiB } from '@firmstack/model';
import pMap from 'p-map';
import { readDirectory } from '../format/pack.ts';
import { isIntact } from '../format/recipe.ts';
import { deletePacks, indexPack, locateObjects, type PackedObject, scanObjects } from '../queries/objects.ts';
import { ObjectReader } from '../read/objects.ts';
import { createUnreliableStorageError, type Storage, type StoredFile } from '../storage/storage.ts';
import { Packer } from '../write/packer.ts';
import { KEYS_PER_BATCH } from './reachability.ts';

/** A pack is rewritten if more than this fraction of its contents is garbage. */
const MAX_GARBAGE_RATIO = 0.05;
const SMALL_PACK_BYTES = 4 * MiB;
/** The maximum total size of the packs that one transaction compacts. It bounds the free space that is needed. */
const MAX_GROUP_BYTES = 256 * MiB;
const COPY_BATCH_BYTES = 16 * MiB;

export const sumFileSizes = (files: StoredFile[]) => files.reduce((sum, { sizeBytes }) => sum + sizeBytes, 0);

export function createCollectionDamageError(): FirmstackError {
  const message =
    'Garbage collection stopped because part of the archive cannot be read. Run `check`, and upload again or delete the imports that it lists. If the database was restored from a backup, run `check --rebuild`.';
  return new FirmstackError('archive_damaged', message);
}

/** Returns groups of packs to rewrite: those with too much garbage, those with a damaged directory, and small ones. */
export async function planCompaction(storage: Storage, packs: (StoredFile & { liveBytes: number })[]) {
  const rewriteFlags = await pMap(
    packs,
    async (pack) => {
      const contentBytes = (await readDirectory(storage, pack))?.reduce((sum, { length }) => sum + length, 0);
      return contentBytes === undefined || contentBytes - pack.liveBytes > contentBytes * MAX_GARBAGE_RATIO;
    },
    { concurrency: 4 },
  );
  const selectedPacks = packs.filter(({ sizeBytes }, index) => rewriteFlags[index] || sizeBytes < SMALL_PACK_BYTES);
  // Rewriting a single small pack would produce the same pack.
  if (selectedPacks.length === 1 && !rewriteFlags.includes(true)) return [];
  const groups: StoredFile[][] = [];
  let groupBytes = Infinity;
  for (const pack of selectedPacks) {
    if (groupBytes + pack.sizeBytes > MAX_GROUP_BYTES) {
      groups.push([]);
      groupBytes = 0;
    }
    groups.at(-1)?.push(pack);
    groupBytes += pack.sizeBytes;
  }
  return groups;
}

/** Copies the indexed objects of `packs` into new packs, verifies those, and then updates the index. */
export async function compactPacks(trx: Transaction, storage: Storage, packs: StoredFile[]) {
  const packNames = packs.map(({ name }) => name);
  const objectReader = new ObjectReader(storage);
  const packer = new Packer(storage);

  async function copyBatch(batch: PackedObject[]): Promise<void> {
    // Skip objects that were repaired after the sweep. Copying the old version would make it the newest one.
    const newestCopies = await locateObjects(
      trx,
      batch.map(({ key }) => key),
    );
    const items = batch
      .filter(({ key, pack }) => newestCopies.get(key)?.pack === pack)
      .map((object) => ({ object, bytes: Buffer.alloc(0) as Buffer }));
    await objectReader.visitObjects(items, (item, bytes) => {
      if (typeof bytes === 'string' || !isIntact(item.object, bytes)) throw createCollectionDamageError();
      item.bytes = Buffer.from(bytes);
    });
    for (const { object, bytes } of items) if (packer.add({ ...object, bytes })) await packer.drain();
  }

  try {
    const batch: PackedObject[] = [];
    let batchBytes = 0;
    for await (const object of scanObjects(trx, packNames)) {
      batchBytes += object.length;
      if (batch.push(object) < KEYS_PER_BATCH && batchBytes < COPY_BATCH_BYTES) continue;
      await copyBatch(batch.splice(0));
      batchBytes = 0;
    }
    await copyBatch(batch);
    await packer.flush();
    for (const pack of packer.packs) {
      const directory = await readDirectory(storage, pack);
      if (directory?.length !== pack.objects.length) throw createUnreliableStorageError();
      await objectReader.visitObjects(
        directory.map((object) => ({ object })),
        ({ object }, bytes) => {
          if (typeof bytes === 'string' || !isIntact(object, bytes)) throw createUnreliableStorageError();
        },
      );
      await indexPack(trx, pack);
    }
    await deletePacks(trx, packNames);
  } catch (error) {
    await packer.discard().catch(() => {});
    throw error;
  }
  return { obsoletePacks: packs, newPacks: packer.packs };
}
