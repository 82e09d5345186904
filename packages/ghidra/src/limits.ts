import { availableParallelism, totalmem } from 'node:os';
import { GiB, MiB } from '@firmstack/model';

export interface AnalysisLimits {
  maxHeapBytes: number;
  /** The maximum number of concurrent decompilers, during and after auto-analysis. */
  maxCpu: number;
  /** The timeout for loading and auto-analysis combined. */
  analysisTimeoutMs: number;
  functionTimeoutMs: number;
}

const MINUTE_MS = 60_000;
const BASE_HEAP_BYTES = 2 * GiB;
const SMALL_PROGRAM_CPU_COUNT = 4;
const HEAP_BYTES_PER_PROGRAM_BYTE = 64;

/** Returns the container's memory limit or the physical memory. Without a limit, `constrainedMemory` is 0 or huge. */
function getHostMemoryBytes(): number {
  return Math.min(totalmem(), process.constrainedMemory() || Infinity);
}

/**
 * Returns the limits for a program of `programBytes`. The scaled heap size is rounded up to a power of two, so that
 * most programs request the same size and can reuse a JVM. A large program may use every CPU: the kernel divides them
 * among the busy slots, and the last analysis still running gets all of them.
 */
export function getDefaultLimits({
  programBytes,
  workerCount,
  memoryBytes = getHostMemoryBytes(),
  cpuCount = availableParallelism(),
}: {
  programBytes: number;
  workerCount: number;
  memoryBytes?: number;
  cpuCount?: number;
}): Omit<AnalysisLimits, 'functionTimeoutMs'> {
  const baseHeapBytes = Math.max(512 * MiB, Math.min(BASE_HEAP_BYTES, memoryBytes / 2 / workerCount));
  const scaledHeapBytes = 2 ** Math.ceil(Math.log2(Math.max(1, programBytes * HEAP_BYTES_PER_PROGRAM_BYTE)));
  const heapBytes = Math.max(baseHeapBytes, Math.min(scaledHeapBytes, memoryBytes * 0.6));
  return {
    maxHeapBytes: Math.floor(heapBytes / MiB) * MiB,
    maxCpu: programBytes < MiB ? Math.min(cpuCount, SMALL_PROGRAM_CPU_COUNT) : cpuCount,
    analysisTimeoutMs: (30 + 5 * Math.ceil(programBytes / MiB)) * MINUTE_MS,
  };
}
