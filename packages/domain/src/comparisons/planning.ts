import type { ComparisonLayer, Database } from '@firmstack/database';
import { sql } from 'kysely';
import { listOutdatedImports } from '../imports/upgrades.ts';
import { listComposedReleases, toLayers } from '../releases/composition.ts';
import { COMPARISON_PRIORITY, requestFileComparison } from './comparisons.ts';
import { runDerivedRowsTransaction } from './derived-rows.ts';
import { lockPlanning, queueChangedProgramComparisons, upgradeUncomparedPrograms } from './program-scheduling.ts';

/**
 * For each import that has ended since the last call, queues the comparisons of its product's adjacent releases and of
 * the changed programs that have become comparable. Function history and name propagation depend on these comparisons.
 * Idempotent.
 */
export async function planComparisons(db: Database): Promise<void> {
  // `changed_at` is read as text, because a Date would lose the microseconds.
  const { rows: endedImports } = await sql<{ id: string; product: string | null; changed_at: string }>`
    select id, product, changed_at::text from imports
    where state in ('completed', 'failed', 'cancelled')
      and not exists (select from planned_imports where import_id = id and changed_at = imports.changed_at)`.execute(
    db,
  );
  if (endedImports.length === 0) return;

  for (const product of new Set(endedImports.flatMap((row) => row.product ?? []))) {
    const trees = (await listComposedReleases(db, product)).map(({ imports }) => toLayers(imports));
    const outdatedImports = await listOutdatedImports(
      db,
      trees.flatMap((layers) => layers?.map(({ id }) => id) ?? []),
    );
    // Finishing an extraction upgrade updates the import's `changed_at`, so the import is planned again.
    const upgradingIds = new Set(outdatedImports.filter(({ error }) => !error).map(({ id }) => id));
    const isReady = (layers: ComparisonLayer[] | undefined): layers is ComparisonLayer[] =>
      layers?.every(({ id }) => !upgradingIds.has(id)) ?? false;
    for (const [index, to] of trees.entries()) {
      const from = trees[index - 1];
      if (isReady(from) && isReady(to))
        await requestFileComparison(db, { from, to }, { priority: COMPARISON_PRIORITY.background });
    }
  }

  const endedImportIds = endedImports.map(({ id }) => id);
  await upgradeUncomparedPrograms(db, await listFileComparisonIds(db, endedImportIds));
  await runDerivedRowsTransaction(db, async (trx) => {
    await lockPlanning(trx);
    await queueChangedProgramComparisons(trx, await listFileComparisonIds(trx, endedImportIds));
    await sql`
      insert into planned_imports
      select * from unnest(${endedImportIds}::uuid[], ${endedImports.map((row) => row.changed_at)}::timestamptz[]) planned (id, changed_at)
      where id in (select id from imports)
      on conflict (import_id) do update set changed_at = excluded.changed_at`.execute(trx);
  });
}

async function listFileComparisonIds(db: Database, importIds: string[]): Promise<string[]> {
  const rows = await db
    .selectFrom('comparisons')
    .select('id')
    .where(sql<boolean>`import_ids && ${importIds}`)
    .execute();
  return rows.map(({ id }) => id);
}
