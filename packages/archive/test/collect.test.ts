import { readdir, writeFile } from 'node:fs/promises';
import { hashBlake3, KiB, MiB } from '@firmstack/model';
import { expect, test } from 'vitest';
import { createRoot, generateRandomBytes, noop, useArchives } from './support/fixture.ts';

const createFixture = useArchives();
const toRootRef = (id) => ({ kind: 'import', id });

test('garbage collection frees the blobs of deleted roots, merges small packs, and is idempotent', async () => {
  const { archive, storeBlobs, getPath } = await createFixture();
  const sharedBytes = generateRandomBytes('shared', MiB);
  const [, unreferencedHash] = await storeBlobs('old', sharedBytes, generateRandomBytes('dropped', MiB));
  for (const id of ['a', 'b', 'c']) await storeBlobs(id, sharedBytes, generateRandomBytes(id, KiB));
  await writeFile(getPath('packs/notes.txt'), 'not a pack');
  expect(await archive.deleteRoots([toRootRef('old'), toRootRef('nonexistent')], async () => 'done')).toBe('done');

  const report = await archive.collectGarbage();
  expect(report).toMatchObject({ removedPacks: 4, writtenPacks: 1, deferredPacks: 0 });
  expect(report.freedBytes).toBeGreaterThan(MiB);
  expect(await archive.getBlobSize(unreferencedHash)).toBeUndefined();
  expect(await readdir(getPath('packs'))).toEqual(expect.arrayContaining(['notes.txt']));
  expect(await archive.collectGarbage()).toEqual({ removedPacks: 0, writtenPacks: 0, freedBytes: 0, deferredPacks: 0 });
});

test('a rebuild does not restore a deleted root, and a failed deletion changes nothing', async () => {
  const { archive, storeBlobs, openWithEmptyIndex } = await createFixture();
  await storeBlobs('kept', Buffer.from('kept'));
  const [hash] = await storeBlobs('deleted', Buffer.from('deleted'));
  await archive.deleteRoots([toRootRef('deleted')], noop);
  await expect(archive.deleteRoots([toRootRef('kept')], () => Promise.reject(new Error('busy')))).rejects.toThrow(
    'busy',
  );
  const rebuiltArchive = (await openWithEmptyIndex()).archive;
  expect(await rebuiltArchive.rebuild()).toMatchObject([toRootRef('kept')]);
  expect(await rebuiltArchive.getBlobSize(hash)).toBeUndefined();
});

test.each([
  ['reuses a collected blob', (writer) => writer.addBytes(generateRandomBytes('garbage', MiB))],
  ['references a collected blob', async () => hashBlake3(generateRandomBytes('garbage', MiB))],
  ['has new bytes', (writer) => writer.addBytes(generateRandomBytes('new', MiB))],
])('a writer that began before a garbage collection and %s must retry', async (_, addBlob) => {
  const { archive, storeBlobs } = await createFixture();
  await storeBlobs('old', generateRandomBytes('garbage', MiB));
  await archive.deleteRoots([toRootRef('old')], noop);
  const writer = archive.createWriter();
  await writer.addBytes(Buffer.from('begun'));
  const hash = await addBlob(writer);
  await archive.collectGarbage();
  const expectedError = { code: 'archive_collected', kind: 'retryable' };
  await expect(writer.commit(createRoot('new', [hash]), noop)).rejects.toMatchObject(expectedError);
  await writer.abort();
  await writer.commit(createRoot('new', [await writer.addBytes(generateRandomBytes('garbage', MiB))]), noop);
});

test('obsolete packs are kept until a reader in another process has ended', async () => {
  const { archive, storeBlobs, reopenArchive, getPath } = await createFixture();
  const bytes = generateRandomBytes('long', 14 * MiB);
  await storeBlobs('old', bytes, generateRandomBytes('dropped', 2 * MiB));
  const [hash] = await storeBlobs('new', bytes);
  await archive.deleteRoots([toRootRef('old')], noop);
  const [oldPack] = await readdir(getPath('packs'));

  const reader = (await reopenArchive()).read(hash)[Symbol.asyncIterator]();
  const { value: firstWindow } = await reader.next();
  expect(await archive.collectGarbage({ readerWaitMs: 300 })).toMatchObject({ removedPacks: 0, deferredPacks: 1 });
  expect(await readdir(getPath('packs'))).toContain(oldPack);
  const garbageCollection = archive.collectGarbage();
  expect(hashBlake3(Buffer.concat([firstWindow, ...(await Array.fromAsync(reader))]))).toBe(hash);
  expect(await garbageCollection).toMatchObject({ removedPacks: 1, deferredPacks: 0 });
});

test('a reader whose lease has expired does not delay garbage collection', async () => {
  const { archive, storeBlobs, db } = await createFixture();
  await storeBlobs('old', Buffer.from('old'));
  await archive.deleteRoots([toRootRef('old')], noop);
  await db
    .insertInto('archive_readers')
    .values({ id: crypto.randomUUID(), expires_at: new Date(0) })
    .execute();
  expect(await archive.collectGarbage({ readerWaitMs: 0 })).toMatchObject({ removedPacks: 1 });
});
