import { type Database, now } from '@firmstack/database';
import type { Lane, Resource } from '@firmstack/model';
import { sql } from 'kysely';
import { isUnderMaintenance } from './maintenance.ts';

/** Returns the slots, running tasks and waiting tasks of each lane that has a consumer or a task. */
export async function measureLanes(db: Database) {
  type Counts = Record<'slots' | 'occupied' | 'queued', number>;
  const { rows } = await sql<Counts & { lane: Lane; limited_by: Resource | null; maintenance: boolean }>`
    select lane, limited_by, coalesce(slots, 0) as slots, coalesce(occupied, 0) as occupied, coalesce(queued, 0) as queued,
      ${isUnderMaintenance} as maintenance
    from (
      select role as lane, sum(slots)::integer as slots, min(limited_by) as limited_by from services
      where role <> 'gateway' and expires_at > ${now} group by role
    ) offered
    full join (
      select lane, count(*) filter (where state = 'running') as occupied,
        count(*) filter (where state <> 'running') as queued
      from tasks where lane <> 'gateway' group by lane
    ) used using (lane)`.execute(db);
  return rows;
}
