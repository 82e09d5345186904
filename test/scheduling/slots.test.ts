import { GiB } from '@firmstack/model';
import { connect } from 'amqplib';
import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import { createGates } from '../support/gates.ts';
import { createPictureUpload, createRandomUpload } from '../support/inputs.ts';
import { callBrokerManagementApi } from '../support/servers.ts';
import { startStack, waitUntil } from '../support/stack.ts';

let gates;
let stack;
beforeAll(async () => {
  gates = await createGates();
  const tools = {
    a: gates.createTool('a'),
    b: gates.createTool('b'),
    code: gates.createTool('code', { lane: 'analysis' }),
  };
  const settings = { tools, preparation_workers: 3, analysis_workers: 4, workspace_bytes: '80GiB' };
  stack = await startStack({ services: ['gateway', 'analysis'], settings });
  await stack.startService('preparation', {}, { env: gates.env });
});
afterEach(async () => {
  await Promise.all(['a', 'b', 'code', 'media'].map(gates.open));
  await stack.waitUntilIdle();
  await gates.closeAll();
});
afterAll(() => Promise.all([stack.stop(), gates.remove()]));

const createJobInput = async () => (await stack.importFile(createRandomUpload())).id;
const submitJob = async (tool, input = undefined) =>
  (await stack.call('submitJob', { tool, input: input ?? (await createJobInput()) })).id;
const uploadBlockedImport = () => stack.uploadFile(createPictureUpload(), { media: true });
const getLaneStatus = async () => (await stack.call('getActivity')).execution;

test('getInfo reports worker counts and scratch per slot, and a consumer warns of more workers than cores', async () => {
  expect(await stack.call('getInfo')).toMatchObject({
    preparation_workers: 3,
    analysis_workers: 4,
    analysis_workspace_bytes: 6 * GiB,
    import_workspace_bytes: Math.floor((56 * GiB) / 3),
  });
  const hasWarning = stack.servicesByName.analysis.logs.some(({ msg }) => msg === 'more workers than cores');
  expect(hasWarning).toBe(navigator.hardwareConcurrency < 4);
});

test('each lane runs as many tasks as it has slots, RabbitMQ reports the same count, and a queued task occupies no slot', async () => {
  for (let jobIndex = 0; jobIndex < 6; jobIndex++) await submitJob('code');
  await gates.waitUntilBlocked('code', 4);
  expect((await stack.importFile(createRandomUpload())).state).toBe('completed');
  const ids = [];
  for (let importIndex = 0; importIndex < 5; importIndex++) ids.push(await uploadBlockedImport());
  await gates.waitUntilBlocked('media', 3);

  const activity = await stack.call('getActivity');
  expect(activity.execution).toMatchObject({
    preparation: { slots: 3, occupied: 3, queued: 2 },
    analysis: { slots: 4, occupied: 4, queued: 2 },
  });
  expect(activity.items.map(({ id, state }) => [id, state])).toEqual(
    ids.map((id, index) => [id, index < 3 ? 'preparing' : 'queued']),
  );
  expect(activity.tasks.map(({ waiting_for }) => waiting_for)).toEqual([
    ...Array(7).fill(null),
    ...Array(4).fill('slot'),
  ]);

  const getQueue = (name) => callBrokerManagementApi('GET', `queues/${stack.vhost.name}/${name}`);
  await waitUntil(
    async () =>
      (await getQueue('preparation')).messages_unacknowledged === 3 &&
      (await getQueue('analysis')).messages_unacknowledged === 4,
  );
  expect((await getQueue('analysis')).consumer_details.map(({ prefetch_count }) => prefetch_count)).toEqual([
    1, 1, 1, 1,
  ]);
});

test('jobs with the same tool and input run serially, and do not block other jobs', async () => {
  const input = await createJobInput();
  const [firstJobId, secondJobId] = [await submitJob('a', input), await submitJob('a', input)];
  await submitJob('b', input);
  await Promise.all([gates.waitUntilBlocked('a'), gates.waitUntilBlocked('b')]);
  expect((await getLaneStatus()).preparation).toMatchObject({ occupied: 2, queued: 1 });
  await gates.open('a');
  expect([(await stack.waitForJob(firstJobId)).reused, (await stack.waitForJob(secondJobId)).reused]).toEqual([
    false,
    true,
  ]);
});

test('cancelImport stops only that import and its subprocess, and retryImport keeps its completed stages', async () => {
  const [cancelledImportId, otherImportId] = [await uploadBlockedImport(), await uploadBlockedImport()];
  await gates.waitUntilBlocked('media', 2);
  for (const action of ['retryImport', 'reextractImport']) {
    await expect(stack.call(action, { id: cancelledImportId })).rejects.toMatchObject({ status: 409 });
  }
  expect((await stack.call('cancelImport', { id: cancelledImportId })).state).toBe('cancelled');
  await expect.poll(() => gates.countBlocked('media'), { timeout: 2000 }).toBe(1);
  const listNonMediaStages = () =>
    stack.query("select * from stages where import_id = $1 and name <> 'media' order by name", [cancelledImportId]);
  const stagesBefore = await listNonMediaStages();

  await gates.open('media');
  await stack.waitForImport(otherImportId, 'completed');
  await stack.call('retryImport', { id: cancelledImportId });
  const { stages: stagesAfter } = await stack.waitForImport(cancelledImportId, 'completed');
  expect(stagesAfter.map(({ state }) => state)).toEqual(['completed', 'completed', 'completed', 'skipped', 'skipped']);
  expect([stagesBefore.length, await listNonMediaStages()]).toEqual([2, stagesBefore]);
  expect(
    (await stack.listItems('listImportAttempts', { id: cancelledImportId })).map(({ outcome }) => outcome),
  ).toEqual(['completed', 'cancelled']);
});

test('progress reports the phase, and a lease renewal without progress does not change its timestamp', async () => {
  const id = await uploadBlockedImport();
  await gates.waitUntilBlocked('media');
  const getProgress = async () => (await stack.call('getImport', { id })).progress;
  await waitUntil(async () => (await getProgress()).phase === 'decoding_media');
  const progressBefore = await getProgress();
  expect(progressBefore).toMatchObject({ done: 0, total: 1 });
  const getLeaseExpiry = async () =>
    (await stack.query('select lease_expires_at::text from tasks'))[0].lease_expires_at;
  const initialLeaseExpiry = await getLeaseExpiry();
  await waitUntil(async () => (await getLeaseExpiry()) !== initialLeaseExpiry);
  expect(await getProgress()).toEqual(progressBefore);
});

test('an import that waits for the archive lock reports waiting_for_writer, and getActivity does not block', async () => {
  const lockClient = await stack.pool.connect();
  await lockClient.query('begin; select from archive_state for update; lock entries, functions in exclusive mode');
  const id = await stack.uploadFile(createRandomUpload());
  await waitUntil(async () => (await stack.call('getActivity')).items[0].progress.phase === 'waiting_for_writer');
  await lockClient.query('rollback');
  lockClient.release();
  await stack.waitForImport(id, 'completed');
});

test('an active import is listed despite 5,000 newer completed imports', async () => {
  const id = await uploadBlockedImport();
  await stack.query(
    `
    insert into imports (id, name, blake3, size, options, request_id, state)
    select gen_random_uuid(), name, blake3, size, options, request_id, 'completed'
    from imports, generate_series(1, 5000) where id = $1`,
    [id],
  );
  expect((await stack.call('getActivity')).items.map((item) => item.id)).toEqual([id]);
  expect((await stack.listItems('listImports', { state: 'queued,preparing' })).map((item) => item.id)).toEqual([id]);
});

test('a duplicate or stale message is dropped, and a malformed one is dead-lettered', async () => {
  const id = await submitJob('a');
  await gates.waitUntilBlocked('a');
  const [{ id: task, dispatch }] = await stack.query('select id::int, dispatch from tasks');
  const connection = await connect(stack.settings.amqp_url);
  const channel = await connection.createConfirmChannel();
  const messageBodies = [
    { task, dispatch },
    { task, dispatch: dispatch + 1 },
    { task: 999_999, dispatch: 1 },
  ].map((body) => JSON.stringify(body));
  for (const body of [...messageBodies, 'not json']) channel.sendToQueue('preparation', Buffer.from(body));
  expect((await waitUntil(() => channel.get('unreadable', { noAck: true }))).content.toString()).toBe('not json');
  await connection.close();
  await gates.open('a');
  await stack.waitForJob(id);
  expect(await stack.listItems('listJobAttempts', { id })).toHaveLength(1);
});

test('a task survives the loss of its channel and queue and runs once, and its slot consumes again', async () => {
  const id = await submitJob('a');
  await gates.waitUntilBlocked('a');
  const connections = await waitUntil(async () => {
    const openConnections = await callBrokerManagementApi('GET', `vhosts/${stack.vhost.name}/connections`);
    return openConnections.length >= 4 && openConnections;
  });
  await callBrokerManagementApi('DELETE', `queues/${stack.vhost.name}/preparation`);
  for (const { name } of connections)
    await callBrokerManagementApi('DELETE', `connections/${encodeURIComponent(name)}`).catch(() => {});
  await stack.importFile(createRandomUpload());
  expect(await gates.countBlocked('a')).toBe(1);
  await gates.open('a');
  await stack.waitForJob(id);
  expect(await stack.listItems('listJobAttempts', { id })).toHaveLength(1);
  await Promise.all([uploadBlockedImport(), uploadBlockedImport(), uploadBlockedImport()]);
  await gates.waitUntilBlocked('media', 3);
});

test('a new import is sent as a change event on /api/events', async () => {
  const events = (await stack.client.fetch('getEvents', {})).body.pipeThrough(new TextDecoderStream());
  const id = await stack.uploadFile(createRandomUpload());
  let receivedText = '';
  for await (const text of events) {
    receivedText += text;
    if (receivedText.includes(id)) break;
  }
  expect(receivedText).toContain(`event: change\ndata: {"kind":"import","id":"${id}"}\n\n`);
});
