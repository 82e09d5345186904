import { closeSync, openSync, rmSync, writeSync } from 'node:fs';
import { compareReleases } from '@firmstack/compare';
import { hashBlake3, MiB } from '@firmstack/model';
import { findNonZeroRanges } from '@firmstack/runtime/zeros';
import * as fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { extractInProcess } from '../../packages/extract/src/extraction.ts';
import { PASSPHRASE } from '../../packages/extract/test/fixtures/disks-and-archives.ts';
import { createExtractRequest } from '../../packages/extract/test/support/extraction.ts';
import { GOLDEN_INPUT_NAMES, readGoldenInput } from '../../packages/extract/test/support/golden-inputs.ts';
import { createScratchDir } from '../support/scratch.ts';

/** Multiplier of the number of flips. Set FS_FLIP_FACTOR for a longer manual run. */
const FLIP_COUNT_FACTOR = Number(process.env.FS_FLIP_FACTOR ?? 1);

/**
 * Returns the range from after the last gzip magic to the end of `image`. A flip in the stream's timestamp or padding
 * bits does not change the decompressed data.
 */
function getGzipStreamRanges(image) {
  const start = image.lastIndexOf('\x1f\x8b\x08', undefined, 'latin1');
  return [[start + 3, image.length]];
}

/**
 * The inputs in which a flipped byte must change a member, a header field or an unclaimed range. Each function returns
 * the `[start, end)` ranges where a `packaging` difference is sufficient, because they contain derived values or data
 * that has several equivalent encodings.
 */
const EXEMPT_RANGES_BY_INPUT = {
  uimage: () => [],
  trx: () => [],
  zimage: getGzipStreamRanges,
  bzimage: getGzipStreamRanges,
  zboot: getGzipStreamRanges,
  // The header's digest of the kernel, the ramdisk and the other parts.
  'android-boot': () => [[576, 608]],
  // The size of the header.
  'android-vendor-boot': () => [[2096, 2100]],
  // The CHS addresses of the first partition, and the three unused entries of the partition table.
  'nested-raw-disk': () => [
    [447, 450],
    [451, 454],
    [462, 510],
  ],
};

/** Generates offsets, 3 of 4 near a non-blank byte, because most bytes of a disk image are blank (0x00 or 0xff). */
function createOffsetArbitrary(image) {
  const nonBlankOffsets = [];
  for (const { start, end } of findNonZeroRanges(image)) {
    for (let offset = start; offset < end; offset++) if (image[offset] % 0xff !== 0) nonBlankOffsets.push(offset);
  }
  const nearbyOffsetArbitrary = fc
    .tuple(fc.nat(nonBlankOffsets.length - 1), fc.nat(3))
    .map(([index, distance]) => Math.min(nonBlankOffsets[index] + distance, image.length - 1));
  return fc.oneof(fc.nat(image.length - 1), { weight: 3, arbitrary: nearbyOffsetArbitrary });
}

test.for(GOLDEN_INPUT_NAMES)(
  'a flipped byte in %s is reported as a change',
  { timeout: 120_000 * FLIP_COUNT_FACTOR },
  async (name) => {
    const image = readGoldenInput(name);
    const request = await createExtractRequest(image, await createScratchDir());
    const fd = openSync(request.file, 'r+');
    onTestFinished(() => closeSync(fd));
    const flipByte = (offset, mask) => {
      image[offset] ^= mask;
      writeSync(fd, image, offset, 1, offset);
    };
    const extractRelease = async (id) => {
      // A flipped size field can declare terabytes of zeros.
      const options = { blake3: hashBlake3(image), luksKeys: [PASSPHRASE], limits: { maxExpandedBytes: 64 * MiB } };
      const { entries, internalErrors } = await extractInProcess({ ...request, ...options });
      rmSync(request.scratchDir, { recursive: true, force: true });
      expect(internalErrors).toEqual([]);
      return [{ id, partial: false, entries }];
    };
    const originalRelease = await extractRelease('original');
    const exemptRanges = EXEMPT_RANGES_BY_INPUT[name]?.(image);

    // The mask 0xff is excluded: it would swap 0x00 and 0xff, which both count as blank.
    const maskArbitrary = fc.integer({ min: 1, max: 0xfe });
    const property = fc.asyncProperty(createOffsetArbitrary(image), maskArbitrary, async (offset, mask) => {
      flipByte(offset, mask);
      const flippedRelease = await extractRelease('flipped').finally(() => flipByte(offset, mask));
      for (const { changes } of [
        compareReleases(originalRelease, flippedRelease),
        compareReleases(flippedRelease, originalRelease),
      ]) {
        expect(changes).not.toEqual([]);
        if (!exemptRanges || exemptRanges.some(([start, end]) => offset >= start && offset < end)) continue;
        expect(changes.filter(({ differences }) => !differences.includes('packaging'))).not.toEqual([]);
      }
    });
    const runCount = exemptRanges ? 200 : image.length > 4 * MiB ? 6 : 24;
    await fc.assert(property, {
      seed: 1,
      numRuns: runCount * FLIP_COUNT_FACTOR,
      plugins: [fc.unbiased()],
      endOnFailure: true,
    });
  },
);
