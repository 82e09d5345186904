import type { Transaction } from '@firmstack/database';
import { ObjectKind } from '../format/pack.ts';
import { isIntact } from '../format/recipe.ts';
import { toRoot } from '../format/root.ts';
import {
  deleteObjects,
  listDuplicateObjects,
  listPacks,
  locateObjects,
  type PackedObject,
  scanObjects,
} from '../queries/objects.ts';
import { listRoots } from '../queries/roots.ts';
import { ObjectReader } from '../read/objects.ts';
import { BlobVerifier } from '../read/verifier.ts';
import type { Storage } from '../storage/storage.ts';
import { KEYS_PER_BATCH, markLiveObjects } from './reachability.ts';

/**
 * Reduces the index to one intact copy of each live object, and returns the uncompressed size of the live objects in
 * each pack. If damage prevents marking the live objects, it deletes only duplicate copies and returns undefined.
 */
export async function pruneIndex(trx: Transaction, storage: Storage): Promise<Map<string, number> | undefined> {
  const objectReader = new ObjectReader(storage);
  await deleteDuplicateCopies(trx, storage, objectReader);
  const liveKeys = await markLiveObjects(
    objectReader,
    (keys) => locateObjects(trx, keys),
    (await listRoots(trx)).map(toRoot),
  );
  if (!liveKeys) return undefined;

  const liveBytesByPack = new Map<string, number>();
  const unreachableObjects: PackedObject[] = [];
  const packNames = (await listPacks(trx)).map(({ name }) => name);
  for await (const object of scanObjects(trx, packNames)) {
    if (liveKeys.has(object.key))
      liveBytesByPack.set(object.pack, (liveBytesByPack.get(object.pack) ?? 0) + object.length);
    else if (unreachableObjects.push(object) === KEYS_PER_BATCH) await deleteObjects(trx, unreachableObjects.splice(0));
  }
  await deleteObjects(trx, unreachableObjects);
  return liveBytesByPack;
}

/**
 * Keeps one copy of each object. Duplicates come from repairs and concurrent writers. After a rebuild their order does
 * not tell which is newer, so every copy is read.
 */
async function deleteDuplicateCopies(trx: Transaction, storage: Storage, objectReader: ObjectReader): Promise<void> {
  const copies = await listDuplicateObjects(trx);
  const intactCopies = new Set<PackedObject>();
  await objectReader.visitObjects(
    copies.map((object) => ({ object })),
    ({ object }, bytes) => typeof bytes !== 'string' && isIntact(object, bytes) && intactCopies.add(object),
  );
  const redundantCopies: PackedObject[] = [];
  // An intact recipe may reference missing objects. It references only smaller blobs, so sort by size.
  const copyGroups = [...Map.groupBy(copies, ({ key }) => key).values()];
  for (const group of copyGroups.sort((a, b) => getRecipeSize(a) - getRecipeSize(b))) {
    const candidates = group.filter((copy) => intactCopies.has(copy));
    let keptCopy = candidates[0] ?? group[0];
    if (candidates.length > 1 && getRecipeSize(group) > 0) {
      await deleteObjects(trx, redundantCopies.splice(0));
      keptCopy = (await findVerifiedCopy(trx, storage, candidates)) ?? keptCopy;
    }
    for (const copy of group) if (copy !== keptCopy) redundantCopies.push(copy);
  }
  await deleteObjects(trx, redundantCopies);
}

const getRecipeSize = (copies: PackedObject[]) => copies.find(({ kind }) => kind === ObjectKind.recipe)?.size ?? 0;

async function findVerifiedCopy(trx: Transaction, storage: Storage, copies: PackedObject[]) {
  for (const copy of copies) {
    const verifier = new BlobVerifier(storage, async (keys) => (await locateObjects(trx, keys)).set(copy.key, copy));
    await verifier.verifyBlobs([{ blake3: copy.key, size: copy.size }]);
    if (verifier.isVerified(copy.key)) return copy;
  }
  return undefined;
}
