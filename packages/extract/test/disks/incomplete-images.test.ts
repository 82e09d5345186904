import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { hashBlake3, KiB, MiB } from '@firmstack/model';
import { describe, expect, test } from 'vitest';
import { createDiskImage, createEmptyImage, runCommand } from '../../../../test/support/images.ts';
import { createSmallExtImage, createTar, createVirtualDisk } from '../fixtures/disks-and-archives.ts';
import { fixtures } from '../fixtures/unsupported-images.ts';
import { createTree, extractInput } from '../support/extraction.ts';
import { generateRandomBytes } from '../support/sample-bytes.ts';

const VENDOR_HEADER = generateRandomBytes(333, 1);
const LARGE_FILE = generateRandomBytes(600 * KiB, 2);

/** Asserts that `image` is `unsupported` and lists no files, both at offset 0 and after a vendor header. */
async function expectUnsupported(image, message) {
  const warning = { message: expect.stringMatching(message) };
  const unprefixed = await extractInput(image);
  expect([unprefixed.getEntry('').status, unprefixed.paths, unprefixed.warnings]).toMatchObject([
    'unsupported',
    [],
    [warning],
  ]);
  const scanned = await extractInput(Buffer.concat([VENDOR_HEADER, image]));
  const [match, ...otherEntries] = scanned.entries.filter(({ path }) => path !== '' && path !== 'data1');
  expect([match.status, otherEntries, scanned.warnings]).toMatchObject(['unsupported', [], [warning]]);
}

test.for(Object.keys(fixtures))('%s is unsupported and lists no files', async (name) => {
  const image = await fixtures[name].build(await createTree({ 'hello.txt': 'text' }));
  await expectUnsupported(typeof image === 'string' ? readFileSync(image) : image, /is not read\. Convert it/);
});

test('a compressed partclone image is unsupported and lists no files', async () => {
  await expectUnsupported(
    gzipSync(readFileSync(fixtures.partclone.build(await createTree({ LARGE_FILE })))),
    /partclone/,
  );
});

test('magic strings of unsupported formats in unrelated data are not scan matches', async () => {
  const magicStrings =
    'partclone-image\0\0ntfsclone-image\0vhdxfile\0QED\0gDla\0WithoutFreeSpace\0LVM2 001\0conectix\0KDMV';
  const result = await extractInput(
    Buffer.concat([generateRandomBytes(8 * KiB, 1), Buffer.from(magicStrings), generateRandomBytes(80 * KiB, 2)]),
  );
  expect(result).toMatchObject({ paths: [], warnings: [{ code: 'unrecognised' }] });
});

describe('Android sparse images', () => {
  /** Like `ext2simg`, this skips blocks with DONT_CARE chunks. `img2simg` writes FILL chunks for them. */
  function createSparseImage(rawPath) {
    runCommand('img2simg', [rawPath, `${rawPath}.simg`]);
    const image = readFileSync(`${rawPath}.simg`);
    const chunks = [image.subarray(0, 28)];
    for (let offset = 28; offset < image.length; offset += image.readUInt32LE(offset + 8)) {
      const chunk = Buffer.from(image.subarray(offset, offset + image.readUInt32LE(offset + 8)));
      const isZeroFill = chunk.readUInt16LE(0) === 0xcac2 && chunk.readUInt32LE(12) === 0;
      if (isZeroFill) chunk.fill(0xc3, 0, 1).writeUInt32LE(12, 8);
      chunks.push(isZeroFill ? chunk.subarray(0, 12) : chunk);
    }
    expect(chunks.at(-1).readUInt16LE(0)).toBe(0xcac3);
    writeFileSync(`${rawPath}.simg`, Buffer.concat(chunks));
    return `${rawPath}.simg`;
  }

  test('a complete ext file system with skipped free space is read', async () => {
    const result = await extractInput(createSparseImage(createSmallExtImage(await createTree({ LARGE_FILE }))));
    expect([result.warnings, result.getEntry('LARGE_FILE').blake3]).toEqual([[], hashBlake3(LARGE_FILE)]);
  });

  test('a complete squashfs with skipped space after its padding is read', async () => {
    const tree = await createTree({ LARGE_FILE });
    runCommand('mksquashfs', [tree, `${tree}.raw`, '-quiet', '-processors', '1']);
    runCommand('truncate', ['-s', `${2 * MiB}`, `${tree}.raw`]);
    const result = await extractInput(createSparseImage(`${tree}.raw`));
    expect([result.warnings, result.getEntry('LARGE_FILE').blake3]).toEqual([[], hashBlake3(LARGE_FILE)]);
  });

  test('a disk whose last partition is skipped is truncated, and the other partitions are read', async () => {
    const tree = await createTree({ LARGE_FILE });
    const disk = createDiskImage(`${tree}.disk`, [createSmallExtImage(tree), createEmptyImage(`${tree}.empty`, MiB)]);
    const { getEntry } = await extractInput(createSparseImage(disk));
    expect(getEntry('partition1/LARGE_FILE')).toMatchObject({ status: 'ok', blake3: hashBlake3(LARGE_FILE) });
    expect([getEntry('').status, getEntry('partition2').status]).toEqual(['truncated', 'truncated']);
  });

  test('unrecognized content is truncated to the stored chunks, without zeros for the skipped chunks', async () => {
    const rawPath = join(await createTree({ raw: Buffer.concat([LARGE_FILE, Buffer.alloc(MiB)]) }), 'raw');
    const { getEntry } = await extractInput(createSparseImage(rawPath));
    expect(getEntry('content')).toMatchObject({ status: 'truncated', blake3: hashBlake3(LARGE_FILE) });
  });

  test('each part of a split image is unsupported, and numbered parts are not joined', async () => {
    const directory = await createTree({});
    const image = createSparseImage(createSmallExtImage(await createTree({ LARGE_FILE, small: 'text' })));
    runCommand('simg2simg', [image, join(directory, 'system.img'), '300000']);
    const partNames = readdirSync(directory);
    expect(partNames).toHaveLength(3);
    for (const name of partNames) await expectUnsupported(readFileSync(join(directory, name)), /split Android sparse/);
    expect((await extractInput(createTar(directory))).paths).toEqual(partNames);
  });
});

test('the data of a block-based Android OTA is unsupported and lists no files', async () => {
  const data = readFileSync(createSmallExtImage(await createTree({ a: 'text' })));
  const result = await extractInput(
    createTar(await createTree({ 'system.new.dat': data, 'system.transfer.list': '4\n' })),
  );
  expect(result.paths).toEqual(['system.new.dat', 'system.transfer.list']);
  expect(result.warnings).toMatchObject([{ path: 'system.new.dat', code: 'unsupported' }]);
});

describe('virtual disks', () => {
  test('an extent of a split VMDK snapshot is unsupported and lists no files', async () => {
    const rawPath = createSmallExtImage(await createTree({ LARGE_FILE }));
    const options = ['-o', 'subformat=twoGbMaxExtentSparse', '-b', createVirtualDisk(rawPath, 'vmdk'), '-F', 'vmdk'];
    runCommand('qemu-img', ['create', '-f', 'vmdk', ...options, `${rawPath}-snapshot.vmdk`]);
    runCommand('qemu-io', ['-c', `write -s ${rawPath} 0 128k`, `${rawPath}-snapshot.vmdk`]);
    await expectUnsupported(readFileSync(`${rawPath}-snapshot-s001.vmdk`), /one extent of a split VMDK/);
  });

  test('an extent with every grain allocated is read', async () => {
    const bytes = generateRandomBytes(128 * KiB, 1);
    const rawPath = join(await createTree({ raw: bytes }), 'raw');
    createVirtualDisk(rawPath, 'vmdk', '-o', 'subformat=twoGbMaxExtentSparse');
    expect((await extractInput(`${rawPath}-s001.vmdk`)).getEntry('content')).toMatchObject({
      status: 'ok',
      blake3: hashBlake3(bytes),
    });
  });

  test('a differencing VHD and a qcow2 with an external data file are unsupported and list no files', async () => {
    const rawPath = createSmallExtImage(await createTree({ LARGE_FILE }));
    await expectUnsupported(readFileSync(createVirtualDisk(rawPath, 'vpc')).fill(4, 63, 64), /another file/);
    await expectUnsupported(
      readFileSync(createVirtualDisk(rawPath, 'qcow2', '-o', `data_file=${rawPath}.data`)),
      /another file/,
    );
  });

  test.for([
    ['qcow2', 'qcow2-1'],
    ['vmdk', 'vmdk1'],
    ['vpc', 'vhd1'],
  ])(
    'a %s disk after a vendor header is read through its block allocation tables, not as raw data',
    async ([format, matchName]) => {
      const file = Buffer.concat([LARGE_FILE, Buffer.alloc(256 * KiB), LARGE_FILE]);
      const image = readFileSync(createVirtualDisk(createSmallExtImage(await createTree({ file })), format));
      const result = await extractInput(Buffer.concat([VENDOR_HEADER, image]));
      expect(result.getEntry(`${matchName}/file`).blake3).toBe(hashBlake3(file));
      expect(result.warnings).toEqual([]);
    },
  );
});
