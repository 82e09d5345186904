import { acquireTransactionLock, type Database, type Transaction } from '@firmstack/database';
import { sql } from 'kysely';

// Each garbage collection step and each rebuild increments the epoch. A writer can commit only in the epoch in which
// it started, because the objects that it reuses may have been removed since.

const selectEpoch = (db: Database) => db.selectFrom('archive_state').select('epoch');

/** Serializes the creation of the deployment id, so that all gateways use the same one. */
export const lockDeployment = (trx: Transaction) => acquireTransactionLock(trx, 'deployment');

export async function readArchiveEpoch(db: Database): Promise<number> {
  return (await selectEpoch(db).executeTakeFirstOrThrow()).epoch;
}

/** Returns the epoch under a shared lock, which blocks garbage collection and rebuilds until the transaction ends. */
export async function lockArchiveEpochShared(trx: Transaction): Promise<number> {
  return (await selectEpoch(trx).forShare().executeTakeFirstOrThrow()).epoch;
}

/** Increments the epoch under an exclusive lock, which blocks archive commits until the transaction ends. */
export async function advanceArchiveEpoch(trx: Transaction): Promise<number> {
  const { epoch } = await trx
    .updateTable('archive_state')
    .set({ epoch: sql`epoch + 1` })
    .returning('epoch')
    .executeTakeFirstOrThrow();
  return epoch;
}
