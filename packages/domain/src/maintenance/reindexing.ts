import type { Root } from '@firmstack/archive';
import { hasErrorCode } from '@firmstack/model';
import type { TaskControl } from '@firmstack/queue';
import pMap from 'p-map';
import { indexAnalysisOutput } from '../analyses/output-indexing.ts';
import type { Stores } from '../context.ts';
import { findSnapshot, indexSnapshot } from '../snapshots/indexing.ts';

const INDEXING_CONCURRENCY = 4;

/** One damaged root must not prevent the restoration of the others. `check` reports it. */
function ignoreDamageError(error: unknown): undefined {
  if (!hasErrorCode(error, 'archive_damaged', 'blob_not_found')) throw error;
}

function indexConcurrently<T>(
  snapshots: string[],
  indexItem: (snapshot: string) => Promise<T>,
  phase: string,
  task: TaskControl,
) {
  let done = 0;
  const indexAndReport = async (snapshot: string) => {
    const result = await indexItem(snapshot).catch(ignoreDamageError);
    task.reportProgress({ phase, done: ++done, total: snapshots.length });
    return result;
  };
  return pMap(snapshots, indexAndReport, { concurrency: INDEXING_CONCURRENCY, signal: task.signal });
}

/** Indexes the readable snapshots of imports and jobs that are not indexed yet. */
export async function indexSnapshots({ archive, db }: Stores, roots: Root[], task: TaskControl): Promise<void> {
  const snapshots = new Set(roots.flatMap(({ kind, snapshots }) => (kind === 'analysis' ? [] : snapshots)));
  const indexItem = async (snapshot: string) => {
    if (await findSnapshot(db, snapshot)) return;
    await indexSnapshot(db, snapshot, await Array.fromAsync(archive.readSnapshot(snapshot)));
  };
  await indexConcurrently([...snapshots], indexItem, 'indexing_files', task);
}

/** Returns the inventory id of each output, or undefined for one that is damaged. */
export function indexAnalysisOutputs(
  stores: Stores,
  outputs: string[],
  task: TaskControl,
): Promise<(number | undefined)[]> {
  const indexItem = (output: string) => indexAnalysisOutput(stores, { ...task, reportProgress() {} }, output);
  return indexConcurrently(outputs, indexItem, 'indexing_functions', task);
}
