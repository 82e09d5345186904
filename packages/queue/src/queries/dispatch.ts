import { acquireTransactionLock, addToNow, type Database, now, toAnyOperand } from '@firmstack/database';
import type { Lane, TaskKind } from '@firmstack/model';
import { sql } from 'kysely';
import type { TaskMessage } from './claims.ts';
import { isUnderMaintenance } from './maintenance.ts';

interface NewTask {
  kind: TaskKind;
  /** The id of the record that the task processes. */
  subject: string;
  lane: Lane;
  /** The fair-scheduling key. Tasks with different keys are dispatched round-robin. */
  release: string;
  /** Tasks of a lane with the same key never run concurrently. Defaults to `subject`. */
  exclusive_key?: string;
  priority?: number;
  size_bytes?: number;
}

/** Inserts tasks, except for subjects that have one. Call it in the transaction of the change that requires them. */
export async function enqueueTasks(trx: Database, tasks: NewTask[]): Promise<void> {
  await trx
    .insertInto('tasks')
    .values(tasks.map((task) => ({ exclusive_key: task.subject, ...task })))
    .onConflict((conflict) => conflict.doNothing())
    .execute();
}

/**
 * Marks one task as dispatched for each free slot of the lane. Tasks are selected only when a slot is free, so that a
 * new fair-scheduling key or a higher priority can overtake a long queue.
 */
export function dispatchTasks(db: Database, lane: Lane, options: { includeJobs: boolean }): Promise<TaskMessage[]> {
  return db.transaction().execute(async (trx) => {
    await acquireTransactionLock(trx, `dispatch ${lane}`);
    const dispatches: TaskMessage[] = [];
    for (;;) {
      const nextDispatch = await dispatchNextTask(trx, lane, options.includeJobs);
      if (nextDispatch) dispatches.push({ task: nextDispatch.task, dispatch: nextDispatch.dispatch });
      if (!nextDispatch || nextDispatch.free <= 1) return dispatches;
    }
  });
}

/**
 * Dispatches the first task by priority and round, alternating between jobs and other tasks. The result's `free` is the
 * number of free slots before this dispatch.
 */
async function dispatchNextTask(trx: Database, lane: Lane, includeJobs: boolean) {
  const { rows } = await sql<TaskMessage & { free: number }>`
    with active as (select exclusive_key from tasks where lane = ${lane} and state <> 'queued'),
    slots as (
      select coalesce(sum(slots), 0)::integer - (select count(*) from active) as free
      from services where role = ${lane} and expires_at > ${now}
    ),
    chosen as (
      select id from unnest(${includeJobs ? [false, true] : [false]}::boolean[]) is_job
      left join (select * from turns where lane = ${lane}) turns using (is_job)
      cross join lateral (
        select id from tasks
        where lane = ${lane} and (kind = 'job') = is_job and state = 'queued' and not_before <= ${now}
          and exclusive_key not in (select exclusive_key from active)
        order by priority desc, round, id limit 1
      ) first
      where (select free from slots) > 0 and not ${isUnderMaintenance}
      order by served_at nulls first, is_job limit 1
    ),
    dispatched as (
      update tasks set state = 'dispatched', dispatch = dispatch + 1, changed_at = ${now}
      where id = (select id from chosen) and state = 'queued'
      returning *
    ),
    served as (
      insert into turns select lane, kind = 'job', ${now}, round from dispatched
      on conflict (lane, is_job) do update set served_at = excluded.served_at, round = greatest(turns.round, excluded.round)
    )
    select id as task, dispatch, (select free from slots) from dispatched`.execute(trx);
  return rows[0];
}

/** Returns the dispatches that have been unclaimed for `ageMs`. Their messages may be lost or still in the broker. */
export function listUnclaimedDispatches(db: Database, lane: Lane, ageMs: number): Promise<TaskMessage[]> {
  return db
    .selectFrom('tasks')
    .select(['id as task', 'dispatch'])
    .where((eb) => eb.and({ lane, state: 'dispatched' }))
    .where('changed_at', '<', addToNow(-ageMs))
    .execute();
}

/** Requeues dispatched tasks. If their messages arrive later, they are stale and ignored. */
export async function recallDispatches(db: Database, dispatches: TaskMessage[]): Promise<void> {
  await db
    .updateTable('tasks')
    .set({ state: 'queued', changed_at: now })
    .where('state', '=', 'dispatched')
    .where(sql`id || ':' || dispatch`, '=', toAnyOperand(dispatches.map(({ task, dispatch }) => `${task}:${dispatch}`)))
    .execute();
}
