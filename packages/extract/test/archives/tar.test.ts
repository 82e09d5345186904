import { linkSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { hashBlake3, KiB, MiB } from '@firmstack/model';
import { expect, test } from 'vitest';
import { runCommand } from '../../../../test/support/images.ts';
import { createTar } from '../fixtures/disks-and-archives.ts';
import { createTree, extractInput } from '../support/extraction.ts';
import { assertRoundTrips } from '../support/round-trip.ts';
import { flipByte, generateRandomBytes } from '../support/sample-bytes.ts';

test('round-trips random trees in the gnu, oldgnu and pax formats', () =>
  assertRoundTrips({
    hasUnixFeatures: true,
    variants: [['--format=gnu'], ['--format=oldgnu'], ['--format=pax']],
    packTree: (tree, options) => createTar(tree, ...options),
  }));

test.each([
  ['--format=gnu'],
  ...['0.0', '0.1', '1.0'].map((version) => ['--format=pax', `--sparse-version=${version}`]),
])('reports the size and hash of a sparse file without writing its holes to scratch space (%#)', async (...options) => {
  const bytes = Buffer.alloc(20 * MiB);
  for (let index = 0; index < 60; index++) generateRandomBytes(100, index).copy(bytes, index * 300 * KiB);
  const tree = await createTree({ sparse: bytes, subsequent: 'text' });
  runCommand('fallocate', ['--dig-holes', join(tree, 'sparse')]);
  const result = await extractInput(gzipSync(createTar(tree, '--sparse', ...options)));
  expect(result.getEntry('sparse')).toMatchObject({ size: bytes.length, blake3: hashBlake3(bytes) });
  expect(result.readText('subsequent')).toBe('text');
  expect(statSync(join(result.request.scratchDir, 'data')).size).toBeLessThan(MiB);
});

test('keeps members with a duplicate path, a .. component or a symbolic link as their parent', async () => {
  const [olderTree, newerTree] = [
    await createTree({ file: 'old' }),
    await createTree({ file: 'new', 'lib/x': 'x', up: 'up' }),
  ];
  symlinkSync('/etc', join(olderTree, 'lib'));
  const result = await extractInput(
    Buffer.concat([createTar(olderTree), createTar(newerTree, '-P', '--transform=s,./up,../up,')]),
  );
  expect(['file', 'file~1', 'lib/x', '%2E%2E/up'].map(result.readText)).toEqual(['new', 'old', 'x', 'up']);
  expect(result.getEntry('lib~1').linkTarget).toBe('/etc');
  expect(result.warnings.map(({ code }) => code)).toEqual(['duplicate_path', 'duplicate_path']);
});

/**
 * Returns a tar of `a`, its hard link `b` and `laterFiles`. The header of `b` declares 1,000 bytes, and `linkData`
 * follows it.
 */
async function createSizedLinkArchive(linkData, laterFiles) {
  const tree = await createTree({ a: 'A'.repeat(1000), ...laterFiles });
  linkSync(join(tree, 'a'), join(tree, 'b'));
  const archive = createTar(tree, '--format=ustar');
  const offset = archive.indexOf('./b');
  const header = archive.subarray(offset, offset + 512).fill(' ', 148, 156);
  header.write('00000001750', 124);
  header.write(
    `${header
      .reduce((sum, byte) => sum + byte, 0)
      .toString(8)
      .padStart(6, '0')}\0`,
    148,
  );
  return Buffer.concat([archive.subarray(0, offset + 512), linkData, archive.subarray(offset + 512)]);
}

test.for([{ c: 'ccc', d: 'ddd' }, {}])(
  'ignores the size field of a hard link that has no data and precedes %j',
  async (laterFiles) => {
    const result = await extractInput(await createSizedLinkArchive(Buffer.alloc(0), laterFiles));
    expect([result.paths, result.warnings]).toEqual([['a', 'b', ...Object.keys(laterFiles)], []]);
    expect(result.paths.map(result.readText)).toEqual([
      'A'.repeat(1000),
      'A'.repeat(1000),
      ...Object.values(laterFiles),
    ]);
  },
);

test.for([0, 600])('reads the data that follows a hard link, starting with %i zeros', async (zeroCount) => {
  const data = Buffer.alloc(1024).fill('B', zeroCount, 1000);
  const result = await extractInput(await createSizedLinkArchive(data, { c: 'ccc' }));
  expect([result.readBytes('b'), result.readText('c'), result.warnings]).toEqual([data.subarray(0, 1000), 'ccc', []]);
});

test('resumes after a damaged header, and does not pad a truncated member', async () => {
  const archive = createTar(await createTree({ a: 'first', b: 'second', c: generateRandomBytes(5000, 1) }));
  const damaged = await extractInput(flipByte(archive, archive.indexOf('./b')));
  expect([damaged.paths, damaged.getEntry('').status]).toEqual([['a', 'c'], 'damaged']);
  const truncated = await extractInput(archive.subarray(0, archive.indexOf(generateRandomBytes(5000, 1)) + 100));
  expect([truncated.getEntry(''), truncated.getEntry('c')]).toMatchObject([
    { status: 'truncated' },
    { status: 'truncated', size: 100 },
  ]);
});
