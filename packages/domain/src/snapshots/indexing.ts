import { type Database, type Transaction, toRecordset } from '@firmstack/database';
import { compareByPath, type Entry } from '@firmstack/model';
import { sql } from 'kysely';
import { getDirColumnValue } from './entries.ts';

const ENTRIES_PER_BATCH = 10_000;
const ENTRY_COLUMNS = 'ordinal integer, dir text, path text, has_children boolean, record json';

export function findSnapshot(db: Database, blake3: string) {
  return db.selectFrom('snapshots').selectAll().where('blake3', '=', blake3).executeTakeFirst();
}

/** Inserts the rows of a snapshot and its entries in one transaction. Does nothing if it is already indexed. */
export async function indexSnapshot(
  db: Database,
  blake3: string,
  unsortedEntries: Entry[],
  onProgress: (done: number) => void = () => {},
): Promise<void> {
  const entries = unsortedEntries.toSorted(compareByPath);
  const parentPaths = new Set(entries.map(({ path }) => getDirColumnValue(path)));
  const unreadableEntries = entries.filter(({ status }) => status !== 'ok');
  await db.transaction().execute(async (trx) => {
    const snapshotRow = await trx
      .insertInto('snapshots')
      .values({ blake3, entry_count: entries.length, unreadable_count: unreadableEntries.length })
      .onConflict((conflict) => conflict.doNothing())
      .returning('id')
      .executeTakeFirst();
    for (let startIndex = 0; snapshotRow && startIndex < entries.length; startIndex += ENTRIES_PER_BATCH) {
      const rows = entries.slice(startIndex, startIndex + ENTRIES_PER_BATCH).map(({ path, ...record }, index) => ({
        ordinal: startIndex + index + 1,
        dir: getDirColumnValue(path),
        path,
        has_children: parentPaths.has(path),
        record,
      }));
      await sql`insert into entries select ${snapshotRow.id}, * from ${toRecordset(rows, ENTRY_COLUMNS)}`.execute(trx);
      onProgress(startIndex + rows.length);
    }
  });
}

/**
 * Deletes the rows of the snapshots that no root references, so that no import reuses contents that garbage collection
 * may delete.
 */
export async function deleteUnrootedSnapshots(trx: Transaction): Promise<void> {
  await sql`
    with unrooted as (
      delete from snapshots where not exists (
        select from archive_roots, json_array_elements_text(document::json->'snapshots') rooted where rooted = blake3
      ) returning id
    )
    delete from entries where snapshot_id = any(array(select id from unrooted))`.execute(trx);
}
