import { openArchive } from '@firmstack/archive';
import { openDatabase } from '@firmstack/database';
import type { Progress } from '@firmstack/model';
import type { Claim } from '@firmstack/queue';
import type { z } from 'zod';
import type { Stores } from '../../context.ts';
import type { storeSettingsSchema } from './protocol.ts';

export type StoreSettings = z.input<typeof storeSettingsSchema>;

/** The dependencies of a task in the comparison process. */
export interface ComparisonContext extends Stores {
  settings: StoreSettings;
  claim: Claim;
  reportProgress(progress: Progress): void;
}

let stores: Stores | undefined;

/**
 * Opens the database and the archive on the first call in each thread of the comparison process, and then reuses them.
 */
export async function openStores(settings: StoreSettings) {
  if (stores) return stores;
  const db = openDatabase(settings.database_url, { maxConnections: 3 });
  stores = { db, archive: await openArchive(db, settings) };
  return stores;
}
