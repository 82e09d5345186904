import type { GarbageCollectionReport } from '@firmstack/archive';
import { runGatewayTask, type Service } from '@firmstack/queue';
import { deleteAnalyses, listUnusedAnalyses } from '../analyses/deletion.ts';
import type { Stores } from '../context.ts';
import { deleteUnrootedSnapshots } from '../snapshots/indexing.ts';
import { assertCatalogConsistent } from './catalog-consistency.ts';
import { withExclusiveAccess } from './exclusive-access.ts';
import { listDuplicateAnalysisRoots } from './root-consistency.ts';

/** Deletes the analyses that no import uses, and frees the space of all objects that no root references. */
export function collectGarbage(context: Service & Stores): Promise<GarbageCollectionReport> {
  const { archive, db } = context;
  return withExclusiveAccess(context, () =>
    runGatewayTask(context, 'garbage_collection', async (reportProgress) => {
      reportProgress({ phase: 'sweeping', done: 0, total: null });
      // In an outdated catalog, an analysis that no program uses may still belong to an import.
      await assertCatalogConsistent(context, 'nothing was collected');
      const unusedIds = [...(await listUnusedAnalyses(db)), ...(await listDuplicateAnalysisRoots(db))];
      await archive.deleteRoots(
        unusedIds.map((id) => ({ kind: 'analysis', id })),
        (trx) => deleteAnalyses(trx, unusedIds).then(() => deleteUnrootedSnapshots(trx)),
      );
      const report = await archive.collectGarbage({
        onProgress: (counts) => reportProgress({ phase: 'compacting', ...counts }),
      });
      // `freedBytes` is negative if compaction wrote a new pack while a reader still pins the packs that it replaces.
      return { ...report, freedBytes: Math.max(0, report.freedBytes) };
    }),
  );
}
