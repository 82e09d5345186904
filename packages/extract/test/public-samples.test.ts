import { createHash } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeEach, expect, test } from 'vitest';
import { extractInput } from './support/extraction.ts';

const SAMPLES_DIR = join(import.meta.dirname, '../../../../shared/samples');
const hasSamples = existsSync(join(SAMPLES_DIR, 'expected.json'));
const expectedBySample = hasSamples ? JSON.parse(readFileSync(join(SAMPLES_DIR, 'expected.json'), 'utf8')) : {};

/** Firmstack takes no passwords for archives, so these must have the status `locked`. */
const ENCRYPTED_SAMPLES = [
  'fact/sevenz/test_password.7z',
  'fact/sevenz/test_password.zip',
  'libarchive/7zip_encryption.7z',
  'libarchive/zip_winzip_aes256.zip',
];

/** For these, expected.json has the hash of an entire partition or volume. Firmstack lists only the files in it. */
const VOLUME_SAMPLES = ['binwalk/mbr.bin', 'fact/ubi/ubi.img'];

const hashSha256 = (bytes) => createHash('sha256').update(bytes).digest('hex');
const listFileHashes = (result) =>
  result.entries.filter(({ type }) => type === 'file').map(({ path }) => hashSha256(result.readBytes(path)));
const extractSample = (name) => extractInput(join(SAMPLES_DIR, name));

beforeEach((context) => context.skip(!hasSamples, 'The public samples are not in ../shared/samples.'));

const comparableSamples = Object.keys(expectedBySample).filter(
  (name) => expectedBySample[name].files && ![...ENCRYPTED_SAMPLES, ...VOLUME_SAMPLES].includes(name),
);

test.for(comparableSamples)('%s has the files that other tools extract from it', async (name) => {
  const result = await extractSample(name);
  const actualHashes = new Set(listFileHashes(result));
  expect(expectedBySample[name].files.filter((file) => file.size > 0 && !actualHashes.has(file.sha256))).toEqual([]);
  expect(result.entries.filter(({ status }) => status !== 'ok')).toEqual([]);
});

test.for(ENCRYPTED_SAMPLES)('%s is locked', async (name) => {
  const { entries, warnings } = await extractSample(name);
  expect(entries.map(({ status }) => status)).toContain('locked');
  expect(new Set(warnings.map(({ code }) => code))).toEqual(new Set(['locked']));
});

test('a blank partition is an empty directory, and a UBI volume lists its files', async () => {
  expect((await extractSample('binwalk/mbr.bin')).paths).toEqual(['partition1']);
  const expectedHashes = expectedBySample['fact/ubi/test.ubifs'].files.map((file) => file.sha256);
  expect(listFileHashes(await extractSample('fact/ubi/ubi.img'))).toEqual(expect.arrayContaining(expectedHashes));
});

// expected.json lists no files for these, because no other tool reads them. They have the same files as gzip.sqfs.
test.for(['fact/squashFS/avm_be.sqfs4', 'fact/yaffs/yaffs2_be.img', 'fact/generic_fs/romfs.img'])(
  '%s has the same files as the gzip SquashFS sample',
  async (name) => {
    const expectedHashes = expectedBySample['fact/squashFS/gzip.sqfs'].files.map((file) => file.sha256);
    expect(listFileHashes(await extractSample(name))).toEqual(expect.arrayContaining(expectedHashes));
  },
);

test.for(['btrfs', 'f2fs', 'xfs'])('%s has an unsupported warning that names the format', async (name) => {
  const { warnings } = await extractSample(`fact/generic_fs/${name}.img.xz`);
  expect(warnings).toMatchObject([{ code: 'unsupported', message: expect.stringMatching(new RegExp(name, 'i')) }]);
});

test('members with a codec that 7-Zip lacks are listed as unsupported', async () => {
  const { entries } = await extractSample('libarchive/7zip_zstd.7z');
  expect(entries.filter(({ status }) => status === 'unsupported')).toHaveLength(4);
});

test('a truncated or corrupt compressed RAR member is empty, not padded', async () => {
  const image = readFileSync(join(SAMPLES_DIR, 'libarchive/rar5_arm.rar'));
  const [name] = (await extractInput(image)).paths;
  expect((await extractInput(image.subarray(0, 20_000))).getEntry(name)).toMatchObject({
    status: 'truncated',
    size: 0,
  });
  expect((await extractInput(image.fill(0, 20_000, 20_010))).getEntry(name)).toMatchObject({
    status: 'damaged',
    size: 0,
  });
});
