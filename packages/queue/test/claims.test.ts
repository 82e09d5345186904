import { describe, expect, test } from 'vitest';
import {
  assertOwner,
  cancelTasks,
  finishTask,
  releaseTask,
  renewLease,
  requeueExpiredTasks,
} from '../src/queries/claims.ts';
import { listUnclaimedDispatches, recallDispatches } from '../src/queries/dispatch.ts';
import { findGatewayTaskProgress, insertGatewayTask } from '../src/queries/gateway-tasks.ts';
import { EXPIRED_LEASE_MS, LANE, LEASE_MS, useQueue } from './support/queue.ts';

const queue = useQueue();
const PROGRESS = { phase: 'checking', done: 1, total: 2 };

async function startTask(claimOverrides = {}) {
  await queue.addConsumer(1);
  await queue.addTask();
  return queue.claimNextTask(claimOverrides);
}

async function expectNotOwner(claim) {
  expect(await renewLease(queue.db, claim, LEASE_MS)).toBe(false);
  await expect(assertOwner(queue.db, claim)).rejects.toMatchObject({ code: 'not_owner', kind: 'cancelled' });
  await expect(finishTask(queue.db, claim)).rejects.toMatchObject({ code: 'not_owner' });
}

describe('claiming', () => {
  test('only one of several concurrent deliveries of a message claims the task', async () => {
    await queue.addConsumer(1);
    const subject = await queue.addTask();
    const [dispatch] = await queue.dispatchTasks();
    const claims = await Promise.all([1, 2, 3].map(() => queue.claimTask(dispatch)));
    expect(claims.filter(Boolean)).toMatchObject([{ subject, attempt: 1 }]);
  });

  test('the message of a recalled dispatch is stale, even after the task is dispatched again', async () => {
    await queue.addConsumer(1);
    await queue.addTask();
    const [staleDispatch] = await queue.dispatchTasks();
    expect(await listUnclaimedDispatches(queue.db, LANE, LEASE_MS)).toEqual([]);
    await recallDispatches(queue.db, await listUnclaimedDispatches(queue.db, LANE, 0));
    expect(await queue.claimTask(staleDispatch)).toBeUndefined();

    const [currentDispatch] = await queue.dispatchTasks();
    await recallDispatches(queue.db, [staleDispatch]);
    expect(await queue.claimTask(staleDispatch)).toBeUndefined();
    expect(await queue.claimTask(currentDispatch)).toMatchObject({ attempt: 1 });
  });
});

describe('leases', () => {
  test('a task with a valid lease is not requeued, and its owner can finish it', async () => {
    const claim = await startTask();
    expect(await renewLease(queue.db, claim, LEASE_MS, PROGRESS)).toBe(true);
    await requeueExpiredTasks(queue.db);
    expect(await queue.listTasks()).toMatchObject([{ state: 'running', progress: PROGRESS }]);
    await finishTask(queue.db, claim);
    expect(await queue.listTasks()).toEqual([]);
    expect(await queue.listOutcomes()).toEqual(['completed']);
  });

  test('an expired lease ends ownership, and requeuing the task counts a failure', async () => {
    await expectNotOwner(await startTask({ leaseMs: EXPIRED_LEASE_MS }));
    await requeueExpiredTasks(queue.db);
    expect(await queue.listTasks()).toMatchObject([
      { state: 'queued', failures: 1, last_error: { code: 'consumer_lost' } },
    ]);
    expect(await queue.listOutcomes()).toEqual(['lost']);
  });

  test('an earlier attempt cannot renew, finish or release a task that was claimed again', async () => {
    const staleClaim = await startTask({ leaseMs: EXPIRED_LEASE_MS });
    await requeueExpiredTasks(queue.db);
    const currentClaim = await queue.claimNextTask();
    await expectNotOwner(staleClaim);
    await releaseTask(queue.db, staleClaim);
    expect(await queue.listTasks()).toMatchObject([{ state: 'running', attempt: 2 }]);
    await finishTask(queue.db, currentClaim);
    expect(await queue.listOutcomes()).toEqual(['lost', 'completed']);
  });

  test('assertOwner locks the task until its transaction ends', async () => {
    const claim = await startTask();
    const lockTask = () => queue.db.selectFrom('tasks').select('id').forUpdate().noWait().execute();
    await queue.db.transaction().execute(async (trx) => {
      await assertOwner(trx, claim);
      await expect(lockTask()).rejects.toThrow('could not obtain lock');
    });
    expect(await lockTask()).toHaveLength(1);
  });

  test('an expired gateway task is deleted instead of requeued', async () => {
    await insertGatewayTask(queue.db, 'archive_check', EXPIRED_LEASE_MS);
    const liveClaim = await insertGatewayTask(queue.db, 'garbage_collection', LEASE_MS);
    await renewLease(queue.db, liveClaim, LEASE_MS, PROGRESS);
    await requeueExpiredTasks(queue.db);
    expect(await queue.listTasks()).toMatchObject([{ id: liveClaim.id, state: 'running' }]);
    expect(await queue.listOutcomes()).toEqual([]);
    expect(await findGatewayTaskProgress(queue.db, liveClaim.id)).toMatchObject({
      kind: 'garbage_collection',
      ...PROGRESS,
    });
  });
});

describe('releasing', () => {
  test('an interrupted task is dispatched again immediately, without a failure', async () => {
    await releaseTask(queue.db, await startTask());
    expect(await queue.claimNextTask()).toMatchObject({ attempt: 2, failures: 0, last_error: null });
    expect(await queue.listOutcomes()).toEqual(['interrupted']);
  });

  test('a failed task is not dispatched during its retry delay', async () => {
    const error = { code: 'internal', message: 'Failed.' };
    await releaseTask(queue.db, await startTask(), { error, isFailure: true, delayMs: LEASE_MS });
    expect(await queue.dispatchTasks()).toEqual([]);
    expect(await queue.listTasks()).toMatchObject([{ state: 'queued', failures: 1, last_error: error }]);
    expect(await queue.listOutcomes()).toEqual(['failed']);
  });
});

describe('cancellation', () => {
  test('cancelTasks deletes queued and dispatched tasks, and no task of another subject', async () => {
    await queue.addConsumer(1);
    const subjects = [await queue.addTask(), await queue.addTask()];
    const otherSubject = await queue.addTask();
    const [dispatch] = await queue.dispatchTasks();
    await cancelTasks(queue.db, subjects);
    expect(await queue.claimTask(dispatch)).toBeUndefined();
    expect(await queue.listTasks()).toMatchObject([{ subject: otherSubject, cancelled: false }]);
  });

  test("a cancelled running task loses its owner, and blocks its subject's next task until it is released", async () => {
    const claim = await startTask();
    await cancelTasks(queue.db, [claim.subject]);
    await expectNotOwner(claim);
    await queue.addConsumer(1);
    await queue.addTask({ subject: claim.subject });
    expect(await queue.dispatchTasks()).toEqual([]);

    await releaseTask(queue.db, claim);
    expect(await queue.listOutcomes()).toEqual(['cancelled']);
    expect(await queue.claimNextTask()).toMatchObject({ subject: claim.subject, attempt: 1 });
  });
});
