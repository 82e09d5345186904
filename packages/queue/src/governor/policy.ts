import { MiB, type Resource, type ResourceRequest } from '@firmstack/model';

// The governor's policy, as pure functions of measurements. `governor.ts` takes the measurements and applies the
// results.

/** A machine's resources, within the limits of the consumer's cgroup. */
export interface HostMetrics {
  cores: number;
  idleCores: number;
  memoryBytes: number;
  availableMemoryBytes: number;
  /** The total scratch space that tasks may reserve: the setting `workspace_bytes`. */
  workspaceBytes: number;
  freeScratchBytes: number;
  /** True if `scratch_dir` is on tmpfs, so that scratch files use memory. */
  isScratchInMemory: boolean;
  /** Infinite for an archive in S3. */
  freeArchiveBytes: number;
  /** The part of `freeArchiveBytes` that must stay free. */
  archiveReserveBytes: number;
  /** The fraction of recent time, from 0 to 1, in which all runnable tasks were stalled on I/O. */
  ioPressure: number;
}

/** One consumer's view of its lane. */
export interface LaneLoad {
  /** The number of slots that the lane keeps under any load. */
  baseSlots: number;
  maxSlots: number;
  /** The number of this consumer's slots that are running a task. */
  occupied: number;
  /** The number of the lane's tasks that are ready to start. */
  queued: number;
  /** The resource that a claimed task of this consumer is waiting for. */
  waitingFor: Resource | null;
  /** The CPUs that the running tasks of all lanes have reserved on this machine. */
  reservedCpus: number;
}

export interface SlotDecision {
  slots: number;
  /** The resource that prevents another slot for queued tasks. */
  limitedBy: Resource | null;
  /** The time since which the host has been overloaded or a slot has been idle. */
  scaleDownSinceMs: number | null;
  /** The time at which a slot was last removed because of overload. */
  overloadScaleDownAtMs: number;
}

/** The fraction of memory that tasks may reserve. The rest is for the system and the services. */
const USABLE_MEMORY_RATIO = 0.9;

// Hysteresis: between the two thresholds, the load causes no slot to be added or removed.
const IO_PRESSURE_THRESHOLDS = { scaleUp: 0.3, scaleDown: 0.6 };
const AVAILABLE_MEMORY_THRESHOLD_BYTES = { scaleUp: 1024 * MiB, scaleDown: 256 * MiB };
const MIN_IDLE_CORES_TO_SCALE_UP = 0.4;
const OVERLOAD_SCALE_DOWN_DELAY_MS = 3000;
/** Longer than the delay for overload, because removing a slot also stops its parser or JVM. */
const IDLE_SCALE_DOWN_DELAY_MS = 15_000;
const SCALE_UP_COOLDOWN_MS = 5000;

export const createInitialDecision = (baseSlots: number): SlotDecision => ({
  slots: baseSlots,
  limitedBy: null,
  scaleDownSinceMs: null,
  overloadScaleDownAtMs: Number.NEGATIVE_INFINITY,
});

/** Returns the lane's next slot count. It changes by at most one, except when a full archive pauses the lane. */
export function decideSlots(previous: SlotDecision, load: LaneLoad, host: HostMetrics, nowMs: number): SlotDecision {
  const wasPaused = previous.slots === 0;
  if (host.freeArchiveBytes < host.archiveReserveBytes * (wasPaused ? 1.5 : 1)) {
    return { ...previous, slots: 0, limitedBy: 'archive', scaleDownSinceMs: null };
  }
  if (wasPaused) return { ...previous, slots: load.baseSlots, limitedBy: null };

  const { slots } = previous;
  const needsMoreSlots = load.queued > 0 && load.occupied >= slots;
  const blocker = findScaleUpBlocker(load, host) ?? (slots >= load.maxSlots ? 'workers' : null);
  if (needsMoreSlots && !blocker && nowMs - previous.overloadScaleDownAtMs >= SCALE_UP_COOLDOWN_MS) {
    return { ...previous, slots: slots + 1, limitedBy: null, scaleDownSinceMs: null };
  }

  const limitedBy = load.waitingFor ?? (needsMoreSlots ? (slots >= load.maxSlots ? 'workers' : blocker) : null);
  const hasIdleSlot = load.occupied + load.queued < slots;
  const isHostOverloaded = isOverloaded(load, host);
  if (slots <= load.baseSlots || !(hasIdleSlot || isHostOverloaded))
    return { ...previous, limitedBy, scaleDownSinceMs: null };
  const scaleDownSinceMs = previous.scaleDownSinceMs ?? nowMs;
  if (nowMs - scaleDownSinceMs < (isHostOverloaded ? OVERLOAD_SCALE_DOWN_DELAY_MS : IDLE_SCALE_DOWN_DELAY_MS)) {
    return { ...previous, limitedBy, scaleDownSinceMs };
  }
  return {
    slots: slots - 1,
    limitedBy,
    scaleDownSinceMs: null,
    overloadScaleDownAtMs: isHostOverloaded ? nowMs : previous.overloadScaleDownAtMs,
  };
}

function findScaleUpBlocker(load: LaneLoad, host: HostMetrics): Resource | null {
  if (load.waitingFor) return load.waitingFor;
  if (host.availableMemoryBytes < AVAILABLE_MEMORY_THRESHOLD_BYTES.scaleUp) return 'memory';
  if (host.ioPressure > IO_PRESSURE_THRESHOLDS.scaleUp) return 'io';
  return load.reservedCpus >= host.cores || host.idleCores < MIN_IDLE_CORES_TO_SCALE_UP ? 'cpu' : null;
}

function isOverloaded(load: LaneLoad, host: HostMetrics): boolean {
  return (
    load.reservedCpus > host.cores ||
    host.ioPressure > IO_PRESSURE_THRESHOLDS.scaleDown ||
    host.availableMemoryBytes < AVAILABLE_MEMORY_THRESHOLD_BYTES.scaleDown
  );
}

/**
 * Returns the resource that `request` must wait for, given the earlier requests on its machine, started or not.
 * Counting waiting requests keeps a large task from starving. The first request always starts, whatever its estimate.
 */
export function findShortage(
  request: ResourceRequest,
  earlierRequests: ResourceRequest[],
  host: HostMetrics,
): Resource | null {
  if (earlierRequests.length === 0) return null;
  const sumBytes = (getBytes: (request: ResourceRequest) => number) =>
    [request, ...earlierRequests].reduce((sum, item) => sum + getBytes(item), 0);
  const getMemoryBytes = ({ memoryBytes, scratchBytes }: ResourceRequest) =>
    memoryBytes + (host.isScratchInMemory ? scratchBytes : 0);
  if (sumBytes(({ archiveBytes }) => archiveBytes) > host.freeArchiveBytes - host.archiveReserveBytes) return 'archive';
  if (sumBytes(({ scratchBytes }) => scratchBytes) > host.workspaceBytes) return 'scratch';
  if (request.scratchBytes > host.freeScratchBytes) return 'scratch';
  if (sumBytes(getMemoryBytes) > host.memoryBytes * USABLE_MEMORY_RATIO) return 'memory';
  // Only half of the request must be available: few tasks reach it, and a running JVM has already allocated part of it.
  return getMemoryBytes(request) / 2 > host.availableMemoryBytes ? 'memory' : null;
}

export interface ScratchBounds {
  minBytes: number;
  firstAttemptMaxBytes: number;
  workspaceBytes: number;
}

/**
 * Returns the scratch space that a task reserves, which is also its quota. A first attempt leaves space for the other
 * lanes. A task that has exceeded its quota reserves the complete workspace, and therefore runs alone.
 */
export function getScratchReservation(estimateBytes: number, bounds: ScratchBounds, hasExceededQuota: boolean): number {
  if (hasExceededQuota) return bounds.workspaceBytes;
  return Math.min(Math.max(estimateBytes, bounds.minBytes), bounds.firstAttemptMaxBytes);
}
