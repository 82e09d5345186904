import { addToNow, type Database, now } from '@firmstack/database';
import { sql } from 'kysely';

export const isUnderMaintenance = sql<boolean>`exists (select from maintenance where expires_at > ${now})`;

/** Acquires or renews the lease that blocks all claims. Returns false while another `holderId` owns it. */
export async function acquireMaintenanceLease(db: Database, holderId: string, leaseMs: number): Promise<boolean> {
  const lease = { holder: holderId, expires_at: addToNow(leaseMs) };
  const acquiredRow = await db
    .insertInto('maintenance')
    .values(lease)
    .onConflict((conflict) =>
      conflict
        .column('only_row')
        .doUpdateSet(lease)
        .where((eb) => eb('maintenance.holder', '=', holderId).or('maintenance.expires_at', '<', now)),
    )
    .returning('holder')
    .executeTakeFirst();
  return acquiredRow !== undefined;
}

export async function releaseMaintenanceLease(db: Database, holderId: string): Promise<void> {
  await db.deleteFrom('maintenance').where('holder', '=', holderId).execute();
  // An empty notification makes every listener resynchronize, which restarts the dispatchers.
  await sql`notify changes`.execute(db);
}
