import { setTimeout as sleep } from 'node:timers/promises';
import { getScratchQuotas } from '@firmstack/config';
import type { Lane, Resource, ResourceRequest } from '@firmstack/model';
import type { Admission, ResourceGrant, SlotCapacity } from '../admission.ts';
import type { ClaimedTask } from '../queries/claims.ts';
import { measureLoad, reserveTaskResources } from '../queries/resources.ts';
import type { Service } from '../service.ts';
import type { TaskControl } from '../task.ts';
import { HostMonitor } from './host-monitor.ts';
import {
  createInitialDecision,
  decideSlots,
  findShortage,
  getScratchReservation,
  type ScratchBounds,
  type SlotDecision,
} from './policy.ts';

/** The estimated resources of a task. Without `cpus`, the task gets an equal share of the cores. */
export type ResourceEstimate = Omit<ResourceRequest, 'cpus'> & { cpus?: number };

export interface GovernedLane {
  lane: Lane;
  /** The number of slots that the lane keeps under any load. */
  baseSlots: number;
  /** The maximum number of slots. */
  maxSlots: number;
  estimateResources(task: ClaimedTask): Promise<ResourceEstimate>;
}

const ADMISSION_POLL_INTERVAL_MS = 250;

/** Applies `policy.ts` to one lane of one consumer. Consumers on one machine share its resources through Postgres. */
export class Governor implements Admission {
  readonly maxSlots: number;
  readonly #service: Service;
  readonly #lane: GovernedLane;
  readonly #monitor: HostMonitor;
  readonly #scratchBounds: ScratchBounds;
  readonly #shortagesByTask = new Map<number, Resource>();
  #decision: SlotDecision;

  constructor(service: Service, lane: GovernedLane) {
    this.#scratchBounds = getScratchQuotas(service.config).governed;
    this.maxSlots = lane.maxSlots;
    this.#service = service;
    this.#lane = lane;
    this.#monitor = new HostMonitor(service.config, this.#scratchBounds.workspaceBytes);
    this.#decision = createInitialDecision(lane.baseSlots);
  }

  async getCapacity(occupied: number): Promise<SlotCapacity> {
    const { config, db } = this.#service;
    const { lane, baseSlots } = this.#lane;
    const measuredLoad = await measureLoad(db, lane, this.#monitor.machineId, {
      includeJobs: config.processing_enabled,
    });
    const [waitingFor = null] = this.#shortagesByTask.values();
    const load = { ...measuredLoad, baseSlots, maxSlots: this.maxSlots, occupied, waitingFor };
    this.#decision = decideSlots(this.#decision, load, this.#monitor.readMetrics(), performance.now());
    return { slots: this.#decision.slots, limitedBy: this.#decision.limitedBy };
  }

  async admitTask(claimedTask: ClaimedTask, { signal, reportProgress }: TaskControl): Promise<ResourceGrant> {
    const request = await this.#buildResourceRequest(claimedTask);
    try {
      for (; ; await sleep(ADMISSION_POLL_INTERVAL_MS, undefined, { signal })) {
        const earlierRequests = await reserveTaskResources(
          this.#service.db,
          claimedTask,
          this.#monitor.machineId,
          request,
        );
        const shortage = findShortage(request, earlierRequests, this.#monitor.readMetrics());
        if (!shortage) break;
        this.#shortagesByTask.set(claimedTask.id, shortage);
        reportProgress({ phase: `waiting_for_${shortage}`, done: 0, total: null });
      }
    } finally {
      this.#shortagesByTask.delete(claimedTask.id);
    }
    const { cpus, scratchBytes } = request;
    return {
      cpuCount: cpus,
      scratchQuotaBytes: scratchBytes,
      canIncreaseQuota: scratchBytes < this.#scratchBounds.workspaceBytes,
    };
  }

  async #buildResourceRequest(claimedTask: ClaimedTask): Promise<ResourceRequest> {
    const resourceEstimate = await this.#lane.estimateResources(claimedTask);
    const hasExceededQuota = claimedTask.last_error?.code === 'scratch_exceeded';
    const concurrentTaskCount = Math.min(this.maxSlots, Math.max(this.#decision.slots, claimedTask.backlog + 1));
    return {
      cpus: Math.max(1, Math.floor(this.#monitor.readMetrics().cores / concurrentTaskCount)),
      ...resourceEstimate,
      scratchBytes: getScratchReservation(resourceEstimate.scratchBytes, this.#scratchBounds, hasExceededQuota),
    };
  }
}
