import { FirmstackError, MiB } from '@firmstack/model';
import { ObjectKind } from '../format/pack.ts';
import type { Segment } from '../format/recipe.ts';
import type { PackedObject } from '../queries/objects.ts';
import type { ObjectReader } from './objects.ts';
import { type FindObjects, RangeReader, readWindows, type Slice } from './range-reader.ts';

export interface ByteRange {
  start?: number | undefined;
  /** Exclusive. */
  end?: number | undefined;
}

export interface BlobRange extends ByteRange {
  blake3: string;
}

const WINDOW_BYTES = 4 * MiB;

export const isHash = (text: string) => /^[0-9a-f]{64}$/.test(text);

const excludePage = (object: PackedObject | undefined) => (object?.kind === ObjectKind.page ? undefined : object);

export async function locateBlob(findObjects: FindObjects, blake3: string) {
  return isHash(blake3) ? excludePage((await findObjects([blake3])).get(blake3)) : undefined;
}

export const createBlobNotFoundError = (blake3: string) =>
  new FirmstackError('blob_not_found', `The archive does not contain the blob ${blake3}. Upload it again.`);

/** Yields `range`, clamped to the blob's size, as consecutive windows. `bytes` is undefined for a window of holes. */
export async function* readSparseBlob(
  objectReader: ObjectReader,
  findObjects: FindObjects,
  blake3: string,
  range: ByteRange & { reuseBuffers?: boolean } = {},
) {
  const object = await locateBlob(findObjects, blake3);
  if (!object) throw createBlobNotFoundError(blake3);
  const segment = toSegment(object, range);
  if (segment.length === 0) return;
  yield* readRanges(objectReader, findObjects, new Map([[blake3, object]]), [segment], range.reuseBuffers ?? false);
}

function toSegment({ key, size }: PackedObject, { start = 0, end = size }: ByteRange): Segment {
  if (![start, end].every((offset) => Number.isSafeInteger(offset) && offset >= 0)) {
    throw new FirmstackError(
      'invalid_range',
      `Cannot read from ${start} to ${end}: offsets must be non-negative integers.`,
    );
  }
  return { key, offset: Math.min(start, size), length: Math.max(0, Math.min(end, size) - start) };
}

/** Yields the concatenation of `parts`. It locates all blobs in one query instead of one query per blob. */
export async function* readConcatenated(objectReader: ObjectReader, findObjects: FindObjects, parts: BlobRange[]) {
  const blobObjects = await findObjects([...new Set(parts.map(({ blake3 }) => blake3))].filter(isHash));
  const ranges = parts.map(({ blake3, ...range }) => {
    const object = excludePage(blobObjects.get(blake3));
    if (!object) throw createBlobNotFoundError(blake3);
    return toSegment(object, range);
  });
  for await (const { bytes, length } of readRanges(objectReader, findObjects, blobObjects, ranges, false)) {
    yield bytes ?? Buffer.alloc(length);
  }
}

/** `blobObjects` contains the locations of the blobs in `ranges`, so that they are not queried again. */
async function* readRanges(
  objectReader: ObjectReader,
  findObjects: FindObjects,
  blobObjects: Map<string, PackedObject>,
  ranges: Segment[],
  reuseBuffers: boolean,
) {
  const rangeReader = new RangeReader(objectReader, async (keys) =>
    keys.every((key) => blobObjects.has(key)) ? blobObjects : findObjects(keys),
  );
  for await (const window of readWindows(rangeReader, ranges, WINDOW_BYTES, reuseBuffers)) {
    const [failure] = window.failures;
    if (failure) {
      const message = `The archive's copy of ${getBlobKey(failure.slice)} is damaged. Run \`check\` to list the affected imports, and upload one of them again to repair it.`;
      throw new FirmstackError('archive_damaged', message);
    }
    yield window;
  }
}

const getBlobKey = ({ key, parent }: Slice): string => (parent ? getBlobKey(parent) : key);

export async function* readBlob(
  objectReader: ObjectReader,
  findObjects: FindObjects,
  blake3: string,
  range?: ByteRange,
) {
  for await (const { bytes, length } of readSparseBlob(objectReader, findObjects, blake3, range))
    yield bytes ?? Buffer.alloc(length);
}
