import { randomBytes } from 'node:crypto';
import { cp, open } from 'node:fs/promises';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { hashBlake3, MiB } from '@firmstack/model';
import { expect, test } from 'vitest';
import {
  compileTinyProgram,
  createPictureUpload,
  createRandomUpload,
  createTarUpload,
  listFilesRecursively,
} from './support/inputs.ts';
import { createScratchDir } from './support/scratch.ts';
import { startTestStack } from './support/stack.ts';

const services = ['gateway', 'preparation'];

const getHashesByPath = async (stack, id) =>
  Object.fromEntries(
    (await stack.listItems('listFiles', { id })).flatMap((file) => (file.blake3 ? [[file.path, file.blake3]] : [])),
  );

test('files are listed by page and by directory, and bytes are served by range and never as active content', async () => {
  const stack = await startTestStack({ services });
  const html = '<script>alert(1)</script>';
  const upload = await createTarUpload({ 'a/1': 'one', 'a/b/2': 'two', 'a.html': html });
  const { id } = await stack.importFile(upload);
  const listPaths = async (filter) => (await stack.listItems('listFiles', { id, ...filter })).map(({ path }) => path);
  expect(await listPaths({ limit: 2 })).toEqual(['a', 'a.html', 'a/1', 'a/b', 'a/b/2']);
  expect([await listPaths({ dir: '' }), await listPaths({ dir: 'a' }), await listPaths({ q: '%' })]).toEqual([
    ['a', 'a.html'],
    ['a/1', 'a/b'],
    [],
  ]);

  const { headers } = await stack.client.fetch('getBlob', { blake3: hashBlake3(html), name: 'a.html' });
  expect(Object.fromEntries(headers)).toMatchObject({
    'content-type': 'application/octet-stream',
    'x-content-type-options': 'nosniff',
    'content-security-policy': expect.stringContaining('sandbox'),
  });
  const fetchRange = (range) => stack.client.fetch('getOriginal', { id }, { headers: { range } });
  const rangeResponse = await fetchRange('bytes=500-1499');
  expect([rangeResponse.status, Buffer.from(await rangeResponse.arrayBuffer())]).toEqual([
    206,
    upload.bytes.subarray(500, 1500),
  ]);
  await expect(fetchRange('bytes=999999-')).rejects.toMatchObject({ status: 416 });
  await expect(stack.call('getImport', { id: 'seven' })).rejects.toMatchObject({
    status: 400,
    message: 'id: must be an id.',
  });
});

test('the tree of a completely extracted container is reused, except by reextractImport', async () => {
  const stack = await startTestStack({ services });
  const innerArchive = gzipSync((await createTarUpload({ 'deep/file': randomBytes(MiB) })).bytes);
  const firstImport = await stack.importFile(await createTarUpload({ 'v1.tgz': innerArchive }));
  // No extraction produces mode 1, so a file that has it comes from the reused tree.
  await stack.query(
    `update entries set record = (record::jsonb || '{"mode": 1}')::json where path = 'v1.tgz/deep/file'`,
  );
  const getFileMode = async (id, path) => (await stack.call('getFile', { id, path })).mode;

  const nestedImport = await stack.importFile(await createTarUpload({ 'update/v2.tgz': innerArchive }));
  const topLevelImport = await stack.importFile({ name: 'v3.tgz', bytes: innerArchive });
  expect([
    await getFileMode(nestedImport.id, 'update/v2.tgz/deep/file'),
    await getFileMode(topLevelImport.id, 'deep/file'),
  ]).toEqual([1, 1]);
  expect((await getHashesByPath(stack, topLevelImport.id))['deep/file']).toBe(
    (await getHashesByPath(stack, firstImport.id))['v1.tgz/deep/file'],
  );

  await stack.call('reextractImport', { id: nestedImport.id });
  const reextractedImport = await stack.waitForImport(nestedImport.id, 'completed');
  expect(await getFileMode(nestedImport.id, 'update/v2.tgz/deep/file')).toBe(0o644);
  expect((await (await stack.openArchive()).findRoot('import', nestedImport.id)).snapshots).toEqual([
    nestedImport.snapshot,
    reextractedImport.snapshot,
  ]);
});

test('media is decoded on request and once per hash, and a corrupt file only produces a warning', async () => {
  const stack = await startTestStack({ services });
  const { bytes } = createPictureUpload();
  const { id, warnings } = await stack.importFile(
    await createTarUpload({ 'a.dat': bytes, 'b.dat': bytes.subarray(0, 40) }),
    {
      media: true,
    },
  );
  expect(warnings).toMatchObject([{ path: 'b.dat' }]);
  const media = await stack.call('getMedia', { id, blake3: hashBlake3(bytes) });
  expect(media).toMatchObject({ metadata: { streams: [{ width: 2, height: 2 }] }, thumbnail: 'image/webp' });

  await stack.servicesByName.preparation.stop();
  const failingFfprobeDir = await createScratchDir();
  await cp('/bin/false', join(failingFfprobeDir, 'ffprobe'));
  await stack.startService('preparation', {}, { env: { PATH: `${failingFfprobeDir}:${process.env.PATH}` } });
  const secondImport = await stack.importFile(await createTarUpload({ 'renamed.dat': bytes }), { media: true });
  const thumbnail = await stack.client.fetch('getRendition', {
    id: secondImport.id,
    blake3: hashBlake3(bytes),
    rendition: 'thumbnail',
  });
  expect([secondImport.warnings, thumbnail.headers.get('content-type')]).toEqual([[], 'image/webp']);
});

test('check lists the imports with damaged data, a second upload repairs it, and garbage collection frees deleted data', async () => {
  const stack = await startTestStack({ services });
  const file = randomBytes(2 * MiB);
  const upload = { name: 'damaged.tgz', bytes: gzipSync((await createTarUpload({ file })).bytes) };
  const damagedImport = await stack.importFile(upload);
  const packsDir = join(stack.dataDir, 'archive/packs');
  for (const name of await listFilesRecursively(packsDir)) {
    await using pack = await open(join(packsDir, name), 'r+');
    for (let offset = MiB / 2; offset < (await pack.stat()).size - MiB / 4; offset += MiB)
      await pack.write('damage', offset);
  }
  const intactImport = await stack.importFile(createRandomUpload());
  expect(await stack.call('checkArchive')).toMatchObject({ ok: false, affected_imports: [{ id: damagedImport.id }] });
  await expect(stack.downloadBytes('getBlob', { blake3: hashBlake3(file) })).rejects.toThrow();

  const reuploadedImport = await stack.importFile(upload);
  expect(await stack.call('checkArchive')).toMatchObject({ ok: true, affected_imports: [] });
  expect(hashBlake3(await stack.downloadBytes('getBlob', { blake3: hashBlake3(file) }))).toBe(hashBlake3(file));

  for (const { id } of [damagedImport, reuploadedImport]) await stack.call('deleteImport', { id });
  expect((await stack.call('collectGarbage')).freed_bytes).toBeGreaterThan(4 * MiB);
  await expect(stack.downloadBytes('getBlob', { blake3: hashBlake3(file) })).rejects.toMatchObject({ status: 404 });
  expect([(await stack.listItems('listImports')).map(({ id }) => id), (await stack.call('checkArchive')).ok]).toEqual([
    [intactImport.id],
    true,
  ]);
  expect((await getHashesByPath(stack, (await stack.importFile(upload)).id)).file).toBe(hashBlake3(file));
});

test('a copy of the archive alone restores imports, files and analyses, without running Ghidra again', async () => {
  const sourceStack = await startTestStack({ settings: { analysis_workers: 1 } });
  const upload = await createTarUpload({ 'bin/app': await compileTinyProgram(4660), 'etc/issue': 'hello' });
  const sourceImport = await sourceStack.importFile(upload, { product: 'cam', version: '1.0' });
  const { id } = sourceImport;

  const stack = await startTestStack({ services: [], settings: { analysis_workers: 1 } });
  await cp(join(sourceStack.dataDir, 'archive'), join(stack.dataDir, 'archive'), { recursive: true });
  await Promise.all(['gateway', 'preparation', 'analysis'].map((name) => stack.startService(name)));
  await expect(stack.call('collectGarbage')).rejects.toMatchObject({ status: 409, code: 'unknown_roots' });
  expect(await stack.call('checkArchive', { rebuild: true })).toMatchObject({ ok: true, restored_imports: 1 });

  const { progress, ...expectedFields } = sourceImport;
  expect(await stack.waitForImport(id, 'completed')).toMatchObject(expectedFields);
  expect(await getHashesByPath(stack, id)).toEqual(await getHashesByPath(sourceStack, id));
  expect(await stack.downloadBytes('getOriginal', { id })).toEqual(upload.bytes);
  const [{ analysis_id }] = await stack.listItems('listPrograms', { id });
  // A second Ghidra run would produce a GZF with different ids and timestamps.
  expect(hashBlake3(await stack.downloadBytes('getGzf', { id: analysis_id }))).toBe(
    hashBlake3(await sourceStack.downloadBytes('getGzf', { id: analysis_id })),
  );
  expect((await stack.downloadBytes('getSource', { id: analysis_id })).toString()).toContain('return 0x1234;');
});
