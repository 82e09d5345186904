import { type Database, type Transaction, toAnyOperand } from '@firmstack/database';
import { FirmstackError } from '@firmstack/model';
import type { Service } from '@firmstack/queue';
import { sql } from 'kysely';
import { deleteAnalyses } from '../analyses/deletion.ts';
import { lockSubscriptions } from '../analyses/profiles.ts';
import type { Stores } from '../context.ts';
import { assertCatalogConsistent } from '../maintenance/catalog-consistency.ts';
import { withExclusiveAccess } from '../maintenance/exclusive-access.ts';
import { deleteUnrootedSnapshots } from '../snapshots/indexing.ts';
import type { Spool } from './intake/spool.ts';
import { isActiveImportState, lockImport } from './lifecycle.ts';
import { getImport } from './records.ts';

interface OwnedRoot {
  kind: 'import' | 'analysis' | 'job';
  id: string;
}

/** Deletes an inactive import, its jobs and its unshared analyses. The next garbage collection frees the space. */
export async function deleteImport(context: Service & Stores & { spool: Spool }, id: string): Promise<void> {
  const { archive, db, spool } = context;
  const importRecord = await getImport(db, id);
  await withExclusiveAccess(context, async () => {
    const roots = await listOwnedRoots(db, id);
    // In an outdated catalog, an analysis may also belong to an import that has no row.
    if (roots.some(({ kind }) => kind === 'analysis')) await assertCatalogConsistent(context, 'nothing was deleted');
    await archive.deleteRoots(roots, async (trx) => {
      await deleteImportRows(trx, id, roots);
      await deleteUnrootedSnapshots(trx);
      // Discard the upload before the commit. Otherwise spool recovery could find it without a row and import it again.
      await spool.discard(importRecord);
    });
  });
}

/** Returns the roots of the import, of its jobs, and of the analyses that no other import uses. */
async function listOwnedRoots(db: Database, importId: string): Promise<OwnedRoot[]> {
  const { rows } = await sql<OwnedRoot>`
    select 'import' as kind, ${importId}::uuid as id
    union select 'job', id from jobs where import_id = ${importId}
    union select 'analysis', analysis_id from programs own
    where import_id = ${importId} and analysis_id is not null
      and not exists (select from programs where analysis_id = own.analysis_id and import_id <> ${importId})`.execute(
    db,
  );
  return rows;
}

/**
 * Throws `busy` if the import is active, if one of `roots` has a task, or if `roots` is outdated. `withExclusiveAccess`
 * does not rule these out, because it ignores tasks that are paused or waiting for disk space.
 */
async function deleteImportRows(trx: Transaction, id: string, roots: OwnedRoot[]): Promise<void> {
  const rootIds = roots.map((root) => root.id);
  await lockSubscriptions(trx);
  const { state } = await lockImport(trx, id);
  await trx
    .deleteFrom('tasks')
    .where((eb) => eb.and({ subject: id, kind: 'extraction_upgrade', state: 'queued' }))
    .execute();
  const task = await trx
    .selectFrom('tasks')
    .select('id')
    .where('subject', '=', toAnyOperand(rootIds))
    .limit(1)
    .executeTakeFirst();
  const currentRootIds = new Set((await listOwnedRoots(trx, id)).map((root) => root.id));
  if (task || isActiveImportState(state) || currentRootIds.symmetricDifference(new Set(rootIds)).size > 0) {
    throw new FirmstackError('busy', 'This import has pending tasks. Cancel the import or its jobs first.');
  }
  await trx.deleteFrom('imports').where('id', '=', id).execute();
  await deleteAnalyses(trx, rootIds);
}
