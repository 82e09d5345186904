import type {
  AttemptOutcome,
  GatewayTaskKind,
  Lane,
  Problem,
  Progress,
  Resource,
  ResourceRequest,
  TaskKind,
} from '@firmstack/model';
import type { Generated } from 'kysely';
import type { OptionalJson } from './columns.ts';

export type Role = 'gateway' | Lane;

export interface TaskTables {
  services: { id: string; role: Role; host: string; slots: number; limited_by: Resource | null; expires_at: Date };
  tasks: {
    id: Generated<number>;
    kind: TaskKind | GatewayTaskKind;
    subject: string;
    /** `gateway` for a task that is never dispatched. */
    lane: Role;
    /** The fair-scheduling key. Tasks with different keys are dispatched round-robin. */
    release: string;
    /** Tasks of a lane with the same key never run concurrently. */
    exclusive_key: string;
    priority: Generated<number>;
    /** The round-robin round. Tasks with the same `release` get consecutive rounds in insertion order. */
    round: Generated<number>;
    size_bytes: Generated<number>;
    state: Generated<'queued' | 'dispatched' | 'running'>;
    /** A cancelled task keeps its row until its attempt has ended, because it occupies a slot until then. */
    cancelled: Generated<boolean>;
    /** Counts dispatches, so that a stale message can be recognized. */
    dispatch: Generated<number>;
    /** Counts claims. It is the fencing token. */
    attempt: Generated<number>;
    failures: Generated<number>;
    last_error: OptionalJson<Problem>;
    not_before: Generated<Date>;
    service_id: string | null;
    lease_expires_at: Date | null;
    /** The machine on which the governor has reserved resources for the running attempt. */
    machine: string | null;
    /** The sequence number of the resource reservation on `machine`. */
    booking: number | null;
    /** The reserved resources. */
    need: OptionalJson<ResourceRequest>;
    progress: OptionalJson<Progress>;
    progress_at: Date | null;
    /** When `state` last changed. */
    changed_at: Generated<Date>;
    created_at: Generated<Date>;
  };
  attempts: {
    id: Generated<number>;
    subject: string;
    host: string | null;
    outcome: AttemptOutcome;
    error: OptionalJson<Problem>;
    log: string | null;
    started_at: Date;
    finished_at: Generated<Date>;
  };
  /** For each lane, the time and round of the last dispatch, separately for jobs and for other tasks. */
  turns: { lane: Lane; is_job: boolean; served_at: Date; round: number };
  maintenance: { only_row: Generated<boolean>; holder: string; expires_at: Date };
  /** The queue positions that are reserved for uploads in progress. */
  reservations: { request_id: string; service_id: string };
}
