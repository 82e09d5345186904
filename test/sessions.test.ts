import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { startStack, waitUntil } from './support/stack.ts';

const [TOKEN, READ_TOKEN] = ['full-token-0123456789', 'read-token-0123456789'];

let stack;
let gatewayUrls;
beforeAll(async () => {
  stack = await startStack({ services: ['gateway', 'gateway'], settings: { token: TOKEN, read_token: READ_TOKEN } });
  gatewayUrls = stack.processes.map(({ url }) => url);
});
afterAll(() => stack?.stop());

async function signIn(token, headers = {}) {
  const response = await fetch(`${gatewayUrls[0]}/api/session`, {
    method: 'POST',
    headers,
    body: JSON.stringify({ token }),
  });
  return response.headers.get('set-cookie').split(';')[0];
}

const signOut = (cookie) => fetch(`${gatewayUrls[0]}/api/session`, { method: 'DELETE', headers: { cookie } });

/** Returns, for each gateway, the cookie's access level or the error's status. */
function getAccess(cookie, urls = gatewayUrls) {
  return Promise.all(
    urls.map(async (url) => {
      const response = await fetch(`${url}/api/info`, { headers: { cookie } });
      return (await response.json()).access ?? response.status;
    }),
  );
}

test('sign-out ends that session on every gateway, with its event stream, and no other session', async () => {
  const [cookie, otherCookie, readCookie] = await Promise.all([TOKEN, TOKEN, READ_TOKEN].map((token) => signIn(token)));
  expect(await getAccess(cookie)).toEqual(['full', 'full']);
  const events = await fetch(`${gatewayUrls[1]}/api/events`, { headers: { cookie } });

  expect((await signOut(cookie)).status).toBe(200);
  expect(await getAccess(cookie)).toEqual([401, 401]);
  expect((await fetch(`${gatewayUrls[1]}/api/uploads`, { method: 'POST', headers: { cookie } })).status).toBe(401);
  expect(await getAccess(otherCookie)).toEqual(['full', 'full']);
  expect(await getAccess(readCookie)).toEqual(['read', 'read']);
  await expect(events.text()).rejects.toThrow('terminated');
});

test('signing in again ends the session whose cookie it replaces', async () => {
  const cookie = await signIn(TOKEN);
  expect(await getAccess(await signIn(READ_TOKEN, { cookie }))).toEqual(['read', 'read']);
  expect(await getAccess(cookie)).toEqual([401, 401]);
});

test('the database stores no value that is a valid session cookie', async () => {
  const [name, sessionId] = (await signIn(TOKEN)).split('=');
  const rows = await stack.query('select * from sessions order by expires_at desc');
  expect(JSON.stringify(rows)).not.toContain(sessionId);
  expect(await getAccess(`${name}=${rows[0].id_hash}`)).toEqual([401, 401]);
});

test('a session expires after 30 days, and a later sign-in deletes it', async () => {
  const cookie = await signIn(TOKEN);
  await stack.query("update sessions set expires_at = expires_at - interval '719 hours'");
  expect(await getAccess(cookie)).toEqual(['full', 'full']);
  await stack.query("update sessions set expires_at = expires_at - interval '1 hour'");
  expect(await getAccess(cookie)).toEqual([401, 401]);
  await signIn(TOKEN);
  expect(await stack.query('select from sessions')).toHaveLength(1);
});

test("changing a token ends its sessions and not the other token's", async () => {
  const [cookie, readCookie] = [await signIn(TOKEN), await signIn(READ_TOKEN)];
  const { url } = await stack.startService('gateway', { token: 'another-token' });
  expect([await getAccess(cookie, [url]), await getAccess(readCookie, [url])]).toEqual([[401], ['read']]);
});

test('a lost Postgres connection during a session lookup or a sign-out returns 503, and the session stays valid', async () => {
  const cookie = await signIn(TOKEN);
  const client = await stack.pool.connect();
  onTestFinished(() => client.release(true));
  await client.query('begin; lock table sessions');
  const terminationSql = `select pg_terminate_backend(pid) from pg_stat_activity
    where datname = current_database() and wait_event = 'relation' and query like '%"sessions"%'`;
  for (const sendRequest of [
    () => fetch(`${gatewayUrls[0]}/api/info`, { headers: { cookie } }),
    () => signOut(cookie),
  ]) {
    const pendingResponse = sendRequest();
    await waitUntil(async () => (await stack.query(terminationSql)).length > 0);
    const { status, headers } = await pendingResponse;
    expect([status, headers.get('set-cookie')]).toEqual([503, null]);
  }
  await client.query('rollback');
  expect(await getAccess(cookie)).toEqual(['full', 'full']);
});
