import { availableParallelism } from 'node:os';
import type { Resource } from '@firmstack/model';
import type { ClaimedTask } from './queries/claims.ts';
import type { Task, TaskControl } from './task.ts';

export interface SlotCapacity {
  slots: number;
  limitedBy: Resource | null;
}

/** The resources that an admitted task may use. */
export type ResourceGrant = Pick<Task, 'scratchQuotaBytes' | 'canIncreaseQuota' | 'cpuCount'>;

/** Decides how many of a lane's tasks run concurrently. */
export interface Admission {
  maxSlots: number;
  /** Called periodically with the number of this consumer's slots that are running a task. */
  getCapacity(occupiedSlots: number): Promise<SlotCapacity>;
  /** Resolves once the task may start. */
  admitTask(claimedTask: ClaimedTask, task: TaskControl): Promise<ResourceGrant>;
}

/** Creates an admission with a fixed number of slots, each with the same share of the CPUs and of scratch space. */
export function createStaticAdmission(slots: number, scratchQuotaBytes: number): Admission {
  const cpuCount = Math.max(1, Math.floor(availableParallelism() / slots));
  return {
    maxSlots: slots,
    getCapacity: async () => ({ slots, limitedBy: null }),
    admitTask: async () => ({ scratchQuotaBytes, cpuCount, canIncreaseQuota: false }),
  };
}
