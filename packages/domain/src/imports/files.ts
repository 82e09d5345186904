import type { Database, PageRequest } from '@firmstack/database';
import { FirmstackError } from '@firmstack/model';
import { type EntryFilter, findEntries, listEntries } from '../snapshots/entries.ts';
import { getExtractedSnapshot } from './records.ts';

export async function listImportFiles(db: Database, importId: string, filter: EntryFilter & PageRequest) {
  return listEntries(db, await getExtractedSnapshot(db, importId), filter);
}

export async function getImportFile(db: Database, importId: string, path: string) {
  const [entry] = await findEntries(db, await getExtractedSnapshot(db, importId), [path]);
  if (!entry) throw new FirmstackError('not_found', `Import ${importId} has no ${JSON.stringify(path)}.`);
  return entry;
}
