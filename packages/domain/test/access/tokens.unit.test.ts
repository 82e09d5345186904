import { readdir, stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createScratchDir } from '../../../../test/support/scratch.ts';
import { getTokenLevel, loadAccessPolicy } from '../../src/access/tokens.ts';

const GENERATED_TOKEN = { level: 'full', value: expect.stringMatching(/^[\w-]{32}$/) };
const FULL_TOKEN = { level: 'full', value: 'full-token' };
const READ_TOKEN = { level: 'read', value: 'read-token' };

test.for([
  ['a loopback address needs no token', { host: '127.0.0.1' }, { tokens: [], trustsHost: false }],
  ['any other address gets a generated token', { host: '0.0.0.0' }, { tokens: [GENERATED_TOKEN], trustsHost: false }],
  [
    'a host name that only starts like a loopback address gets a generated token',
    { host: '127.0.0.1.example' },
    { tokens: [GENERATED_TOKEN], trustsHost: false },
  ],
  [
    'a container that is published on loopback trusts its host, and requires a token from other clients',
    { host: '0.0.0.0', published_host: '127.0.0.1' },
    { tokens: [GENERATED_TOKEN], trustsHost: true },
  ],
  [
    'a configured token is required on loopback too',
    { host: '127.0.0.1', token: 'full-token' },
    { tokens: [FULL_TOKEN], trustsHost: false },
  ],
  [
    'a read token alone causes a full token to be generated',
    { host: '127.0.0.1', read_token: 'read-token' },
    { tokens: [GENERATED_TOKEN, READ_TOKEN], trustsHost: false },
  ],
])('%s', async ([, settings, expectedPolicy]) => {
  expect(await loadAccessPolicy({ ...settings, data_dir: await createScratchDir() })).toEqual(expectedPolicy);
});

test('gateways that start concurrently share one generated token, in a file that only its owner can read', async () => {
  const config = { host: '0.0.0.0', data_dir: await createScratchDir() };
  const policies = await Promise.all([1, 2, 3].map(() => loadAccessPolicy(config)));
  expect(new Set(policies.map(({ tokens }) => tokens[0].value)).size).toBe(1);
  expect(await readdir(config.data_dir)).toEqual(['token']);
  expect((await stat(join(config.data_dir, 'token'))).mode & 0o777).toBe(0o600);
});

test('an empty token file is rejected', async () => {
  const config = { host: '0.0.0.0', data_dir: await createScratchDir() };
  await writeFile(join(config.data_dir, 'token'), '\n');
  await expect(loadAccessPolicy(config)).rejects.toMatchObject({ code: 'bad_setting' });
});

test('each token grants its own access level', () => {
  expect(getTokenLevel([FULL_TOKEN, READ_TOKEN], 'full-token')).toBe('full');
  expect(getTokenLevel([FULL_TOKEN, READ_TOKEN], 'read-token')).toBe('read');
});

test.for([undefined, '', 'full', 'full-token2'])('the candidate %j is unauthorized', (candidate) => {
  expect(() => getTokenLevel([FULL_TOKEN], candidate)).toThrow(expect.objectContaining({ code: 'unauthorized' }));
});
