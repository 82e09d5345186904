import type { Database } from '@firmstack/database';
import { sql } from 'kysely';

/** Reserves a queue position for a request. Returns false if waiting tasks and reservations have reached `capacity`. */
export async function reserveQueueCapacity(db: Database, requestId: string, serviceId: string, capacity: number) {
  const { rows } = await sql<{ reserved: boolean }>`
    select reserve_place(${requestId}, ${serviceId}, ${capacity}) as reserved`.execute(db);
  return rows[0]?.reserved === true;
}

export async function releaseQueueCapacity(db: Database, requestId: string): Promise<void> {
  await db.deleteFrom('reservations').where('request_id', '=', requestId).execute();
}
