import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { applyMigrations, openDatabase } from '@firmstack/database';
import amqp from 'amqplib';
import { expect, onTestFinished, test } from 'vitest';
import { queryPostgres } from '../deploy/src/stack/postgres.ts';
import { createScratchDir } from './support/scratch.ts';
import { callBrokerManagementApi, createDatabase, createVhost } from './support/servers.ts';
import { startService } from './support/service.ts';

const WRONG_PASSWORD = 'incorrect-secret';
const generateUniqueName = () => `test_${randomUUID().replaceAll('-', '')}`;
const replaceUrlParts = (url, parts) => Object.assign(new URL(url), parts).href;
const getDatabaseName = (url) => new URL(url).pathname.slice(1);

async function createSettings() {
  const [database, vhost] = [await createDatabase(), await createVhost()];
  onTestFinished(() => Promise.all([database.drop(), vhost.drop()]));
  return { data_dir: await createScratchDir(), port: 0, database_url: database.url, amqp_url: vhost.url };
}

function startGateway(settings) {
  const service = startService('gateway', settings);
  onTestFinished(() => service.stop('SIGKILL'));
  return service;
}

/** Runs `createStatement` immediately and `dropStatement` when the test ends. */
async function createTemporaryPostgresObject(createStatement, dropStatement) {
  await queryPostgres(process.env.FS_TEST_POSTGRES_URL, createStatement);
  onTestFinished(() => queryPostgres(process.env.FS_TEST_POSTGRES_URL, dropStatement));
}

/** Forwards connections to `url` while `proxy.isOpen`, and applies `rewriteBytes` to the server's bytes. */
async function startProxy(url, rewriteBytes = (bytes) => bytes) {
  const { hostname, port } = new URL(url);
  const proxy = { isOpen: true, url };
  const server = createServer((client) => {
    if (!proxy.isOpen) return client.resetAndDestroy();
    const upstream = connect(Number(port), hostname).on('data', (bytes) => client.write(rewriteBytes(bytes)));
    client.pipe(upstream);
    for (const socket of [client, upstream]) socket.on('error', () => {});
    client.on('close', () => upstream.destroy());
    upstream.on('close', () => client.end());
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => void server.close());
  proxy.url = replaceUrlParts(url, { port: server.address().port });
  return proxy;
}

/** Rows of [name, expected message, function that injects a permanent error and may return a replacement URL]. */
const DATABASE_ERRORS = [
  ['a wrong password', /password authentication failed/, (url) => replaceUrlParts(url, { password: WRONG_PASSWORD })],
  ['a missing database', /"missing" does not exist.*Create/, (url) => replaceUrlParts(url, { pathname: '/missing' })],
  [
    'a user without permission',
    /permission denied for schema public.*owner/,
    async (url) => {
      const username = generateUniqueName();
      await createTemporaryPostgresObject(
        `create user ${username} password '${WRONG_PASSWORD}'`,
        `drop user ${username}`,
      );
      return replaceUrlParts(url, { username, password: WRONG_PASSWORD });
    },
  ],
  [
    'a wrong encoding',
    /encoding LATIN1.*requires UTF8/,
    async (url) => {
      const name = generateUniqueName();
      const options = "encoding 'LATIN1' locale 'C' template template0";
      await createTemporaryPostgresObject(`create database ${name} ${options}`, `drop database ${name} with (force)`);
      return replaceUrlParts(url, { pathname: `/${name}` });
    },
  ],
  [
    'a failing migration',
    /Migrating the database failed: relation "imports" already exists/,
    async (url) => void (await queryPostgres(url, 'create table imports ()')),
  ],
  [
    'a database of a newer Firmstack',
    /newer Firmstack has applied the migration 999-future/,
    async (url) => {
      await using db = openDatabase(url);
      await applyMigrations(db);
      await queryPostgres(url, "insert into kysely_migration values ('999-future', '2999-01-01')");
    },
  ],
  [
    'an old version',
    /is Postgres 14\.9, but Firmstack requires 15 or later/,
    async (url) => {
      const body =
        "select case when $1 = 'server_version' then '14.9 (Ubuntu)' else pg_catalog.current_setting($1) end";
      await queryPostgres(url, `create function current_setting(text) returns text language sql as $$${body}$$`);
      await queryPostgres(url, `alter database ${getDatabaseName(url)} set search_path = public, pg_catalog`);
    },
  ],
];

const BROKER_ERRORS = [
  [
    'a wrong password',
    /ACCESS.REFUSED.*password in amqp_url/,
    (url) => replaceUrlParts(url, { password: WRONG_PASSWORD }),
  ],
  ['a missing vhost', /the vhost in amqp_url exists/, (url) => replaceUrlParts(url, { pathname: '/missing' })],
  [
    'a user without permission',
    /ACCESS.REFUSED.*Grant the user/,
    async (url) => {
      const { pathname, username } = new URL(url);
      await callBrokerManagementApi('PUT', `permissions${pathname}/${username}`, {
        configure: '^$',
        write: '.*',
        read: '.*',
      });
    },
  ],
  [
    'a conflicting queue',
    /PRECONDITION.FAILED.*Delete that queue/,
    async (url) => {
      const connection = await amqp.connect(url);
      await (await connection.createChannel()).assertQueue('analysis', { durable: true });
      await connection.close();
    },
  ],
  [
    'an old version',
    /is RabbitMQ 3\.7\.0+, but Firmstack requires 3\.8 or later/,
    async (url) => {
      // The value of `version` in connection.start is replaced by one of the same length.
      const versionPattern = /(?<=versionS\0\0\0[\s\S])\d+\.\d+\.\d+/;
      const replaceVersion = (text) => text.replace(versionPattern, ({ length }) => '3.7.'.padEnd(length, '0'));
      return (await startProxy(url, (bytes) => Buffer.from(replaceVersion(bytes.toString('latin1')), 'latin1'))).url;
    },
  ],
];

test.each([
  ...DATABASE_ERRORS.map((row) => ['database_url', ...row]),
  ...BROKER_ERRORS.map((row) => ['amqp_url', ...row]),
])(
  '%s with %s makes the gateway exit with an error that names the cause and omits the password',
  async (setting, _name, expected, injectError) => {
    const settings = await createSettings();
    const url = (await injectError(settings[setting])) ?? settings[setting];
    const { exited, logs } = startGateway({ ...settings, [setting]: url });
    expect(await exited).toBe(1);
    expect(logs.at(-1)).toMatchObject({ level: 'error', msg: expect.stringMatching(expected) });
    expect(JSON.stringify(logs)).not.toContain(new URL(url).password);
  },
);

test('a service waits for servers that are down, and still fails on a permanent error afterwards', async () => {
  const settings = await createSettings();
  const postgres = await startProxy(settings.database_url);
  const rabbitmq = await startProxy(replaceUrlParts(settings.amqp_url, { password: WRONG_PASSWORD }));
  postgres.isOpen = rabbitmq.isOpen = false;
  const gateway = startGateway({ ...settings, database_url: postgres.url, amqp_url: rabbitmq.url });

  await gateway.waitForLog('waiting for Postgres');
  postgres.isOpen = true;
  await Promise.all([gateway.waitForLog('listening'), gateway.waitForLog('waiting for RabbitMQ')]);
  rabbitmq.isOpen = true;
  expect(await gateway.exited).toBe(1);
  expect(gateway.logs.at(-1)).toMatchObject({ code: 'broker_rejected' });
});
