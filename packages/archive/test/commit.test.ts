import { readdir } from 'node:fs/promises';
import { hashBlake3, MiB } from '@firmstack/model';
import { expect, test } from 'vitest';
import { Archive } from '../src/index.ts';
import { openDirectoryStorage } from '../src/storage/directory.ts';
import { createFileEntry, createRoot, generateRandomBytes, noop, useArchives } from './support/fixture.ts';

const createFixture = useArchives();

test('a writer can commit repeatedly, and each commit replaces its root', async () => {
  const { archive, getPath, openWithEmptyIndex } = await createFixture();
  const writer = archive.createWriter();
  const firstHash = await writer.addBytes(generateRandomBytes(1, 1000));
  const addedBytes = await writer.commit(createRoot('a', [firstHash]), (trx) =>
    archive.getAddedBytes('import', 'a', trx),
  );
  const root = {
    ...createRoot('a', [firstHash, await writer.addBytes(generateRandomBytes(2, 1000))]),
    record: { name: 'a\0\n"' },
  };
  await writer.commit(root, noop);
  await writer.abort();
  expect(addedBytes).toBeGreaterThan(1000);
  expect(await archive.getAddedBytes('import', 'a')).toBeGreaterThan(addedBytes + 1000);
  expect(await archive.findRoot('import', 'a')).toEqual(root);
  expect(await archive.findRoot('job', 'a')).toBeUndefined();
  expect(await readdir(getPath('roots'))).toHaveLength(1);
  expect(await (await openWithEmptyIndex()).archive.rebuild()).toEqual([root]);
});

test('a writer that has lost its task replaces neither the database row nor the record file of its root', async () => {
  const { archive, storeBlobs, getPath, openWithEmptyIndex } = await createFixture();
  const staleWriter = archive.createWriter();
  const staleHash = await staleWriter.addBytes(Buffer.from('stale'));
  const currentRoot = createRoot('a', await storeBlobs('a', Buffer.from('current')));
  await expect(
    staleWriter.commit(createRoot('a', [staleHash]), () => Promise.reject(new Error('not the owner'))),
  ).rejects.toThrow('not the owner');
  expect(await archive.findRoot('import', 'a')).toEqual(currentRoot);
  expect(await archive.getBlobSize(staleHash)).toBeUndefined();
  expect(await (await openWithEmptyIndex()).archive.rebuild()).toEqual([currentRoot]);
  await staleWriter.abort();
  expect(await readdir(getPath('packs'))).toHaveLength(1);
});

test('concurrent writers that add the same bytes all commit', async () => {
  const { archive, storeBlobs } = await createFixture();
  const bytes = generateRandomBytes('shared', MiB);
  await Promise.all(['a', 'b', 'c', 'c', 'c'].map((id) => storeBlobs(id, bytes)));
  await archive.collectGarbage();
  expect(await archive.check()).toMatchObject({ roots: 3, blobs: 1, sizeBytes: MiB });
});

test('a root or snapshot that references a missing blob is rejected', async () => {
  const { archive } = await createFixture();
  const missingBlob = { blake3: hashBlake3('absent'), size: 6 };
  const expectedError = { code: 'blob_not_found' };
  await expect(archive.createWriter().commit(createRoot('a', [missingBlob.blake3]), noop)).rejects.toMatchObject(
    expectedError,
  );
  const writer = archive.createWriter();
  const snapshot = await writer.addSnapshot([createFileEntry('', missingBlob)]);
  await expect(writer.commit(createRoot('a', [], [snapshot]), noop)).rejects.toMatchObject(expectedError);
});

test('progress is reported, and a cancelled writer throws the abort reason', async () => {
  const { archive, getPath } = await createFixture();
  const reports = [];
  const writer = archive.createWriter({ onProgress: (progress) => reports.push(progress) });
  await writer.commit(createRoot('a', [await writer.addBytes(generateRandomBytes(1, 3 * MiB))]), noop);
  expect([...new Set(reports.map(({ phase }) => phase))]).toEqual(['saving', 'verifying', 'waiting_for_writer']);
  expect(reports).toContainEqual({ phase: 'verifying', done: 1, total: 1, bytes: 3 * MiB });

  for (const phase of ['saving', 'verifying']) {
    const controller = new AbortController();
    const onProgress = (progress) => progress.phase === phase && controller.abort(new Error(phase));
    const writer = archive.createWriter({ signal: controller.signal, onProgress });
    const commit = writer
      .addBytes(generateRandomBytes(2, 3 * MiB))
      .then((hash) => writer.commit(createRoot('b', [hash]), noop));
    await expect(commit).rejects.toThrow(phase);
    await writer.abort();
  }
  expect(await readdir(getPath('packs'))).toHaveLength(1);
});

/** Creates a writer whose first `corruptWriteCount` writes have a bit flipped at `position`. */
async function createCorruptingWriter({ db, settings }, corruptWriteCount, position) {
  const storage = await openDirectoryStorage(settings.archive_dir);
  const put = (name, originalBytes) => {
    const bytes = Buffer.from(originalBytes);
    if (corruptWriteCount-- > 0) bytes[position < 0 ? bytes.length + position : position] ^= 1;
    return storage.put(name, bytes);
  };
  return new Archive(db, { ...storage, put }).createWriter();
}

test.each([
  ['compressed frame of a pack', 5000],
  ['trailing directory of a pack', -20],
])('a %s that is corrupted on write is written again before the commit', async (_, position) => {
  const fixture = await createFixture();
  const writer = await createCorruptingWriter(fixture, 1, position);
  const hash = await writer.addBytes(generateRandomBytes(1, MiB));
  await writer.commit(createRoot('a', [hash]), noop);
  expect(hashBlake3(await fixture.archive.readToBuffer(hash))).toBe(hash);
});

test('nothing is committed if the storage corrupts every write', async () => {
  const fixture = await createFixture();
  const writer = await createCorruptingWriter(fixture, Infinity, 50);
  const commit = writer.commit(createRoot('a', [await writer.addBytes(generateRandomBytes(1, 1000))]), noop);
  await expect(commit).rejects.toMatchObject({ code: 'archive_unreliable', kind: 'retryable' });
  expect(await fixture.archive.findRoot('import', 'a')).toBeUndefined();
});
