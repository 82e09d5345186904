import { createHash } from 'node:crypto';
import { open, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { KiB, MiB } from '@firmstack/model';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { createScratchDir } from '../../../test/support/scratch.ts';
import { listAllocatedRanges } from '../src/holes.ts';
import { findNonZeroRanges, HOLE_BLOCK_BYTES, hashZeros, isAllZeros, skipZeros, writeSparse } from '../src/zeros.ts';

/** Lengths around the strides of `skipZeros` and the block size. */
const BOUNDARY_LENGTHS = [16, 256, 4 * KiB, 64 * KiB].flatMap((length) => [length - 1, length, length + 1]);

/** Runs of zeros, each followed by up to two non-zero bytes. */
const sparseBufferArbitrary = fc
  .array(fc.tuple(fc.oneof(fc.constantFrom(0, ...BOUNDARY_LENGTHS), fc.nat(20 * KiB)), fc.nat(2)), { maxLength: 6 })
  .map((runs) =>
    Buffer.concat(runs.flatMap(([zeroCount, dataCount]) => [Buffer.alloc(zeroCount), Buffer.alloc(dataCount, 1)])),
  );

function skipZerosNaively(bytes, start) {
  let offset = start;
  while (bytes[offset] === 0) offset++;
  return offset;
}

function findNonZeroRangesNaively(bytes, blockBytes) {
  const ranges = [];
  for (let start = 0; start < bytes.length; start += blockBytes) {
    const end = Math.min(start + blockBytes, bytes.length);
    if (!bytes.subarray(start, end).some(Boolean)) continue;
    if (ranges.at(-1)?.end === start) ranges.at(-1).end = end;
    else ranges.push({ start, end });
  }
  return ranges;
}

const toOrderedRange = (offsets, length) => offsets.map((offset) => offset % (length + 1)).sort((a, b) => a - b);

test('isAllZeros and skipZeros agree with a scan of every byte', async () => {
  const property = fc.property(sparseBufferArbitrary, fc.tuple(fc.nat(), fc.nat()), (bytes, offsets) => {
    const [start, end] = toOrderedRange(offsets, bytes.length);
    expect(skipZeros(bytes, 0)).toBe(skipZerosNaively(bytes, 0));
    expect(skipZeros(bytes, start)).toBe(skipZerosNaively(bytes, start));
    expect(isAllZeros(bytes, start, end)).toBe(skipZerosNaively(bytes, start) >= end);
  });
  await fc.assert(property, { seed: 1, numRuns: 200 });
});

test('skipZeros skips more than 1 MiB', () => {
  const bytes = Buffer.alloc(3 * MiB);
  expect(skipZeros(bytes, 1)).toBe(3 * MiB);
  bytes[2 * MiB + 1] = 1;
  expect(skipZeros(bytes, 1)).toBe(2 * MiB + 1);
});

test('findNonZeroRanges agrees with a scan of every block', async () => {
  const property = fc.property(sparseBufferArbitrary, fc.constantFrom(512, 4 * KiB, 64 * KiB), (bytes, blockBytes) => {
    expect([...findNonZeroRanges(bytes, blockBytes)]).toEqual(findNonZeroRangesNaively(bytes, blockBytes));
  });
  await fc.assert(property, { seed: 2, numRuns: 200 });
});

test.each([0, 1, MiB, 2 * MiB + 1])('hashZeros(%i) equals the hash of a buffer of zeros', (length) => {
  const hasher = createHash('sha1');
  hashZeros(hasher, length);
  expect(hasher.digest('hex')).toBe(createHash('sha1').update(Buffer.alloc(length)).digest('hex'));
});

test('writeSparse leaves zero blocks as holes, and listAllocatedRanges returns the other blocks', async () => {
  const path = join(await createScratchDir(), 'sparse');
  const property = fc.asyncProperty(sparseBufferArbitrary, fc.tuple(fc.nat(), fc.nat()), async (bytes, offsets) => {
    const position = 2 * HOLE_BLOCK_BYTES;
    const expectedBytes = Buffer.concat([Buffer.alloc(position), bytes]);
    await using file = await open(path, 'w');
    await writeSparse(file, bytes, position);
    await file.truncate(expectedBytes.length);
    expect((await readFile(path)).equals(expectedBytes)).toBe(true);

    for (const [start, end] of [[0, expectedBytes.length], toOrderedRange(offsets, expectedBytes.length)]) {
      const expectedRanges = findNonZeroRangesNaively(expectedBytes, HOLE_BLOCK_BYTES)
        .map((range) => ({ start: Math.max(range.start, start), end: Math.min(range.end, end) }))
        .filter((range) => range.start < range.end);
      expect(listAllocatedRanges(file.fd, start, end)).toEqual(expectedRanges);
    }
  });
  await fc.assert(property, { seed: 3, numRuns: 50 });
});

test('listAllocatedRanges returns the complete range if lseek fails', () => {
  expect(listAllocatedRanges(-1, 10, 20)).toEqual([{ start: 10, end: 20 }]);
});
