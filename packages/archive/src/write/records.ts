import { encodeRootRecord } from '../format/root.ts';
import type { RootRow } from '../queries/roots.ts';
import { createUnreliableStorageError, type Storage } from '../storage/storage.ts';

export async function isPublished(storage: Storage, row: RootRow): Promise<boolean> {
  return (await storage.get(row.recordName))?.equals(encodeRootRecord(row)) ?? false;
}

export async function publishRecord(storage: Storage, row: RootRow): Promise<void> {
  await storage.put(row.recordName, encodeRootRecord(row));
  if (!(await isPublished(storage, row))) throw createUnreliableStorageError();
}
