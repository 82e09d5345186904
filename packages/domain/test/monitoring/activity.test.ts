import { addToNow } from '@firmstack/database';
import { withMaintenanceLease } from '@firmstack/queue';
import { expect, test } from 'vitest';
import { getActivity } from '../../src/monitoring/activity.ts';
import { ImportHarness } from '../support/import-harness.ts';
import { openSharedDatabase } from '../support/shared-database.ts';
import { claimSubjectTask, createServiceStub, HOUR_MS, insertConsumer, insertTask } from '../support/task-harness.ts';

const db = await openSharedDatabase();
const service = createServiceStub(db);
const imports = new ImportHarness(db);

const createDelayColumns = (code) => ({
  not_before: addToNow(HOUR_MS),
  last_error: JSON.stringify({ code, message: '' }),
});
const listWaitReasons = async (context) => (await getActivity(context, 10)).tasks.map(({ waitReason }) => waitReason);

test.for([
  ['a running task', null, { task: { state: 'running' } }],
  ['a queued task', 'slot', {}],
  ['a dispatched task', 'broker', { task: { state: 'dispatched' } }],
  ['a task in a lane without a consumer', 'consumer', { consumer: { role: 'analysis' } }],
  ['a task whose consumer has expired', 'consumer', { consumer: { expires_at: addToNow(-1000) } }],
  ['a task that is delayed after an error', 'retry', { task: createDelayColumns('tool_failed') }],
  ['a task that is delayed after disk_full', 'disk_space', { task: createDelayColumns('disk_full') }],
  ['a task in a lane that archive space limits', 'disk_space', { consumer: { slots: 0, limited_by: 'archive' } }],
  [
    'a job with processing off',
    'processing_enabled',
    { task: { kind: 'job' }, settings: { processing_enabled: false } },
  ],
  ['a preparation with processing off', 'slot', { settings: { processing_enabled: false } }],
])('the wait reason of %s is %s', async ([, expectedReason, { task, consumer, settings }]) => {
  await insertConsumer(db, consumer);
  await insertTask(db, task);
  expect(await listWaitReasons(createServiceStub(db, settings))).toEqual([expectedReason]);
});

test('the wait reason is maintenance while the maintenance lease is held', async () => {
  await insertConsumer(db);
  await insertTask(db);
  expect(await withMaintenanceLease(service, () => listWaitReasons(service))).toEqual(['maintenance']);
});

test('running imports and tasks precede older queued ones, even if the limit truncates the list', async () => {
  const ids = [await imports.submitImport(), await imports.submitImport(), await imports.submitImport()];
  await claimSubjectTask(db, ids[2]);
  const activity = await getActivity(service, 2);
  expect(activity.imports.map(({ id }) => id)).toEqual([ids[2], ids[0]]);
  expect(activity.tasks.map(({ subject }) => subject)).toEqual([ids[2], ids[0]]);
});

test("an analysis task is listed with its program's path and import", async () => {
  const id = await imports.createPreparedImport(['httpd']);
  expect((await getActivity(service, 10)).tasks).toMatchObject([{ kind: 'analysis', name: 'httpd', import_id: id }]);
});
