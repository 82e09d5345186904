import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { lstat, readdir, readFile, readlink, symlink, utimes } from 'node:fs/promises';
import { createServer as createHttpServer } from 'node:http';
import { connect, createServer } from 'node:net';
import { join } from 'node:path';
import { hashBlake3, MiB } from '@firmstack/model';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { createCliRunner } from './support/cli.ts';
import { runCommand, writeTree } from './support/images.ts';
import { createTarUpload, listFilesRecursively } from './support/inputs.ts';
import { createScratchDir } from './support/scratch.ts';
import { startStack, startTestStack, waitUntil } from './support/stack.ts';

let stack;

beforeAll(async () => {
  stack = await startStack({ services: ['gateway', 'preparation'] });
});
afterAll(() => stack?.stop());

/** Returns a scratch directory that contains `files`, and a runner of the CLI in that directory. */
async function setUpCli(files = {}, url = stack.url) {
  const dir = writeTree(await createScratchDir(), files);
  return { dir, cli: createCliRunner(dir, { FS_URL: url }) };
}

const createFailureMatcher = (exitCode, message) => ({ exitCode, stderr: expect.stringContaining(message) });

async function startServer(server) {
  server.listen(0, '127.0.0.1');
  onTestFinished(() => void server.close());
  await once(server, 'listening');
  return { server, url: `http://127.0.0.1:${server.address().port}` };
}

/**
 * Starts a TCP proxy to the gateway that stops forwarding after it has received `stallAfterBytes` from its clients.
 * `resetConnections` closes the open connections, zeroes `sentBytes` and removes the limit.
 */
async function startStallingProxy(gatewayUrl, stallAfterBytes) {
  const stalled = Promise.withResolvers();
  const proxy = { sentBytes: 0, stalled: stalled.promise };
  const sockets = new Set();
  const { url } = await startServer(
    createServer((client) => {
      const gateway = connect(Number(new URL(gatewayUrl).port), '127.0.0.1');
      for (const socket of [client, gateway]) {
        sockets.add(socket.on('error', () => {}).on('close', () => [client, gateway].map((peer) => peer.destroy())));
      }
      gateway.pipe(client);
      client.on('data', (bytes) => {
        proxy.sentBytes += bytes.length;
        if (proxy.sentBytes < stallAfterBytes) return void gateway.write(bytes);
        client.pause();
        stalled.resolve();
      });
    }),
  );
  proxy.resetConnections = () => {
    stallAfterBytes = Infinity;
    proxy.sentBytes = 0;
    for (const socket of sockets) socket.destroy();
  };
  return Object.assign(proxy, { url });
}

const waitForSpooledBytes = (dataDir, sizeBytes) =>
  waitUntil(async () => {
    const name = (await listFilesRecursively(dataDir)).find((path) => path.endsWith('-big.img'));
    return name && (await lstat(join(dataDir, name))).size >= sizeBytes;
  });

test('import uploads a directory with its options, and a second run uploads only new files', async () => {
  const { dir, cli } = await setUpCli({
    'cards/a10.bin': 'ten',
    'cards/a9.bin': 'nine',
    'cards/.hidden': 'x',
    'cards/sub/b.bin': 'b',
  });
  const args = ['import', 'cards', '--product', 'föö', '--version', '1.0', '--partial', '--media', '--wait'];
  const { items } = await cli.runJson(...args);
  expect(items.map(({ name }) => name)).toEqual(['a9.bin', 'a10.bin', 'b.bin']);
  expect(items[0]).toMatchObject({
    state: 'completed',
    product: 'föö',
    version: '1.0',
    partial: true,
    blake3: hashBlake3('nine'),
  });
  expect(items[0].stages).toContainEqual(expect.objectContaining({ name: 'media', state: 'completed' }));

  writeTree(dir, { 'cards/c.bin': 'new' });
  const secondResult = await cli(...args);
  expect(secondResult.stderr).toContain('a9.bin (1/4): Already uploaded');
  expect(secondResult.stdout).toMatch(
    new RegExp(`^${items[0].id} +Completed +4 B +föö@1.0 \\(partial\\) +a9.bin$`, 'm'),
  );
  expect(await stack.listItems('listImports', { product: 'föö' })).toHaveLength(4);

  expect((await cli('ls')).stdout).toMatch(/^föö@1.0 +ready, partial/m);
  expect((await cli('status', '--product', 'föö')).stdout).toMatch(
    /^Analysis +no consumer.*^\S+ +Completed .* c.bin$/ms,
  );
  expect(await cli('ls', 'föö@1.0')).toMatchObject(createFailureMatcher(2, items[1].id));
  expect((await cli.runJson('import', 'cards/c.bin', '--again')).items).toHaveLength(1);
  expect(await cli('rm', 'c.bin')).toMatchObject(createFailureMatcher(2, 'matches 2 imports'));
});

test('import resumes a killed upload from the stored offset', async () => {
  const bytes = randomBytes(12 * MiB);
  const proxy = await startStallingProxy(stack.url, 9 * MiB);
  const { cli } = await setUpCli({ 'big.img': bytes }, proxy.url);
  const firstRun = cli('import', 'big.img');
  await proxy.stalled;
  await waitForSpooledBytes(stack.dataDir, 6 * MiB);
  firstRun.kill('SIGKILL');
  await firstRun;
  proxy.resetConnections();

  const { stdout, stderr } = await cli('import', 'big.img', '--wait', '--json');
  expect(JSON.parse(stdout).items).toMatchObject([{ state: 'completed', blake3: hashBlake3(bytes) }]);
  expect(stderr).toContain('big.img: Uploading, resumed at');
  expect(proxy.sentBytes).toBeLessThan(7 * MiB);
});

test('an upload survives a gateway restart, and can be cancelled, retried and deleted', {
  timeout: 300_000,
}, async () => {
  const isolatedStack = await startTestStack({ services: ['gateway'] });
  const bytes = randomBytes(12 * MiB);
  const proxy = await startStallingProxy(isolatedStack.url, 4 * MiB);
  const { cli } = await setUpCli({ 'big.img': bytes }, proxy.url);
  const importRun = cli.runJson('import', 'big.img');
  await proxy.stalled;
  await isolatedStack.servicesByName.gateway.stop('SIGKILL');
  proxy.resetConnections();
  await isolatedStack.startService('gateway', { port: new URL(isolatedStack.url).port });
  const [{ id }] = (await importRun).items;
  expect(await isolatedStack.listItems('listImports')).toMatchObject([
    { id, state: 'queued', blake3: hashBlake3(bytes) },
  ]);

  expect(await cli('ls', id)).toMatchObject(createFailureMatcher(4, 'is not extracted'));
  expect(await cli('gc')).toMatchObject({ exitCode: 4 });
  expect(await cli.runJson('cancel', 'big.img')).toMatchObject({ items: [{ id, state: 'cancelled' }] });
  expect((await cli('status', id, '--wait')).exitCode).toBe(1);
  await isolatedStack.startService('preparation');
  expect(await cli.runJson('retry', id, '--wait')).toMatchObject({ items: [{ state: 'completed' }] });
  expect(await cli.runJson('reextract', id, '--wait')).toMatchObject({ items: [{ state: 'completed' }] });
  expect(await cli.runJson('check', '--rebuild')).toMatchObject({ ok: true, restored_imports: 0 });
  await isolatedStack.waitUntilIdle();
  expect(await cli.runJson('rm', id)).toEqual({ deleted: [id] });
  expect((await cli('gc')).stdout).toMatch(/^Freed 12(\.\d)? MiB\.$/);
  expect((await cli.runJson('import', 'big.img')).items[0].id).not.toBe(id);
});

test('a file that is modified during its upload creates no import', async () => {
  const proxy = await startStallingProxy(stack.url, MiB);
  const { dir, cli } = await setUpCli({ 'modified.img': randomBytes(8 * MiB) }, proxy.url);
  const importRun = cli('import', 'modified.img');
  await proxy.stalled;
  await utimes(join(dir, 'modified.img'), 1, 1);
  proxy.resetConnections();
  expect(await importRun).toMatchObject(createFailureMatcher(1, 'changed while it was read'));
  expect(await stack.listItems('listImports', { q: 'modified.img' })).toEqual([]);
});

test('get downloads files, trees and originals, and writes nothing outside its output path', async () => {
  const outsideDir = await createScratchDir();
  const innerTar = await createTarUpload({ 'deep.txt': 'deep' });
  const root = writeTree(await createScratchDir(), {
    'etc/motd': 'hello\n',
    'inner.tar': innerTar.bytes,
    a: 'a',
    b: 'b',
  });
  await symlink(outsideDir, join(root, 'link'));
  runCommand('chmod', ['4755', join(root, 'etc/motd')]);
  const transformArgs = ['--transform', 's,^a$,link/through,', '--transform', 's,^b$,../above,'];
  const bytes = runCommand('tar', ['-cP', '-C', root, ...transformArgs, 'etc', 'inner.tar', 'link', 'a', 'b']);
  const { id } = await stack.importFile({ name: '../.profile', bytes });
  const { dir, cli } = await setUpCli({ existing: 'old content' });

  await cli.runJson('get', id, '--extract', '-o', 'tree');
  expect(await readdir(outsideDir)).toEqual([]);
  expect((await readdir(dir)).sort()).toEqual(['existing', 'tree']);
  expect(await readFile(join(dir, 'tree/inner.tar'))).toEqual(innerTar.bytes);
  expect((await lstat(join(dir, 'tree/etc/motd'))).mode & 0o7700).toBe(0o700);
  expect(await listFilesRecursively(join(dir, 'tree'))).toEqual([
    '%2E%2E/above',
    'etc/motd',
    'inner.tar',
    'link/through',
  ]);
  expect(await readlink(join(dir, 'tree/link~1'))).toBe(outsideDir);

  expect(await cli.runJson('get', id)).toMatchObject({ target: '_profile', size: bytes.length });
  expect(await readFile(join(dir, '_profile'))).toEqual(bytes);
  expect((await cli('get', id, 'inner.tar/deep.txt', '-o', '-')).stdout).toBe('deep');
  expect((await cli('ls', id, 'inner.tar')).stdout).toMatch(/^- 0\d{3} +4 B +inner.tar\/deep.txt$/);
  expect(await cli('get', id, 'etc/motd', '-o', 'existing')).toMatchObject(createFailureMatcher(2, '--force'));
  expect(await cli('get', id, 'etc', '-o', 'tree/link~1', '--force')).toMatchObject(createFailureMatcher(2, 'exists'));
  await cli.runJson('get', id, '/etc/motd', '-o', 'existing', '--force');
  expect(await readFile(join(dir, 'existing'), 'utf8')).toBe('hello\n');
  expect(await cli('get', id, 'etc/none')).toMatchObject(createFailureMatcher(3, 'has no "etc/none"'));
});

test('import and get exit with 7 for a truncated entry', async () => {
  const { bytes } = await createTarUpload({ 'truncated.bin': randomBytes(20_000) });
  const { cli } = await setUpCli({ 'truncated.tar': bytes.subarray(0, 10_000) });
  expect(await cli('import', 'truncated.tar', '--wait')).toMatchObject(createFailureMatcher(7, 'warning'));
  expect(await cli('get', 'truncated.tar', 'truncated.bin')).toMatchObject(
    createFailureMatcher(7, '"truncated.bin" is truncated'),
  );
});

test('terminal output has progress bars, and escapes control sequences from uploads', async () => {
  const controlSequences = '\x1b]0;title\x07\x9b2J\u202e\r\nforged';
  const { bytes } = await createTarUpload({ [`marked${controlSequences}`]: 'x', 'text.txt': controlSequences });
  const { cli } = await setUpCli({ [`in/card${controlSequences}.tar`]: bytes });
  const importResult = await cli.runInTerminal('import in --wait');
  expect(importResult.stdout).toMatch(/[█░]{20}.* \d+% +Uploading/);
  const [{ id, name }] = await stack.listItems('listImports', { blake3: hashBlake3(bytes) });

  const commandLines = [
    `ls ${id}`,
    `ls ${id} --json`,
    `status ${id}`,
    'search marked',
    `get ${id} text.txt -o -`,
    `code ${id} none`,
  ];
  for (const { stdout } of [importResult, ...(await Array.fromAsync(commandLines, cli.runInTerminal))]) {
    expect(stdout).toContain('\\u001b]0;title\\u0007\\u009b2J\\u202e');
    for (const sequence of ['\x1b]', '\x07', '\x9b', '\u202e']) expect(stdout).not.toContain(sequence);
  }
  expect((await cli('ls', id)).stdout).not.toMatch(/^forged/m);
  expect((await cli.runJson('status', id)).items[0].name).toBe(name);
  expect((await cli('get', id, 'text.txt', '-o', '-')).stdout).toBe(controlSequences);
});

test('a pipe that is closed early causes no error', async () => {
  const fileEntries = Array.from({ length: 1500 }, (_, index) => [`${'long name '.repeat(9)}${index}`, '']);
  const { id } = await stack.importFile(await createTarUpload(Object.fromEntries(fileEntries)));
  const { cli } = await setUpCli();
  for (const commandLine of [`ls ${id} | head -c 1`, `get ${id} -o - | head -c 1`]) {
    expect(await cli.runInShell(commandLine)).toMatchObject({
      exitCode: 0,
      stderr: '',
      stdout: expect.stringMatching(/^.$/),
    });
  }
});

test('the URL and the token come from the data directory, the environment or flags', async () => {
  const isolatedStack = await startTestStack({ services: ['gateway'], settings: { read_token: 'reader' } });
  const dir = writeTree(await createScratchDir(), { 'a.bin': 'a' });
  writeTree(isolatedStack.dataDir, { 'stack/port': new URL(isolatedStack.url).port });
  const localCli = createCliRunner(dir, { FS_DATA_DIR: isolatedStack.dataDir });
  expect(await localCli.runJson('status')).toMatchObject({ url: isolatedStack.url, items: [] });

  const remoteCli = createCliRunner(dir, { FS_URL: isolatedStack.url });
  expect(await remoteCli('status')).toMatchObject(createFailureMatcher(6, 'requires a token. Set --token or FS_TOKEN'));
  expect(await remoteCli('--token', 'wrong', 'status')).toMatchObject(createFailureMatcher(6, 'rejected the token'));
  expect(
    await createCliRunner(dir, { FS_URL: isolatedStack.url, FS_TOKEN: 'reader' })('import', 'a.bin'),
  ).toMatchObject(createFailureMatcher(6, 'only read'));

  let request = '';
  const otherServer = await startServer(
    createServer((socket) =>
      socket.once('data', (bytes) => {
        request += bytes;
        socket.end('HTTP/1.1 200 OK\r\n\r\n<html>');
      }),
    ),
  );
  expect(await localCli('status', '--url', otherServer.url)).toMatchObject(
    createFailureMatcher(5, 'the response is not JSON'),
  );
  expect(request).toMatch(/^GET /);
  expect(request).not.toMatch(/authorization/i);
});

test('invalid input and an unreachable gateway produce a message, a JSON error and an exit code', async () => {
  const { server, url } = await startServer(createServer());
  server.close();
  const { dir, cli } = await setUpCli({ 'a.bin': 'a' }, url);
  const unreachableResult = await cli('import', 'a.bin', '--json');
  expect(unreachableResult).toMatchObject(createFailureMatcher(5, 'Start it with `firmstack up`'));
  expect(JSON.parse(unreachableResult.stdout).error).toEqual({
    code: 'unreachable',
    message: expect.stringContaining(url),
  });
  expect(await cli('import', 'a.bin', 'none.bin')).toMatchObject(
    createFailureMatcher(3, 'There is no file "none.bin"'),
  );
  expect(await cli('import', 'a.bin', '--product', ' ')).toMatchObject(createFailureMatcher(2, '--product'));
  expect(await cli('improt')).toMatchObject(createFailureMatcher(2, 'Did you mean import?'));

  const doctorResult = await createCliRunner(dir, { FS_URL: url, FS_QUEUE_CAPACITY: '0' })('doctor');
  expect(doctorResult.exitCode).toBe(1);
  expect(doctorResult.stdout).toMatch(/^failed +Settings .*queue_capacity/m);
});

test('doctor reports each dependency and the unavailable components of the deployment', async () => {
  const { cli } = await setUpCli();
  const { items } = JSON.parse((await cli('doctor', '--json')).stdout);
  expect(items).toContainEqual(
    expect.objectContaining({ name: 'Ghidra', status: expect.stringMatching(/ok|warning/) }),
  );
  expect(items).toContainEqual({ name: 'Gateway', status: 'failed', detail: 'Unavailable: analysis consumer.' });
});

const CHECK_REPORT = {
  ok: true,
  blobs: 4,
  size: 100,
  damaged_blobs: [],
  damaged_packs: [],
  affected_imports: [],
  unknown_roots: 0,
  outdated_roots: [],
  outdated_names: 0,
  restored_imports: 0,
};
const GC_REPORT = { freed_bytes: 0, removed_packs: 0, written_packs: 0, deferred_packs: 0 };

/** Starts a mock gateway that delays its maintenance responses until `finishMaintenance` is called. */
async function startMockGateway(handleEventsRequest) {
  const maintenance = Promise.withResolvers();
  const eventsRequested = Promise.withResolvers();
  const server = createHttpServer((request, response) => {
    if (request.url === '/api/events') {
      handleEventsRequest(response);
      return eventsRequested.resolve(request);
    }
    const report = request.url.endsWith('/gc') ? GC_REPORT : CHECK_REPORT;
    void maintenance.promise.then(() => response.end(JSON.stringify(report)));
  });
  const { url } = await startServer(server);
  return { url, eventsRequest: eventsRequested.promise, finishMaintenance: maintenance.resolve };
}

const toProgressEvent = (kind, id, phase, done = 0, total = null) =>
  `event: progress\ndata: ${JSON.stringify({ kind, id, phase, done, total })}\n\n`;

async function waitForOutput(stream, text) {
  let output = '';
  stream.on('data', (chunk) => {
    output += chunk;
  });
  await waitUntil(() => output.includes(text));
}

test('check --rebuild prints the phases of its tasks and ignores other events', async () => {
  const events = [
    'event: change\ndata: {"kind":"import","id":"1"}\n\n',
    toProgressEvent('garbage_collection', 'other-kind', 'compacting'),
    toProgressEvent('archive_rebuild', 'rebuild', 'indexing_files', 1, 2),
    toProgressEvent('archive_rebuild', 'other-rebuild', 'reading_packs'),
    toProgressEvent('archive_rebuild', 'rebuild', 'indexing_files', 2, 2),
    toProgressEvent('archive_rebuild', 'rebuild', 'indexing_functions', 1, 2),
    toProgressEvent('archive_check', 'check', 'verifying', 1, 4),
  ];
  const gateway = await startMockGateway((response) => response.write(events.join('')));
  const { cli } = await setUpCli({}, gateway.url);
  const checkRun = cli('check', '--rebuild', '--json', '--token', 'secret');
  await waitForOutput(checkRun.stderr, 'Verifying');
  gateway.finishMaintenance();

  const { exitCode, stdout, stderr } = await checkRun;
  expect([exitCode, JSON.parse(stdout)]).toEqual([0, CHECK_REPORT]);
  expect(stderr.split('\n')).toEqual([
    'Archive: Reading packs',
    'Archive: Indexing files',
    'Archive: Indexing functions',
    'Archive: Verifying',
  ]);
  expect((await gateway.eventsRequest).headers.authorization).toBe('Bearer secret');
});

test('gc draws a progress bar on a terminal', async () => {
  const event = toProgressEvent('garbage_collection', 'gc', 'compacting', 1, 4);
  const gateway = await startMockGateway((response) => response.write(event));
  const { cli } = await setUpCli({}, gateway.url);
  const gcRun = cli.runInTerminal('gc');
  await waitForOutput(gcRun.stdout, '1/4');
  gateway.finishMaintenance();
  expect((await gcRun).stdout).toMatch(/█{5}░{15}.* 25% +Compacting packs .*1\/4.*Freed 0 B/s);
});

test.for([
  ['returns 503', (response) => response.writeHead(503).end()],
  ['never responds', () => {}],
  ['is reset', (response) => response.write('event: progress\n', () => response.destroy())],
  ['sends invalid JSON', (response) => response.write('event: progress\ndata: {\n\n')],
])('check succeeds and exits if the event stream %s', async ([, handleEventsRequest]) => {
  const gateway = await startMockGateway(handleEventsRequest);
  const { cli } = await setUpCli({}, gateway.url);
  const checkRun = cli('check');
  await gateway.eventsRequest;
  gateway.finishMaintenance();
  expect(await checkRun).toMatchObject({ exitCode: 0, stderr: 'Archive: Verifying' });
});
