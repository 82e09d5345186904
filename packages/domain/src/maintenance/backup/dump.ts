import type { Database, Transaction } from '@firmstack/database';
import { type RawBuilder, sql } from 'kysely';
import type { Submission } from '../../imports/submissions.ts';

/** Every value is in Postgres's text format, which keeps microseconds and distinguishes JSON null from SQL null. */
export type DumpedRow = Record<string, string | null>;

const ROWS_PER_BATCH = 1000;

/** Tables that a restore recomputes from the archive. A table in none of the three lists is dumped completely. */
const DERIVED_TABLES = [
  ...['archive_state', 'archive_packs', 'archive_objects', 'snapshots', 'entries', 'derivations'],
  ...['inventories', 'functions', 'function_words', 'function_trigrams', 'signed_inventories', 'signatures'],
  ...['comparisons', 'file_changes', 'program_pairs', 'function_pairs', 'planned_imports', 'inferred_names'],
];

/** Tables that describe running processes or the schema, and are not dumped. */
const TRANSIENT_TABLES = [
  ...['archive_readers', 'services', 'turns', 'maintenance', 'reservations', 'sessions'],
  ...['kysely_migration', 'kysely_migration_lock'],
];

/** Tables that are dumped in part. Omitted columns are restored with their defaults, so every task is queued. */
const PARTIAL_TABLES: Record<string, { omittedColumns?: string[]; condition?: RawBuilder<unknown> }> = {
  analyses: { omittedColumns: ['inventory_id'] },
  attempts: { condition: sql`subject not in (select id from comparisons)` },
  tasks: {
    omittedColumns: ['state', 'service_id', 'lease_expires_at', 'machine', 'booking', 'need', 'progress'],
    condition: sql`not cancelled and lane not in ('comparison', 'gateway')`,
  },
};

/** Queries for the facts in derived tables that a restore needs. Their results contain no generated integer ids. */
export const DERIVED_SUMMARY_QUERIES = {
  analysis_outputs: sql`
    select analyses.id::text, output from analyses join inventories on inventories.id = inventory_id
    order by inventories.id, 1`,
  function_comparisons: sql`
    select older.id::text as from_id, newer.id::text as to_id from comparisons
    join analyses older on older.inventory_id = from_inventory join analyses newer on newer.inventory_id = to_inventory
    order by from_inventory, to_inventory`,
  signature_sync: sql`select 'true' as requested from signed_inventories limit 1`,
};

export interface TableColumn {
  table: string;
  name: string;
  type: string;
  isPrimaryKey: boolean;
  isIdentity: boolean;
}

/** Returns each table's writable columns. Tables are in creation order, so each follows those that it references. */
export async function listTableColumns(db: Database): Promise<Map<string, TableColumn[]>> {
  const { rows } = await sql<TableColumn>`
    select relname as table, attname as name, format_type(atttypid, atttypmod) as type,
      coalesce(attnum = any(indkey), false) as "isPrimaryKey", attidentity <> '' as "isIdentity"
    from pg_class join pg_attribute on attrelid = pg_class.oid
    left join pg_index on indrelid = pg_class.oid and indisprimary
    where relnamespace = current_schema()::regnamespace and relkind = 'r'
      and attnum > 0 and not attisdropped and attgenerated = ''
    order by pg_class.oid, attnum`.execute(db);
  return Map.groupBy(rows, ({ table }) => table);
}

function selectDumpedRows(table: string, columns: TableColumn[]): RawBuilder<unknown> {
  const { omittedColumns = [], condition = sql`true` } = PARTIAL_TABLES[table] ?? {};
  const dumpedColumns = columns.filter(({ name }) => !omittedColumns.includes(name));
  // A stable order gives unchanged rows the same batches, which the next backup then need not copy.
  const primaryKeyColumns = columns.filter(({ isPrimaryKey }) => isPrimaryKey).map(({ name }) => sql.id(table, name));
  return sql`
    select ${sql.join(dumpedColumns.map(({ name }) => sql`${sql.id(name)}::text`))} from ${sql.id(table)}
    where ${condition} ${primaryKeyColumns.length > 0 ? sql`order by ${sql.join(primaryKeyColumns)}` : sql``}`;
}

/** Yields all rows that a restore cannot derive from the archive. `trx` must be repeatable read. */
export async function* dumpCatalog(trx: Transaction): AsyncGenerator<{ table: string; rows: DumpedRow[] }> {
  await sql`set local datestyle = iso`.execute(trx);
  const queries = [...(await listTableColumns(trx))]
    .filter(([table]) => !DERIVED_TABLES.includes(table) && !TRANSIENT_TABLES.includes(table))
    .map(([table, columns]) => [table, selectDumpedRows(table, columns)] as const);
  for (const [table, query] of [...queries, ...Object.entries(DERIVED_SUMMARY_QUERIES)]) {
    await sql`declare table_dump no scroll cursor for ${query}`.execute(trx);
    for (;;) {
      const { rows } = await sql<DumpedRow>`fetch ${sql.lit(ROWS_PER_BATCH)} from table_dump`.execute(trx);
      if (rows.length === 0) break;
      yield { table, rows };
    }
    await sql`close table_dump`.execute(trx);
  }
}

export async function listAppliedMigrations(db: Database): Promise<string[]> {
  const { rows } = await sql<{ name: string }>`select name from kysely_migration order by name`.execute(db);
  return rows.map(({ name }) => name);
}

/** Returns the requests that have imports whose originals are not in the archive, with only those uploads. */
export async function listUnretainedSubmissions(db: Database): Promise<Submission[]> {
  const { rows } = await sql<Submission>`
    select request_id as "requestId", null as "idempotencyKey", options,
      json_agg(json_build_object('id', id, 'name', name, 'blake3', blake3, 'size', size) order by serial) as uploads
    from imports where not exists (select from stages where import_id = imports.id and name = 'retain')
    group by request_id, options order by min(serial)`.execute(db);
  return rows;
}
