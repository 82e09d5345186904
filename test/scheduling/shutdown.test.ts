import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import { MiB } from '@firmstack/model';
import { MAX_FAILURES } from '@firmstack/queue';
import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import { createGates } from '../support/gates.ts';
import { createRandomUpload, listFilesRecursively } from '../support/inputs.ts';
import { beginUpload } from '../support/requests.ts';
import { startStack, waitUntil } from '../support/stack.ts';

let gates;
let stack;
beforeAll(async () => {
  gates = await createGates();
  stack = await startStack({ services: ['gateway'], settings: { tools: { slow: gates.createTool('slow') } } });
});
afterEach(async () => {
  await Promise.all(
    stack.processes.filter(({ name }) => name === 'preparation').map((service) => service.stop('SIGKILL')),
  );
  await stack.query("delete from services where role = 'preparation'");
  await gates.closeAll();
});
afterAll(() => Promise.all([stack.stop(), gates.remove()]));

async function startBlockedJob(overrides = {}) {
  const consumer = await stack.startService('preparation', overrides);
  const { id } = await stack.call('submitJob', {
    tool: 'slow',
    input: (await stack.importFile(createRandomUpload())).id,
  });
  await gates.waitUntilBlocked('slow');
  return { consumer, id };
}

const listAttemptOutcomes = async (id) =>
  (await stack.listItems('listJobAttempts', { id })).map(({ outcome }) => outcome).reverse();
const getWarningsAndErrors = ({ logs }) =>
  logs.filter(({ level, msg }) => level !== 'info' && !msg.startsWith('bubblewrap'));
const expireLeases = () => stack.query("update tasks set lease_expires_at = now() - interval '1 second'");

test.each(['SIGINT', 'SIGTERM'])(
  '%s lets the running task finish and starts no other, and repeated signals log no warning',
  async (signal) => {
    const { consumer, id } = await startBlockedJob();
    const queuedImportId = await stack.uploadFile(createRandomUpload());
    consumer.sendSignal(signal);
    await waitUntil(async () => (await stack.call('getActivity')).execution.preparation.slots === 0);
    consumer.sendSignal('SIGINT');
    consumer.sendSignal('SIGTERM');
    await gates.open('slow');
    expect([await consumer.exited, getWarningsAndErrors(consumer), await listAttemptOutcomes(id)]).toEqual([
      0,
      [],
      ['completed'],
    ]);
    expect((await stack.call('getActivity')).tasks).toMatchObject([
      { id: queuedImportId, attempt: 0, waiting_for: 'consumer' },
    ]);
    expect(await listFilesRecursively(join(stack.dataDir, 'scratch'))).toEqual([]);
    await stack.startService('preparation');
    await stack.waitForImport(queuedImportId, 'completed');
  },
);

test('after shutdown_grace the tool is terminated and the task is requeued without counting a failure', async () => {
  const { consumer, id } = await startBlockedJob({ shutdown_grace: '100ms' });
  expect([await consumer.stop(), getWarningsAndErrors(consumer), await gates.countBlocked('slow')]).toEqual([0, [], 0]);
  expect(await stack.query('select state, failures from tasks')).toEqual([{ state: 'queued', failures: 0 }]);
  await gates.open('slow');
  await stack.startService('preparation');
  await stack.waitForJob(id);
  expect(await listAttemptOutcomes(id)).toEqual(['interrupted', 'completed']);
});

test("a killed consumer's tool is terminated, and with default settings its task runs again within 30 s", async () => {
  const { consumer, id } = await startBlockedJob();
  await stack.startService('preparation');
  await consumer.stop('SIGKILL');
  await gates.waitUntilBlocked('slow', 0);
  await gates.open('slow');
  const [{ killed_at }] = await stack.query('select now() as killed_at');
  await stack.waitForJob(id);
  const [secondAttempt, firstAttempt] = await stack.listItems('listJobAttempts', { id });
  expect([firstAttempt.outcome, secondAttempt.outcome]).toEqual(['lost', 'completed']);
  expect(Date.parse(secondAttempt.started_at) - killed_at).toBeLessThan(30_000);
});

test('a consumer that was suspended beyond its lease terminates its tool and writes no result', async () => {
  const { consumer, id } = await startBlockedJob({ lease_duration: '4s' });
  consumer.sendSignal('SIGSTOP');
  await stack.startService('preparation', { lease_duration: '4s' });
  await gates.waitUntilBlocked('slow', 2);
  consumer.sendSignal('SIGCONT');
  await gates.waitUntilBlocked('slow', 1);
  await gates.open('slow');
  await stack.waitForJob(id);
  expect(await listAttemptOutcomes(id)).toEqual(['lost', 'completed']);
});

test('a task whose consumer is killed MAX_FAILURES times fails with consumer_lost', async () => {
  const { id } = await startBlockedJob({ lease_duration: '4s' });
  for (let killCount = 0; killCount < MAX_FAILURES; killCount++) {
    await gates.waitUntilBlocked('slow');
    await stack.servicesByName.preparation.stop('SIGKILL');
    await gates.waitUntilBlocked('slow', 0);
    await expireLeases();
    await stack.startService('preparation', { lease_duration: '4s' });
  }
  const expectedError = {
    code: 'consumer_lost',
    message: expect.stringMatching(/^Given up after 5 attempts\. Its consumer died/),
  };
  expect(await stack.waitForJob(id)).toMatchObject({ state: 'failed', error: expectedError });
});

test('after SIGTERM a gateway rejects new requests and finishes the in-flight upload', async () => {
  const { gateway } = stack.servicesByName;
  const { url } = gateway;
  await stack.client.fetch('getEvents', {});
  const upload = await beginUpload(url, randomBytes(2 * MiB));
  gateway.sendSignal('SIGTERM');
  await waitUntil(() =>
    fetch(`${url}/health`).then(
      () => false,
      () => true,
    ),
  );
  gateway.sendSignal('SIGINT');
  const { status, body } = await upload.finish();
  expect([status, await gateway.exited, getWarningsAndErrors(gateway)]).toEqual([202, 0, []]);
  await Promise.all([stack.startService('gateway'), stack.startService('preparation')]);
  expect((await stack.waitForImport(body.accepted[0].id)).state).toBe('completed');
});
