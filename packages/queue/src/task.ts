import type { Problem, Progress, TaskKind } from '@firmstack/model';
import type { Logger } from '@firmstack/runtime/logger';
import type { Claim } from './queries/claims.ts';

/** The context that a handler receives for a claimed task. */
export interface Task extends Claim {
  /** The id of the record that the task processes. */
  subject: string;
  /** Aborts when the task is cancelled, loses its lease, or is interrupted by a shutdown. */
  signal: AbortSignal;
  log: Logger;
  /** Empty at the start, and removed afterwards. */
  scratchDir: string;
  scratchQuotaBytes: number;
  /** Whether the task is retried with a larger quota if it exceeds `scratchQuotaBytes`. */
  canIncreaseQuota: boolean;
  /** The number of CPUs that the task should use. */
  cpuCount: number;
  reportProgress(progress: Progress): void;
}

export interface TaskHandler {
  /** Runs the task and calls `finishTask` in the transaction that commits the result. It must be safe to retry. */
  run(task: Task): Promise<void>;
  /** Records the subject's permanent failure, and calls `finishTask` in the same transaction. */
  fail(task: Task, error: Problem): Promise<void>;
}

/** The state that a slot keeps between tasks, such as a parser process or a JVM. */
export interface SlotWorker {
  handlers: Partial<Record<TaskKind, TaskHandler>>;
  close(): Promise<void>;
}

/** The cancellation signal and progress callback of a long operation. */
export type TaskControl = Pick<Task, 'signal' | 'reportProgress'>;
