import { type Database, now } from '@firmstack/database';
import { FirmstackError } from '@firmstack/model';
import { type Service, withMaintenanceLease } from '@firmstack/queue';
import { sql } from 'kysely';

/** Runs `callback` while no task can be claimed. Throws `busy` if a task is active or pending. */
export function withExclusiveAccess<T>(service: Service, callback: () => Promise<T>): Promise<T> {
  return withMaintenanceLease(service, async () => {
    // Counted after taking the lease, so a task that is not seen here cannot start.
    const taskCount = await countBlockingTasks(service.db, { includeJobs: service.config.processing_enabled });
    if (taskCount > 0)
      throw new FirmstackError('busy', `${taskCount} task(s) are active or pending. Wait, or cancel them.`);
    return callback();
  });
}

/**
 * Excludes tasks that are paused or waiting for disk space, because maintenance may be what frees that space. Also
 * excludes queued extraction upgrades, gateway tasks, and comparisons, which only read the archive and are cancelled
 * when their inputs are deleted.
 */
async function countBlockingTasks(db: Database, options: { includeJobs: boolean }): Promise<number> {
  const { count } = await db
    .selectFrom('tasks')
    .select((eb) => eb.fn.countAll<number>().as('count'))
    .where('lane', 'not in', ['comparison', 'gateway'])
    .where(sql<boolean>`(state <> 'queued'
      or ((${options.includeJobs} or kind <> 'job') and kind <> 'extraction_upgrade' and last_error->>'code' is distinct from 'disk_full'
        and lane not in (select role from services where limited_by = 'archive' and slots = 0 and expires_at > ${now})))`)
    .executeTakeFirstOrThrow();
  return count;
}
