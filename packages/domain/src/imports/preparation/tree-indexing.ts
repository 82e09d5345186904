import type { Entry } from '@firmstack/model';
import { type Derivation, recordDerivations } from '../../snapshots/derivations.ts';
import { indexSnapshot } from '../../snapshots/indexing.ts';
import type { Preparation } from './context.ts';

/** A stage's output, and the parts of it that later imports may reuse. */
export interface StageTree {
  snapshot: string;
  entries: Entry[];
  derivations: Derivation[];
  /** Waits until the snapshot is indexed, and meanwhile reports the indexing progress to the task. */
  waitUntilIndexed(): Promise<void>;
}

/**
 * Starts indexing in the background, possibly before the archive's commit. That is safe: no row references the index
 * until its stage is committed, and garbage collection deletes the index of a snapshot that was never committed.
 */
export function startIndexing({ db, task }: Preparation, tree: Omit<StageTree, 'waitUntilIndexed'>): StageTree {
  const progress = { phase: 'indexing', done: 0, total: tree.entries.length };
  let isAwaited = false;
  const indexingPromise = indexSnapshot(db, tree.snapshot, tree.entries, (done) => {
    progress.done = done;
    if (isAwaited) task.reportProgress({ ...progress });
  });
  // Suppress `unhandledRejection`. `waitUntilIndexed` throws the error, unless the stage fails before it is called.
  indexingPromise.catch(() => {});
  return {
    ...tree,
    waitUntilIndexed() {
      isAwaited = true;
      task.reportProgress({ ...progress });
      return indexingPromise;
    },
  };
}

/** Waits until the tree is indexed, and records its derivations for reuse. */
export async function finishIndexing({ db }: Preparation, tree: StageTree): Promise<void> {
  await tree.waitUntilIndexed();
  await recordDerivations(db, tree.snapshot, tree.derivations);
}
