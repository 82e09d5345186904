import { cp } from 'node:fs/promises';
import { join } from 'node:path';
import pg from 'pg';
import { onTestFinished } from 'vitest';
import { createCliRunner } from '../support/cli.ts';
import { startTestStack } from '../support/stack.ts';

export const ALL_SERVICES = ['gateway', 'preparation', 'analysis'];

export const startServices = (stack, names = ALL_SERVICES) =>
  Promise.all(names.map((name) => stack.startService(name)));

export const stopServices = (stack, signal = 'SIGTERM') =>
  Promise.all(stack.processes.map((service) => service.stop(signal)));

/** Returns a CLI runner that is configured with the stack's URL and settings. */
export function createCli(stack, env = {}) {
  const { data_dir, database_url, archive_url = '' } = stack.settings;
  const settings = { FS_URL: stack.url, FS_DATA_DIR: data_dir, FS_DATABASE_URL: database_url };
  return createCliRunner(stack.dataDir, { ...settings, FS_ARCHIVE_URL: archive_url, ...env });
}

/** Copies the stack's database, like a dump and restore, and returns the copy's URL. No service may be running. */
export async function copyDatabase(stack) {
  const url = new URL(stack.settings.database_url);
  const sourceName = url.pathname.slice(1);
  const copyName = `${sourceName}_${crypto.randomUUID().slice(0, 8)}`;
  const client = new pg.Client(process.env.FS_TEST_POSTGRES_URL);
  await client.connect();
  onTestFinished(() => client.query(`drop database if exists ${copyName} with (force)`).finally(() => client.end()));
  await client.query('select pg_terminate_backend(pid, 10000) from pg_stat_activity where datname = $1', [sourceName]);
  await client.query(`create database ${copyName} template ${sourceName}`);
  url.pathname = `/${copyName}`;
  return url.href;
}

/** Starts a stack on a copy of `sourceStack`'s archive. Its database is empty unless `settings` has `database_url`. */
export async function startOnArchiveCopy(sourceStack, settings = {}, services = ALL_SERVICES) {
  const stack = await startTestStack({ services: [], settings: { analysis_workers: 1, ...settings } });
  await cp(join(sourceStack.dataDir, 'archive'), join(stack.dataDir, 'archive'), { recursive: true });
  await startServices(stack, services);
  return stack;
}
