import { readFileSync, writeFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { hashBlake3, KiB } from '@firmstack/model';
import { expect, test } from 'vitest';
import { createExtImage, runCommand } from '../../../../test/support/images.ts';
import { runDebugfs } from '../fixtures/disks-and-archives.ts';
import { createTree, extractInput } from '../support/extraction.ts';
import { assertRoundTrips } from '../support/round-trip.ts';
import { generateRandomBytes } from '../support/sample-bytes.ts';

test('round-trips random trees in ext2, ext3 and ext4 with various block sizes and features', () =>
  assertRoundTrips({
    hasUnixFeatures: true,
    variants: [
      { type: 'ext2', options: ['-b', '1024', '-r', '0'] },
      { type: 'ext3', options: ['-b', '2048'] },
      { type: 'ext4', options: ['-b', '4096'] },
      { type: 'ext4', options: ['-b', '65536', '-O', '^has_journal,^metadata_csum'] },
      { type: 'ext4', options: ['-b', '1024', '-O', 'bigalloc', '-C', '4096'] },
      {
        type: 'ext4',
        options: [
          '-b',
          '1024',
          '-g',
          '256',
          '-N',
          '600',
          '-O',
          'meta_bg,^resize_inode,^flex_bg',
          '-E',
          'desc_size=512',
        ],
      },
    ],
    packTree: (tree, variant) => createExtImage(`${tree}.img`, tree, variant),
  }));

test('reads inline files and directories, and takes each file size from its inode', async () => {
  const files = Object.fromEntries(
    [1, 59, 60, 61, 120, 300].map((size) => [`d/f${size}`, generateRandomBytes(size, size)]),
  );
  const tree = await createTree({ ...files, 'small/a': 'a' });
  const result = await extractInput(
    createExtImage(`${tree}.img`, tree, { options: ['-O', 'inline_data', '-I', '256'] }),
  );
  expect(result.warnings).toEqual([]);
  for (const [path, bytes] of Object.entries(files)) expect(result.readBytes(path)).toEqual(bytes);
  expect(result.readText('small/a')).toBe('a');
});

test('keeps modes, owners, devices and names that differ only in case or in a byte that is not UTF-8', async () => {
  const tree = await createTree({ 'a.png': 'lower', 'A.png': 'upper' });
  for (const byte of [0xe8, 0xe9])
    writeFileSync(Buffer.concat([Buffer.from(`${tree}/caf`), Buffer.of(byte)]), `${byte}`);
  const image = createExtImage(`${tree}.img`, tree);
  runDebugfs(
    image,
    'sif a.png uid 70000',
    'sif a.png gid 42',
    'sif a.png mode 0102750',
    'mknod tty c 5 1',
    'mknod nvme b 259 300',
    'mknod pipe p',
  );
  const { getEntry, readText } = await extractInput(image);
  expect(getEntry('a.png')).toMatchObject({ uid: 70000, gid: 42, mode: 0o2750 });
  expect(['a.png', 'A.png', 'caf%E8', 'caf%E9'].map(readText)).toEqual(['lower', 'upper', '232', '233']);
  expect([getEntry('tty').device, getEntry('nvme').device, getEntry('pipe').type]).toEqual([
    'c 5:1',
    'b 259:300',
    'fifo',
  ]);
});

test('reads a hashed directory, a deep extent tree, and unwritten extents as zeros', async () => {
  const sparse = Buffer.concat(
    Array.from({ length: 800 }, (_, index) => (index % 2 ? generateRandomBytes(KiB, index) : Buffer.alloc(KiB))),
  );
  const directoryFiles = Array.from({ length: 500 }, (_, index) => [`many/file-${index}`, `${index}`]);
  const tree = await createTree({
    sparse,
    stale: generateRandomBytes(64 * KiB, 1),
    reserved: '',
    ...Object.fromEntries(directoryFiles),
  });
  const image = createExtImage(`${tree}.img`, tree, { options: ['-b', '1024'] });
  runDebugfs(image, 'rm stale', 'fallocate reserved 0 63', 'sif reserved size 65536');
  runCommand('sh', ['-c', 'e2fsck -fyD "$0" || [ $? = 1 ]', image]);
  const result = await extractInput(image);
  expect(result.getEntry('sparse').blake3).toBe(hashBlake3(sparse));
  expect(result.getEntry('reserved').blake3).toBe(hashBlake3(Buffer.alloc(64 * KiB)));
  expect(result.paths.filter((path) => path.startsWith('many/'))).toHaveLength(500);
});

test('reports a cycle for a directory that links to its parent', async () => {
  const tree = await createTree({ 'a/b/file': 'text' });
  const image = createExtImage(`${tree}.img`, tree);
  runDebugfs(image, 'ln a a/b/loop');
  const result = await extractInput(image);
  expect(result.warnings).toMatchObject([{ code: 'cycle', path: 'a/b/loop' }]);
  expect(result.readText('a/b/file')).toBe('text');
});

test.for(['zap_block -f /d 0', 'set_inode_field /d block[0] 0', 'set_inode_field /d size 0'])(
  'a directory whose entries are lost by "%s" is damaged, also in a compressed image',
  async (command) => {
    const tree = await createTree({ 'd/file': 'text' });
    const image = createExtImage(`${tree}.img`, tree, { type: 'ext2', options: ['-b', '4096'] });
    runDebugfs(image, command);
    for (const input of [image, gzipSync(readFileSync(image))]) {
      const { entries } = await extractInput(input);
      expect(entries.filter(({ path }) => /(^|\/)d$/.test(path))).toMatchObject([{ status: 'damaged' }]);
    }
  },
);
