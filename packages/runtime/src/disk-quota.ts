import { setTimeout as sleep } from 'node:timers/promises';
import { FirmstackError, formatSize } from '@firmstack/model';
import { measureDiskUsage } from './disk-usage.ts';

export interface DiskQuota {
  dir: string;
  limitBytes: number;
  /** The name of the writer to `dir`, such as "The tool". It starts the error message. */
  writerName: string;
  signal: AbortSignal;
}

const MIN_INTERVAL_MS = 250;

/**
 * Runs `operation`, and aborts it once `dir` uses more than `limitBytes` of disk space. The usage is measured
 * periodically and at the end, so a fast writer can exceed the limit briefly.
 */
export async function withDiskQuota<T>(quota: DiskQuota, operation: (signal: AbortSignal) => Promise<T>): Promise<T> {
  const exceededController = new AbortController();
  const endController = new AbortController();
  const polling = pollDiskUsage(quota, endController.signal).catch(
    (error) => endController.signal.aborted || exceededController.abort(error),
  );
  try {
    const result = await operation(AbortSignal.any([quota.signal, exceededController.signal]));
    await assertWithinQuota(quota);
    return result;
  } catch (error) {
    exceededController.signal.throwIfAborted();
    throw error;
  } finally {
    endController.abort();
    await polling;
  }
}

async function pollDiskUsage(quota: DiskQuota, signal: AbortSignal): Promise<never> {
  for (let intervalMs = MIN_INTERVAL_MS; ;) {
    await sleep(intervalMs, undefined, { signal });
    const startedAtMs = performance.now();
    await assertWithinQuota(quota);
    // Spend at most 5% of the time on measuring a large tree.
    intervalMs = Math.max(MIN_INTERVAL_MS, (performance.now() - startedAtMs) * 20);
  }
}

async function assertWithinQuota({ dir, limitBytes, writerName }: DiskQuota): Promise<void> {
  if ((await measureDiskUsage(dir)) > limitBytes) throw createScratchExceededError(writerName, limitBytes);
}

export function createScratchExceededError(writerName: string, limitBytes: number): FirmstackError {
  const message = `${writerName} exceeded the scratch quota of ${formatSize(limitBytes)}.`;
  return new FirmstackError('scratch_exceeded', `${message} Raise workspace_bytes, or run fewer static workers.`);
}
