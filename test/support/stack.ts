import { openAsBlob } from 'node:fs';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Client, routes } from '@firmstack/api';
import { openArchive } from '@firmstack/archive';
import { openDatabase } from '@firmstack/database';
import pg from 'pg';
import { createDatabase, createVhost } from './servers.ts';
import { startService } from './service.ts';

const TERMINAL_STATES = ['completed', 'failed', 'cancelled'];

/** Polls `condition` until it returns a truthy value, and returns that value. */
export async function waitUntil(
  condition,
  { timeoutMs = 110_000, describeCondition = () => condition.toString() } = {},
) {
  const deadline = performance.now() + timeoutMs;
  for (let intervalMs = 5; ; intervalMs = Math.min(100, intervalMs * 1.2)) {
    const value = await condition();
    if (value) return value;
    if (performance.now() > deadline)
      throw new Error(`Timed out after ${timeoutMs} ms waiting for ${describeCondition()}`);
    await sleep(intervalMs);
  }
}

/** A client that validates every response against its route's output schema, and rejects undeclared fields. */
class ValidatingClient extends Client {
  async call(name, input = {}, init = undefined) {
    const response = await super.call(name, input, init);
    const parsed = routes[name].output.parse(response);
    const [responseLength, parsedLength] = [response, parsed].map((value) => JSON.stringify(value).length);
    if (responseLength !== parsedLength)
      throw new Error(
        `The response of ${name} has fields that its schema does not declare: ${JSON.stringify(response)}`,
      );
    return response;
  }
}

/**
 * Starts `services` as separate processes with a new database, vhost and data directory. Ghidra starts at the first
 * analysis unless `settings` has `warm_ghidra: true`. FS_TEST_LOG=1 prints the services' logs.
 */
export async function startStack({ settings = {}, services = ['gateway', 'preparation', 'analysis'] } = {}) {
  const database = settings.database_url ? undefined : await createDatabase();
  const vhost = settings.amqp_url ? undefined : await createVhost();
  const dataDir = await mkdtemp(join(tmpdir(), 'firmstack-'));
  const defaultSettings = {
    data_dir: dataDir,
    port: 0,
    warm_ghidra: false,
    database_url: database?.url,
    amqp_url: vhost?.url,
  };
  const pool = new pg.Pool({ connectionString: settings.database_url ?? database.url, max: 4 });
  pool.on('error', () => {});

  let archiveDb;

  const stack = {
    settings: { ...defaultSettings, ...settings },
    dataDir,
    vhost,
    pool,
    /** Every service process that has been started. */
    processes: [],
    /** The most recently started process of each service, by service name. */
    servicesByName: {},
    url: '',
    client: undefined,

    /** Starts another process of the service `name`, and waits until it listens or consumes tasks. */
    async startService(name, overrides = {}, options = {}) {
      const service = startService(name, { ...stack.settings, ...overrides }, options);
      stack.processes.push(service);
      stack.servicesByName[name] = service;
      const { port } = await service.waitForLog(name === 'gateway' ? 'listening' : 'consuming');
      if (name === 'gateway') {
        service.url = stack.url = `http://127.0.0.1:${port}`;
        stack.client = new ValidatingClient({ baseUrl: stack.url, token: overrides.token ?? stack.settings.token });
      }
      return service;
    },

    call: (name, input = {}) => stack.client.call(name, input),
    listItems: (name, input = {}) => Array.fromAsync(stack.client.iterateItems(name, input)),
    downloadBytes: async (name, input = {}) => Buffer.from(await (await stack.client.fetch(name, input)).arrayBuffer()),
    query: async (text, values = []) => (await pool.query(text, values)).rows,

    /** Uploads `file`, which is a path or `{ name, bytes }`, and returns the import's id. */
    async uploadFile(file, options = {}) {
      const body = new FormData();
      if (typeof file === 'string') body.append('f', await openAsBlob(file), basename(file));
      else body.append('f', new Blob([file.bytes]), file.name);
      return (await stack.client.call('upload', options, { body })).accepted[0].id;
    },

    /** Waits until the import has one of `states`, and returns it. Throws if it fails and `states` lacks `failed`. */
    async waitForImport(id, states = TERMINAL_STATES, { timeoutMs = undefined } = {}) {
      let currentImport;
      const hasExpectedState = async () => {
        currentImport = await stack.call('getImport', { id });
        if ([states].flat().includes(currentImport.state)) return true;
        if (currentImport.state === 'failed')
          throw new Error(`Import ${id} failed: ${JSON.stringify(currentImport.error)}`);
      };
      await waitUntil(hasExpectedState, {
        timeoutMs,
        describeCondition: () => `import state ${states}: ${JSON.stringify(currentImport)}`,
      });
      return currentImport;
    },

    /** Uploads `file`, waits until its import is completed, and returns the import. */
    importFile: async (file, options = {}) => stack.waitForImport(await stack.uploadFile(file, options), 'completed'),

    waitForJob: (id) =>
      waitUntil(async () => {
        const job = await stack.call('getJob', { id });
        return TERMINAL_STATES.includes(job.state) && job;
      }),

    /** Waits until the `tasks` table is empty. */
    waitUntilIdle: (options = {}) =>
      waitUntil(async () => (await stack.query('select from tasks limit 1')).length === 0, options),

    /** Acquires the maintenance lease, so that no consumer claims a task. Returns a function that releases it. */
    async pauseTaskClaims() {
      await stack.query("insert into maintenance values (true, gen_random_uuid(), now() + interval '1 hour')");
      return () => stack.query("delete from maintenance; notify changes, ''");
    },

    /** Opens the stack's archive in the calling process. */
    openArchive() {
      archiveDb ??= openDatabase(stack.settings.database_url);
      return openArchive(archiveDb, { archive_dir: join(stack.settings.data_dir, 'archive'), ...stack.settings });
    },

    async stop() {
      await Promise.all(stack.processes.map((service) => service.stop('SIGKILL')));
      await Promise.all([pool.end(), archiveDb?.destroy()]);
      await Promise.all([
        database?.drop(),
        vhost?.drop(),
        rm(dataDir, { recursive: true, force: true, maxRetries: 5 }),
      ]);
    },
  };

  try {
    await Promise.all(services.map((name) => stack.startService(name)));
  } catch (error) {
    await stack.stop();
    throw error;
  }
  return stack;
}

/** Starts a stack that is stopped when the current test finishes. */
export async function startTestStack(options = {}) {
  // The import is dynamic because the benchmarks load this file outside Vitest.
  const { onTestFinished } = await import('vitest');
  const stack = await startStack(options);
  onTestFinished(stack.stop);
  return stack;
}
