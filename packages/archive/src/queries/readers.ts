import type { Database } from '@firmstack/database';
import { sql } from 'kysely';

export async function renewArchiveReader(db: Database, id: string, leaseMs: number): Promise<void> {
  const expires_at = sql<Date>`now() + ${leaseMs} * interval '1 millisecond'`;
  await db
    .insertInto('archive_readers')
    .values({ id, expires_at })
    .onConflict((conflict) => conflict.column('id').doUpdateSet({ expires_at }))
    .execute();
}

export async function deleteArchiveReader(db: Database, id: string): Promise<void> {
  await db.deleteFrom('archive_readers').where('id', '=', id).execute();
}

/** Deletes the readers whose lease has expired, and returns the ids of the others. */
export async function pruneArchiveReaders(db: Database): Promise<string[]> {
  await db.deleteFrom('archive_readers').where('expires_at', '<', sql<Date>`now()`).execute();
  return (await db.selectFrom('archive_readers').select('id').execute()).map(({ id }) => id);
}
