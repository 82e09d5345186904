import type { Database } from '@firmstack/database';
import { getErrorCode } from '@firmstack/model';
import { readDirectory } from '../format/pack.ts';
import { isIntact } from '../format/recipe.ts';
import { locateObjects } from '../queries/objects.ts';
import type { Storage } from '../storage/storage.ts';
import { ObjectReader } from './objects.ts';

export interface PackFile {
  bytes: Buffer;
  /** The pack's directory is unreadable, or an object that the index reads from this pack fails its hash. */
  isDamaged: boolean;
}

/** Reads the pack `name` once and verifies the returned bytes. Returns undefined if it is absent or has a bad sector. */
export async function readPack(db: Database, storage: Storage, name: string): Promise<PackFile | undefined> {
  const bytes = await storage.get(name).catch((error) => {
    if (getErrorCode(error) !== 'EIO') throw error;
  });
  if (!bytes) return undefined;
  const memoryStorage: Storage = {
    ...storage,
    get: async (_name, range) => range?.target.subarray(0, bytes.subarray(range.offset).copy(range.target)) ?? bytes,
  };
  const objects = await readDirectory(memoryStorage, { name, sizeBytes: bytes.length });
  if (!objects) return { bytes, isDamaged: true };

  const damagedKeys: string[] = [];
  const reader = new ObjectReader(memoryStorage);
  await reader.visitObjects(
    objects.map((object) => ({ object })),
    ({ object }, bytesOrFailure) => {
      if (typeof bytesOrFailure === 'string' || !isIntact(object, bytesOrFailure)) damagedKeys.push(object.key);
    },
  );
  reader.clearCache();
  // A repaired object has a newer copy in another pack, and its damaged copy can stay in this one indefinitely.
  const locations = await locateObjects(db, damagedKeys);
  return { bytes, isDamaged: locations.values().some(({ pack }) => pack === name) };
}
