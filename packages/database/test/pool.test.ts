import { sql } from 'kysely';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { createDatabase } from '../../../test/support/servers.ts';
import { isDatabaseUnavailable, openDatabase } from '../src/index.ts';

let testDatabase;
let db;
beforeAll(async () => {
  testDatabase = await createDatabase();
  db = openDatabase(testDatabase.url, { maxConnections: 1 });
});
afterAll(async () => {
  await db?.destroy();
  await testDatabase?.drop();
});

const getBackendPid = async () => (await sql`select pg_backend_pid() as pid`.execute(db)).rows[0].pid;
const terminateBackend = (executor) => sql`select pg_terminate_backend(pg_backend_pid())`.execute(executor);

test.each([
  ['query', () => terminateBackend(db)],
  ['transaction', () => db.transaction().execute(terminateBackend)],
])('later queries succeed after the server terminates the connection during a %s', async (_name, runOperation) => {
  const backendPid = await getBackendPid();
  const [terminatedResult, queuedResult] = await Promise.allSettled([runOperation(), getBackendPid()]);
  expect(isDatabaseUnavailable(terminatedResult.reason)).toBe(true);
  expect(queuedResult).toMatchObject({ status: 'fulfilled' });
  expect(await getBackendPid()).not.toBe(backendPid);
});

test('a connection is reused after an error that does not end its session', async () => {
  const backendPid = await getBackendPid();
  await expect(sql`select 1 / 0`.execute(db)).rejects.toMatchObject({ code: '22012' });
  expect(await getBackendPid()).toBe(backendPid);
});
