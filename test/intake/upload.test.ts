import { randomBytes } from 'node:crypto';
import { stat, truncate, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Blake3Hasher, GiB, hashBlake3, MiB } from '@firmstack/model';
import { execa } from 'execa';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { createRandomUpload, listFilesRecursively, readPeakRssBytes } from '../support/inputs.ts';
import { beginUpload, postFiles } from '../support/requests.ts';
import { createScratchDir } from '../support/scratch.ts';
import { startStack, waitUntil } from '../support/stack.ts';

let stack;
let spoolDir;
beforeAll(async () => {
  stack = await startStack({ services: ['gateway'] });
  spoolDir = join(stack.dataDir, 'spool');
});
afterAll(() => stack.stop());

const countImports = async () => Number((await stack.query('select count(*) from imports'))[0].count);
const readIntakeState = async () => [await countImports(), await listFilesRecursively(spoolDir)];

test('the gateway is healthy, and not ready without consumers', async () => {
  expect(await stack.call('health')).toEqual({ status: 'ok' });
  const expectedError = { status: 503, message: 'Unavailable: preparation consumer, analysis consumer.' };
  await expect(stack.call('ready')).rejects.toMatchObject(expectedError);
});

test('each file of a request becomes an import, and is hashed, logged and spooled before the 202 response', async () => {
  const files = [createRandomUpload(3 * MiB + 5, 'a.bin'), createRandomUpload(0, 'empty.bin')];
  const response = await postFiles(`${stack.url}/upload?product=cam`, files, {
    fields: { version: '1.2', partial: 'true', media: '' },
  });
  expect(response.status).toBe(202);
  const { accepted } = await response.json();
  expect(accepted.map(({ name }) => name)).toEqual(['a.bin', 'empty.bin']);
  for (const [index, { id, name }] of accepted.entries()) {
    const { bytes } = files[index];
    const expectedFields = { name, size: bytes.length, blake3: hashBlake3(bytes) };
    expect(await stack.call('getImport', { id })).toMatchObject({
      ...expectedFields,
      product: 'cam',
      version: '1.2',
      partial: true,
      state: 'queued',
    });
    expect(await listFilesRecursively(spoolDir)).toContainEqual(expect.stringContaining(`/${id}-${name}`));
    expect(hashBlake3(await stack.downloadBytes('getOriginal', { id }))).toBe(expectedFields.blake3);
    await expect
      .poll(() => stack.servicesByName.gateway.logs)
      .toContainEqual(expect.objectContaining({ ...expectedFields, msg: 'received', import_id: id }));
  }
});

test.each(['résumé 日本語.img', 'say "hi"; $(x).bin', '../../etc/passwd', 'two\nlines', `${'long'.repeat(100)}.bin`])(
  'the file name %j is returned unchanged, and is sanitized in the spool path and in headers',
  async (name) => {
    const id = await stack.uploadFile(createRandomUpload(10, name));
    expect((await stack.call('getImport', { id })).name).toBe(name);
    const spoolPath = (await listFilesRecursively(spoolDir)).find((path) => path.includes(id));
    expect(spoolPath).toMatch(new RegExp(`^[0-9a-f-]{36}/${id}-[\\w.-]{1,100}$`));
    const { headers } = await stack.client.fetch('getOriginal', { id });
    expect(headers.get('content-disposition')).toMatch(/^attachment; filename/);
    expect(headers.get('content-type')).toBe('application/octet-stream');
  },
);

test('a request that is not multipart, has no file, is truncated or has an invalid option returns 400 and stores nothing', async () => {
  const stateBefore = await readIntakeState();
  const url = `${stack.url}/upload`;
  const truncatedBody = '--b\r\nContent-Disposition: form-data; name="f"; filename="a"\r\n\r\nbytes';
  const cases = [
    [await fetch(url, { method: 'POST', body: 'bytes' }), /multipart/],
    [await fetch(url, { method: 'POST' }), /multipart/],
    [await postFiles(url, [], { fields: { product: 'cam' } }), /no file/],
    [
      await fetch(url, {
        method: 'POST',
        body: truncatedBody,
        headers: { 'content-type': 'multipart/form-data; boundary=b' },
      }),
      /cannot be read/,
    ],
    [
      await postFiles(url, [createRandomUpload()], { fields: { partial: 'perhaps' } }),
      /partial: must be true or false/,
    ],
    [await postFiles(`${url}?base_address=800`, [createRandomUpload()]), /requires language/],
  ];
  for (const [response, message] of cases) {
    expect(response.status).toBe(400);
    expect((await response.json()).error).toEqual({ code: 'bad_request', message: expect.stringMatching(message) });
  }
  expect(await readIntakeState()).toEqual(stateBefore);
});

test('an upload that the client aborts leaves no spool file and no queue reservation', async () => {
  const filesBefore = await listFilesRecursively(spoolDir);
  const upload = await beginUpload(stack.url, randomBytes(3 * MiB));
  await waitUntil(async () => (await listFilesRecursively(spoolDir)).length > filesBefore.length);
  upload.abort();
  await waitUntil(async () => (await stack.query('select from reservations')).length === 0);
  expect(await listFilesRecursively(spoolDir)).toEqual(filesBefore);
});

test('a failed disk write returns 500 and stores nothing', async () => {
  const stateBefore = await readIntakeState();
  const { pid } = stack.servicesByName.gateway;
  await execa('prlimit', [`--pid=${pid}`, `--fsize=${MiB}:`]);
  const response = await postFiles(`${stack.url}/upload`, [createRandomUpload(), createRandomUpload(8 * MiB)]);
  await execa('prlimit', [`--pid=${pid}`, '--fsize=unlimited:']);
  expect(response.status).toBe(500);
  expect((await response.json()).error.message).toContain('EFBIG');
  expect(await readIntakeState()).toEqual(stateBefore);
});

test('requests with one Idempotency-Key return the same import, even concurrently, and different bytes return 422', async () => {
  const [importCountBefore, file] = [await countImports(), createRandomUpload()];
  const postWithIdempotencyKey = (upload) =>
    postFiles(`${stack.url}/upload`, [upload], { headers: { 'idempotency-key': 'release-7' } });
  const responseBodies = await Promise.all(
    [file, file, file].map(async (upload) => (await postWithIdempotencyKey(upload)).json()),
  );
  responseBodies.push(await (await postWithIdempotencyKey(file)).json());
  expect(new Set(responseBodies.map(({ accepted }) => accepted[0].id)).size).toBe(1);
  expect((await postWithIdempotencyKey(createRandomUpload())).status).toBe(422);
  expect(await countImports()).toBe(importCountBefore + 1);
});

test("a 4 GiB upload keeps the gateway's peak RSS under 200 MB, and its zeros are stored as holes", {
  timeout: 300_000,
}, async () => {
  const file = join(await createScratchDir(), 'card.img');
  const randomPrefix = randomBytes(256 * MiB);
  await writeFile(file, randomPrefix);
  await truncate(file, 4 * GiB);
  const gateway = await stack.startService('gateway');
  const { stdout } = await execa('curl', ['-sS', '--fail-with-body', '-F', `f=@${file}`, `${gateway.url}/upload`]);
  const [{ id }] = JSON.parse(stdout).accepted;
  expect(await readPeakRssBytes(gateway.pid)).toBeLessThan(200e6);

  const hasher = new Blake3Hasher().update(randomPrefix);
  for (let zeros = Buffer.alloc(256 * MiB), blockIndex = 1; blockIndex < 16; blockIndex++) hasher.update(zeros);
  expect(await stack.call('getImport', { id })).toMatchObject({ size: 4 * GiB, blake3: hasher.digest('hex') });
  const { size, blocks } = await stat(
    join(
      spoolDir,
      (await listFilesRecursively(spoolDir)).find((path) => path.includes(id)),
    ),
  );
  expect([size, blocks * 512 < 260 * MiB]).toEqual([4 * GiB, true]);
});

test('a file larger than max_upload_bytes returns 413', async () => {
  const { url } = await stack.startService('gateway', { max_upload_bytes: '1MiB' });
  expect((await postFiles(`${url}/upload`, [createRandomUpload(MiB)])).status).toBe(202);
  const response = await postFiles(`${url}/upload`, [createRandomUpload(MiB + 1)]);
  expect([response.status, (await response.json()).error.message]).toEqual([
    413,
    expect.stringContaining('max_upload_bytes'),
  ]);
});
