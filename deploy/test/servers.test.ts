import { globSync } from 'node:fs';
import { mkdtemp, rm, stat, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { connect } from 'amqplib';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { queryPostgres } from '../src/stack/postgres.ts';
import { startServers } from '../src/stack/servers.ts';

let dir;
let postgres;
let rabbitmq;

// Only the owner can traverse this directory, as with /root, and its name requires shell quoting.
beforeAll(async () => {
  dir = await mkdtemp(join(tmpdir(), "firmstack's $data "));
  ({ postgres, rabbitmq } = await startServers(dir));
});
afterAll(async () => {
  await Promise.all([postgres?.stop(), rabbitmq?.kill()]);
  await rm(dir, { recursive: true, force: true });
});

async function withChannel(operation) {
  const connection = await connect(rabbitmq.url);
  return operation(await connection.createConfirmChannel()).finally(() => connection.close());
}

test('Postgres runs with synchronous writes, UTF-8 and lz4 compression, and listens only on loopback', async () => {
  const settingNames =
    "'fsync', 'synchronous_commit', 'server_encoding', 'default_toast_compression', 'listen_addresses'";
  const rows = await queryPostgres(
    postgres.url,
    `select name, setting from pg_settings where name in (${settingNames})`,
  );
  expect(Object.fromEntries(rows.map((row) => [row.name, row.setting]))).toEqual({
    fsync: 'on',
    synchronous_commit: 'on',
    server_encoding: 'UTF8',
    default_toast_compression: 'lz4',
    listen_addresses: '127.0.0.1',
  });
});

test('the servers accept only the generated passwords, whose files only the owner can read', async () => {
  await expect(queryPostgres(postgres.url.replace(/:\w+@/, ':wrong@'), 'select')).rejects.toThrow(/password/);
  await expect(connect(rabbitmq.url.replace(/\w+:\w+@/, 'guest:guest@'))).rejects.toThrow(/ACCESS.REFUSED/);
  for (const server of ['postgres', 'rabbitmq']) {
    expect((await stat(join(dir, server, 'credentials.json'))).mode & 0o777).toBe(0o600);
  }
});

test('Postgres keeps its rows after a crash, even if its pid file names a running process', async () => {
  await queryPostgres(postgres.url, 'create table durable_rows as select 1 as value');
  await postgres.kill();
  await writeFile(join(dir, 'postgres/home/data/postmaster.pid'), `${process.pid}\n`);
  await postgres.start();
  expect(await queryPostgres(postgres.url, 'table durable_rows')).toEqual([{ value: 1 }]);
});

test('RabbitMQ keeps a confirmed message after a crash', async () => {
  // RabbitMQ 3 confirms a new queue before the record of its commit is on disk. A clean stop writes that record.
  await withChannel((channel) => channel.assertQueue('durable_queue'));
  await rabbitmq.stop();
  await rabbitmq.start();
  await withChannel(async (channel) => {
    channel.sendToQueue('durable_queue', Buffer.from('task'), { persistent: true });
    await channel.waitForConfirms();
  });
  await rabbitmq.kill();
  await rabbitmq.start();
  expect(String((await withChannel((channel) => channel.get('durable_queue'))).content)).toBe('task');
});

test('RabbitMQ starts empty if its files are corrupt', async () => {
  await rabbitmq.kill();
  const files = globSync('rabbitmq/home/data/**/*.{dets,DAT,DCD,LOG}', { cwd: dir });
  expect(files).not.toEqual([]);
  for (const file of files) await writeFile(join(dir, file), Buffer.alloc(5000));
  await rabbitmq.start();
  expect(await withChannel((channel) => channel.assertQueue('durable_queue'))).toMatchObject({ messageCount: 0 });
});
