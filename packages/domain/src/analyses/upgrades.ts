import { type Database, now, serializeProblem, type Transaction, toAnyOperand } from '@firmstack/database';
import type { Problem } from '@firmstack/model';
import { type Expression, sql } from 'kysely';
import { finalizeImport } from '../imports/finalization.ts';
import { UPGRADES_SCHEDULING_KEY } from '../imports/scheduling.ts';
import { currentProfileIdQuery, lockSubscriptions } from './profiles.ts';

// Analyses with different profiles cannot be compared, so the program with the older profile is analyzed again. Its
// imports keep the old analysis until the new one has finished, and permanently if the new one fails.

export interface ComparedAnalysis {
  id: string;
  profile: string;
  inventory_id: number;
}

/** Builds a subquery for the error of a failed upgrade of any of the analyses `ids` to the current profile. */
export const selectUpgradeError = (...ids: Expression<unknown>[]) => sql<Problem | null>`(
  select analysis_upgrades.error from analysis_upgrades join analyses replacement on replacement.id = new_id
  where old_id in (${sql.join(ids)}) and analysis_upgrades.error is not null and replacement.profile = ${currentProfileIdQuery}
  limit 1)`;

/**
 * Queues an upgrade for each analysis in `ids` that lacks the current profile. `retry` also repeats failed upgrades.
 */
export async function requestAnalysisUpgrades(db: Database, ids: string[], retry = false): Promise<void> {
  if (ids.length === 0) return;
  await db.transaction().execute(async (trx) => {
    await lockSubscriptions(trx);
    const outdatedAnalyses = sql`(
      select id, program, raw from analyses
      where id = ${toAnyOperand(ids)} and profile <> ${currentProfileIdQuery} and inventory_id is not null)`;
    await sql`
      insert into analyses (program, profile, raw) select program, ${currentProfileIdQuery}, raw from ${outdatedAnalyses} outdated
      on conflict do nothing`.execute(trx);
    const { rows } = await sql<{ new_id: string }>`
      insert into analysis_upgrades (old_id, new_id)
      select outdated.id, analyses.id from ${outdatedAnalyses} outdated join analyses using (program, raw)
      where profile = ${currentProfileIdQuery}
      on conflict (old_id) do update set new_id = excluded.new_id, error = null
      where ${retry} or analysis_upgrades.error is null or analysis_upgrades.new_id <> excluded.new_id
      returning new_id`.execute(trx);
    const newIds = rows.map(({ new_id }) => new_id);
    await sql`
      insert into tasks (kind, subject, lane, release, exclusive_key, size_bytes)
      select 'analysis', id, 'analysis', ${UPGRADES_SCHEDULING_KEY}, id, coalesce((
        select max(size) from analysis_upgrades join programs on analysis_id = old_id where new_id = analyses.id), 0)
      from analyses where id = ${toAnyOperand(newIds)} and inventory_id is null
      on conflict (subject) where not cancelled do nothing`.execute(trx);
    await applyAnalysisUpgrades(trx, newIds);
  });
}

/** Moves programs from their old analysis to each finished analysis in `newIds`. Requires `lockSubscriptions`. */
export async function applyAnalysisUpgrades(trx: Transaction, newIds: string[]): Promise<void> {
  const { rows: imports } = await sql<{ id: string; state: string }>`
    with applied as (
      delete from analysis_upgrades using analyses
      where new_id = ${toAnyOperand(newIds)} and analyses.id = new_id and inventory_id is not null
      returning old_id, new_id
    ),
    moved as (
      update programs set analysis_id = new_id from applied where analysis_id = old_id and state <> 'waiting'
      returning import_id
    )
    update imports set changed_at = ${now} where id in (select import_id from moved) returning id, state`.execute(trx);
  for (const { id, state } of imports) if (state === 'completed') await finalizeImport(trx, id);
}

export async function failAnalysisUpgrades(trx: Transaction, newId: string, error: Problem): Promise<void> {
  await trx
    .updateTable('analysis_upgrades')
    .set({ error: serializeProblem(error) })
    .where('new_id', '=', newId)
    .execute();
}

type ComparableAnalyses =
  | { state: 'ready'; pair: [ComparedAnalysis, ComparedAnalysis] }
  | { state: 'pending' }
  | { state: 'failed'; error: Problem };

/**
 * Returns finished analyses of the two programs with a common profile, and requests upgrades if the profiles differ.
 */
export async function resolveComparableAnalyses(
  db: Database,
  first: ComparedAnalysis,
  second: ComparedAnalysis,
  retry = false,
): Promise<ComparableAnalyses> {
  if (first.profile === second.profile) return { state: 'ready', pair: [first, second] };
  await requestAnalysisUpgrades(db, [first.id, second.id], retry);
  const { rows } = await sql<{ id: string; current: ComparedAnalysis | null; error: Problem | null }>`
    select id, ${selectUpgradeError(sql.ref('requested.id'))} as error, (
      select json_build_object('id', id, 'profile', profile, 'inventory_id', inventory_id) from analyses
      where (program, raw, profile) = (requested.program, requested.raw, ${currentProfileIdQuery}) and inventory_id is not null
    ) as current
    from analyses requested where id = ${toAnyOperand([first.id, second.id])}`.execute(db);
  const [currentFirst, currentSecond] = [first, second].map(({ id }) => rows.find((row) => row.id === id)?.current);
  if (currentFirst && currentSecond) return { state: 'ready', pair: [currentFirst, currentSecond] };
  const error = rows.find((row) => row.error)?.error;
  return error ? { state: 'failed', error } : { state: 'pending' };
}
