import type { Database } from '@firmstack/database';
import type { Problem } from '@firmstack/model';
import { sql } from 'kysely';
import { SYNC_SUBJECT } from './signatures.ts';

interface SignatureCoverage {
  state: 'idle' | 'syncing';
  analyses: number;
  indexed_analyses: number;
  functions: number;
  indexed_functions: number;
  matched_functions: number;
  programs_not_analysed: number;
  pending_comparisons: number;
  failures: { analysis_id: string; error: Problem }[];
}

/** Computes the coverage from the stored rows, so that it is correct after any interruption. */
export function measureSignatureCoverage(db: Database): Promise<SignatureCoverage> {
  const indexedFilter = sql`filter (where signed.inventory_id is not null and error is null)`;
  const coverage = sql<SignatureCoverage>`(
    select case when exists (select from tasks where subject = ${SYNC_SUBJECT}) then 'syncing' else 'idle' end as state,
      count(*) as analyses,
      count(*) ${indexedFilter} as indexed_analyses,
      coalesce(sum(function_count), 0) as functions,
      coalesce(sum(function_count) ${indexedFilter}, 0) as indexed_functions,
      coalesce(sum(matched_count), 0) as matched_functions,
      (select count(distinct blake3) from programs where not exists (
        select from analyses where program = programs.blake3 and inventory_id is not null)) as programs_not_analysed,
      (select count(*) from tasks where kind = 'comparison' and not cancelled) as pending_comparisons,
      coalesce(json_agg(json_build_object('analysis_id', analyses.id, 'error', error))
        filter (where error is not null), '[]') as failures
    from analyses join inventories on inventories.id = inventory_id
    left join signed_inventories signed on signed.inventory_id = inventories.id
  )`;
  return db.selectFrom(coverage.as('coverage')).selectAll().executeTakeFirstOrThrow();
}
