import { randomUUID } from 'node:crypto';
import { writeFile } from 'node:fs/promises';
import { MiB } from '@firmstack/model';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { createScratchDir } from '../../../test/support/scratch.ts';
import { openArchive } from '../src/index.ts';
import { openDirectoryStorage } from '../src/storage/directory.ts';
import { openS3Storage, parseArchiveUrl } from '../src/storage/s3.ts';
import { createImage, generateRandomBytes, noop, useArchives } from './support/fixture.ts';
import { startS3 } from './support/s3.ts';

const createFixture = useArchives();
let s3;
beforeAll(async () => {
  s3 = await startS3();
  Object.assign(process.env, s3.env);
});
afterAll(() => s3?.stop());

const createArchiveUrl = () => `${s3.url}/some prefix/${randomUUID()}`;

describe.each([
  {
    name: 'a directory',
    openStorage: async () => openDirectoryStorage(await createScratchDir()),
    createSettings: () => ({}),
  },
  {
    name: 'S3',
    openStorage: async () => openS3Storage(createArchiveUrl()),
    createSettings: () => ({ archive_url: createArchiveUrl() }),
  },
])('in $name', ({ openStorage, createSettings }) => {
  test('a file can be read completely and in ranges, which are clamped to its size', async () => {
    const storage = await openStorage();
    await storage.put('packs/a', Buffer.from('0123456789'));
    const readRange = async (offset, length) =>
      String(await storage.get('packs/a', { offset, target: Buffer.alloc(length) }));
    expect(String(await storage.get('packs/a'))).toBe('0123456789');
    expect([await readRange(3, 4), await readRange(8, 10), await readRange(20, 5)]).toEqual(['3456', '89', '']);
    expect(await storage.get('packs/b')).toBeUndefined();
    expect(await storage.get('packs/b', { offset: 0, target: Buffer.alloc(1) })).toBeUndefined();
  });

  test('list returns only the files of the requested directory that have not been removed', async () => {
    const storage = await openStorage();
    for (const file of ['packs/a', 'packs/b', 'roots/c']) await storage.put(file, Buffer.from(file));
    await storage.remove(['packs/a', 'packs/absent']);
    await storage.removeTemporaryFiles();
    expect(await storage.list('packs')).toEqual([{ name: 'packs/b', sizeBytes: 7 }]);
  });

  test('an archive supports writing, root deletion, garbage collection and an index rebuild', async () => {
    const fixture = await createFixture(createSettings());
    const { archive } = fixture;
    const [sharedBytes, oldReleaseBytes] = [generateRandomBytes('kept', MiB), generateRandomBytes('dropped', MiB)];
    await fixture.storeImage('old', (await createImage(fixture, [sharedBytes, oldReleaseBytes])).contents);
    const image = await createImage(fixture, [sharedBytes, generateRandomBytes('small', 300)]);
    await fixture.storeImage('new', image.contents);
    await archive.deleteRoots([{ kind: 'import', id: 'old' }], noop);
    expect((await archive.collectGarbage()).freedBytes).toBeGreaterThan(MiB);

    const rebuiltArchive = (await fixture.openWithEmptyIndex()).archive;
    expect(await rebuiltArchive.rebuild()).toMatchObject([{ id: 'new' }]);
    expect((await rebuiltArchive.readToBuffer(image.hash)).equals(image.bytes)).toBe(true);
    await rebuiltArchive.ping();
  });
});

test('an archive in another format is rejected', async () => {
  const fixture = await createFixture();
  await writeFile(fixture.getPath('format'), 'firmstack-archive 2\n');
  await expect(fixture.reopenArchive()).rejects.toMatchObject({ code: 'archive_format' });
  await expect(fixture.archive.ping()).rejects.toMatchObject({ code: 'archive_format' });
  await writeFile(fixture.getPath('format'), 'firmstack-archive 1\n');
});

test('the error for a missing bucket names the bucket', async () => {
  await expect(openArchive(undefined, { archive_url: `${s3.url}-absent` })).rejects.toMatchObject({
    code: 'archive_unavailable',
    message: expect.stringContaining('firmstack-absent'),
  });
});

test('archive_url is parsed into endpoint, bucket and prefix, and must not contain credentials', () => {
  expect(parseArchiveUrl('s3://bucket/a/b/')).toEqual({ endpoint: undefined, bucket: 'bucket', prefix: 'a/b/' });
  expect(parseArchiveUrl('http://host:9/bucket')).toEqual({ endpoint: 'http://host:9', bucket: 'bucket', prefix: '' });
  expect(() => parseArchiveUrl('http://host:9/')).toThrow(/must be/);
  expect(() => parseArchiveUrl('http://me:secret@host/bucket')).toThrow(/Credentials/);
});
