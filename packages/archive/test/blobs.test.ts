import { open, readdir, readFile, stat, truncate } from 'node:fs/promises';
import { join } from 'node:path';
import { GiB, hashBlake3, KiB, MiB } from '@firmstack/model';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { findChunkBoundary, MAX_CHUNK_BYTES } from '../src/write/chunker.ts';
import {
  createContent,
  createFileEntry,
  createRoot,
  generateRandomBytes,
  noop,
  useArchives,
} from './support/fixture.ts';

const createFixture = useArchives();

const BOUNDARY_SIZES = [0, 1, 4 * KiB - 1, 4 * KiB, MAX_CHUNK_BYTES, MAX_CHUNK_BYTES + 1, MiB, MiB + MAX_CHUNK_BYTES];
const blobArbitrary = fc
  .array(fc.tuple(fc.nat(5), fc.oneof(fc.constantFrom(...BOUNDARY_SIZES), fc.nat(700 * KiB))), { maxLength: 6 })
  .map((runs) =>
    Buffer.concat(
      runs.map(([seed, length]) => (seed < 3 ? Buffer.alloc(length, seed) : generateRandomBytes(seed, length))),
    ),
  );

test('any blob is read back exactly: complete, in ranges, concatenated with others and as a file', async () => {
  const { archive, storeBlobs, dir } = await createFixture();
  const rangesArbitrary = fc.array(fc.tuple(fc.nat(2 * MiB), fc.nat(MiB)), { minLength: 3, maxLength: 3 });
  await fc.assert(
    fc.asyncProperty(blobArbitrary, rangesArbitrary, async (bytes, ranges) => {
      const [hash] = await storeBlobs(hashBlake3(bytes), bytes);
      const [smallHash] = await storeBlobs('small', Buffer.from('small'));
      const parts = [
        { blake3: hash, start: 1, end: 3 },
        { blake3: smallHash, start: 2 ** 40 },
        { blake3: hash, end: 1 },
      ];
      const partBytes = Buffer.concat(await Array.fromAsync(archive.readConcatenated(parts)));
      expect(partBytes).toEqual(Buffer.concat([bytes.subarray(1, 3), bytes.subarray(0, 1)]));
      const concatenatedBytes = Buffer.concat(
        await Array.fromAsync(archive.readConcatenated([hash, smallHash, hash].map((blake3) => ({ blake3 })))),
      );
      expect(concatenatedBytes.equals(Buffer.concat([bytes, Buffer.from('small'), bytes]))).toBe(true);
      expect(await archive.getBlobSize(hash)).toBe(bytes.length);
      expect(hashBlake3(await archive.readToBuffer(hash))).toBe(hashBlake3(bytes));
      for (const [start, length] of ranges) {
        const range = Buffer.concat(await Array.fromAsync(archive.read(hash, { start, end: start + length })));
        expect(range.equals(bytes.subarray(start, start + length))).toBe(true);
      }
      await archive.materialize(hash, join(dir, 'copy'));
      expect(hashBlake3(await readFile(join(dir, 'copy')))).toBe(hash);
    }),
    { seed: 1, numRuns: 30 },
  );
});

test('chunks average about 64 KiB, and an insertion changes only the adjacent chunks', async () => {
  function listChunkHashes(bytes) {
    const hashes = new Set();
    for (let start = 0, end = 0; start < bytes.length; start = end) {
      end = findChunkBoundary(bytes, start);
      hashes.add(hashBlake3(bytes.subarray(start, end)));
    }
    return hashes;
  }
  const bytes = generateRandomBytes('chunks', 4 * MiB);
  const originalHashes = listChunkHashes(bytes);
  expect(bytes.length / originalHashes.size / KiB).toSatisfy((average) => average > 48 && average < 80);
  await fc.assert(
    fc.property(fc.nat(bytes.length), fc.integer({ min: 1, max: 5000 }), (offset, length) => {
      const hashesAfterInsertion = listChunkHashes(
        Buffer.concat([bytes.subarray(0, offset), generateRandomBytes(offset, length), bytes.subarray(offset)]),
      );
      expect(hashesAfterInsertion.difference(originalHashes).size).toBeLessThan(8);
    }),
    { seed: 2, numRuns: 20 },
  );
});

test('content that is already stored adds no bytes', async () => {
  const { archive, storeBlobs } = await createFixture();
  const bytes = generateRandomBytes('large', 6 * MiB);
  await storeBlobs('first', bytes);
  await storeBlobs('same', bytes);
  await storeBlobs('shifted', Buffer.concat([Buffer.from('new'), bytes]));
  expect(await archive.getAddedBytes('import', 'first')).toBeGreaterThan(6 * MiB);
  expect(await archive.getAddedBytes('import', 'same')).toBe(0);
  expect(await archive.getAddedBytes('import', 'shifted')).toBeLessThan(300 * KiB);
});

test('holes use no space in the archive or in a materialized file', async () => {
  const { archive, createFile, dir } = await createFixture();
  const sparseFile = await createFile(generateRandomBytes('head', 100 * KiB));
  await truncate(sparseFile, GiB / 4);
  const writer = archive.createWriter();
  const { blake3: hash, size } = await writer.addFile(sparseFile);
  await writer.commit(createRoot('card', [hash]), noop);
  await archive.materialize(hash, join(dir, 'copy'));
  const copyStats = await stat(join(dir, 'copy'));
  expect([size, copyStats.size]).toEqual([GiB / 4, GiB / 4]);
  expect(copyStats.blocks * 512).toBeLessThan(128 * KiB);
  expect(await archive.getAddedBytes('import', 'card')).toBeLessThan(110 * KiB);
});

test('a sparse file has the same hash and bytes as its dense equivalent', async () => {
  const { archive, createFile } = await createFixture();
  const writesArbitrary = fc.array(fc.tuple(fc.nat(2 * MiB), fc.nat(100 * KiB)), { maxLength: 5 });
  await fc.assert(
    fc.asyncProperty(writesArbitrary, fc.nat(3 * MiB), async (writes, size) => {
      const path = await createFile('');
      const handle = await open(path, 'r+');
      for (const [position, length] of writes)
        await handle.write(generateRandomBytes(position, length), 0, length, position);
      await handle.truncate(size);
      await handle.close();
      const writer = archive.createWriter();
      const { blake3: hash } = await writer.addFile(path);
      await writer.commit(createRoot(hash, [hash]), noop);
      expect(hash).toBe(hashBlake3(await readFile(path)));
      expect(hashBlake3(await archive.readToBuffer(hash))).toBe(hash);
    }),
    { seed: 4, numRuns: 15 },
  );
});

test('a snapshot depends only on its entries, and preserves every field', async () => {
  const { archive } = await createFixture();
  const writer = archive.createWriter();
  const blob = { blake3: await writer.addBytes(Buffer.from('x')), size: 1 };
  const entries = [
    { ...createFileEntry('', blob), format: 'tar', media: 'image', program: { format: 'elf', architecture: 'arm' } },
    { path: 'a\nb', type: 'symlink', size: 0, status: 'damaged', linkTarget: '"\0', mode: 0, uid: 1, gid: 2 },
    { path: 'b', type: 'device', size: 0, status: 'ok', device: 'c 5:1' },
    // Long enough that lines and multibyte characters cross read boundaries.
    ...Array.from({ length: 3000 }, (_, index) => createFileEntry(`c${1000 + index}${'語'.repeat(500)}`, blob)),
  ];
  const reorderedEntries = entries.toReversed().map((entry) => Object.fromEntries(Object.entries(entry).reverse()));
  const [hash, reorderedHash, emptySnapshotHash] = await Promise.all(
    [entries, reorderedEntries, []].map((snapshotEntries) => writer.addSnapshot(snapshotEntries)),
  );
  await writer.commit(createRoot('tree', [], [hash, emptySnapshotHash]), noop);
  expect(reorderedHash).toBe(hash);
  expect(await Array.fromAsync(archive.readSnapshot(hash))).toEqual(entries);
  expect(await Array.fromAsync(archive.readSnapshot(emptySnapshotHash))).toEqual([]);
});

test('content with an incorrect hash, size or extent is rejected, and leaves no pack', async () => {
  const { archive, createFile, getPath, storeBlobs } = await createFixture();
  const bytes = generateRandomBytes('claimed', MiB);
  const sourceFile = await createFile(bytes);
  const [storedHash] = await storeBlobs('stored', Buffer.from('stored'));
  const [small, large] = [createContent(sourceFile, bytes, 0, 100), createContent(sourceFile, bytes)];
  for (const content of [
    { ...small, blake3: hashBlake3('other') },
    { ...large, blake3: hashBlake3('other') },
    { ...small, blake3: storedHash },
    { ...small, blake3: '{"}' },
    { ...small, size: 50 },
    { ...large, extents: [{ ...large.extents[0], fileOffset: 1 }] },
  ]) {
    const writer = archive.createWriter();
    const commit = writer.addContents([content]).then(() => writer.commit(createRoot('invalid', []), noop));
    await expect(commit).rejects.toMatchObject({ code: 'content_mismatch', kind: 'permanent' });
    await writer.abort();
  }
  expect(await readdir(getPath('packs'))).toHaveLength(1);
});

test('a missing blob and an invalid range are reported with their error codes', async () => {
  const { archive, storeBlobs } = await createFixture();
  const [hash] = await storeBlobs('one', Buffer.from('one'));
  for (const missingHash of [hashBlake3('absent'), "'},"]) {
    expect(await archive.getBlobSize(missingHash)).toBeUndefined();
    await expect(archive.readToBuffer(missingHash)).rejects.toMatchObject({ code: 'blob_not_found' });
  }
  for (const range of [{ start: -1 }, { start: 0.5 }, { end: 1.5 }, { end: Number.NaN }]) {
    await expect(Array.fromAsync(archive.read(hash, range))).rejects.toMatchObject({ code: 'invalid_range' });
  }
});
