import { hashBlake3 } from '@firmstack/model';
import type { PackedObject } from '../queries/objects.ts';
import { KEY_BYTES, ObjectKind, SIZE_BYTES } from './pack.ts';

/** The next `length` bytes of a blob: those at `offset` in the object `key`, or zeros if `key` is `HOLE_KEY`. */
export interface Segment {
  key: string;
  offset: number;
  length: number;
}

/** An object that has not been written to a pack yet. */
export interface NewObject {
  key: string;
  kind: number;
  size: number;
  bytes: Buffer;
}

export const HOLE_KEY = '0'.repeat(2 * KEY_BYTES);

const SEGMENT_BYTES = KEY_BYTES + 2 * SIZE_BYTES;
/** The segment count of a page. After `min`, about one in `boundaryModulus` segments ends the page. */
const PAGE_SEGMENTS = { min: 32, boundaryModulus: 128, max: 512 };

function encodeSegments(segments: Segment[]): Buffer {
  const bytes = Buffer.allocUnsafe(segments.length * SEGMENT_BYTES);
  let position = 0;
  for (const { key, offset, length } of segments) {
    position += bytes.write(key, position, 'hex');
    position = bytes.writeUIntLE(offset, position, SIZE_BYTES);
    position = bytes.writeUIntLE(length, position, SIZE_BYTES);
  }
  return bytes;
}

/** Returns the hash of `bytes` with every bit inverted, so that no uploaded file has the same key as a page. */
const computePageKey = (bytes: Buffer) =>
  Buffer.from(Buffer.from(hashBlake3(bytes), 'hex').map((byte) => ~byte)).toString('hex');

/** Binds a segment list to its blob's `key`, so that a range can be verified without hashing the complete blob. */
const computeRecipeChecksum = (key: string, listBytes: Buffer) =>
  Buffer.from(hashBlake3(Buffer.concat([Buffer.from(key, 'hex'), listBytes])), 'hex');

// Depends only on the segment, so that similar blobs get the same page boundaries and share most of their pages.
const isPageBoundary = ({ key, offset }: Segment) =>
  key !== HOLE_KEY && offset === 0 && Number.parseInt(key.slice(0, 4), 16) % PAGE_SEGMENTS.boundaryModulus === 0;

const sumLengths = (segments: Segment[]) => segments.reduce((sum, { length }) => sum + length, 0);

/** Yields the objects that describe a blob: pages if the segment list is too long for one object, then its recipe. */
export function* encodeRecipe(key: string, segments: Segment[]): Iterable<NewObject> {
  if (segments.length <= PAGE_SEGMENTS.max) {
    const listBytes = encodeSegments(segments);
    yield {
      key,
      kind: ObjectKind.recipe,
      size: sumLengths(segments),
      bytes: Buffer.concat([computeRecipeChecksum(key, listBytes), listBytes]),
    };
    return;
  }
  const pageReferences: Segment[] = [];
  let pageSegments: Segment[] = [];
  for (const [index, segment] of segments.entries()) {
    pageSegments.push(segment);
    const isPageEnd =
      pageSegments.length === PAGE_SEGMENTS.max ||
      (pageSegments.length >= PAGE_SEGMENTS.min && isPageBoundary(segment));
    if (!isPageEnd && index < segments.length - 1) continue;
    const bytes = encodeSegments(pageSegments);
    const object = { key: computePageKey(bytes), kind: ObjectKind.page, size: sumLengths(pageSegments), bytes };
    yield object;
    pageReferences.push({ key: object.key, offset: 0, length: object.size });
    pageSegments = [];
  }
  yield* encodeRecipe(key, pageReferences);
}

const getSegmentList = (kind: number, bytes: Buffer) =>
  kind === ObjectKind.recipe ? bytes.subarray(KEY_BYTES) : bytes;

/** Decodes a recipe or a page. `bytes` must have passed `isIntact`. */
export function decodeSegments(kind: number, bytes: Buffer): Segment[] {
  const listBytes = getSegmentList(kind, bytes);
  const segments: Segment[] = [];
  for (let position = KEY_BYTES; position < listBytes.length; position += SEGMENT_BYTES) {
    segments.push({
      key: listBytes.toString('hex', position - KEY_BYTES, position),
      offset: listBytes.readUIntLE(position, SIZE_BYTES),
      length: listBytes.readUIntLE(position + SIZE_BYTES, SIZE_BYTES),
    });
  }
  return segments;
}

/** Returns true if `bytes` matches the object's key and size. */
export function isIntact({ key, kind, size }: PackedObject, bytes: Buffer): boolean {
  if (kind === ObjectKind.data) return bytes.length === size && hashBlake3(bytes) === key;
  const isHashValid =
    kind === ObjectKind.page
      ? computePageKey(bytes) === key
      : computeRecipeChecksum(key, getSegmentList(kind, bytes)).equals(bytes.subarray(0, KEY_BYTES));
  return isHashValid && sumLengths(decodeSegments(kind, bytes)) === size;
}
