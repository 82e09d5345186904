import { type Database, now } from '@firmstack/database';
import type { Lane, ResourceRequest } from '@firmstack/model';
import { sql } from 'kysely';
import type { Claim } from './claims.ts';

/** Reserves `request` on `machine`, once per attempt. Returns the earlier reservations of running tasks there. */
export async function reserveTaskResources(
  db: Database,
  claim: Claim,
  machine: string,
  request: ResourceRequest,
): Promise<ResourceRequest[]> {
  const { rows } = await sql<{ need: ResourceRequest }>`
    select book_task(${claim.id}, ${claim.attempt}, ${machine}, ${JSON.stringify(request)}) as need`.execute(db);
  return rows.map((row) => row.need);
}

/** Counts the lane's tasks that are ready to start, and the CPUs that tasks of all lanes have reserved on `machine`. */
export async function measureLoad(db: Database, lane: Lane, machine: string, options: { includeJobs: boolean }) {
  const isReady = sql`lane = ${lane} and state <> 'running' and not_before <= ${now} and (${options.includeJobs} or kind <> 'job')`;
  const isReservedOnMachine = sql`state = 'running' and machine = ${machine}`;
  return db
    .selectFrom('tasks')
    .select(sql<number>`count(*) filter (where ${isReady})`.as('queued'))
    .select(
      sql<number>`coalesce(sum((need->>'cpus')::integer) filter (where ${isReservedOnMachine}), 0)`.as('reservedCpus'),
    )
    .executeTakeFirstOrThrow();
}
