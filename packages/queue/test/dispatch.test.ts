import { randomUUID } from 'node:crypto';
import { describe, expect, test } from 'vitest';
import { releaseQueueCapacity, reserveQueueCapacity } from '../src/queries/capacity.ts';
import { finishTask } from '../src/queries/claims.ts';
import { acquireMaintenanceLease, releaseMaintenanceLease } from '../src/queries/maintenance.ts';
import { measureLoad, reserveTaskResources } from '../src/queries/resources.ts';
import { EXPIRED_LEASE_MS, LANE, LEASE_MS, useQueue } from './support/queue.ts';

const queue = useQueue();

async function addTasks(taskCount, overrides = {}) {
  const subjects = [];
  while (subjects.length < taskCount) subjects.push(await queue.addTask(overrides));
  return subjects;
}

/** Runs `taskCount` tasks one after another on a single slot, and returns their subjects. */
async function runTasks(taskCount) {
  const subjects = [];
  while (subjects.length < taskCount) {
    const claim = await queue.claimNextTask();
    await finishTask(queue.db, claim);
    subjects.push(claim.subject);
  }
  return subjects;
}

describe('dispatching', () => {
  test('concurrent dispatchers dispatch one task for each slot of the live consumers', async () => {
    await Promise.all([queue.addConsumer(1), queue.addConsumer(2), queue.addConsumer(4, EXPIRED_LEASE_MS)]);
    await addTasks(6);
    const dispatches = (await Promise.all([1, 2, 3].map(() => queue.dispatchTasks()))).flat();
    expect(dispatches).toHaveLength(3);
    expect(new Set(dispatches.map(({ task }) => task)).size).toBe(3);
  });

  test('enqueueTasks ignores a task whose subject already has one', async () => {
    await queue.addTask({ subject: await queue.addTask() });
    expect(await queue.listTasks()).toHaveLength(1);
  });

  test('tasks with the same exclusive key run one at a time', async () => {
    await queue.addConsumer(2);
    const [, secondSubject] = await addTasks(2, { exclusive_key: 'shared' });
    const firstClaim = await queue.claimNextTask();
    expect(await queue.listTasks()).toMatchObject([{ state: 'running' }, { state: 'queued' }]);
    await finishTask(queue.db, firstClaim);
    expect(await queue.claimNextTask()).toMatchObject({ subject: secondSubject });
  });

  test('jobs are dispatched only with includeJobs', async () => {
    await queue.addConsumer(1);
    await queue.addTask({ kind: 'job' });
    expect(await queue.dispatchTasks(false)).toEqual([]);
    expect(await queue.dispatchTasks(true)).toHaveLength(1);
  });

  test('the maintenance lease has one holder, and blocks dispatches and claims', async () => {
    await queue.addConsumer(2);
    await queue.addTask();
    const [dispatch] = await queue.dispatchTasks();
    await queue.addTask();
    const holderId = randomUUID();
    expect(await acquireMaintenanceLease(queue.db, holderId, LEASE_MS)).toBe(true);
    expect(await acquireMaintenanceLease(queue.db, randomUUID(), LEASE_MS)).toBe(false);
    expect(await queue.dispatchTasks()).toEqual([]);
    expect(await queue.claimTask(dispatch)).toBeUndefined();

    await releaseMaintenanceLease(queue.db, holderId);
    expect(await queue.dispatchTasks()).toHaveLength(1);
    expect(await queue.claimTask(dispatch)).toBeDefined();
  });
});

describe('order', () => {
  test('a new fair-scheduling key alternates with an existing backlog from the next round on', async () => {
    await queue.addConsumer(1);
    const backlogSubjects = await addTasks(5, { release: 'first' });
    expect(await runTasks(2)).toEqual(backlogSubjects.slice(0, 2));
    const laterSubjects = await addTasks(2, { release: 'second' });
    expect(await runTasks(5)).toEqual([
      backlogSubjects[2],
      laterSubjects[0],
      backlogSubjects[3],
      laterSubjects[1],
      backlogSubjects[4],
    ]);
  });

  test('jobs alternate with other tasks, and run in order of priority', async () => {
    await queue.addConsumer(1);
    const jobSubjects = await addTasks(2, { kind: 'job' });
    const urgentJobSubject = await queue.addTask({ kind: 'job', priority: 1 });
    const otherSubjects = await addTasks(2);
    expect(await runTasks(5)).toEqual([
      otherSubjects[0],
      urgentJobSubject,
      otherSubjects[1],
      jobSubjects[0],
      jobSubjects[1],
    ]);
  });
});

describe('reservations', () => {
  test('concurrent requests reserve only the capacity that waiting tasks leave', async () => {
    const serviceId = await queue.addConsumer(1);
    await addTasks(2);
    await queue.claimNextTask();
    const reserveCapacity = (requestId) => reserveQueueCapacity(queue.db, requestId, serviceId, 3);
    const requestIds = Array.from({ length: 6 }, () => randomUUID());
    const results = await Promise.all(requestIds.map(reserveCapacity));
    expect(results.filter(Boolean)).toHaveLength(2);

    await releaseQueueCapacity(queue.db, requestIds[results.indexOf(true)]);
    expect([await reserveCapacity(randomUUID()), await reserveCapacity(randomUUID())]).toEqual([true, false]);
  });

  test('the reservations of an expired service use no capacity', async () => {
    const [expiredId, liveId] = [await queue.addConsumer(0, EXPIRED_LEASE_MS), await queue.addConsumer(0)];
    expect(await reserveQueueCapacity(queue.db, randomUUID(), expiredId, 1)).toBe(true);
    expect(await reserveQueueCapacity(queue.db, randomUUID(), liveId, 1)).toBe(true);
    expect(await reserveQueueCapacity(queue.db, randomUUID(), liveId, 1)).toBe(false);
  });

  test('a task sees the earlier resource reservations of running tasks on its own machine', async () => {
    await queue.addConsumer(3);
    await addTasks(4);
    const [firstClaim, secondClaim, remoteClaim] = await Promise.all(
      (await queue.dispatchTasks()).map((dispatch) => queue.claimTask(dispatch)),
    );
    const request = { cpus: 2, memoryBytes: 1, scratchBytes: 1, archiveBytes: 1 };
    const reserveResources = (claim, machine) => reserveTaskResources(queue.db, claim, machine, request);
    expect(await reserveResources(firstClaim, 'local')).toEqual([]);
    expect(await reserveResources(secondClaim, 'local')).toEqual([request]);
    expect(await reserveResources(remoteClaim, 'remote')).toEqual([]);
    // A repeated call keeps the task's position.
    expect(await reserveResources(firstClaim, 'local')).toEqual([]);
    expect(await measureLoad(queue.db, LANE, 'local', { includeJobs: true })).toEqual({ queued: 1, reservedCpus: 4 });

    await finishTask(queue.db, firstClaim);
    expect(await reserveResources(secondClaim, 'local')).toEqual([]);
  });
});
