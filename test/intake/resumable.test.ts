import { randomBytes } from 'node:crypto';
import { readdir, stat, utimes } from 'node:fs/promises';
import { join } from 'node:path';
import { hashBlake3, MiB } from '@firmstack/model';
import { Upload } from 'tus-js-client';
import { expect, test } from 'vitest';
import { createRandomUpload, listFilesRecursively } from '../support/inputs.ts';
import { startTestStack, waitUntil } from '../support/stack.ts';

const TUS_HEADERS = { 'tus-resumable': '1.0.0' };

function uploadWithTusClient(url, bytes, options = {}) {
  return new Promise((resolve, onError) => {
    const onSuccess = () => resolve(upload.url.split('/').at(-1));
    const upload = new Upload(bytes, {
      endpoint: `${url}/api/uploads`,
      retryDelays: null,
      onSuccess,
      onError,
      ...options,
    });
    upload.start();
  });
}

const createTusUpload = (url, sizeBytes, headers = {}) =>
  fetch(`${url}/api/uploads`, { method: 'POST', headers: { ...TUS_HEADERS, 'upload-length': sizeBytes, ...headers } });

const sendPatch = (uploadUrl, offset, body) =>
  fetch(uploadUrl, {
    method: 'PATCH',
    headers: { ...TUS_HEADERS, 'upload-offset': offset, 'content-type': 'application/offset+octet-stream' },
    body,
  });

const sendHead = (uploadUrl) => fetch(uploadUrl, { method: 'HEAD', headers: TUS_HEADERS });

test('an upload resumes at its offset after the gateway is killed, and creates one import', async () => {
  const stack = await startTestStack({ services: ['gateway', 'preparation'] });
  const { url } = stack;
  const bytes = Buffer.concat([randomBytes(3 * MiB + 17), Buffer.alloc(5 * MiB), randomBytes(2 * MiB)]);
  const offsets = [];
  let gatewayRestart;
  const id = await uploadWithTusClient(url, bytes, {
    chunkSize: 2 * MiB + 5,
    metadata: { filename: 'cärd 1.img', product: 'pinball', version: '1.2', analyze: 'none' },
    retryDelays: Array(200).fill(200),
    async onBeforeRequest(request) {
      if (request.getMethod() !== 'PATCH') return;
      offsets.push(Number(request.getHeader('Upload-Offset')));
      if (offsets.length !== 3) return;
      await stack.servicesByName.gateway.stop('SIGKILL');
      gatewayRestart = stack.startService('gateway', { port: new URL(url).port });
    },
  });
  await gatewayRestart;
  expect(offsets).toEqual([0, 1, 2, 2, 3, 4].map((chunkIndex) => chunkIndex * (2 * MiB + 5)));
  const expected = { name: 'cärd 1.img', product: 'pinball', version: '1.2', blake3: hashBlake3(bytes) };
  expect(await stack.waitForImport(id)).toMatchObject({ state: 'completed', ...expected });
  expect((await stack.downloadBytes('getOriginal', { id })).equals(bytes)).toBe(true);
  expect(await stack.listItems('listImports')).toHaveLength(1);
  await waitUntil(async () => (await listFilesRecursively(join(stack.dataDir, 'spool'))).length === 0);

  // A client that missed the last response reads the final offset with HEAD. DELETE cannot remove the import.
  const uploadUrl = `${url}/api/uploads/${id}`;
  expect((await sendHead(uploadUrl)).headers.get('upload-offset')).toBe(String(bytes.length));
  expect((await fetch(uploadUrl, { method: 'DELETE', headers: TUS_HEADERS })).status).toBe(400);
});

test('chunks can be sent to different gateways, and the received bytes of an aborted request are kept', async () => {
  const stack = await startTestStack({ services: ['gateway'] });
  const firstGatewayUrl = stack.url;
  const { url: secondGatewayUrl } = await stack.startService('gateway');
  const bytes = randomBytes(4 * MiB);
  const path = (await createTusUpload(firstGatewayUrl, bytes.length)).headers.get('location');

  const abortController = new AbortController();
  const abortedPatch = fetch(firstGatewayUrl + path, {
    method: 'PATCH',
    headers: { ...TUS_HEADERS, 'upload-offset': 0, 'content-type': 'application/offset+octet-stream' },
    body: new ReadableStream({ start: (controller) => controller.enqueue(bytes.subarray(0, 3 * MiB)) }),
    duplex: 'half',
    signal: abortController.signal,
  }).catch(() => {});
  const unfinishedDir = join(stack.dataDir, 'spool', '.unfinished');
  const uploadFile = join(
    unfinishedDir,
    (await listFilesRecursively(unfinishedDir)).find((name) => name.endsWith('-upload')),
  );
  await waitUntil(async () => (await stat(uploadFile)).size >= 2 * MiB);
  abortController.abort();
  await abortedPatch;

  const offset = Number((await sendHead(secondGatewayUrl + path)).headers.get('upload-offset'));
  expect(offset).toBeGreaterThanOrEqual(2 * MiB);
  expect((await sendPatch(secondGatewayUrl + path, 0, bytes)).status).toBe(409);
  expect((await sendPatch(secondGatewayUrl + path, offset, bytes.subarray(offset, -9))).status).toBe(204);
  expect(await stack.listItems('listImports')).toEqual([]);
  expect((await sendPatch(firstGatewayUrl + path, bytes.length - 9, bytes.subarray(-9))).status).toBe(204);
  expect(await stack.listItems('listImports')).toMatchObject([{ blake3: hashBlake3(bytes) }]);
});

test('a resumable upload is rejected for invalid options, excessive size, a full queue or a missing token', async () => {
  const settings = { queue_capacity: 2, max_upload_bytes: '1MiB' };
  const stack = await startTestStack({ services: ['gateway'], settings });
  const readError = async (response) => [response.status, (await response.json()).error.code];
  const invalidOptionHeaders = { 'upload-metadata': `partial ${btoa('perhaps')}` };
  expect(await readError(await createTusUpload(stack.url, 1, invalidOptionHeaders))).toEqual([400, 'bad_request']);
  expect(await readError(await createTusUpload(stack.url, MiB + 1))).toEqual([413, 'too_large']);
  expect((await sendHead(`${stack.url}/api/uploads/..%2F..%2Ftoken`)).status).toBe(404);

  const pendingUploadUrl = stack.url + (await createTusUpload(stack.url, 1)).headers.get('location');
  const emptyImportId = await uploadWithTusClient(stack.url, Buffer.alloc(0));
  expect(await stack.call('getImport', { id: emptyImportId })).toMatchObject({ size: 0, blake3: hashBlake3('') });
  await stack.uploadFile(createRandomUpload());
  const queueFullResponse = await createTusUpload(stack.url, 1);
  expect([queueFullResponse.headers.get('retry-after'), ...(await readError(queueFullResponse))]).toEqual([
    '5',
    503,
    'queue_full',
  ]);
  expect(await readError(await sendPatch(pendingUploadUrl, 0, 'x'))).toEqual([503, 'queue_full']);

  const { url } = await stack.startService('gateway', { token: 'full', read_token: 'read' });
  expect((await createTusUpload(url, 1)).status).toBe(401);
  expect((await createTusUpload(url, 1, { authorization: 'Bearer read' })).status).toBe(403);
});

test('an upload that is terminated, or inactive for a week, leaves no files', async () => {
  const stack = await startTestStack({ services: ['gateway'] });
  const unfinishedDir = join(stack.dataDir, 'spool', '.unfinished');
  const createUploadPath = async () => (await createTusUpload(stack.url, 9)).headers.get('location');
  const [terminatedPath, expiredPath] = [await createUploadPath(), await createUploadPath()];
  expect((await fetch(stack.url + terminatedPath, { method: 'DELETE', headers: TUS_HEADERS })).status).toBe(204);
  for (const name of await readdir(unfinishedDir)) await utimes(join(unfinishedDir, name), 0, 0);
  const recentPath = await createUploadPath();

  await stack.startService('gateway');
  await waitUntil(async () =>
    (await readdir(unfinishedDir)).every((name) => name.startsWith(recentPath.split('/').at(-1))),
  );
  const statuses = await Promise.all(
    [terminatedPath, expiredPath, recentPath].map(async (path) => (await sendHead(stack.url + path)).status),
  );
  expect(statuses).toEqual([404, 404, 200]);
});
