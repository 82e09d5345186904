import { type Database, type PageRequest, toCursorValue, toPage } from '@firmstack/database';
import type { FunctionChange, Problem, ProgramState, Side } from '@firmstack/model';
import { type RawBuilder, sql } from 'kysely';
import { selectUpgradeError } from '../analyses/upgrades.ts';
import { buildFunctionComparisonKey } from './comparisons.ts';

export interface PairedProgram {
  /** The path in the composed release. */
  path: string;
  import_id: string;
  /** The path in the import. */
  source: string;
  blake3: string;
  state: ProgramState;
  analysis: { id: string; profile: string; inventory_id: number; failed_analyzers: string[] } | null;
}

/** A stored program pair, with the current state of its analyses and of their function comparison. */
export interface ProgramPair {
  ordinal: number;
  change: FunctionChange;
  from: PairedProgram | null;
  to: PairedProgram | null;
  state: 'compared' | 'pending' | 'not_analysed' | 'incompatible' | 'failed' | 'unpaired';
  counts: Record<FunctionChange, number> | null;
  error: Problem | null;
}

function selectSideProgram(side: Side) {
  const getSideColumn = (name: string) => sql.ref(`pair.${side}_${name}`);
  return sql`lateral (
    select case when inventory_id is not null then analyses.id end as id, profile, inventory_id,
      (select jsonb_path_query_array(analyzer_failures, '$[*].analyzer') from inventories where id = inventory_id)
        as failed_analyzers,
      case when inventory_id is not null then 'completed'
        when programs.state not in ('selected', 'waiting') then programs.state
        when exists (select from tasks where subject = analysis_id and state = 'running') then 'analyzing'
        else 'queued' end as state
    from programs left join analyses on analyses.id = analysis_id
    where import_id = ${getSideColumn('import')} and md5(path) = md5(${getSideColumn('source')}) and blake3 = ${getSideColumn('blake3')}
    limit 1
  )`;
}

/** A from clause that joins each `pair` with the current program state of its sides, as `older` and `newer`. */
export const pairsWithPrograms = sql`program_pairs pair
  left join ${selectSideProgram('from')} older on true
  left join ${selectSideProgram('to')} newer on true`;

export const hasDifferentProfiles = sql`(older.id is not null and newer.id is not null and older.profile <> newer.profile)`;

function buildSideJson(side: Side, program: 'older' | 'newer') {
  return sql.raw(`case when ${side}_path is not null then json_build_object(
    'path', ${side}_path, 'import_id', ${side}_import, 'source', ${side}_source, 'blake3', ${side}_blake3,
    'state', coalesce(${program}.state, 'skipped'),
    'analysis', case when ${program}.id is not null then to_jsonb(${program}) - 'state' end) end`);
}

async function selectPairs(db: Database, comparisonId: string, condition: RawBuilder<unknown>, limit: number) {
  const { rows } = await sql<ProgramPair>`
    select ordinal, change, ${buildSideJson('from', 'older')} as from, ${buildSideJson('to', 'newer')} as to, counts,
      coalesce(comparisons.error, upgrade.error) as error,
      case when from_path is null or to_path is null then 'unpaired'
        when comparisons.state = 'completed' then 'compared'
        when comparisons.state = 'failed' then 'failed'
        when upgrade.error is not null then 'incompatible'
        when array[older.state, newer.state] <@ '{completed,queued,analyzing}' then 'pending'
        else 'not_analysed' end as state
    from ${pairsWithPrograms}
    left join comparisons on key = ${buildFunctionComparisonKey(sql.ref('older.inventory_id'), sql.ref('newer.inventory_id'))}
    left join lateral (
      select ${selectUpgradeError(sql.ref('older.id'), sql.ref('newer.id'))} as error where ${hasDifferentProfiles}
    ) upgrade on true
    where comparison_id = ${comparisonId} and (${condition})
    order by ordinal limit ${limit}`.execute(db);
  return rows;
}

export async function listChangedPrograms(db: Database, comparisonId: string, page: PageRequest) {
  const rows = await selectPairs(
    db,
    comparisonId,
    sql`change <> 'unchanged' and ordinal > ${toCursorValue(page)}`,
    page.limit + 1,
  );
  return toPage(rows, page, ({ ordinal }) => ordinal);
}

export function findProgramPairs(db: Database, comparisonId: string, ordinals: number[]) {
  return selectPairs(db, comparisonId, sql`ordinal = any(${ordinals})`, ordinals.length);
}

/** Returns the pair whose program on `side` has the hash `program`. */
export async function findPairByProgram(db: Database, comparisonId: string, side: Side, program: string) {
  return (await selectPairs(db, comparisonId, sql`${sql.ref(`${side}_blake3`)} = ${program}`, 1))[0];
}

/** Returns the pair that has `path` on `side`, or that has no program on `side` and `path` on the opposite side. */
export async function findPairByPath(db: Database, comparisonId: string, side: Side, path: string) {
  const paths = side === 'from' ? sql`from_path, to_path` : sql`to_path, from_path`;
  return (await selectPairs(db, comparisonId, sql`coalesce(${paths}) = ${path}`, 1))[0];
}

export async function countChangedPrograms(db: Database, comparisonId: string) {
  const { rows } = await sql<{ changed_programs: number; not_analysed: number }>`
    select count(*) as changed_programs, count(*) filter (
      where (from_path is not null and older.id is null) or (to_path is not null and newer.id is null)) as not_analysed
    from ${pairsWithPrograms} where comparison_id = ${comparisonId} and change <> 'unchanged'`.execute(db);
  return rows[0] ?? { changed_programs: 0, not_analysed: 0 };
}

/** Returns true while the pair waits for one of its analyses to be redone with the current profile. */
export const isUpgrading = ({ state, from, to }: ProgramPair) =>
  state === 'pending' && Boolean(from?.analysis && to?.analysis && from.analysis.profile !== to.analysis.profile);
