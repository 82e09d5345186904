import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { GiB, KiB } from '@firmstack/model';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { createDiskImage, writeFileAtOffset } from '../../../../test/support/images.ts';
import { createScratchDir } from '../../../../test/support/scratch.ts';
import { createTar } from '../fixtures/disks-and-archives.ts';
import { createTree, extractInput } from '../support/extraction.ts';
import { createNumberedDisk } from '../support/numbered-disk.ts';
import { generateRandomBytes } from '../support/sample-bytes.ts';

test('lists the aligned and unaligned MBR and GPT partitions that sfdisk creates', async () => {
  const layoutArbitrary = fc.tuple(fc.integer({ min: 1, max: 8 }), fc.constantFrom(63, 65, 2048));
  for (const [runIndex, [partitionCount, slackSectors]] of (
    await fc.sample(layoutArbitrary, { seed: 1, numRuns: 8 })
  ).entries()) {
    const label = runIndex % 4 === 0 ? 'gpt' : 'dos';
    const result = await extractInput(await createNumberedDisk(partitionCount, { label, slackSectors }));
    const getPartitionNumber = (index) => index + (label === 'dos' && partitionCount > 4 && index >= 3 ? 2 : 1);
    const expectedPaths = Array.from(
      { length: partitionCount },
      (_, index) => `partition${getPartitionNumber(index)}/index`,
    );
    expect(result.paths.filter((path) => !/^partition\d$/.test(path))).toEqual(expectedPaths);
    expect(expectedPaths.map(result.readText)).toEqual(expectedPaths.map((_, index) => `${index}`));
  }
});

test('reports a cycle of extended boot records, and keeps the partitions before it', async () => {
  const disk = readFileSync(await createNumberedDisk(6));
  const firstEbrOffset = disk.readUInt32LE(446 + 48 + 8) * 512;
  const secondEbrOffset = firstEbrOffset + disk.readUInt32LE(firstEbrOffset + 462 + 8) * 512;
  disk.copy(disk, secondEbrOffset + 462, firstEbrOffset + 462, firstEbrOffset + 478);
  const result = await extractInput(disk);
  expect([result.warnings[0].code, result.readText('partition6/index')]).toEqual(['cycle', '4']);
});

test('reads the backup GPT if the primary header is damaged', async () => {
  const result = await extractInput(readFileSync(await createNumberedDisk(2, { label: 'gpt' })).fill(0, 512, 1024));
  expect([result.warnings, result.readText('partition2/index')]).toMatchObject([[{ code: 'backup_table' }], '1']);
});

test('keeps the content of an unrecognized partition, does not warn about a blank one, and scans the gaps', async () => {
  const dir = await createTree({ unknown: generateRandomBytes(8 * KiB, 1), blank: Buffer.alloc(8 * KiB) });
  const disk = readFileSync(createDiskImage(`${dir}.disk`, [join(dir, 'unknown'), join(dir, 'blank')]));
  generateRandomBytes(KiB, 2).copy(disk, 8 * KiB);
  gzipSync('kernel').copy(disk, 64 * KiB);
  const result = await extractInput(disk);
  expect(result.warnings).toMatchObject([{ code: 'unrecognised', path: 'partition1/content' }]);
  expect(result.readBytes('partition1/content')).toEqual(generateRandomBytes(8 * KiB, 1));
  expect([result.readBytes('gap-at-start/data1'), result.readText('gap-at-start/gzip1/content')]).toEqual([
    generateRandomBytes(KiB, 2),
    'kernel',
  ]);
  expect(result.paths.filter((path) => path.includes('partition2'))).toEqual(['partition2']);
});

test('scans a sparse 60 GiB disk to its end within 64 KiB of scratch space', async () => {
  const disk = await createNumberedDisk(1, { sizeBytes: 60 * GiB });
  writeFileSync(`${disk}.distant`, createTar(await createTree({ file: 'text' })));
  writeFileAtOffset(disk, `${disk}.distant`, 50 * GiB);
  const result = await extractInput(disk, { limitBytes: 64 * KiB });
  expect(result.readText('gap-after-partition1/tar1/file')).toBe('text');
});

test('marks the unrecognized content of a truncated partition as truncated', async () => {
  const directory = await createScratchDir();
  writeFileSync(join(directory, 'partition'), generateRandomBytes(64 * KiB, 1));
  const disk = readFileSync(createDiskImage(join(directory, 'disk'), [join(directory, 'partition')]));
  const { getEntry } = await extractInput(disk.subarray(0, 2048 * 512 + 4096));
  expect(getEntry('partition1/content')).toMatchObject({ size: 4096, status: 'truncated' });
});
