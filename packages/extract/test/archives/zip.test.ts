import { readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { hashBlake3, KiB } from '@firmstack/model';
import { expect, test } from 'vitest';
import { runCommand } from '../../../../test/support/images.ts';
import { createZipFile } from '../fixtures/disks-and-archives.ts';
import { createTree, extractInput } from '../support/extraction.ts';
import { buildImage } from '../support/root-filesystem.ts';
import { assertRoundTrips } from '../support/round-trip.ts';
import { flipByte, generateRandomBytes } from '../support/sample-bytes.ts';

const createStreamedZip = (tree) => runCommand('bsdtar', ['-c', '--format=zip', '-f', '-', '-C', tree, '.']);

test('round-trips random trees in deflated, stored, Zip64 and bzip2 archives', () =>
  assertRoundTrips({
    hasUnixFeatures: true,
    variants: [[], ['-0'], ['-fz'], ['-Z', 'bzip2']],
    packTree: (tree, options) => createZipFile(tree, ...options),
  }));

test('reads the local headers when trailing data hides the central directory', () =>
  assertRoundTrips({
    hasUnixFeatures: true,
    variants: ['seekable', 'streamed'],
    packTree: (tree, variant) =>
      Buffer.concat([
        variant === 'streamed' ? createStreamedZip(tree) : readFileSync(createZipFile(tree)),
        Buffer.alloc(99 * KiB),
      ]),
  }));

test.each(['Deflate64', 'LZMA', 'PPMd'])('reads members compressed with %s', async (method) => {
  const tree = await createTree({ a: 'a'.repeat(9000), b: 'b'.repeat(9000) });
  runCommand('7zz', ['a', `-mm=${method}`, `${tree}.zip`, '.'], { cwd: tree });
  const result = await extractInput(`${tree}.zip`);
  expect([result.warnings, result.readText('a'), result.readText('b')]).toEqual([
    [],
    'a'.repeat(9000),
    'b'.repeat(9000),
  ]);
});

test('marks a member that spans the parts of a split archive as truncated, and reads the others', async () => {
  const files = {
    a: generateRandomBytes(1000, 1),
    b: generateRandomBytes(150_000, 2),
    c: generateRandomBytes(1000, 3),
  };
  const tree = await createTree(files);
  runCommand('zip', ['-q', '-s', '64k', '../split.zip', 'a', 'b', 'c'], { cwd: tree });
  const members = [];
  for (const suffix of ['z01', 'z02', 'zip']) {
    const { entries } = await extractInput(join(tree, `../split.${suffix}`));
    members.push(...entries.filter(({ path }) => basename(path) in files));
  }
  expect(members).toMatchObject([
    { status: 'ok', blake3: hashBlake3(files.a) },
    { status: 'truncated' },
    { status: 'ok', blake3: hashBlake3(files.c) },
  ]);
});

test('maps a stored member to an extent of the upload, and marks damaged, truncated and encrypted members', async () => {
  const files = { a: generateRandomBytes(9000, 1), b: generateRandomBytes(9000, 2) };
  const tree = await createTree(files);
  const archive = runCommand('sh', ['-c', 'zip -q0 ../plain.zip a b && cat ../plain.zip'], { cwd: tree });
  const damaged = await extractInput(flipByte(archive, archive.indexOf(files.b)));
  expect(damaged.getContent('a').extents).toMatchObject([{ file: damaged.request.file }]);
  expect(damaged.warnings).toMatchObject([{ code: 'damaged', path: 'b' }]);
  const truncated = await extractInput(archive.subarray(0, archive.indexOf(files.b) + 10));
  expect(truncated.entries.map(({ status }) => status)).toEqual(['truncated', 'ok', 'truncated']);
  expect((await extractInput(createZipFile(tree, '-P', 'secret'))).getEntry('a').status).toBe('locked');
});

test('reports the archive comment and a member comment as header fields', async () => {
  const script = "cd root; printf 'on file\\nbuild 7' | zip -q -c -z ../image.zip file; mv ../image.zip ../image";
  const image = await buildImage({ file: { data: Buffer.from('text') } }, script);
  for (const trailerBytes of [0, 99 * KiB]) {
    const { getEntry } = await extractInput(Buffer.concat([image, Buffer.alloc(trailerBytes)]));
    expect([getEntry('').header, getEntry('file').header]).toEqual([
      { 'zip.comment': 'build 7' },
      { 'zip.member_comment': 'on file' },
    ]);
  }
});

test('lists a signing block before the central directory as unlisted data, but not the data descriptors', async () => {
  const tree = await createTree({ a: 'first', b: '' });
  for (const archive of [
    readFileSync(createZipFile(tree, '-fd')),
    runCommand('bsdtar', ['-c', '--format=zip', '--options=zip64', '-b1', '-f-', '-C', tree, 'a', 'b']),
  ]) {
    expect((await extractInput(archive)).paths).toEqual(['a', 'b']);
  }
  const archive = readFileSync(`${tree}.zip`);
  const directoryOffset = archive.readUInt32LE(archive.length - 6);
  const signingBlock = Buffer.alloc(512, 'signature ');
  const signedArchive = Buffer.concat([
    archive.subarray(0, directoryOffset),
    signingBlock,
    archive.subarray(directoryOffset),
  ]);
  signedArchive.writeUInt32LE(directoryOffset + signingBlock.length, signedArchive.length - 6);
  expect((await extractInput(signedArchive)).getEntry('[unlisted]/data1').blake3).toBe(hashBlake3(signingBlock));

  // Updating an archive in place can leave members that its directory no longer lists.
  const members = archive.subarray(0, directoryOffset);
  const updatedArchive = Buffer.concat([members, archive]);
  updatedArchive.writeUInt32LE(2 * directoryOffset, updatedArchive.length - 6);
  const { getEntry, warnings } = await extractInput(updatedArchive);
  expect([getEntry('[unlisted]/data1').blake3, warnings]).toEqual([hashBlake3(members), []]);
});
