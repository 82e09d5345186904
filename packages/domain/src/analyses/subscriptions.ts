import { type Database, now, serializeProblem, type Transaction } from '@firmstack/database';
import type { Problem } from '@firmstack/model';
import { assertOwner, type Claim, finishTask } from '@firmstack/queue';
import { sql } from 'kysely';
import { finalizeImport } from '../imports/finalization.ts';
import { getSchedulingKey, type SchedulableImport } from '../imports/scheduling.ts';
import { analysisGapsCondition } from './analyses.ts';
import { currentProfileIdQuery, lockSubscriptions } from './profiles.ts';
import { applyAnalysisUpgrades, failAnalysisUpgrades } from './upgrades.ts';

// An analysis is identified by a program, a profile and raw image settings. The programs of any number of imports
// subscribe to it.

/**
 * Assigns an analysis to each selected program of the import: a finished one, one in progress, or a new one with its
 * task. A result with gaps is reused too, except by a program that already had it, since that is a retry.
 */
export async function subscribePrograms(trx: Transaction, subscriber: SchedulableImport, profile?: string) {
  const { rows } = await sql<{ id: string }>`select ${profile ?? currentProfileIdQuery} as id`.execute(trx);
  const profileId = rows[0]?.id;
  await sql`
    insert into analyses (program, profile, raw)
    select distinct blake3, ${profileId}, raw from programs where import_id = ${subscriber.id} and state = 'selected'
    on conflict do nothing`.execute(trx);
  await sql`
    with matched as (
      select programs.id, analyses.id as analysis_id,
        inventory_id is not null and (not ${analysisGapsCondition} or programs.analysis_id is distinct from analyses.id) as is_finished,
        exists (select from tasks where subject = analyses.id and not cancelled) as in_progress
      from programs
      join analyses on (program, profile, analyses.raw) = (programs.blake3, ${profileId}, programs.raw)
      left join inventories on inventories.id = inventory_id
      where import_id = ${subscriber.id} and state = 'selected'
    ),
    subscribed as (
      update programs set analysis_id = matched.analysis_id, reused = is_finished or in_progress,
        state = case when is_finished then 'completed' else 'waiting' end
      from matched where matched.id = programs.id
      returning programs.*
    )
    insert into tasks (kind, subject, lane, release, exclusive_key, size_bytes)
    select 'analysis', analysis_id, 'analysis', ${getSchedulingKey(subscriber)}, analysis_id, max(size)
    from subscribed where state = 'waiting' group by analysis_id
    -- Starting with the largest program leaves no slot idle at the end of a release.
    order by bool_and(stock), max(size) desc
    on conflict (subject) where not cancelled do nothing`.execute(trx);
}

/** Cancels the import's waiting programs, and returns the analyses that no other import or upgrade is waiting for. */
export async function unsubscribePrograms(trx: Transaction, importId: string): Promise<string[]> {
  const { rows } = await sql<{ analysis_id: string }>`
    with cancelled as (
      update programs set state = 'cancelled' where import_id = ${importId} and state in ('selected', 'waiting')
      returning analysis_id
    )
    select distinct analysis_id from cancelled where analysis_id is not null and not exists (
      select from programs
      where programs.analysis_id = cancelled.analysis_id and state = 'waiting' and import_id <> ${importId}
    ) and not exists (select from analysis_upgrades where new_id = cancelled.analysis_id)`.execute(trx);
  return rows.map((row) => row.analysis_id);
}

/** Sets the state of the programs that wait for analysis `id`, and returns their imports. */
async function setSubscriberState(
  trx: Transaction,
  id: string,
  state: 'selected' | 'completed' | 'failed',
  error?: Problem,
) {
  const { rows } = await sql<SchedulableImport>`
    with moved as (
      update programs set state = ${state}, error = ${error ? serializeProblem(error) : null}::jsonb
      where analysis_id = ${id} and state = 'waiting'
      returning import_id
    )
    update imports set changed_at = ${now} where id in (select import_id from moved)
    returning id, product, version`.execute(trx);
  return rows;
}

/** Records the inventory or the error of an analysis, and finalizes each import that has no other waiting program. */
export function finishAnalysis(
  db: Database,
  claim: Claim,
  id: string,
  outcome: { inventoryId: number } | { error: Problem },
) {
  const error = 'error' in outcome ? outcome.error : undefined;
  return db.transaction().execute(async (trx) => {
    await lockSubscriptions(trx);
    const { inventory_id } = await trx
      .updateTable('analyses')
      .set({ saved_output: null, ...('inventoryId' in outcome && { inventory_id: outcome.inventoryId }) })
      .where('id', '=', id)
      .returning('inventory_id')
      .executeTakeFirstOrThrow();
    // If the retry of a result with gaps fails, the previous result stays valid.
    const imports = await setSubscriberState(trx, id, inventory_id === null ? 'failed' : 'completed', error);
    await finishTask(trx, claim, error);
    for (const subscriber of imports) await finalizeImport(trx, subscriber.id);
    if (error && inventory_id === null) await failAnalysisUpgrades(trx, id, error);
    else await applyAnalysisUpgrades(trx, [id]);
  });
}

const PROFILE_MISMATCH: Problem = {
  code: 'profile_mismatch',
  message: 'The analysis consumers run different versions of Ghidra or of Firmstack.',
};

/**
 * Handles a task that was queued with a profile other than its consumer's `profile`, as after an upgrade. Returns true
 * if the analysis was changed to `profile` and can run. Returns false if its subscribers were moved to another analysis
 * and the task has ended.
 */
export function adoptProfile(db: Database, claim: Claim, id: string, profile: string): Promise<boolean> {
  return db.transaction().execute(async (trx) => {
    await lockSubscriptions(trx);
    const { numAffectedRows } = await sql`
      update analyses set profile = ${profile}, saved_output = null
      where id = ${id} and inventory_id is null and not exists (
        select from analyses duplicate where (duplicate.program, duplicate.profile, duplicate.raw) = (analyses.program, ${profile}, analyses.raw)
      )`.execute(trx);
    if (numAffectedRows) {
      await assertOwner(trx, claim);
      return true;
    }
    const imports = await setSubscriberState(trx, id, 'selected');
    await finishTask(trx, claim);
    await failAnalysisUpgrades(trx, id, PROFILE_MISMATCH);
    for (const subscriber of imports) {
      await subscribePrograms(trx, subscriber, profile);
      await finalizeImport(trx, subscriber.id);
    }
    return false;
  });
}
