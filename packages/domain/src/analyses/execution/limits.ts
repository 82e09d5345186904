import type { Config } from '@firmstack/config';
import { type AnalysisLimits, getDefaultLimits } from '@firmstack/ghidra';
import { MiB } from '@firmstack/model';
import type { ClaimedTask, ResourceEstimate } from '@firmstack/queue';
import { JOB_RESOURCE_ESTIMATE } from '../../jobs/execution/handler.ts';

/** Memory use outside the Java heap: the JVM's overhead, and each decompiler process. */
const JVM_OVERHEAD_BYTES = 256 * MiB;
const DECOMPILER_BYTES = 64 * MiB;
/** Scratch space that is independent of the program: the function and type databases that Ghidra unpacks. */
const JVM_SCRATCH_BYTES = 320 * MiB;
/**
 * Bytes of Ghidra database and inventory per byte of program: uncompressed in scratch, and compressed in the archive.
 */
const SCRATCH_BYTES_PER_PROGRAM_BYTE = 64;
const ARCHIVE_BYTES_PER_PROGRAM_BYTE = 8;

export function estimateAnalysisResources(config: Config, { kind, size_bytes }: ClaimedTask): ResourceEstimate {
  if (kind === 'job') return JOB_RESOURCE_ESTIMATE;
  const { maxHeapBytes, maxCpu } = getAnalysisLimits(config, size_bytes);
  return {
    // A small program spends most of its time in auto-analysis, which keeps no more than two cores busy.
    cpus: config.max_cpu ?? Math.min(maxCpu, 2 + Math.floor(size_bytes / MiB) * 2),
    memoryBytes: maxHeapBytes + JVM_OVERHEAD_BYTES + maxCpu * DECOMPILER_BYTES,
    scratchBytes: JVM_SCRATCH_BYTES + size_bytes * SCRATCH_BYTES_PER_PROGRAM_BYTE,
    archiveBytes: size_bytes * ARCHIVE_BYTES_PER_PROGRAM_BYTE,
  };
}

export function getAnalysisLimits(config: Config, programBytes: number): AnalysisLimits {
  const defaults = getDefaultLimits({ programBytes, workerCount: config.analysis_workers });
  return {
    maxHeapBytes: config.max_heap ?? defaults.maxHeapBytes,
    maxCpu: config.max_cpu ?? defaults.maxCpu,
    analysisTimeoutMs: config.analysis_timeout ?? defaults.analysisTimeoutMs,
    functionTimeoutMs: config.function_timeout,
  };
}
