import { expect, onTestFinished, test } from 'vitest';
import { createGates, createShellTool } from '../support/gates.ts';
import { createRandomUpload } from '../support/inputs.ts';
import { startTestStack } from '../support/stack.ts';

const services = ['gateway', 'preparation'];

/** Calls `enqueueTasks` while a blocked job occupies the only slot. Returns the tasks' labels in execution order. */
async function recordExecutionOrder(enqueueTasks) {
  const gates = await createGates();
  onTestFinished(gates.remove);
  const stack = await startTestStack({
    services,
    settings: { tools: { blocker: gates.createTool('blocker'), quick: createShellTool('') } },
  });
  const inputIds = [];
  for (let inputIndex = 0; inputIndex < 4; inputIndex++)
    inputIds.push((await stack.importFile(createRandomUpload())).id);
  await stack.call('submitJob', { tool: 'blocker', input: inputIds.pop() });
  await gates.waitUntilBlocked('blocker');
  const labelsBySubject = new Map();
  await enqueueTasks({
    enqueueUpload: async (label, options = {}) =>
      labelsBySubject.set(await stack.uploadFile(createRandomUpload(), options), label),
    enqueueJob: async (label, priority) =>
      labelsBySubject.set(
        (await stack.call('submitJob', { tool: 'quick', input: inputIds.pop(), priority })).id,
        label,
      ),
  });
  await gates.open('blocker');
  await stack.waitUntilIdle();
  const attempts = await stack.query('select subject from attempts order by started_at');
  return attempts.flatMap(({ subject }) => labelsBySubject.get(subject) ?? []);
}

test('a lane alternates between imports and jobs, and orders jobs by priority', async () => {
  const order = await recordExecutionOrder(async ({ enqueueUpload, enqueueJob }) => {
    await enqueueJob('low', -1);
    await enqueueJob('normal', 0);
    await enqueueJob('high', 5);
    for (const label of ['1', '2', '3', '4']) await enqueueUpload(label);
  });
  expect(order).toEqual(['1', 'high', '2', 'normal', '3', 'low', '4']);
});

test('releases are scheduled round-robin, so a new release does not wait for a large one', async () => {
  const order = await recordExecutionOrder(async ({ enqueueUpload }) => {
    for (const label of ['a1', 'a2', 'a3', 'a4']) await enqueueUpload(label, { product: 'cam', version: '1' });
    for (const label of ['b1', 'b2']) await enqueueUpload(label, { product: 'cam', version: '2' });
  });
  expect(order).toEqual(['a1', 'b1', 'a2', 'b2', 'a3', 'a4']);
});

test('processing_enabled=false pauses jobs and automatic submission, but not imports or maintenance', async () => {
  const tools = { quick: createShellTool('', { automatic: true }) };
  const stack = await startTestStack({ services, settings: { tools, processing_enabled: false } });
  const input = (await stack.importFile(createRandomUpload())).id;
  const { id } = await stack.call('submitJob', { tool: 'quick', input });
  await stack.importFile(createRandomUpload());
  expect(await stack.listItems('listJobs')).toMatchObject([{ id, state: 'queued', automatic: false }]);
  expect((await stack.call('getActivity')).tasks).toMatchObject([{ id, waiting_for: 'processing_enabled' }]);
  await stack.call('collectGarbage');
  await expect(stack.call('deleteImport', { id: input })).rejects.toMatchObject({ status: 409 });

  await stack.servicesByName.preparation.stop();
  await stack.startService('preparation', { processing_enabled: true });
  expect((await stack.waitForJob(id)).state).toBe('completed');
  const laterImport = await stack.importFile(createRandomUpload());
  await stack.waitUntilIdle();
  expect((await stack.listItems('listJobs'))[0]).toMatchObject({
    import_id: laterImport.id,
    state: 'completed',
    automatic: true,
  });
});
