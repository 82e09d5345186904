import type { Database } from '@firmstack/database';
import { sql } from 'kysely';

/** Restricts a search to the imports of a product or of one release. An empty scope includes all imports. */
export interface SearchScope {
  product?: string | undefined;
  version?: string | undefined;
}

export interface ProgramLocation {
  import_id: string;
  import_name: string;
  product: string | null;
  version: string | null;
  path: string;
}

const MAX_LOCATIONS = 100;

export function isInScope({ product, version }: SearchScope) {
  return sql<boolean>`${product === undefined ? sql`true` : sql`product = ${product}`}
    and ${version === undefined ? sql`true` : sql`version = ${version}`}`;
}

/** Returns the locations of the programs of each analysis in `analysisIds`, newest import first. */
export async function listProgramLocations(
  db: Database,
  analysisIds: string[],
  scope: SearchScope = {},
): Promise<Map<string, ProgramLocation[]>> {
  const { rows } = await sql<{ id: string; locations: ProgramLocation[] }>`
    select requested.id, array(
      select json_build_object('import_id', import_id, 'import_name', name, 'product', product, 'version', version, 'path', path)
      from programs join imports on imports.id = import_id where analysis_id = requested.id and ${isInScope(scope)}
      order by serial desc, programs.id limit ${MAX_LOCATIONS}
    ) as locations
    from unnest(${[...new Set(analysisIds)]}::uuid[]) requested (id)`.execute(db);
  return new Map(rows.map(({ id, locations }) => [id, locations]));
}

/** Lists the imports in `scope` whose tree is one of `snapshotIds`, newest first. */
export function listSnapshotImports(db: Database, snapshotIds: number[], scope: SearchScope) {
  return db
    .selectFrom('imports')
    .innerJoin('snapshots', 'snapshots.blake3', 'snapshot')
    .select(['snapshots.id as snapshot_id', 'imports.id as import_id', 'name as import_name', 'product', 'version'])
    .where(sql<boolean>`snapshots.id = any(${snapshotIds}) and ${isInScope(scope)}`)
    .orderBy('serial', 'desc')
    .execute();
}

export function countNotIndexed(db: Database, scope: SearchScope) {
  type Counts = Record<'imports' | 'entries' | 'programs_pending' | 'programs_not_analysed' | 'functions', number>;
  const counts = sql<Counts>`(
    select * from (
      select count(*) filter (where snapshot is null) as imports, coalesce(sum(unreadable_count), 0) as entries
      from imports left join snapshots on snapshots.blake3 = snapshot where ${isInScope(scope)}
    ) files, (
      select count(*) filter (where programs.state in ('selected', 'waiting')) as programs_pending,
        count(*) filter (where programs.state in ('skipped', 'failed', 'cancelled')) as programs_not_analysed,
        coalesce(sum(gap_count), 0) as functions
      from programs join imports on imports.id = import_id
      left join analyses on analyses.id = analysis_id left join inventories on inventories.id = inventory_id
      where ${isInScope(scope)}
    ) code
  )`;
  return db.selectFrom(counts.as('counts')).selectAll().executeTakeFirstOrThrow();
}
