import { type Database, toAnyOperand } from '@firmstack/database';
import { runGatewayTask, type Service } from '@firmstack/queue';
import { sql } from 'kysely';
import { countOutdatedNames } from '../annotations/name-records.ts';
import type { Stores } from '../context.ts';
import { rebuildCatalog } from './rebuild/rebuild.ts';
import { listInconsistentRoots } from './root-consistency.ts';

/** Verifies the archive. If `rebuild` is set, first restores the catalog's missing rows from the archive. */
export async function checkArchive(context: Service & Stores, { rebuild }: { rebuild: boolean }) {
  const restoredImportCount = rebuild ? await rebuildCatalog(context) : 0;
  return { ...(await verifyArchive(context)), restoredImportCount };
}

/** Verifies all contents of the archive, and that the catalog is consistent with it. Other tasks keep running. */
function verifyArchive(context: Service & Stores) {
  const { archive, db, stopSignal } = context;
  return runGatewayTask(context, 'archive_check', async (reportProgress) => {
    reportProgress({ phase: 'verifying', done: 0, total: null });
    const report = await archive.check({
      signal: stopSignal,
      onProgress: (counts) => reportProgress({ phase: 'verifying', ...counts }),
    });
    const outdatedRoots = await listInconsistentRoots(db);
    const outdatedNameCount = await countOutdatedNames(db);
    return {
      ...report,
      ok: report.ok && outdatedRoots.length === 0 && outdatedNameCount === 0,
      affectedImports: await listAffectedImports(
        db,
        report.affected.map(({ id }) => id),
      ),
      outdatedRoots,
      outdatedNameCount,
    };
  });
}

/** Returns the imports that own the import, analysis or job roots in `rootIds`. */
function listAffectedImports(db: Database, rootIds: string[]) {
  const ids = toAnyOperand(rootIds);
  return db
    .selectFrom('imports')
    .select(['id', 'name', 'product', 'version'])
    .where(sql<boolean>`id = ${ids}
      or id in (select import_id from programs where analysis_id = ${ids})
      or id in (select import_id from jobs where id = ${ids})`)
    .orderBy('serial')
    .execute();
}
