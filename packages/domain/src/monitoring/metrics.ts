import { type Database, now } from '@firmstack/database';
import { sql } from 'kysely';

/**
 * Returns the deployment-wide metrics, except for the slot counts, which `measureLanes` returns. `waiting` is the wait
 * time in seconds of each lane's oldest waiting task, and `archive` is the total size of the packs in bytes.
 */
export async function measureDeployment(db: Database) {
  const countColumn = sql<number>`count(*)`.as('value');
  const [imports, attempts, services, waiting, archive] = await Promise.all([
    db.selectFrom('imports').select(['state', countColumn]).groupBy('state').execute(),
    db.selectFrom('attempts').select(['outcome', countColumn]).groupBy('outcome').execute(),
    db.selectFrom('services').select(['role', countColumn]).where('expires_at', '>', now).groupBy('role').execute(),
    db
      .selectFrom('tasks')
      .select(['lane', sql<number>`extract(epoch from ${now} - min(changed_at))::float8`.as('value')])
      .where('state', '<>', 'running')
      .where('lane', '<>', 'gateway')
      .groupBy('lane')
      .execute(),
    db.selectFrom('archive_packs').select(sql<number>`coalesce(sum(size_bytes), 0)::bigint`.as('value')).execute(),
  ]);
  return { imports, attempts, services, waiting, archive };
}
