import type { PackedObject } from '../queries/objects.ts';
import type { Storage, StoredFile } from '../storage/storage.ts';
import { decodeFrame, encodeFrame, MAX_CONTENTS_BYTES } from './frame.ts';

export const KEY_BYTES = 32;
export const SIZE_BYTES = 6;
/**
 * A `data` object holds a small blob or a chunk of a large one. A `recipe` lists the segments of a large blob, and a
 * `page` holds part of a long segment list.
 */
export const ObjectKind = { data: 0, recipe: 1, page: 2 } as const;

const MAGIC = Buffer.from('FSPACK01');
const TRAILER_BYTES = 4 + MAGIC.length;
const ROW_BYTES = KEY_BYTES + 1 + SIZE_BYTES + 4 * 4;

/** Encodes the end of a pack: a frame with one row for each object, the length of that frame, and the magic. */
export async function encodeDirectory(objects: PackedObject[]): Promise<Buffer> {
  const rows = Buffer.allocUnsafe(objects.length * ROW_BYTES);
  let offset = 0;
  for (const object of objects) {
    offset += rows.write(object.key, offset, 'hex');
    offset = rows.writeUInt8(object.kind, offset);
    offset = rows.writeUIntLE(object.size, offset, SIZE_BYTES);
    offset = rows.writeUInt32LE(object.frameOffset, offset);
    offset = rows.writeUInt32LE(object.frameLength, offset);
    offset = rows.writeUInt32LE(object.start, offset);
    offset = rows.writeUInt32LE(object.length, offset);
  }
  const frame = await encodeFrame(rows);
  const lengthField = Buffer.allocUnsafe(4);
  lengthField.writeUInt32LE(frame.length);
  return Buffer.concat([frame, lengthField, MAGIC]);
}

/** Returns the objects in a pack's directory, or undefined if the pack is missing or the directory is damaged. */
export async function readDirectory(storage: Storage, pack: StoredFile): Promise<PackedObject[] | undefined> {
  const trailerOffset = pack.sizeBytes - TRAILER_BYTES;
  const trailer =
    trailerOffset > 0
      ? await storage.get(pack.name, { offset: trailerOffset, target: Buffer.alloc(TRAILER_BYTES) })
      : undefined;
  if (!trailer?.subarray(4).equals(MAGIC)) return undefined;
  const length = trailer.readUInt32LE();
  const frame =
    length > 0 &&
    length <= Math.min(trailerOffset, MAX_CONTENTS_BYTES) &&
    (await storage.get(pack.name, { offset: trailerOffset - length, target: Buffer.allocUnsafe(length) }));
  const rows = frame && (await decodeFrame(frame));
  if (!rows || rows.length % ROW_BYTES !== 0) return undefined;
  return Array.from({ length: rows.length / ROW_BYTES }, (_, rowIndex) => {
    const kindOffset = rowIndex * ROW_BYTES + KEY_BYTES;
    const locationOffset = kindOffset + 1 + SIZE_BYTES;
    return {
      key: rows.toString('hex', kindOffset - KEY_BYTES, kindOffset),
      kind: rows.readUInt8(kindOffset),
      size: rows.readUIntLE(kindOffset + 1, SIZE_BYTES),
      pack: pack.name,
      frameOffset: rows.readUInt32LE(locationOffset),
      frameLength: rows.readUInt32LE(locationOffset + 4),
      start: rows.readUInt32LE(locationOffset + 8),
      length: rows.readUInt32LE(locationOffset + 12),
    };
  });
}
