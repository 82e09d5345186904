import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { crc32, gzipSync } from 'node:zlib';
import { KiB, MiB } from '@firmstack/model';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { createEmptyImage, createExtImage, createFatImage, runCommand } from '../../../test/support/images.ts';
import { createScratchDir } from '../../../test/support/scratch.ts';
import {
  createCpio,
  createNtfsImage,
  createSmallExtImage,
  createTar,
  createVirtualDisk,
  createZipFile,
  runDebugfs,
} from './fixtures/disks-and-archives.ts';
import { createTree, extractInput } from './support/extraction.ts';
import { generateRandomBytes, listNonBlankOffsets } from './support/sample-bytes.ts';

const createWarningMatcher = (code, pattern) => ({ code, message: expect.stringMatching(pattern) });

test('an NTFS file whose data run has an oversized field is damaged', async () => {
  const image = readFileSync(
    createNtfsImage(join(await createScratchDir(), 'image'), { file: generateRandomBytes(8192, 1) }),
  );
  // The run list follows the allocated size, the size and the valid data length.
  const sizes = Buffer.from(BigUint64Array.of(8192n, 8192n, 8192n).buffer);
  image[image.indexOf(sizes, image.indexOf('file', 80 * 1024, 'utf16le')) + sizes.length] = 0x2f;
  expect((await extractInput(image)).warnings).toMatchObject([
    { ...createWarningMatcher('damaged', /data run/), path: 'file' },
  ]);
});

test('an ext directory with a size of gigabytes is read only where it has blocks', async () => {
  const directories = Array.from({ length: 20 }, (_, index) => `directory${index}`);
  const tree = await createTree(Object.fromEntries(directories.map((name) => [`${name}/file`, 'text'])));
  const image = createExtImage(`${tree}.img`, tree, { options: ['-b', '1024'] });
  runDebugfs(image, ...directories.map((name) => `sif ${name} size 0xfffffc00`));
  const initialCpuUsage = process.cpuUsage();
  const result = await extractInput(image);
  // Reading the holes takes about 2 CPU-seconds for each directory.
  expect(process.cpuUsage(initialCpuUsage).user).toBeLessThan(10e6);
  expect([result.getEntry('directory0').status, result.readText('directory0/file')]).toEqual(['damaged', 'text']);
});

test('an ext superblock whose descriptor size does not divide a block is not recognized', async () => {
  const tree = await createTree({ file: 'text' });
  const image = readFileSync(createExtImage(`${tree}.img`, tree, { options: ['-O', '64bit'] }));
  image.writeUInt16LE(65, 1024 + 254);
  expect((await extractInput(image)).warnings).toMatchObject([{ code: 'unrecognised' }]);
});

test('an exFAT boot sector with a sector size of 2 MiB is not recognized', async () => {
  const path = createEmptyImage(join(await createScratchDir(), 'image'), 8 * MiB);
  runCommand('mkfs.exfat', [path]);
  const result = await extractInput(readFileSync(path).fill(21, 108, 109));
  expect(result.getEntry('').format).toBeUndefined();
  expect(result.warnings.map(({ code }) => code)).not.toContain('internal_error');
});

test('a tar member whose owner exceeds 32 bits is damaged and keeps its content', async () => {
  const result = await extractInput(
    createTar(await createTree({ file: 'text' }), '--format=pax', `--pax-option=uid:=${'9'.repeat(400)}`),
  );
  expect(result.warnings).toContainEqual({ ...createWarningMatcher('damaged', /32 bits/), path: 'file' });
  expect([result.getEntry('file').uid, result.readText('file')]).toEqual([undefined, 'text']);
});

test('an ar header whose owner is not a number is damaged', async () => {
  const header = `${'file/'.padEnd(28)}${'1 2'.padEnd(6)}${'0'.padEnd(6)}${'644'.padEnd(8)}${'4'.padEnd(10)}\`\n`;
  const result = await extractInput(Buffer.from(`!<arch>\n${header}text`));
  expect(result.warnings).toMatchObject([createWarningMatcher('damaged', /header at byte 8/)]);
});

test('a RAR header with a variable-length integer of more than 64 bits is damaged', async () => {
  const fields = Buffer.concat([Buffer.of(1, 2), Buffer.alloc(197, 0x80), Buffer.of(0)]);
  const header = Buffer.concat([Buffer.of(0xc8, 1), fields]);
  const checksum = Buffer.from(Uint32Array.of(crc32(header)).buffer);
  const result = await extractInput(Buffer.concat([Buffer.from('Rar!\x1a\x07\x01\0', 'latin1'), checksum, header]));
  expect(result.warnings).toMatchObject([createWarningMatcher('damaged', /64 bits/)]);
});

test("extraction returns a result and does not throw for random mutations of an image's metadata", async () => {
  const tree = await createTree({
    'a/b/c': generateRandomBytes(20 * KiB, 1),
    'a/long name.txt': 'text',
    d: gzipSync('d'),
  });
  const files = [
    createSmallExtImage(tree),
    createFatImage(`${tree}.fat`, tree, { sizeBytes: MiB }),
    createZipFile(tree),
    createVirtualDisk(`${tree}.ext`, 'qcow2', '-c'),
  ];
  const ntfs = readFileSync(createNtfsImage(`${tree}.ntfs`, { file: generateRandomBytes(9000, 1) })).subarray(
    0,
    96 * KiB,
  );
  for (const image of [...files.map((file) => readFileSync(file)), ntfs, createCpio(tree)]) {
    const nonBlankOffsets = listNonBlankOffsets(image);
    const mutationsArbitrary = fc.array(fc.tuple(fc.nat(Math.min(nonBlankOffsets.length, 1500) - 1), fc.nat(255)), {
      minLength: 5,
    });
    for (const mutations of await fc.sample(mutationsArbitrary, { seed: 1, numRuns: 10 })) {
      const damaged = Buffer.from(image);
      for (const [index, value] of mutations) damaged[nonBlankOffsets[index]] = value;
      expect((await extractInput(damaged, { limits: { maxExpandedBytes: 64 * MiB } })).getEntry('').size).toBe(
        image.length,
      );
    }
  }
});
