import type { ImmutableRootWriter } from '@firmstack/archive';
import { type Database, type Transaction, toRecordset } from '@firmstack/database';
import { sql } from 'kysely';
import type { Stores } from '../context.ts';
import { lockNames, propagateUserNames } from './propagation.ts';

// Each edit or import of names and notes adds one immutable archive root, which contains only the changed fields. The
// cost of an edit therefore does not depend on the number of names, and an edit based on an outdated database cannot
// overwrite other names.

/** An undefined field is unchanged, and null removes it. */
export interface NameChange {
  address: string;
  name?: string | null | undefined;
  note?: string | null | undefined;
}

interface NamesRecord {
  program: string;
  changes: NameChange[];
  /** If set, the record is replayed before all other records, regardless of its root's version. */
  baseline?: true;
}

/** Commits a record to the archive together with the transaction. Must be called last, under `lockNames`. */
export type NamesRecordWriter = ImmutableRootWriter<NamesRecord>;

/**
 * The rows that replaying the roots would change in `function_names`, with their values after the replay. `changes` is
 * materialized so that the sort does not copy a root's entire record with each of its changes.
 */
const outdatedNamesQuery = sql`
  with changes as materialized (
    select program, change->>'address' as address, change, case when baseline then 0 else version end as version
    from archive_roots,
      jsonb_to_record(document::jsonb->'record') record (program text, baseline boolean, changes jsonb),
      jsonb_array_elements(changes) change
    where kind = 'names'
  ),
  replayed as (
    select program, address, jsonb_object_agg(key, value order by version) as fields
    from changes, jsonb_each(change) group by program, address
  ),
  merged as (
    select program, address, name as current_name, note as current_note,
      case when fields ? 'name' then fields->>'name' else name end as name,
      case when fields ? 'note' then fields->>'note' else note end as note
    from replayed left join function_names using (program, address)
  )
  select program, address, name, note from merged where (name, note) is distinct from (current_name, current_note)`;

type NameRow = { program: string; address: string; name: string | null; note: string | null };

export async function countOutdatedNames(db: Database): Promise<number> {
  const { rows } = await sql<{ count: number }>`select count(*) from (${outdatedNamesQuery}) outdated`.execute(db);
  return rows[0]?.count ?? 0;
}

/** Replaces `rows` in `function_names`, and the names that were inferred from them. Requires `lockNames`. */
export async function replaceNames(trx: Transaction, program: string, rows: Omit<NameRow, 'program'>[]): Promise<void> {
  const addresses = rows.map(({ address }) => address);
  await sql`delete from function_names where program = ${program} and address = any(${addresses})`.execute(trx);
  await sql`
    insert into function_names select ${program}, address, name, note
    from ${toRecordset(rows, 'address text, name text, note text')}
    where name is not null or note is not null`.execute(trx);
  await propagateUserNames(trx, program, addresses);
}

/** Replays the archived name records into `function_names`. Returns the number of functions that changed. */
export async function restoreNames(trx: Transaction): Promise<number> {
  await lockNames(trx);
  const { rows } = await sql<NameRow>`${outdatedNamesQuery}`.execute(trx);
  for (const [program, programRows] of Map.groupBy(rows, (row) => row.program)) {
    await replaceNames(trx, program, programRows);
  }
  return rows.length;
}

async function listProgramsWithUnarchivedNames(db: Database): Promise<string[]> {
  return (await db.selectFrom('unarchived_names').select('program').execute()).map(({ program }) => program);
}

/** Writes the baseline record of `program`, unless another gateway already has. */
function archiveBaselineNames(db: Database, program: string, writeRecord: NamesRecordWriter): Promise<void> {
  return db.transaction().execute(async (trx) => {
    await lockNames(trx);
    const deletion = await trx.deleteFrom('unarchived_names').where('program', '=', program).executeTakeFirst();
    if (deletion.numDeletedRows === 0n) return;
    const changes = await trx
      .selectFrom('function_names')
      .select(['address', 'name', 'note'])
      .where('program', '=', program)
      .execute();
    await writeRecord(trx, { program, changes, baseline: true });
  });
}

/** Writes root records for the names and notes that exist only in the database. */
export async function archiveExistingNames({ archive, db }: Stores): Promise<void> {
  for (const program of await listProgramsWithUnarchivedNames(db)) {
    await archive.withImmutableRootWriter('names', (writeRecord) => archiveBaselineNames(db, program, writeRecord));
  }
}
