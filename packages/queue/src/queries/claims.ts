import { addToNow, type Database, now, serializeProblem, type Tables, toAnyOperand } from '@firmstack/database';
import {
  type AttemptOutcome,
  FirmstackError,
  type Lane,
  type Problem,
  type Progress,
  type TaskKind,
  toStorableText,
} from '@firmstack/model';
import { type Expression, type ExpressionBuilder, type RawBuilder, type SqlBool, sql } from 'kysely';
import { isUnderMaintenance } from './maintenance.ts';

/** The body of a broker message. */
export interface TaskMessage {
  /** The task's id. */
  task: number;
  /** The task's dispatch counter. A message with an older value is stale. */
  dispatch: number;
}

/** A fencing token. Every write on behalf of a task checks that `attempt` is still its running attempt. */
export interface Claim {
  id: number;
  attempt: number;
  /** The stdout and stderr of a job's tool, which is stored with the attempt. */
  toolLog?: string;
}

type TaskExpressionBuilder = ExpressionBuilder<Tables, 'tasks'>;

const isCurrentAttempt = (claim: Claim) => (eb: TaskExpressionBuilder) =>
  eb.and({ 'tasks.id': claim.id, attempt: claim.attempt, state: 'running' });

const isOwnedBy = (claim: Claim) => (eb: TaskExpressionBuilder) =>
  eb.and([isCurrentAttempt(claim)(eb), eb('cancelled', '=', false), eb('lease_expires_at', '>', now)]);

export const createNotOwnerError = () =>
  new FirmstackError('not_owner', 'The task was cancelled, or another consumer has claimed it.', { kind: 'cancelled' });

/** The number of other waiting tasks in the lane, capped at 8, the maximum number of slots of a consumer. */
const backlog = sql<number>`(select count(*) from (
  select from tasks other where other.lane = tasks.lane and other.state <> 'running' and other.id <> tasks.id limit 8
) waiting)`;

export interface Claimant {
  lane: Lane;
  serviceId: string;
  leaseMs: number;
  /** A JSON object that is computed from the claimed row of `tasks`, and added to each log line of the task. */
  logFields: RawBuilder<object>;
}

/**
 * Starts a new attempt of a dispatched task. Returns undefined for a stale or duplicate message, and during
 * maintenance.
 */
export function claimTask(db: Database, { task, dispatch }: TaskMessage, claimant: Claimant) {
  const { lane, serviceId, leaseMs, logFields } = claimant;
  return db
    .updateTable('tasks')
    .set((eb) => ({
      state: 'running',
      attempt: eb('attempt', '+', 1),
      service_id: serviceId,
      lease_expires_at: addToNow(leaseMs),
      booking: null,
      need: null,
      progress: null,
      progress_at: now,
      changed_at: now,
    }))
    .where((eb) => eb.and({ id: task, dispatch, lane, state: 'dispatched' }))
    .where((eb) => eb.not(isUnderMaintenance))
    .returning(['id', 'attempt', 'kind', 'subject', 'failures', 'last_error', 'size_bytes'])
    .returning([logFields.as('log_fields'), backlog.as('backlog')])
    .$narrowType<{ kind: TaskKind }>()
    .executeTakeFirst();
}

export type ClaimedTask = NonNullable<Awaited<ReturnType<typeof claimTask>>>;

/** Extends the lease. Returns false if `claim` no longer owns the task. Pass `progress` only if it has changed. */
export async function renewLease(db: Database, claim: Claim, leaseMs: number, progress?: Progress): Promise<boolean> {
  const { numUpdatedRows } = await db
    .updateTable('tasks')
    .set({ lease_expires_at: addToNow(leaseMs) })
    .$if(progress !== undefined, (query) => query.set({ progress: JSON.stringify(progress), progress_at: now }))
    .where(isOwnedBy(claim))
    .executeTakeFirst();
  return numUpdatedRows > 0;
}

/** Fences a transaction: throws unless `claim` owns the task, and locks the task's row until the commit. */
export async function assertOwner(trx: Database, claim: Claim): Promise<void> {
  await trx
    .selectFrom('tasks')
    .select('id')
    .where(isOwnedBy(claim))
    .forUpdate()
    .executeTakeFirstOrThrow(createNotOwnerError);
}

/** Returns SQL that records an attempt for each row of the CTE `ended`, which has the columns of `tasks`. */
function buildAttemptInsert(outcome: AttemptOutcome | Expression<string>, error?: Problem, toolLog?: string) {
  return sql`
    insert into attempts (subject, host, outcome, error, log, started_at)
    select subject, (select host from services where id = service_id), ${outcome},
      ${error ? serializeProblem(error) : null}::jsonb, ${toolLog ? toStorableText(toolLog) : null}, changed_at
    -- Attempts are deleted with their subject, and a gateway task has no stored subject.
    from ended where lane <> 'gateway'`;
}

/** Deletes the task and records its attempt, as failed if `error` is set. Fences `trx` like `assertOwner`. */
export async function finishTask(trx: Database, claim: Claim, error?: Problem): Promise<void> {
  const deleteQuery = trx.deleteFrom('tasks').where(isOwnedBy(claim)).returningAll();
  const insertQuery = buildAttemptInsert(error ? 'failed' : 'completed', error, claim.toolLog);
  const { numAffectedRows } = await sql`with ended as (${deleteQuery}) ${insertQuery}`.execute(trx);
  if (!numAffectedRows) throw createNotOwnerError();
}

interface RetryOptions {
  error: Problem;
  /** Whether the attempt counts toward `MAX_FAILURES`. */
  isFailure: boolean;
  delayMs: number;
}

/** Requeues a task, or deletes it if it was cancelled. Does nothing if `claim` is not its running attempt. */
export function releaseTask(db: Database, claim: Claim, retry?: RetryOptions): Promise<void> {
  const outcome = retry ? 'failed' : 'interrupted';
  return requeueTasks(db, isCurrentAttempt(claim), outcome, retry, claim.toolLog);
}

/** Requeues the tasks whose lease has expired. A gateway task is deleted instead, because its request has failed. */
export function requeueExpiredTasks(db: Database): Promise<void> {
  const message = 'Its consumer died or stopped responding, for example because it ran out of memory.';
  const isExpired = (eb: TaskExpressionBuilder) =>
    eb.and([eb('state', '=', 'running'), eb('lease_expires_at', '<', now)]);
  return requeueTasks(db, isExpired, 'lost', {
    error: { code: 'consumer_lost', message },
    isFailure: true,
    delayMs: 0,
  });
}

async function requeueTasks(
  db: Database,
  filter: (eb: TaskExpressionBuilder) => Expression<SqlBool>,
  outcome: AttemptOutcome,
  retry?: RetryOptions,
  toolLog?: string,
): Promise<void> {
  const recordedOutcome = sql<string>`case when cancelled then 'cancelled' else ${outcome} end`;
  await sql`
    with ended as ${db.selectFrom('tasks').selectAll().where(filter).forUpdate()},
    removed as (delete from tasks where id in (select id from ended where cancelled or lane = 'gateway')),
    requeued as (
      update tasks set state = 'queued', service_id = null, lease_expires_at = null, progress = null,
        changed_at = ${now}, not_before = ${addToNow(retry?.delayMs ?? 0)},
        failures = failures + ${retry?.isFailure ? 1 : 0},
        last_error = coalesce(${retry ? serializeProblem(retry.error) : null}::jsonb, last_error)
      where id in (select id from ended where not cancelled and lane <> 'gateway')
    )
    ${buildAttemptInsert(recordedOutcome, retry?.error, toolLog)}`.execute(db);
}

/** Deletes the subjects' waiting tasks, and marks the running ones as cancelled, which notifies their consumers. */
export async function cancelTasks(trx: Database, subjects: string[]): Promise<void> {
  // Marking first locks the rows, so none can be claimed between the two statements.
  await trx.updateTable('tasks').set({ cancelled: true }).where('subject', '=', toAnyOperand(subjects)).execute();
  await trx.deleteFrom('tasks').where('subject', '=', toAnyOperand(subjects)).where('state', '<>', 'running').execute();
}
