import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { KiB, MiB } from '@firmstack/model';
import { expect, test } from 'vitest';
import { createDiskImage } from '../../../test/support/images.ts';
import { createFitScript, createUImageScript } from './fixtures/device-images.ts';
import { createLuksImage, createSmallExtImage, createTar } from './fixtures/disks-and-archives.ts';
import { createBzImage, createTrx, createZboot, createZImage } from './fixtures/synthetic-images.ts';
import { createTree, extractInput } from './support/extraction.ts';
import { buildImage } from './support/root-filesystem.ts';
import { generateRandomBytes } from './support/sample-bytes.ts';

const BOOT_LOADER = Buffer.concat([Buffer.from('boot\0'), generateRandomBytes(64 * KiB, 1)]);
const SIGNATURE = generateRandomBytes(256, 2);
const PARTS = { kernel: { data: generateRandomBytes(1001, 3) }, ramdisk: { data: generateRandomBytes(1001, 4) } };

const getUnclaimedPaths = ({ paths }) => paths.filter((path) => /(^|\/)data\d+$/.test(path));

async function createDisk(partitionContent) {
  const file = `${await createTree({})}.partition`;
  writeFileSync(file, partitionContent);
  return readFileSync(createDiskImage(`${file}.disk`, [file]));
}

test.for([
  ['an upload', '', (bytes) => bytes],
  ['a nested file', 'firmware/', async (firmware) => createTar(await createTree({ firmware }))],
  ['a partition', 'partition1/content/', createDisk],
  ['a kernel', 'kernel/content/', (bytes) => createZImage(gzipSync(bytes))],
])('the bytes before and after a scan match in %s are entries', async ([, prefix, createContainer]) => {
  const result = await extractInput(await createContainer(Buffer.concat([BOOT_LOADER, gzipSync('text'), SIGNATURE])));
  expect(result.readText(`${prefix}gzip1/content`)).toBe('text');
  expect(result.readBytes(`${prefix}data1`).equals(BOOT_LOADER)).toBe(true);
  expect(result.readBytes(`${prefix}data2`).subarray(0, SIGNATURE.length)).toEqual(SIGNATURE);
  expect(result.warnings).toEqual([]);
});

test('an unclaimed range is an extent of the upload, and is not copied', async () => {
  const result = await extractInput(Buffer.concat([BOOT_LOADER, createTrx(PARTS.kernel.data, PARTS.ramdisk.data)]));
  const { file, scratchDir } = result.request;
  expect(result.getContent('data1').extents).toEqual([{ file, offset: 0, fileOffset: 0, length: BOOT_LOADER.length }]);
  expect(existsSync(scratchDir)).toBe(false);
});

test('the bytes of a scan match with an unknown end are an unclaimed range, separate from the preceding header', async () => {
  const volume = readFileSync(createLuksImage(createSmallExtImage(await createTree({}))));
  const result = await extractInput(Buffer.concat([SIGNATURE, volume]));
  expect(result.getEntry('luks2-1').status).toBe('locked');
  expect(result.readBytes('data1')).toEqual(SIGNATURE);
  expect(result.readBytes('data2').subarray(0, 4 * KiB)).toEqual(volume.subarray(0, 4 * KiB));
});

test('data at a fixed offset has the same entry regardless of the length of the preceding scan match', async () => {
  const extractWithKernel = async (kernelBytes) => {
    const image = Buffer.alloc(2 * MiB, 0xff);
    createTrx(Buffer.from('loader'), generateRandomBytes(kernelBytes, 1)).copy(image, 512);
    SIGNATURE.copy(image, MiB + 8 * KiB);
    return (await extractInput(image)).getEntry('data1');
  };
  const entry = await extractWithKernel(1000);
  expect(entry).toMatchObject({ size: 512, header: { 'unclaimed.offset': '0x102000' } });
  expect(await extractWithKernel(77_777)).toEqual(entry);
});

test('a boot loader that moves within a blank gap changes its offset field', async () => {
  const disk = await createDisk(createTar(await createTree({ a: 'text' })));
  for (const offset of [8 * KiB, 32 * KiB]) {
    const result = await extractInput(Buffer.from(disk).fill(SIGNATURE, offset, offset + 512));
    expect(result.getEntry('gap-at-start/data1').header).toEqual({ 'unclaimed.offset': `0x${offset.toString(16)}` });
  }
});

test.for([
  ['a multi-file uImage', createUImageScript('-T multi -d root/kernel:root/ramdisk')],
  ['a FIT with external data', createFitScript({ kernel: 'sha1', ramdisk: 'sha1' }, '-E')],
  ['an Android boot image', 'mkbootimg --kernel root/kernel --ramdisk root/ramdisk -o image'],
])('data between and after the parts of %s is listed, and blank padding is not', async ([, script]) => {
  const image = await buildImage(PARTS, script);
  expect(getUnclaimedPaths(await extractInput(image))).toEqual([]);
  image.write('ab', image.indexOf(PARTS.kernel.data) + PARTS.kernel.data.length);
  const result = await extractInput(Buffer.concat([image, SIGNATURE]));
  expect(getUnclaimedPaths(result)).toEqual(['data1', 'trailer/data1']);
  expect(result.readText('data1')).toMatch(/^ab\0*$/);
  expect(result.readBytes('trailer/data1').includes(SIGNATURE)).toBe(true);
});

test.for([
  ['zImage', createZImage],
  ['bzImage', createBzImage],
  ['zboot image', createZboot],
])('the code before the payload of a %s, and the data after it, are entries', async ([, createContainer]) => {
  const payload = gzipSync('kernel');
  const image = createContainer(payload);
  const result = await extractInput(Buffer.concat([image, SIGNATURE]));
  expect(result.readBytes('data1')).toEqual(image.subarray(0, -payload.length));
  expect(result.readBytes('trailer/data1')).toEqual(SIGNATURE);
});

test("a kernel's EFI stub is not detected as a second program", async () => {
  const image = createBzImage(gzipSync('kernel'));
  image.write('MZ');
  image.writeUInt32LE(0x80, 60);
  image.write('PE\0\0\x64\x86', 0x80, 'latin1');
  const { entries } = await extractInput(image);
  expect(entries.filter(({ program }) => program).map(({ path }) => path)).toEqual(['']);
  expect(entries.map(({ path }) => path)).toContain('data1');
});
