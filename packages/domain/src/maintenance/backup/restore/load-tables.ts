import { type Database, serializeProblem, type Transaction, toAnyOperand, toRecordset } from '@firmstack/database';
import { FirmstackError } from '@firmstack/model';
import { cancelTasks } from '@firmstack/queue';
import { sql } from 'kysely';
import {
  appendTaskInsert,
  buildFunctionComparisonInsert,
  COMPARISON_PRIORITY,
} from '../../../comparisons/comparisons.ts';
import { DERIVED_SUMMARY_QUERIES, type DumpedRow, listTableColumns, type TableColumn } from '../dump.ts';

/** Yields the batches that `dumpCatalog` produced for `table`. */
export type DumpReader = (table: string) => AsyncIterable<DumpedRow[]>;

const ROOT_TABLES = ['archive_roots', 'archive_records'] as const;

export async function isCatalogEmpty(db: Database): Promise<boolean> {
  const tables = await listTableColumns(db);
  for (const table of ['imports', 'jobs', 'analyses', 'function_names'].filter((name) => tables.has(name))) {
    if ((await sql`select from ${sql.id(table)} limit 1`.execute(db)).rows.length > 0) return false;
  }
  return true;
}

export async function findRestoredBackupId(db: Database): Promise<string | null> {
  return (await db.selectFrom('archive_state').select('restored_backup').executeTakeFirstOrThrow()).restored_backup;
}

async function loadTable(trx: Transaction, table: string, columns: TableColumn[], readDump: DumpReader): Promise<void> {
  for await (const rows of readDump(table)) {
    const dumpedColumns = columns.filter(({ name }) => rows[0]?.[name] !== undefined);
    // Conflicts in `profiles` are ignored, because a consumer that has already started has inserted its profile.
    await sql`
      insert into ${sql.id(table)} (${sql.join(dumpedColumns.map(({ name }) => sql.id(name)))}) overriding system value
      select ${sql.join(dumpedColumns.map(({ name, type }) => sql`(dumped->>${sql.lit(name)})::${sql.raw(type)}`))}
      from jsonb_array_elements(${JSON.stringify(rows)}::jsonb) dumped
      ${table === 'profiles' ? sql`on conflict do nothing` : sql``}`.execute(trx);
  }
  for (const { name } of columns.filter(({ isIdentity }) => isIdentity)) {
    await sql`select setval(pg_get_serial_sequence(${table}, ${name}), max(${sql.id(name)})) from ${sql.id(table)}`.execute(
      trx,
    );
  }
}

/** The first step of a restore, and safe to repeat. With the roots loaded, the archive can be indexed and read. */
export function loadRoots(db: Database, readDump: DumpReader): Promise<void> {
  return db.transaction().execute(async (trx) => {
    const tables = await listTableColumns(trx);
    for (const table of ROOT_TABLES) {
      await trx.deleteFrom(table).execute();
      await loadTable(trx, table, tables.get(table) ?? [], readDump);
    }
  });
}

interface CatalogDump {
  backupId: string;
  tableNames: string[];
  readDump: DumpReader;
  /** Imports that were deleted during the backup, before their uploads had been copied. */
  deletedImportIds: string[];
}

/** The last step of a restore. Snapshots and analysis outputs must be indexed, because tasks start at the commit. */
export function loadCatalog(db: Database, dump: CatalogDump): Promise<void> {
  const { backupId, tableNames, readDump, deletedImportIds } = dump;
  return db.transaction().execute(async (trx) => {
    const tables = await listTableColumns(trx);
    const unknownTable = tableNames.find((name) => !tables.has(name) && !(name in DERIVED_SUMMARY_QUERIES));
    if (unknownTable) throw new FirmstackError('bad_backup', `The backup has an unknown table "${unknownTable}".`);
    for (const [table, columns] of tables) {
      const isLoaded = ROOT_TABLES.some((name) => name === table);
      if (tableNames.includes(table) && !isLoaded) await loadTable(trx, table, columns, readDump);
    }
    await cancelTasks(trx, deletedImportIds);
    await trx.deleteFrom('imports').where('id', '=', toAnyOperand(deletedImportIds)).execute();

    for await (const rows of readDump('analysis_outputs')) {
      await sql`
        update analyses set inventory_id = inventories.id
        from ${toRecordset(rows, 'id uuid, output text')} join inventories using (output)
        where analyses.id = input.id`.execute(trx);
    }
    await failUnindexedResults(trx);
    // Names propagate along function comparisons, and `planComparisons` recreates only those of adjacent releases.
    for await (const rows of readDump('function_comparisons')) {
      const pairs = sql`select * from ${toRecordset(rows, 'from_id uuid, to_id uuid')}`;
      await appendTaskInsert(buildFunctionComparisonInsert(pairs), COMPARISON_PRIORITY.background).execute(trx);
    }
    await trx.updateTable('archive_state').set({ restored_backup: backupId }).execute();
  });
}

/** Fails the programs and imports whose damaged results could not be indexed, so that they do not appear empty. */
async function failUnindexedResults(trx: Transaction): Promise<void> {
  const createError = (message: string) => serializeProblem({ code: 'archive_damaged', message });
  await trx
    .updateTable('programs')
    .set({ state: 'failed', error: createError('The analysis is damaged in the backup. Retry the import.') })
    .where('state', '=', 'completed')
    .where('analysis_id', 'in', trx.selectFrom('analyses').select('id').where('inventory_id', 'is', null))
    .execute();
  await trx
    .updateTable('imports')
    .set({ state: 'failed', snapshot: null, error: createError('The file list is damaged in the backup. Re-extract.') })
    .where('snapshot', 'is not', null)
    .where(sql<boolean>`not exists (select from snapshots where blake3 = imports.snapshot)`)
    .execute();
}
