import { chmodSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { writeTree } from '../../test/support/images.ts';
import { createScratchDir } from '../../test/support/scratch.ts';
import { findFreePort } from '../src/stack/ports.ts';
import { selectPostgresVersion } from '../src/stack/postgres.ts';
import { checkExternalServers, getFfmpegWarning } from '../src/stack/requirements.ts';

afterEach(() => vi.unstubAllEnvs());

test('the private Postgres is the newest installed version, which must be 15 or later', async () => {
  const dir = await createScratchDir();
  expect(selectPostgresVersion(dir, [16, 14])).toBe(16);
  expect(() => selectPostgresVersion(dir, [14])).toThrow(/Postgres 14 is installed.* 15 or later.*Ubuntu 24\.04/);
});

test("an existing cluster's version is used, and must be installed and 15 or later", async () => {
  const createClusterDir = async (version) =>
    writeTree(await createScratchDir(), { 'home/data/PG_VERSION': `${version}\n` });
  const [supportedDir, unsupportedDir] = [await createClusterDir(15), await createClusterDir(14)];
  expect(selectPostgresVersion(supportedDir, [16, 15])).toBe(15);
  expect(() => selectPostgresVersion(supportedDir, [16])).toThrow('Install the package postgresql-15');
  expect(() => selectPostgresVersion(unsupportedDir, [16, 14])).toThrow(
    /Postgres 14 created.*move or rename .*home\/data/,
  );
});

test('an external server that rejects the credentials fails the start, and one that is down does not', async () => {
  const { FS_TEST_POSTGRES_URL: database_url, FS_TEST_AMQP_URL: amqp_url } = process.env;
  const setWrongPassword = (url) => url.replace(/:\w+@/, ':wrong@');
  await expect(checkExternalServers({ database_url: setWrongPassword(database_url) })).rejects.toThrow('database_url');
  await expect(checkExternalServers({ amqp_url: setWrongPassword(amqp_url) })).rejects.toThrow('amqp_url');
  const address = `127.0.0.1:${await findFreePort()}`;
  const unreachableServers = { database_url: `postgres://user@${address}/firmstack`, amqp_url: `amqp://${address}` };
  await expect(checkExternalServers(unreachableServers)).resolves.toBeUndefined();
});

test.each([
  ['4.4.2-0ubuntu0.22.04.1', /ffmpeg 4\.4\.2 is installed.*5\.1 or later/],
  ['n5.0', /ffmpeg 5\.0 is installed/],
  ['5.1.9-0+deb12u1', /^$/],
  ['10.0', /^$/],
  ['N-118000-g1234567', /^$/],
])('the warning for ffmpeg %s matches %s', async (version, expectedPattern) => {
  const dir = writeTree(await createScratchDir(), {
    ffmpeg: `#!/bin/sh\necho 'ffmpeg version ${version} Copyright'\n`,
  });
  chmodSync(join(dir, 'ffmpeg'), 0o755);
  vi.stubEnv('PATH', `${dir}${delimiter}${process.env.PATH}`);
  expect((await getFfmpegWarning())?.detail ?? '').toMatch(expectedPattern);
});
