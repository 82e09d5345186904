import { randomUUID } from 'node:crypto';
import { addToNow } from '@firmstack/database';
import { expect, test, vi } from 'vitest';
import { withExclusiveAccess } from '../../src/maintenance/exclusive-access.ts';
import { openSharedDatabase } from '../support/shared-database.ts';
import { createServiceStub, insertConsumer, insertTask } from '../support/task-harness.ts';

const DISK_FULL_ERROR_JSON = JSON.stringify({ code: 'disk_full', message: 'The disk is full.' });
const PROCESSING_OFF = { processing_enabled: false };
const ARCHIVE_LIMITED_CONSUMER = { slots: 0, limited_by: 'archive' };

const db = await openSharedDatabase();
const service = createServiceStub(db);

const listLeases = () => db.selectFrom('maintenance').selectAll().execute();

test.for([
  ['a queued preparation', {}],
  ['a queued job', { task: { kind: 'job' } }],
  ['a running job with processing off', { task: { kind: 'job', state: 'running' }, settings: PROCESSING_OFF }],
  ['a running extraction upgrade', { task: { kind: 'extraction_upgrade', state: 'running' } }],
  ['a cancelled task that is still running', { task: { state: 'running', cancelled: true } }],
  ['a task that was dispatched after disk_full', { task: { state: 'dispatched', last_error: DISK_FULL_ERROR_JSON } }],
  [
    'a task whose limited consumer has expired',
    { consumer: { ...ARCHIVE_LIMITED_CONSUMER, expires_at: addToNow(-1000) } },
  ],
])('%s blocks exclusive access', async ([, { task, consumer, settings }]) => {
  await insertConsumer(db, consumer);
  await insertTask(db, task);
  const callback = vi.fn();
  await expect(withExclusiveAccess(createServiceStub(db, settings), callback)).rejects.toMatchObject({ code: 'busy' });
  expect(callback).not.toHaveBeenCalled();
  expect(await listLeases()).toEqual([]);
});

test.for([
  ['a queued job with processing off', { task: { kind: 'job' }, settings: PROCESSING_OFF }],
  ['a queued extraction upgrade', { task: { kind: 'extraction_upgrade' } }],
  ['a task that is queued after disk_full', { task: { last_error: DISK_FULL_ERROR_JSON } }],
  ['a task in a lane that has no slot for lack of archive space', { consumer: ARCHIVE_LIMITED_CONSUMER }],
  ['a running comparison', { task: { kind: 'comparison', lane: 'comparison', state: 'running' } }],
  ['a running archive check', { task: { kind: 'archive_check', lane: 'gateway', state: 'running' } }],
])('%s does not block exclusive access', async ([, { task, consumer, settings }]) => {
  await insertConsumer(db, consumer);
  await insertTask(db, task);
  expect(await withExclusiveAccess(createServiceStub(db, settings), async () => 'result')).toBe('result');
});

test('a second caller is rejected, and does not release the lease of the first', async () => {
  await withExclusiveAccess(service, async () => {
    await expect(withExclusiveAccess(service, async () => {})).rejects.toMatchObject({ code: 'busy' });
    expect(await listLeases()).toHaveLength(1);
  });
});

test('the lease is released if the callback throws', async () => {
  const error = new Error('The callback failed.');
  await expect(withExclusiveAccess(service, () => Promise.reject(error))).rejects.toBe(error);
  expect(await listLeases()).toEqual([]);
});

test('an expired lease is taken over', async () => {
  await db
    .insertInto('maintenance')
    .values({ holder: randomUUID(), expires_at: addToNow(-1000) })
    .execute();
  expect(await withExclusiveAccess(service, async () => 'result')).toBe('result');
});
