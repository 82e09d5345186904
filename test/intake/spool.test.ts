import { randomBytes, randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { mkdir, mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { hashBlake3, MiB } from '@firmstack/model';
import { expect, onTestFinished, test } from 'vitest';
import { createRandomUpload, listFilesRecursively } from '../support/inputs.ts';
import { beginUpload, postFiles } from '../support/requests.ts';
import { startTestStack, waitUntil } from '../support/stack.ts';

test('queue_capacity counts in-flight uploads of all gateways, and an excess upload is rejected before its body is sent', async () => {
  const stack = await startTestStack({ services: [], settings: { queue_capacity: 5 } });
  const gateways = await Promise.all([stack.startService('gateway'), stack.startService('gateway')]);
  const uploads = await Promise.all(
    Array.from({ length: 20 }, (_, index) => beginUpload(gateways[index % 2].url, randomBytes(100))),
  );
  const rejectedUploads = uploads.filter(({ rejection }) => rejection);
  expect(rejectedUploads).toHaveLength(15);
  expect(rejectedUploads[0].rejection).toMatchObject({
    status: 503,
    headers: { 'retry-after': '5' },
    body: { error: { code: 'queue_full' } },
  });

  const [abandonedUpload, ...finishedUploads] = uploads.filter(({ rejection }) => !rejection);
  for (const upload of finishedUploads) expect((await upload.finish()).status).toBe(202);
  abandonedUpload.abort();
  await waitUntil(async () => (await stack.query('select from reservations')).length === 0);
  expect((await postFiles(`${stack.url}/upload`, [createRandomUpload(), createRandomUpload()])).status).toBe(503);
  expect(await stack.listItems('listImports')).toHaveLength(4);
  expect((await postFiles(`${stack.url}/upload`, [createRandomUpload()])).status).toBe(202);
  expect((await postFiles(`${stack.url}/upload`, [createRandomUpload(8 * MiB)])).status).toBe(503);
});

test("complete uploads in the spool are recovered at start, and a killed gateway's incomplete uploads are removed", async () => {
  const stack = await startTestStack({ services: ['gateway'], settings: { lease_duration: '2s' } });
  const spoolDir = join(stack.dataDir, 'spool');
  const file = createRandomUpload();
  const id = await stack.uploadFile(file, { product: 'cam' });
  const firstGateway = stack.servicesByName.gateway;
  await beginUpload(firstGateway.url, randomBytes(2 * MiB));
  await waitUntil(async () => (await listFilesRecursively(join(spoolDir, '.incoming'))).length === 1);
  firstGateway.sendSignal('SIGSTOP');
  // Simulate a crash between the rename of the spool file and the insertion of the import.
  await stack.query('delete from tasks; delete from imports');
  await stack.query("update services set expires_at = now() + interval '1 hour'");

  const secondGateway = await stack.startService('gateway');
  expect(await secondGateway.waitForLog('recovered')).toMatchObject({ import_id: id });
  await stack.startService('preparation');
  expect(await stack.waitForImport(id)).toMatchObject({
    state: 'completed',
    product: 'cam',
    blake3: hashBlake3(file.bytes),
  });
  expect(await listFilesRecursively(join(spoolDir, '.incoming'))).toHaveLength(1);

  await firstGateway.stop('SIGKILL');
  await stack.query(
    "update services set expires_at = now() - interval '1 hour' where expires_at > now() + interval '1 minute'",
  );
  await waitUntil(async () => (await listFilesRecursively(spoolDir)).length === 0);
});

test('an archived upload moves to done_dir, also on another file system', async () => {
  const done_dir = await mkdtemp('/dev/shm/firmstack-');
  onTestFinished(() => rm(done_dir, { recursive: true }));
  const stack = await startTestStack({ services: ['gateway', 'preparation'], settings: { done_dir } });
  const file = createRandomUpload();
  const { id } = await stack.importFile(file);
  expect(await listFilesRecursively(done_dir)).toEqual([`${id}-image.bin`]);
  expect(await readFile(join(done_dir, `${id}-image.bin`))).toEqual(file.bytes);
  expect(await listFilesRecursively(join(stack.dataDir, 'spool'))).toEqual([]);
});

test('an upload that cannot be archived fails after 5 attempts with backoff, moves to failed_dir, and is retried from there', async () => {
  const stack = await startTestStack({ services: ['gateway', 'preparation'], settings: { lease_duration: '2s' } });
  const packsDir = join(stack.dataDir, 'archive/packs');
  await rm(packsDir, { recursive: true });
  await writeFile(packsDir, '');
  const file = createRandomUpload();
  const id = await stack.uploadFile(file);
  expect((await stack.waitForImport(id)).error.message).toMatch(/^Given up after 5 attempts\. ENOTDIR/);
  const attempts = (await stack.listItems('listImportAttempts', { id })).toReversed();
  const retryDelaysMs = attempts
    .slice(1)
    .map(({ started_at }, index) => Date.parse(started_at) - Date.parse(attempts[index].finished_at));
  expect(retryDelaysMs.map((delayMs, index) => delayMs >= 100 * 4 ** index - 50)).toEqual([true, true, true, true]);
  await expect.poll(() => listFilesRecursively(join(stack.dataDir, 'failed'))).toEqual([`${id}-image.bin`]);

  await rm(packsDir);
  await mkdir(packsDir);
  await stack.call('retryImport', { id });
  await stack.waitForImport(id, 'completed');
  expect(await listFilesRecursively(join(stack.dataDir, 'failed'))).toEqual([]);
  expect(await stack.downloadBytes('getOriginal', { id })).toEqual(file.bytes);
});

test('an import by URL stores the bytes as served, and follows no redirect to a host outside download_hosts', async () => {
  const bytes = gzipSync(randomUUID());
  const startHttpServer = async (handleRequest) => {
    const server = createServer(handleRequest).listen(0, '127.0.0.1');
    onTestFinished(() => server.close());
    await once(server, 'listening');
    return `127.0.0.1:${server.address().port}`;
  };
  let disallowedRequestCount = 0;
  const disallowedHost = await startHttpServer((_request, response) => response.end(String(++disallowedRequestCount)));
  const allowedHost = await startHttpServer(({ url }, response) => {
    if (url === '/fw%201.gz') response.writeHead(302, { location: '/real' }).end();
    else if (url === '/redirect') response.writeHead(302, { location: `http://${disallowedHost}/` }).end();
    else if (url === '/real') response.writeHead(200, { 'content-encoding': 'gzip' }).end(bytes);
    else if (url === '/truncated')
      response.writeHead(200, { 'content-length': 100 }).write('short', () => response.destroy());
    else response.writeHead(404).end();
  });
  const stack = await startTestStack({ services: ['gateway'], settings: { download_hosts: allowedHost } });
  const importFromUrl = (url) => stack.call('importFromUrl', { url, product: 'cam' });

  const [{ id }] = (await importFromUrl(`http://${allowedHost}/fw%201.gz`)).accepted;
  expect(await stack.call('getImport', { id })).toMatchObject({
    name: 'fw 1.gz',
    product: 'cam',
    blake3: hashBlake3(bytes),
  });
  for (const url of [`http://${disallowedHost}/`, `http://${allowedHost}/redirect`]) {
    await expect(importFromUrl(url)).rejects.toMatchObject({ status: 403, code: 'host_not_allowed' });
  }
  for (const path of ['truncated', 'missing'])
    await expect(importFromUrl(`http://${allowedHost}/${path}`)).rejects.toMatchObject({ status: 502 });
  expect([disallowedRequestCount, (await stack.listItems('listImports')).length]).toEqual([0, 1]);
});
