import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { hashBlake3, KiB, MiB } from '@firmstack/model';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { runCommand } from '../../../../test/support/images.ts';
import { createSmallExtImage, createVirtualDisk } from '../fixtures/disks-and-archives.ts';
import { createTree, extractInput } from '../support/extraction.ts';
import { contentSpecArbitrary, generateContent } from '../support/round-trip.ts';

const createRawDisk = async (seed) => {
  const segments = (await fc.sample(contentSpecArbitrary, { seed, numRuns: 12 })).map(generateContent);
  const bytes = Buffer.concat([Buffer.alloc(9 * KiB, 'fill'), Buffer.alloc(3 * MiB), ...segments], 6 * MiB);
  return { bytes, file: join(await createTree({ raw: bytes }), 'raw') };
};

test.each([
  ['qcow2', '-o', 'cluster_size=1024'],
  ['qcow2', '-o', 'compat=0.10', '-c'],
  ['qcow2', '-o', 'compression_type=zstd', '-c'],
  ['vmdk', '-o', 'subformat=monolithicSparse'],
  ['vmdk', '-o', 'subformat=streamOptimized'],
  ['vpc', '-o', 'force_size=on'],
])(
  '%s %s %s round-trips a raw disk through qemu-img, and a truncated image is reported',
  async (format, ...options) => {
    const { bytes, file } = await createRawDisk(options[1].length);
    const image = createVirtualDisk(file, format, ...options);
    expect((await extractInput(image)).getEntry('content')).toMatchObject({ status: 'ok', blake3: hashBlake3(bytes) });
    expect((await extractInput(readFileSync(image).subarray(0, statSync(image).size >> 1))).getEntry('').status).toBe(
      'truncated',
    );
  },
);

test('an Android sparse image round-trips a raw disk through img2simg', async () => {
  const { bytes, file } = await createRawDisk(1);
  runCommand('img2simg', [file, `${file}.simg`]);
  expect((await extractInput(`${file}.simg`)).getEntry('content').blake3).toBe(hashBlake3(bytes));
});

test.each(['qcow2', 'vmdk'])(
  'a %s disk with a backing file has a backing_file warning and lists no files',
  async (format) => {
    const backingFile = createVirtualDisk(createSmallExtImage(await createTree({ private: 'text' })), format);
    runCommand('qemu-img', ['create', '-f', format, '-F', format, '-b', backingFile, `${backingFile}.overlay`]);
    const result = await extractInput(`${backingFile}.overlay`);
    expect([result.paths, result.warnings]).toMatchObject([[], [{ code: 'backing_file' }]]);
  },
);
