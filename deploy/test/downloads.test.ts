import { hash } from 'node:crypto';
import { once } from 'node:events';
import { mkdir, readdir, readFile, stat, writeFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { findGhidra } from '@firmstack/ghidra';
import { execa } from 'execa';
import { afterEach, beforeEach, expect, onTestFinished, test, vi } from 'vitest';
import { writeTree } from '../../test/support/images.ts';
import { createScratchDir } from '../../test/support/scratch.ts';
import { planGhidraInstall } from '../src/setup/ghidra.ts';
import { startGhidraUpgrade } from '../src/setup/ghidra-upgrade.ts';

let cacheDir;
let zipBytes;

beforeEach(async () => {
  const dir = await createScratchDir();
  vi.stubEnv('XDG_CACHE_HOME', dir);
  vi.stubEnv('GHIDRA_INSTALL_DIR', undefined);
  vi.stubEnv('no_proxy', '127.0.0.1');
  cacheDir = join(dir, 'firmstack');

  const releaseDir = join(dir, 'ghidra_12.9_PUBLIC', 'Ghidra');
  await mkdir(releaseDir, { recursive: true });
  await writeFile(join(releaseDir, 'application.properties'), 'application.version=12.9\napplication.java.min=21\n');
  await writeFile(join(releaseDir, 'decompile'), '', { mode: 0o755 });
  await execa('python3', ['-m', 'zipfile', '-c', 'release.zip', 'ghidra_12.9_PUBLIC'], { cwd: dir });
  zipBytes = await readFile(join(dir, 'release.zip'));
});
afterEach(() => vi.unstubAllEnvs());

async function serveRelease(handler) {
  const server = createServer(handler).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => server[Symbol.asyncDispose]());
  const url = `http://127.0.0.1:${server.address().port}/release.zip`;
  return { version: '12.9', url, sha256: hash('sha256', zipBytes) };
}

test('a Ghidra release is downloaded once, through a redirect, and unpacked where findGhidra finds it', async () => {
  const requestedPaths = [];
  const release = await serveRelease((request, response) => {
    requestedPaths.push(request.url);
    if (request.url === '/release.zip') response.writeHead(302, { location: '/stored' }).end();
    else response.end(zipBytes);
  });

  // The first plan is not executed, as when the user has to install packages manually and start again.
  await planGhidraInstall({ release });
  await (await planGhidraInstall({ release })).install();
  await (await planGhidraInstall({ release })).install();

  expect(requestedPaths).toEqual(['/release.zip', '/stored']);
  expect(findGhidra()).toMatchObject({ kind: 'release', version: '12.9' });
  expect((await stat(join(cacheDir, 'ghidra/12.9/Ghidra/decompile'))).mode & 0o100).toBe(0o100);
  expect(await readdir(join(cacheDir, 'downloads'))).toEqual([]);
});

test('a Ghidra release with a wrong checksum fails the install and is deleted', async () => {
  const release = await serveRelease((_, response) => response.end(Buffer.concat([zipBytes, Buffer.from('x')])));
  await expect(planGhidraInstall({ release })).rejects.toMatchObject({ code: 'bad_checksum' });
  expect(await readdir(join(cacheDir, 'downloads'))).toEqual([]);
});

test.each([
  ['is rejected', (_, response) => response.writeHead(403).end()],
  [
    'is truncated',
    (_, response) => response.writeHead(200, { 'content-length': 9999 }).write('PK', () => response.destroy()),
  ],
])('a download that %s falls back to Maven, unless the official release is required', async (_, handler) => {
  const release = await serveRelease(handler);
  expect(await planGhidraInstall({ release })).toMatchObject({ packages: ['maven'] });
  await expect(planGhidraInstall({ release, requiresOfficial: true })).rejects.toMatchObject({
    code: 'download_failed',
  });
  expect(await readdir(join(cacheDir, 'downloads'))).toEqual([]);
});

async function installFallbackJar() {
  const properties = 'application.version=10.3\napplication.java.min=17\n';
  const cwd = writeTree(join(cacheDir, 'ghidra/10.3'), { '_Root/Ghidra/application.properties': properties });
  await execa('python3', ['-m', 'zipfile', '-c', 'ghidra.jar', '_Root'], { cwd });
}

/** Runs the Ghidra steps of one start. Returns the version that its services use after the upgrade attempt. */
async function simulateStart(release) {
  vi.stubEnv('GHIDRA_INSTALL_DIR', undefined);
  await (await planGhidraInstall({ release })).install();
  await startGhidraUpgrade(release).finished;
  return findGhidra().version;
}

test('each start with the fallback Ghidra retries the download until it succeeds, and the next start uses the release', async () => {
  const responseHandlers = [
    (response) => response.writeHead(503).end(),
    (response) => response.end('a file with another checksum'),
    (response) => response.end(zipBytes),
  ];
  let requestCount = 0;
  const release = await serveRelease((_, response) => responseHandlers[requestCount++](response));
  await installFallbackJar();

  for (const expectedCount of [1, 2, 3]) {
    expect([await simulateStart(release), requestCount]).toEqual(['10.3', expectedCount]);
  }
  expect([await simulateStart(release), requestCount]).toEqual(['12.9', 3]);
  expect(await readdir(join(cacheDir, 'downloads'))).toEqual([]);
});

test('a stalled download blocks neither the setup, another stack nor the shutdown', async () => {
  let requestCount = 0;
  const release = await serveRelease((_, response) => {
    requestCount++;
    response.writeHead(200, { 'content-length': 9999 }).write('PK');
  });
  await installFallbackJar();
  const upgrade = startGhidraUpgrade(release);
  await expect.poll(() => readdir(join(cacheDir, 'downloads')), { timeout: 30_000 }).toEqual(['release.zip.partial']);

  expect([await simulateStart(release), requestCount]).toEqual(['10.3', 1]);
  await upgrade[Symbol.asyncDispose]();
  expect(await readdir(join(cacheDir, 'downloads'))).toEqual([]);
});
