import { acquireTransactionLock, type Database, now, type Transaction } from '@firmstack/database';
import { sql } from 'kysely';

/**
 * The id of the most recently registered profile. It is the empty string until an analysis consumer has started; a
 * consumer that claims a task with that profile replaces it with its own.
 */
export const currentProfileIdQuery = sql<string>`coalesce(
  (select id from profiles order by announced_at desc limit 1), '')`;

export async function registerProfile(db: Database, profile: { id: string; version: string }): Promise<void> {
  await db
    .insertInto('profiles')
    .values({ id: profile.id, description: JSON.stringify(profile), announced_at: now })
    .onConflict((conflict) => conflict.column('id').doUpdateSet({ announced_at: now }))
    .execute();
}

export function findCurrentProfile(db: Database) {
  return db.selectFrom('profiles').selectAll().where('id', '=', currentProfileIdQuery).executeTakeFirst();
}

/**
 * Serializes subscribing, cancelling, upgrading and finishing. Each updates many analyses or imports for a few
 * milliseconds, and a single lock rules out deadlocks between them.
 */
export const lockSubscriptions = (trx: Transaction) => acquireTransactionLock(trx, 'subscriptions');
