import type { Database } from '@firmstack/database';
import { sql } from 'kysely';

// A root and its rows commit in one transaction, so within one statement they differ only if the database lost data.

interface InconsistentRoot {
  kind: 'import' | 'analysis' | 'job';
  id: string;
}

const selectRoots = (kind: InconsistentRoot['kind']) => sql`(
  select id::uuid, version, document::jsonb->'record' as record, document::jsonb->'snapshots' as snapshots
  from archive_roots where kind = ${kind} offset 0
) root`;

const isPrepared = sql`imports.state in ('waiting_for_analysis', 'completed')`;

/**
 * A retry or a re-extraction deletes stage rows that the root keeps until its next commit, and may then fail or be
 * cancelled. In that case `imports.changed_at` is later than the root's version; in an outdated catalog it is earlier.
 */
const lacksArchivedStage = sql`exists (
  select from jsonb_to_recordset(root.record->'stages') archived (name text, output text)
  left join stages on (stages.import_id, stages.name) = (root.id, archived.name)
  where archived.output is not null and archived.output is distinct from stages.output and (
    stages.output is not null or archived.name = 'retain' or ${isPrepared}
    or imports.state <> 'queued' and root.version > extract(epoch from imports.changed_at) * 1000000
  )
)`;

const lacksFilesOrPrograms = sql`${isPrepared} and case
  when snapshots.id is null then true
  when exists (select from programs where import_id = root.id) then false
  else exists (
    select from entries
    where snapshot_id = snapshots.id and record->>'program' is not null and record->>'blake3' is not null
  )
end`;

/** Another analysis has a result for the same input, as after an upload to an outdated catalog. */
const isDuplicate = sql`exists (
  select from analyses other
  where (other.program, other.profile, other.raw) = (root.record->>'program', root.record->>'profile', root.record->'raw')
    and other.id <> root.id and other.inventory_id is not null
)`;

/** The analysis has a `saved_output` that was never indexed, and no task or other analysis will index or replace it. */
const isAbandoned = sql`(analyses.saved_output is not null and analyses.inventory_id is null
  and not exists (select from programs where analysis_id = root.id)
  and not exists (
    select from analyses other where (other.program, other.raw) = (analyses.program, analyses.raw)
      and (other.inventory_id is not null or exists (select from tasks where subject = other.id))
  ))`;

const analysisRoots = sql`${selectRoots('analysis')}
  left join analyses using (id) left join inventories on inventories.id = analyses.inventory_id`;

/** Returns the roots whose import, analysis or job is missing from the catalog, or is older there. */
export async function listInconsistentRoots(db: Database): Promise<InconsistentRoot[]> {
  const { rows } = await sql<InconsistentRoot>`
    select 'import' as kind, root.id from ${selectRoots('import')}
    left join imports using (id) left join snapshots on snapshots.blake3 = imports.snapshot
    where imports.id is null or ${lacksArchivedStage} or ${lacksFilesOrPrograms}
    union all
    select 'analysis', root.id from ${analysisRoots}
    where analyses.id is null and not ${isDuplicate} or not root.snapshots ? inventories.output or ${isAbandoned}
    union all
    select 'job', root.id from ${selectRoots('job')} left join jobs using (id)
    where jobs.state is distinct from 'completed'`.execute(db);
  return rows;
}

/** Returns the analyses whose latest archived output is not indexed, and that no task is working on. */
export async function listUnindexedAnalysisRoots(db: Database): Promise<string[]> {
  const { rows } = await sql<{ id: string }>`
    select root.id from ${analysisRoots}
    where inventories.output is distinct from root.record->>'saved_output' and not ${isDuplicate}
      and not exists (select from tasks where subject = root.id)`.execute(db);
  return rows.map(({ id }) => id);
}

export async function listDuplicateAnalysisRoots(db: Database): Promise<string[]> {
  const { rows } = await sql<{ id: string }>`
    select root.id from ${analysisRoots} where analyses.id is null and ${isDuplicate}`.execute(db);
  return rows.map(({ id }) => id);
}
