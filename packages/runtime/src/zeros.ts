import type { FileHandle } from 'node:fs/promises';
import { KiB, MiB } from '@firmstack/model';

/** Shared and read-only. It must not be passed to a caller that could retain it. */
const ZEROS = Buffer.alloc(MiB);

/** The smallest hole that common file systems store. */
export const HOLE_BLOCK_BYTES = 4 * KiB;

/** Returns true if `bytes` is all zeros from `start` to `end`, which are at most 1 MiB apart. */
export function isAllZeros(bytes: Buffer, start = 0, end = bytes.length): boolean {
  return start === end || (bytes[start] === 0 && ZEROS.compare(bytes, start, end, 0, end - start) === 0);
}

/** Returns the offset of the first non-zero byte from `start` on, or the length of `bytes`. */
export function skipZeros(bytes: Buffer, start: number): number {
  let offset = start;
  for (let stride = ZEROS.length; stride >= 16; stride /= 16) {
    while (offset + stride <= bytes.length && isAllZeros(bytes, offset, offset + stride)) offset += stride;
  }
  while (bytes[offset] === 0) offset++;
  return offset;
}

/** Yields each run of consecutive blocks in `bytes` that are not all zeros. The last block may be short. */
export function* findNonZeroRanges(
  bytes: Buffer,
  blockBytes = HOLE_BLOCK_BYTES,
): Generator<{ start: number; end: number }> {
  for (let end = 0; ;) {
    const firstNonZero = skipZeros(bytes, end);
    if (firstNonZero >= bytes.length) return;
    const start = firstNonZero - (firstNonZero % blockBytes);
    end = start;
    do end = Math.min(end + blockBytes, bytes.length);
    while (end < bytes.length && !isAllZeros(bytes, end, Math.min(end + blockBytes, bytes.length)));
    yield { start, end };
  }
}

/** Writes `bytes` at `position` and skips their all-zero blocks. The caller sets the file's final length. */
export async function writeSparse(file: FileHandle, bytes: Buffer, position: number, blockBytes?: number) {
  for (let { start, end } of findNonZeroRanges(bytes, blockBytes)) {
    while (start < end) start += (await file.write(bytes, start, end - start, position + start)).bytesWritten;
  }
}

export function hashZeros(hasher: { update(bytes: Buffer): unknown }, length: number): void {
  for (let remaining = length; remaining > 0; remaining -= ZEROS.length) hasher.update(ZEROS.subarray(0, remaining));
}
