import { FirmstackError, getErrorMessage, type Problem, toFirmstackError } from '@firmstack/model';
import pRetry from 'p-retry';
import { type ClaimedTask, releaseTask } from './queries/claims.ts';
import type { Service } from './service.ts';
import type { Task, TaskHandler } from './task.ts';

export const MAX_FAILURES = 5;

const RECORD_FAILURE_RETRY_DELAY_MS = 250;

/** Runs a claimed task. If the handler throws, it requeues or fails the task according to the error's kind. */
export async function attemptTask(
  service: Service,
  handler: TaskHandler,
  task: Task,
  claimedTask: ClaimedTask,
  leaseSignal: AbortSignal,
): Promise<void> {
  const startedAtMs = performance.now();
  try {
    // Checked at the start, because a task that crashes its consumer never reaches `recordFailure`.
    if (claimedTask.failures >= MAX_FAILURES && claimedTask.last_error)
      throw createAttemptsExhaustedError(claimedTask.last_error);
    task.log.debug('task started');
    await handler.run(task);
    task.log.info({ duration_ms: Math.round(performance.now() - startedAtMs) }, 'task completed');
  } catch (thrown) {
    const error = toFirmstackError(task.signal.aborted ? task.signal.reason : thrown);
    const logFields = error.code === 'internal' ? { err: error.cause } : { code: error.code, error: error.message };
    if (error.kind === 'cancelled') task.log.info(logFields, 'task stopped');
    else task.log.warn(logFields, error.kind === 'permanent' ? 'task failed' : 'task failed and will be retried');

    // Retry `recordFailure`, because Postgres may be down. If the outage lasts, the lease expires and the task is
    // requeued.
    await pRetry(() => recordFailure(service, handler, task, claimedTask, error), {
      retries: Number.POSITIVE_INFINITY,
      factor: 1,
      minTimeout: RECORD_FAILURE_RETRY_DELAY_MS,
      shouldRetry: () => !leaseSignal.aborted && !service.stopSignal.aborted,
    }).catch((cause) => task.log.debug({ error: getErrorMessage(cause) }, 'failed to record the outcome of a task'));
  }
}

async function recordFailure(
  { db, config }: Service,
  handler: TaskHandler,
  task: Task,
  { failures }: ClaimedTask,
  error: FirmstackError,
): Promise<void> {
  if (error.kind === 'cancelled') return releaseTask(db, task);
  if (error.code === 'disk_full') {
    return releaseTask(db, task, { error, isFailure: false, delayMs: config.lease_duration / 2 });
  }
  if (error.kind === 'retryable' && failures + 1 < MAX_FAILURES) {
    // With the default lease: after 1, 4, 16 and 64 seconds.
    return releaseTask(db, task, { error, isFailure: true, delayMs: (config.lease_duration / 20) * 4 ** failures });
  }
  await handler
    .fail(task, error.kind === 'retryable' ? createAttemptsExhaustedError(error) : error)
    .catch((failError) => {
      if (toFirmstackError(failError).kind !== 'cancelled') throw failError;
      return releaseTask(db, task);
    });
}

function createAttemptsExhaustedError({ code, message }: Problem): FirmstackError {
  return new FirmstackError(code, `Given up after ${MAX_FAILURES} attempts. ${message}`);
}
