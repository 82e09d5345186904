import { existsSync, readFileSync, statfsSync, statSync } from 'node:fs';
import { availableParallelism, cpus, freemem, totalmem } from 'node:os';
import { join } from 'node:path';
import type { Config } from '@firmstack/config';
import { GiB } from '@firmstack/model';
import type { HostMetrics } from './policy.ts';

const TMPFS_MAGIC = 0x01021994;
const CGROUP_ROOT = '/sys/fs/cgroup';
const MIN_SAMPLE_INTERVAL_MS = 200;

/** Reads a number from a kernel file. Which files exist depends on the kernel's build and on the container. */
function readKernelCounter(file: string, pattern: RegExp): number | undefined {
  const value = existsSync(file) ? pattern.exec(readFileSync(file, 'utf8'))?.[1] : undefined;
  return value === undefined ? undefined : Number(value);
}

/** Returns this process's memory cgroup directory, for cgroup v1 or v2. In a container, that is the mount's root. */
function findCgroupDir(): string {
  const membership = readFileSync('/proc/self/cgroup', 'utf8');
  const cgroupV1Path = /^\d+:memory:(.*)$/m.exec(membership)?.[1];
  const root = cgroupV1Path === undefined ? CGROUP_ROOT : join(CGROUP_ROOT, 'memory');
  const ownDir = join(root, cgroupV1Path ?? /^0::(.*)$/m.exec(membership)?.[1] ?? '');
  return existsSync(ownDir) ? ownDir : root;
}

/** Measures the machine's resources. Rates cover the time since the previous sample. */
export class HostMonitor {
  /** Identifies the consumers that share resources: those on one kernel, or in one cgroup if it has limits. */
  readonly machineId: string;
  readonly #config: Config;
  readonly #workspaceBytes: number;
  readonly #cgroupDir = findCgroupDir();
  readonly #memoryBytes = Math.min(totalmem(), process.constrainedMemory() || Number.POSITIVE_INFINITY);
  #counters = this.#readCounters();
  #rates = { idleCores: 0, ioPressure: 0 };

  constructor(config: Config, workspaceBytes: number) {
    this.#config = config;
    this.#workspaceBytes = workspaceBytes;
    const bootId = readFileSync('/proc/sys/kernel/random/boot_id', 'utf8').trim();
    const hasCgroupLimits = this.#memoryBytes < totalmem() || availableParallelism() < cpus().length;
    this.machineId =
      hasCgroupLimits && existsSync(this.#cgroupDir) ? `${bootId} ${statSync(this.#cgroupDir).ino}` : bootId;
  }

  readMetrics(): HostMetrics {
    const { archive_dir, archive_url, archive_reserve_bytes, scratch_dir } = this.#config;
    const scratchStats = statfsSync(scratch_dir);
    const archiveStats = archive_url ? undefined : statfsSync(archive_dir);
    const archiveCapacityBytes = archiveStats ? archiveStats.blocks * archiveStats.bsize : 0;
    this.#updateRates();
    return {
      ...this.#rates,
      cores: availableParallelism(),
      memoryBytes: this.#memoryBytes,
      availableMemoryBytes: this.#getAvailableMemoryBytes(),
      workspaceBytes: this.#workspaceBytes,
      freeScratchBytes: scratchStats.bavail * scratchStats.bsize,
      isScratchInMemory: scratchStats.type === TMPFS_MAGIC,
      freeArchiveBytes: archiveStats ? archiveStats.bavail * archiveStats.bsize : Number.POSITIVE_INFINITY,
      archiveReserveBytes: archive_reserve_bytes ?? Math.min(GiB, archiveCapacityBytes / 20),
    };
  }

  /** Counts the cgroup's page cache as available: the kernel reports it as used, but reclaims it before an OOM kill. */
  #getAvailableMemoryBytes(): number {
    if (this.#memoryBytes === totalmem()) return freemem();
    const pageCacheBytes = ['active', 'inactive'].map(
      (lruList) =>
        readKernelCounter(join(this.#cgroupDir, 'memory.stat'), new RegExp(`^${lruList}_file (\\d+)`, 'm')) ?? 0,
    );
    return Math.min(
      freemem(),
      pageCacheBytes.reduce((sum, bytes) => sum + bytes, process.availableMemory()),
    );
  }

  #updateRates(): void {
    const previous = this.#counters;
    const elapsedMs = performance.now() - previous.timestampMs;
    if (elapsedMs < MIN_SAMPLE_INTERVAL_MS) return;
    const current = this.#readCounters();
    const unusedQuotaCores = availableParallelism() - (current.cgroupBusyMs - previous.cgroupBusyMs) / elapsedMs;
    const idleCores = Math.min(unusedQuotaCores, (current.idleMs - previous.idleMs) / elapsedMs);
    this.#counters = current;
    this.#rates = { idleCores, ioPressure: (current.ioStalledMs - previous.ioStalledMs) / elapsedMs };
  }

  #readCounters() {
    return {
      timestampMs: performance.now(),
      idleMs: cpus().reduce((sum, { times }) => sum + times.idle, 0),
      ioStalledMs: (readKernelCounter('/proc/pressure/io', /^full .* total=(\d+)/m) ?? 0) / 1000,
      cgroupBusyMs: (readKernelCounter(join(this.#cgroupDir, 'cpu.stat'), /^usage_usec (\d+)/m) ?? 0) / 1000,
    };
  }
}
