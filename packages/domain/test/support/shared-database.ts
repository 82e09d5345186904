import { applyMigrations, openDatabase } from '@firmstack/database';
import { sql } from 'kysely';
import { afterAll, beforeEach } from 'vitest';
import { createDatabase } from '../../../../test/support/servers.ts';

/** In an order that satisfies the foreign keys. Deleting `imports` cascades to its stages, programs and jobs. */
const CLEARED_TABLES = [
  ...['imports', 'analyses', 'inventories', 'profiles', 'entries', 'snapshots'],
  ...['tasks', 'attempts', 'services', 'maintenance', 'reservations', 'sessions'],
];

/** Returns a migrated database for all tests of a file. `CLEARED_TABLES` are emptied before each test. */
export async function openSharedDatabase() {
  const { url, drop } = await createDatabase();
  const db = openDatabase(url);
  afterAll(async () => {
    await db.destroy();
    await drop();
  });
  await applyMigrations(db);
  beforeEach(async () => {
    await sql.raw(CLEARED_TABLES.map((table) => `delete from ${table}`).join(';')).execute(db);
  });
  return db;
}
