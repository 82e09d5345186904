import type { Database } from '@firmstack/database';
import { pMapIterable } from 'p-map';
import { readDirectory } from '../format/pack.ts';
import { decodeRootRecord, type Root, toRoot } from '../format/root.ts';
import { advanceArchiveEpoch } from '../queries/epoch.ts';
import { deletePacks, indexPack, listPacks } from '../queries/objects.ts';
import { listRoots, registerRootRecord, restoreRoot } from '../queries/roots.ts';
import { listArchiveFiles, type Storage, type StoredFile } from '../storage/storage.ts';
import { pruneIndex } from './prune.ts';

/**
 * Updates an empty or outdated index from the storage, without changing the storage. It skips unreadable packs and
 * records; `check` reports the resulting damage.
 */
export function rebuildIndex(db: Database, storage: Storage): Promise<Root[]> {
  return db.transaction().execute(async (trx) => {
    await advanceArchiveEpoch(trx);

    const storedPacks = await listArchiveFiles(storage, 'packs');
    const indexedNames = new Set((await listPacks(trx)).map(({ name }) => name));
    await deletePacks(trx, [...indexedNames.difference(new Set(storedPacks.map(({ name }) => name)))]);
    const readListing = async (pack: StoredFile) => ({ ...pack, objects: await readDirectory(storage, pack) });
    const unindexedPacks = storedPacks.filter(({ name }) => !indexedNames.has(name));
    for await (const { objects, ...pack } of pMapIterable(unindexedPacks, readListing, { concurrency: 4 })) {
      if (objects) await indexPack(trx, { ...pack, objects });
    }

    const readRecord = async ({ name }: StoredFile) => decodeRootRecord(name, await storage.get(name));
    for await (const row of pMapIterable(await listArchiveFiles(storage, 'roots'), readRecord, { concurrency: 8 })) {
      if (!row) continue;
      await registerRootRecord(trx, row.recordName, row);
      await restoreRoot(trx, row);
    }

    // Packs also contain deleted objects, and unverified objects from writers that crashed.
    await pruneIndex(trx, storage);
    return (await listRoots(trx)).map(toRoot);
  });
}
