import { createInterface } from 'node:readline';
import { Readable } from 'node:stream';
import { afterAll, expect, test } from 'vitest';
import { startStack, waitUntil } from './support/stack.ts';

const stack = await startStack({ services: ['gateway'] });
afterAll(stack.stop);

const listTasks = () => stack.query('select kind, subject, lane, state from tasks order by id');

function waitForTasks(taskCount) {
  return waitUntil(async () => {
    const tasks = await listTasks();
    return tasks.length === taskCount && tasks;
  });
}

/** Runs `callback` with `archive_roots` locked, which blocks each maintenance task in its first phase. */
async function runWithRootsLocked(callback) {
  const client = await stack.pool.connect();
  try {
    await client.query('begin; lock table archive_roots');
    return await callback();
  } finally {
    await client.query('rollback');
    client.release();
  }
}

/** Subscribes to /api/events. The result's `progressEvents` grows until it is disposed. */
async function subscribeToProgress() {
  const body = Readable.fromWeb((await fetch(`${stack.url}/api/events`)).body);
  const progressEvents = [];
  let previousLine = '';
  const lines = createInterface({ input: body }).on('line', (line) => {
    if (previousLine === 'event: progress') progressEvents.push(JSON.parse(line.slice('data: '.length)));
    previousLine = line;
  });
  return {
    progressEvents,
    [Symbol.dispose]() {
      lines.close();
      body.destroy();
    },
  };
}

test.for([
  { kind: 'archive_check', phase: 'verifying', route: 'checkArchive', input: {} },
  { kind: 'archive_rebuild', phase: 'reading_packs', route: 'checkArchive', input: { rebuild: true } },
  { kind: 'garbage_collection', phase: 'sweeping', route: 'collectGarbage', input: {} },
])(
  '$kind runs as a task that reports progress, is not listed by getActivity, and leaves no row in tasks',
  async ({ kind, phase, route, input }) => {
    using subscription = await subscribeToProgress();
    const idleActivity = await stack.call('getActivity');
    const { response } = await runWithRootsLocked(async () => {
      const response = stack.call(route, input);
      const [task] = await waitForTasks(1);
      expect(task).toMatchObject({ kind, lane: 'gateway', state: 'running' });
      const event = await waitUntil(() => subscription.progressEvents.find(({ id }) => id === task.subject));
      expect(event).toEqual({ kind, id: task.subject, phase, done: 0, total: null });
      expect(await stack.call('getActivity')).toEqual(idleActivity);
      return { response };
    });
    await response;
    expect(await listTasks()).toEqual([]);
  },
);

test('a running check does not block garbage collection', async () => {
  const responses = await runWithRootsLocked(async () => {
    const checkResponse = stack.call('checkArchive');
    await waitForTasks(1);
    const gcResponse = stack.call('collectGarbage');
    // Garbage collection inserts its task only after it has obtained exclusive access.
    const tasks = await Promise.race([waitForTasks(2), gcResponse]);
    expect(tasks).toMatchObject([{ kind: 'archive_check' }, { kind: 'garbage_collection' }]);
    return [checkResponse, gcResponse];
  });
  expect(await Promise.all(responses)).toMatchObject([{ ok: true }, { freed_bytes: 0 }]);
});

// This test kills the shared gateway, so it must be the last.
test('a consumer removes the expired task of a killed gateway, and records no attempt for it', async () => {
  await runWithRootsLocked(async () => {
    const response = stack.call('checkArchive').catch((error) => error);
    await waitForTasks(1);
    await stack.servicesByName.gateway.stop('SIGKILL');
    expect(await response).toBeInstanceOf(Error);
  });
  expect(await stack.query("update tasks set lease_expires_at = now() - interval '1 second' returning kind")).toEqual([
    { kind: 'archive_check' },
  ]);
  await stack.startService('preparation');
  await waitForTasks(0);
  expect(await stack.query('select * from attempts')).toEqual([]);
});
