import { hostname } from 'node:os';
import { addToNow, type Database, now, type Role } from '@firmstack/database';
import type { Resource } from '@firmstack/model';

interface ServiceRecord {
  id: string;
  role: Role;
  slots: number;
  limitedBy: Resource | null;
}

/** Inserts the service's row, or renews its lease and updates its slots. */
export async function registerService(db: Database, service: ServiceRecord, leaseMs: number): Promise<void> {
  const heartbeat = { slots: service.slots, limited_by: service.limitedBy, expires_at: addToNow(leaseMs) };
  await db
    .insertInto('services')
    .values({ id: service.id, role: service.role, host: hostname(), ...heartbeat })
    .onConflict((conflict) => conflict.column('id').doUpdateSet(heartbeat))
    .execute();
}

export async function unregisterService(db: Database, id: string): Promise<void> {
  await db.deleteFrom('services').where('id', '=', id).execute();
}

export function listLiveServices(db: Database) {
  return db.selectFrom('services').selectAll().where('expires_at', '>', now).execute();
}

/** Deletes services whose lease expired over `graceMs` ago, and their reservations. Returns the remaining ids. */
export async function pruneServices(db: Database, graceMs: number): Promise<Set<string>> {
  await db.deleteFrom('services').where('expires_at', '<', addToNow(-graceMs)).execute();
  await db.deleteFrom('reservations').where('service_id', 'not in', db.selectFrom('services').select('id')).execute();
  const remainingRows = await db.selectFrom('services').select('id').execute();
  return new Set(remainingRows.map(({ id }) => id));
}
