import { MiB } from '@firmstack/model';
import type { ClaimedTask, ResourceEstimate } from '@firmstack/queue';
import { measureDiskUsageSync } from '@firmstack/runtime/disk-usage';
import { JOB_RESOURCE_ESTIMATE } from '../../jobs/execution/handler.ts';
import { getImport } from '../records.ts';
import type { PreparationContext } from './context.ts';

/** A compressed container is unpacked into scratch space, and rarely grows by more than this factor. */
const EXPANSION_FACTOR = 4;
/** The memory for the parser, the archive's buffers and the list of entries. */
const MEMORY_BYTES = 384 * MiB;
/** For a smaller upload, the apparent size is used instead of the disk usage. */
const MIN_MEASURED_BYTES = 64 * MiB;

export async function estimatePreparationResources(
  context: Pick<PreparationContext, 'db' | 'spool'>,
  task: ClaimedTask,
): Promise<ResourceEstimate> {
  if (task.kind === 'job') return JOB_RESOURCE_ESTIMATE;
  // A disk image is mostly holes, which use neither scratch nor archive space.
  const file =
    task.size_bytes > MIN_MEASURED_BYTES && context.spool.findFile(await getImport(context.db, task.subject));
  const usedBytes = file ? measureDiskUsageSync(file) : task.size_bytes;
  // `archiveBytes` is doubled because the archive stores both a compressed original and its extracted files.
  return { memoryBytes: MEMORY_BYTES, scratchBytes: usedBytes * EXPANSION_FACTOR, archiveBytes: usedBytes * 2 };
}
