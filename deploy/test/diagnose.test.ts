import { afterEach, expect, test, vi } from 'vitest';
import { diagnoseDependencies } from '../src/diagnose.ts';
import { findFreePort } from '../src/stack/ports.ts';

afterEach(() => vi.unstubAllEnvs());

test('the diagnosis reports each failing dependency with its remedy, and omits passwords', async () => {
  vi.stubEnv('FS_DATABASE_URL', `postgres://user:secret@127.0.0.1:${await findFreePort()}/firmstack`);
  vi.stubEnv('FS_AMQP_URL', process.env.FS_TEST_AMQP_URL);
  vi.stubEnv('GHIDRA_INSTALL_DIR', import.meta.dirname);
  const findingsByName = Object.fromEntries((await diagnoseDependencies()).map((finding) => [finding.name, finding]));
  expect(findingsByName).toMatchObject({
    Postgres: { status: 'failed', remedy: expect.stringContaining('database_url') },
    Ghidra: { status: 'failed', detail: expect.stringContaining('GHIDRA_INSTALL_DIR') },
    RabbitMQ: { status: 'ok' },
  });
  expect(JSON.stringify(findingsByName)).not.toContain('secret');
});

test('the diagnosis warns if, and only if, the fallback Ghidra is in use', async () => {
  const { detail, remedy = '' } = (await diagnoseDependencies()).find(({ name }) => name === 'Ghidra');
  const isFallback = detail.startsWith('10.3 ');
  expect([detail.includes('the fallback'), remedy.includes('Ghidra 12.1.3')]).toEqual([isFallback, isFallback]);
});
