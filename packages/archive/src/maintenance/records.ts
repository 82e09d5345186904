import type { Database, Transaction } from '@firmstack/database';
import pMap, { pMapSkip } from 'p-map';
import { listRegisteredRecords, lockRoot, type RootRow } from '../queries/roots.ts';
import { listArchiveFiles, type Storage } from '../storage/storage.ts';
import { isPublished, publishRecord } from '../write/records.ts';

/** Lists the root records in storage, those registered in the database, and the stored ones that are not registered. */
export async function classifyRecords(db: Database, storage: Storage) {
  // Storage is listed first, because a record is registered before it is written.
  const storedRecords = (await listArchiveFiles(storage, 'roots')).map(({ name }) => name);
  const registeredRecords = new Set(await listRegisteredRecords(db));
  const unknownRecords: string[] = [];
  // Read the record again, because a replaced one may have been removed and unregistered between the two listings.
  for (const name of storedRecords)
    if (!registeredRecords.has(name) && (await storage.get(name))) unknownRecords.push(name);
  return { storedRecords, registeredRecords, unknownRecords };
}

/** Returns the roots whose record is missing or damaged. */
export function listUnpublishedRoots(storage: Storage, roots: RootRow[]): Promise<RootRow[]> {
  return pMap(roots, async (row) => ((await isPublished(storage, row)) ? pMapSkip : row), { concurrency: 8 });
}

/** Writes the root's record again. Returns false if the root was replaced or deleted after `row` was read. */
export async function republishRecord(trx: Transaction, storage: Storage, row: RootRow): Promise<boolean> {
  if ((await lockRoot(trx, row))?.recordName !== row.recordName) return false;
  await publishRecord(storage, row);
  return true;
}
