import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { hashBlake3, MiB } from '@firmstack/model';
import { expect, test } from 'vitest';
import { createEmptyImage, createFatImage, runCommand, writeTree } from '../../../../test/support/images.ts';
import { createScratchDir } from '../../../../test/support/scratch.ts';
import { createTree, extractInput } from '../support/extraction.ts';
import { assertRoundTrips } from '../support/round-trip.ts';
import { generateRandomBytes } from '../support/sample-bytes.ts';

test('round-trips random trees in FAT12, FAT16 and FAT32', () =>
  assertRoundTrips({
    variants: [
      { sizeBytes: 30 * MiB, options: ['-F', '12'] },
      { sizeBytes: 30 * MiB, options: ['-F', '16', '-s', '1'] },
      { sizeBytes: 40 * MiB, options: ['-F', '32', '-s', '1'] },
      { sizeBytes: 40 * MiB, options: ['-F', '16', '-S', '4096', '-s', '1'] },
    ],
    packTree: (tree, variant) => createFatImage(`${tree}.img`, tree, variant),
  }));

test('reads a fragmented file, omits a deleted file, and reports a cycle in a cluster chain', async () => {
  const tree = await createTree({
    a: generateRandomBytes(5000, 1),
    b: generateRandomBytes(5000, 2),
    c: generateRandomBytes(5000, 3),
  });
  const image = createFatImage(`${tree}.img`, tree, { sizeBytes: 16 * MiB, options: ['-F', '16', '-s', '1'] });
  writeTree(tree, { big: generateRandomBytes(50_000, 4) });
  runCommand('mdel', ['-i', image, '::b']);
  runCommand('mcopy', ['-i', image, join(tree, 'big'), '::']);
  const result = await extractInput(image);
  expect(result.paths).toEqual(['a', 'big', 'c']);
  expect(result.getContent('big')).toMatchObject({
    blake3: hashBlake3(generateRandomBytes(50_000, 4)),
    extents: [{}, {}],
  });

  const bytes = readFileSync(image);
  bytes.writeUInt16LE(2, bytes.readUInt16LE(14) * 512 + 2 * 8);
  expect((await extractInput(bytes)).warnings).toMatchObject([{ code: 'cycle', path: 'a' }]);
});

test('reads exFAT bytes after the valid data length as zeros', async () => {
  const data = generateRandomBytes(4096, 1);
  const expected = Buffer.concat([data.subarray(0, 1000)], data.length);
  const path = createEmptyImage(join(await createScratchDir(), 'image'), 8 * MiB);
  runCommand('mkfs.exfat', ['-c', '4K', path]);
  const image = readFileSync(path);
  const getClusterOffset = (cluster) => image.readUInt32LE(88) * 512 + (cluster - 2) * 4096;
  let offset = getClusterOffset(image.readUInt32LE(96));
  while (image[offset] !== 0) offset += 32;
  image.set([0x85, 2], offset);
  image.set([0xc0, 3, 0, 1], offset + 32);
  image.writeUInt32LE(1000, offset + 40);
  image.writeUInt32LE(100, offset + 52);
  image.writeUInt32LE(data.length, offset + 56);
  image.set([0xc1, 0, 0x66], offset + 64);
  data.copy(image, getClusterOffset(100));
  expect((await extractInput(image)).readBytes('f')).toEqual(expected);
});
