import { hashBlake3, KiB } from '@firmstack/model';

const MIN_CHUNK_BYTES = 32 * KiB;
/** Also the largest blob that is stored as one object, so the key of a recipe is never the key of a chunk. */
export const MAX_CHUNK_BYTES = 256 * KiB;
/** A boundary is where the top 15 bits of the rolling hash are zero: on average 32 KiB past the minimum. */
const BOUNDARY_SHIFT = 32 - 15;

// Changing this table loses no data, but new blobs would share no chunks with stored ones.
const GEAR_TABLE = Int32Array.from({ length: 256 }, (_, byte) =>
  Number.parseInt(hashBlake3(`gear ${byte}`).slice(0, 8), 16),
);

/** Returns the end of the chunk that starts at `start`, using a Gear rolling hash over the last 32 bytes. */
export function findChunkBoundary(bytes: Uint8Array, start: number): number {
  const end = Math.min(bytes.length, start + MAX_CHUNK_BYTES);
  const gearTable = GEAR_TABLE;
  let hash = -1;
  for (let offset = start + MIN_CHUNK_BYTES; offset < end; offset++) {
    hash = ((hash << 1) + (gearTable[bytes[offset] as number] as number)) | 0;
    if (hash >>> BOUNDARY_SHIFT === 0) return offset + 1;
  }
  return end;
}
