export const LANES = ['preparation', 'analysis', 'comparison'] as const;
export type Lane = (typeof LANES)[number];

/** A task's kind determines the type of record that its `subject` identifies. */
export const TASK_KINDS = [
  'preparation',
  'extraction_upgrade',
  'analysis',
  'job',
  'comparison',
  'signature_sync',
] as const;
export type TaskKind = (typeof TASK_KINDS)[number];

export const ATTEMPT_OUTCOMES = ['completed', 'failed', 'lost', 'interrupted', 'cancelled'] as const;
export type AttemptOutcome = (typeof ATTEMPT_OUTCOMES)[number];

/** The resources that can keep a queued task from starting. `workers` is the configured limit on a lane's slots. */
export const RESOURCES = ['cpu', 'memory', 'scratch', 'archive', 'io', 'workers'] as const;
export type Resource = (typeof RESOURCES)[number];

/** The resources that a task reserves on its machine. It is stored as JSON in `tasks.need`. */
export interface ResourceRequest {
  cpus: number;
  memoryBytes: number;
  scratchBytes: number;
  /** An estimate of the bytes that the task adds to the archive. */
  archiveBytes: number;
}

/** A task's progress. It is stored as JSON in `tasks.progress`. */
export interface Progress {
  phase: string;
  done: number;
  total: number | null;
  /** The bytes processed, which advance even while `done` stays at one large file. */
  bytes?: number;
  /** The function counts of an analysis, independent of what the current phase counts. */
  functions?: { done: number; total: number };
}

export const JOB_STATES = ['queued', 'running', 'completed', 'failed', 'cancelled'] as const;
export type JobState = (typeof JOB_STATES)[number];

export const SCHEDULING_MODES = ['governed', 'static'] as const;
/** These tasks are never dispatched to a lane: the gateway that receives the request runs them. */
export type GatewayTaskKind = 'archive_check' | 'archive_rebuild' | 'garbage_collection';

/** A gateway task and its progress, as the `progress` event of `/api/events` carries them. */
export type GatewayTaskProgress = Progress & { kind: GatewayTaskKind; id: string };
