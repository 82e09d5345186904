import { cp, readdir, rm, truncate } from 'node:fs/promises';
import { join } from 'node:path';
import { hashBlake3, KiB, MiB } from '@firmstack/model';
import { expect, test } from 'vitest';
import { createImage, flipBit, generateRandomBytes, noop, useArchives } from './support/fixture.ts';

const createFixture = useArchives();

async function storeTwoReleases() {
  const fixture = await createFixture();
  // Enough files that the image's recipe needs pages.
  const sharedFiles = [
    generateRandomBytes('large', MiB),
    ...Array.from({ length: 400 }, (_, index) => generateRandomBytes(index, KiB)),
  ];
  const image = await createImage(fixture, sharedFiles);
  const snapshot = await fixture.storeImage('1', image.contents);
  await fixture.storeImage(
    '2',
    (await createImage(fixture, [...sharedFiles, generateRandomBytes('new', KiB)])).contents,
  );
  await fixture.storeBlobs('unrelated', Buffer.from('unrelated'));
  return { ...fixture, image, snapshot, packFile: fixture.getPath((await fixture.locateObject(image.hash)).pack) };
}

test.each([
  ['a small file', ({ corruptObject, image }) => corruptObject(image.contents[5].blake3)],
  ['a chunk', ({ packFile }) => flipBit(packFile, 100 * KiB)],
  ['a recipe', ({ corruptObject, image }) => corruptObject(image.hash)],
  ['a truncated pack', ({ packFile }) => truncate(packFile, 600 * KiB)],
  ['a missing pack', ({ packFile }) => rm(packFile)],
])('damage to %s is never served, is traced to its roots, and is repaired by a new upload', async (_, injectDamage) => {
  const fixture = await storeTwoReleases();
  const { archive, image, snapshot } = fixture;
  await injectDamage(fixture);
  await expect(archive.readToBuffer(image.hash)).rejects.toMatchObject({ code: 'archive_damaged' });
  const report = await archive.check();
  expect(report).toMatchObject({ ok: false, affected: [{ id: '1' }, { id: '2' }] });
  expect(report.affected[0].blobs).toContain(image.hash);
  expect(await archive.verifyContents({ blobs: [], snapshots: [snapshot] })).toBe(false);

  await fixture.storeImage('again', image.contents);
  expect(await archive.verifyContents({ blobs: [], snapshots: [snapshot] })).toBe(true);
  expect((await archive.check()).affected).toEqual([]);
  await archive.collectGarbage();
  expect(hashBlake3(await (await fixture.reopenArchive()).readToBuffer(image.hash))).toBe(image.hash);
});

test('a rebuild selects the repaired copy, regardless of the order of the packs', async () => {
  const { archive, storeBlobs, corruptObject, openWithEmptyIndex } = await createFixture();
  // Packs have random names, so the chance that all eight repairs are indexed last by accident is 1 in 256.
  const blobs = Array.from({ length: 8 }, (_, index) => generateRandomBytes(index, 300 * KiB));
  for (const [index, bytes] of blobs.entries()) {
    const [hash] = await storeBlobs(String(index), bytes);
    await corruptObject(hash);
    await storeBlobs(String(index), bytes);
  }
  const rebuiltArchive = (await openWithEmptyIndex()).archive;
  await rebuiltArchive.rebuild();
  expect(await rebuiltArchive.check()).toEqual(await archive.check());
});

test('an index entry with a wrong location is detected by the hash', async () => {
  const { archive, db, storeBlobs } = await createFixture();
  const buffers = [Buffer.from('first'), Buffer.from('other')];
  const [, hash] = await storeBlobs('a', ...buffers);
  await db.updateTable('archive_objects').set({ start: 0 }).execute();
  await expect(archive.readToBuffer(hash)).rejects.toMatchObject({ code: 'archive_damaged' });
  expect((await archive.check()).damaged).toEqual([{ blake3: hash, failure: 'damaged' }]);
  await storeBlobs('a', ...buffers);
});

test('garbage collection removes nothing while damage prevents marking the live objects', async () => {
  const { archive, corruptObject, snapshot, getPath } = await storeTwoReleases();
  await corruptObject(snapshot);
  const packs = await readdir(getPath('packs'));
  await expect(archive.collectGarbage()).rejects.toMatchObject({ code: 'archive_damaged' });
  expect(await readdir(getPath('packs'))).toEqual(packs);
  const { affected } = await archive.check();
  await archive.deleteRoots(affected, noop);
  expect((await archive.collectGarbage()).removedPacks).toBeGreaterThan(0);
});

test('a damaged pack directory is reported, and garbage collection rewrites the pack', async () => {
  const { archive, packFile } = await storeTwoReleases();
  await flipBit(packFile, -30);
  expect(await archive.check()).toMatchObject({ ok: false, damaged: [], damagedPacks: [expect.any(String)] });
  await archive.collectGarbage();
});

test('check rewrites missing and damaged root records', async () => {
  const { archive, getPath, openWithEmptyIndex } = await storeTwoReleases();
  const [firstRecord, secondRecord] = await readdir(getPath('roots'));
  await rm(getPath(`roots/${firstRecord}`));
  await flipBit(getPath(`roots/${secondRecord}`), 20);
  expect(await archive.check()).toMatchObject({ ok: true, restoredRecords: 2 });
  expect(await (await openWithEmptyIndex()).archive.rebuild()).toHaveLength(3);
});

test('a backup taken during uploads can be restored with an older or an empty database', async () => {
  const fixture = await storeTwoReleases();
  const backupSettings = { archive_dir: join(fixture.dir, 'backup') };
  const copyToBackup = (name) => cp(fixture.getPath(name), join(backupSettings.archive_dir, name), { recursive: true });
  await copyToBackup('format');
  await copyToBackup('roots');
  await copyToBackup('packs');
  const outdatedFixture = await fixture.openWithEmptyIndex(backupSettings);
  await outdatedFixture.archive.rebuild();

  await fixture.storeBlobs('before the backup', generateRandomBytes('before', KiB));
  await fixture.archive.collectGarbage();
  await rm(join(backupSettings.archive_dir, 'packs'), { recursive: true });
  await copyToBackup('roots');
  await fixture.storeBlobs('during the backup', generateRandomBytes('during', KiB));
  await copyToBackup('packs');

  for (const { archive } of [outdatedFixture, await fixture.openWithEmptyIndex(backupSettings)]) {
    await expect(archive.collectGarbage()).rejects.toMatchObject({ code: 'unknown_roots' });
    expect((await archive.check()).unknownRecords).not.toEqual([]);
    expect((await archive.rebuild()).map(({ id }) => id)).toEqual(['1', '2', 'unrelated', 'before the backup']);
    expect((await archive.check()).ok).toBe(true);
    expect(hashBlake3(await archive.readToBuffer(fixture.image.hash))).toBe(fixture.image.hash);
  }
});

test('a database that predates a garbage collection cannot remove the compacted packs', async () => {
  const { archive, openWithEmptyIndex, storeBlobs } = await createFixture();
  for (const id of ['a', 'b']) await storeBlobs(id, Buffer.from(id));
  const outdatedArchive = (await openWithEmptyIndex()).archive;
  await outdatedArchive.rebuild();
  expect(await archive.collectGarbage()).toMatchObject({ removedPacks: 2, writtenPacks: 1 });
  await expect(outdatedArchive.collectGarbage()).rejects.toMatchObject({ code: 'archive_damaged' });
});
