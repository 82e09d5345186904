import { hasErrorCode } from '@firmstack/model';
import { ObjectKind } from '../format/pack.ts';
import { decodeSegments, HOLE_KEY, isIntact } from '../format/recipe.ts';
import type { Root } from '../format/root.ts';
import { decodeSnapshot } from '../format/snapshot.ts';
import { readBlob } from '../read/blobs.ts';
import type { ObjectReader } from '../read/objects.ts';
import type { FindObjects } from '../read/range-reader.ts';

export const KEYS_PER_BATCH = 10_000;

/** Lists the blobs that a root or its snapshots reference. `isComplete` is false if a snapshot is unreadable. */
export async function listReferencedBlobs(
  objectReader: ObjectReader,
  findObjects: FindObjects,
  root: Pick<Root, 'blobs' | 'snapshots'>,
) {
  const blobs = new Set([...root.blobs, ...root.snapshots]);
  let isComplete = true;
  for (const snapshot of root.snapshots) {
    try {
      for await (const { blake3 } of decodeSnapshot(readBlob(objectReader, findObjects, snapshot)))
        if (blake3) blobs.add(blake3);
    } catch (error) {
      if (!hasErrorCode(error, 'archive_damaged', 'blob_not_found')) throw error;
      isComplete = false;
    }
  }
  return { blobs: [...blobs], isComplete };
}

/** Returns the keys of all objects that are reachable from `roots`, or undefined if damage prevents the traversal. */
export async function markLiveObjects(
  objectReader: ObjectReader,
  findObjects: FindObjects,
  roots: Root[],
): Promise<Set<string> | undefined> {
  const liveKeys = new Set<string>();
  const unvisitedKeys: string[] = [];
  const markKey = (key: string) => {
    if (!liveKeys.has(key)) unvisitedKeys.push(key);
    liveKeys.add(key);
  };
  for (const root of roots) {
    const { blobs, isComplete } = await listReferencedBlobs(objectReader, findObjects, root);
    if (!isComplete) return undefined;
    blobs.forEach(markKey);
  }
  while (unvisitedKeys.length > 0) {
    const keys = unvisitedKeys.splice(-KEYS_PER_BATCH);
    const objects = [...(await findObjects(keys)).values()];
    let isComplete = objects.length === keys.length;
    const segmentLists = objects.filter(({ kind }) => kind !== ObjectKind.data).map((object) => ({ object }));
    await objectReader.visitObjects(segmentLists, ({ object }, bytes) => {
      if (typeof bytes === 'string' || !isIntact(object, bytes)) isComplete = false;
      else for (const { key } of decodeSegments(object.kind, bytes)) if (key !== HOLE_KEY) markKey(key);
    });
    if (!isComplete) return undefined;
  }
  return liveKeys;
}
