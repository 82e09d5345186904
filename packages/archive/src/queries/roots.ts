import type { Database, Transaction } from '@firmstack/database';
import { sql } from 'kysely';

interface RootKey {
  kind: string;
  id: string;
}

export interface RootRow extends RootKey {
  recordName: string;
  /** Increases with each replacement, so that a rebuild can identify the newest record without the database. */
  version: number;
  addedBytes: number;
  document: string;
}

const clockVersion = sql<number>`extract(epoch from clock_timestamp()) * 1000000`;

const selectRoots = (db: Database) =>
  db
    .selectFrom('archive_roots')
    .select(['kind', 'id', 'record_name as recordName', 'version', 'added_bytes as addedBytes', 'document']);

export function findRoot(db: Database, { kind, id }: RootKey): Promise<RootRow | undefined> {
  return selectRoots(db).where('kind', '=', kind).where('id', '=', id).executeTakeFirst();
}

/** Keeps the root from being replaced or removed until the transaction ends. */
export function lockRoot(trx: Transaction, { kind, id }: RootKey): Promise<RootRow | undefined> {
  return selectRoots(trx).where('kind', '=', kind).where('id', '=', id).forUpdate().executeTakeFirst();
}

export function listRoots(db: Database): Promise<RootRow[]> {
  return selectRoots(db).orderBy('version').execute();
}

/** Inserts or replaces the root, and locks it until the transaction ends. `addedBytes` accumulates over commits. */
export async function upsertRoot(
  trx: Transaction,
  root: Omit<RootRow, 'version'>,
): Promise<RootRow & { replacedRecordName: string | null }> {
  const { kind, id, recordName, addedBytes, document } = root;
  const returnedColumns = await trx
    .insertInto('archive_roots')
    .values({
      kind,
      id,
      document,
      record_name: recordName,
      added_bytes: addedBytes,
      version: clockVersion,
    })
    .onConflict((conflict) =>
      conflict.columns(['kind', 'id']).doUpdateSet({
        document: sql`excluded.document`,
        record_name: recordName,
        added_bytes: sql`archive_roots.added_bytes + excluded.added_bytes`,
        version: sql`greatest(archive_roots.version + 1, excluded.version)`,
      }),
    )
    .returning([
      'version',
      'added_bytes as addedBytes',
      // A subquery sees the table as it was before this statement.
      sql<string | null>`(select record_name from archive_roots where kind = ${kind} and id = ${id})`.as(
        'replacedRecordName',
      ),
    ])
    .executeTakeFirstOrThrow();
  return { ...root, ...returnedColumns };
}

/** Inserts a root whose version exceeds every other of its kind, even if the clock has been set back. */
export async function insertImmutableRoot(
  trx: Transaction,
  root: Omit<RootRow, 'version' | 'addedBytes'>,
): Promise<RootRow> {
  const { kind, id, recordName, document } = root;
  const version = sql<number>`greatest(${clockVersion}, (select max(version) + 1 from archive_roots where kind = ${kind}))`;
  const inserted = await trx
    .insertInto('archive_roots')
    .values({ kind, id, document, record_name: recordName, added_bytes: 0, version })
    .returning(['version', 'added_bytes as addedBytes'])
    .executeTakeFirstOrThrow();
  return { ...root, ...inserted };
}

/** Inserts or updates the root, unless the database has the same or a newer version of it. */
export async function restoreRoot(trx: Transaction, root: RootRow): Promise<void> {
  const { kind, id, version, document } = root;
  const values = { version, document, record_name: root.recordName, added_bytes: root.addedBytes };
  await trx
    .insertInto('archive_roots')
    .values({ kind, id, ...values })
    .onConflict((conflict) =>
      conflict.columns(['kind', 'id']).doUpdateSet(values).where('archive_roots.version', '<', version),
    )
    .execute();
}

/** Deletes `roots`, and returns the names of all records that were registered for them. */
export async function removeRoots(trx: Transaction, roots: RootKey[]): Promise<string[]> {
  const rootKeySql = sql<boolean>`(kind, id) in (
    select * from unnest(${roots.map(({ kind }) => kind)}::text[], ${roots.map(({ id }) => id)}::text[]))`;
  await trx.deleteFrom('archive_roots').where(rootKeySql).execute();
  return (await trx.selectFrom('archive_records').select('name').where(rootKeySql).execute()).map(({ name }) => name);
}

export async function registerRootRecord(db: Database, name: string, { kind, id }: RootKey): Promise<void> {
  await db
    .insertInto('archive_records')
    .values({ name, kind, id })
    .onConflict((conflict) => conflict.doNothing())
    .execute();
}

export async function listRegisteredRecords(db: Database): Promise<string[]> {
  return (await db.selectFrom('archive_records').select('name').execute()).map(({ name }) => name);
}

export async function unregisterRootRecords(db: Database, names: string[]): Promise<void> {
  await db.deleteFrom('archive_records').where(sql<boolean>`name = any(${names}::text[])`).execute();
}
