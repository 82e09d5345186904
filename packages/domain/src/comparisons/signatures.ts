import {
  acquireTransactionLock,
  type Database,
  type PageRequest,
  serializeProblem,
  type Transaction,
} from '@firmstack/database';
import type { Problem } from '@firmstack/model';
import { assertOwner, type Claim, enqueueTasks, finishTask } from '@firmstack/queue';
import { sql } from 'kysely';
import { appendTaskInsert, buildFunctionComparisonInsert, COMPARISON_PRIORITY } from './comparisons.ts';
import { runDerivedRowsTransaction } from './derived-rows.ts';

/**
 * The subject of every sync task. A sync has no state of its own: it processes any inventory that is not yet indexed.
 */
export const SYNC_SUBJECT = '00000000-0000-4000-8000-000000000001';
/** A common library function occurs in every program, and a sample of its matches suffices to find the closest one. */
const MAX_MATCHES_PER_SIGNATURE = 32;
/** Any two small programs share some signatures through their startup code alone. */
const MIN_SHARED_SIGNATURES = 10;

const toSignatureInteger = (hex: unknown) => sql`('x' || ${hex})::bit(64)::bigint`;

export function findUnsyncedInventory(db: Database) {
  return db
    .selectFrom('inventories')
    .select(['id', 'blake3', 'function_count'])
    .where(sql<boolean>`exists (select from analyses where inventory_id = inventories.id)
      and not exists (select from signed_inventories where inventory_id = inventories.id)`)
    .orderBy('id')
    .limit(1)
    .executeTakeFirst();
}

/** Serializes requesting a sync with finishing one, so that a request never relies on a task that is about to end. */
const lockSync = (trx: Transaction) => acquireTransactionLock(trx, 'signature sync');

async function queueSyncIfNeeded(trx: Transaction): Promise<void> {
  if (!(await findUnsyncedInventory(trx))) return;
  await enqueueTasks(trx, [
    {
      kind: 'signature_sync',
      subject: SYNC_SUBJECT,
      lane: 'comparison',
      release: 'comparisons',
      priority: COMPARISON_PRIORITY.sync,
    },
  ]);
}

export function requestSignatureSync(db: Database, { retry }: { retry: boolean }): Promise<void> {
  return runDerivedRowsTransaction(db, async (trx) => {
    await lockSync(trx);
    if (retry) await trx.deleteFrom('signed_inventories').where('error', 'is not', null).execute();
    await queueSyncIfNeeded(trx);
  });
}

/** Ends the sync task, and queues another if an inventory is still not indexed. */
export function finishSyncTask(db: Database, claim: Claim, error?: Problem): Promise<void> {
  return runDerivedRowsTransaction(db, async (trx) => {
    await lockSync(trx);
    await trx.deleteFrom('attempts').where('subject', '=', SYNC_SUBJECT).execute();
    // Inventories are processed in id order, so the first one that is not indexed is the one that failed.
    const failedInventory = error && (await findUnsyncedInventory(trx));
    if (failedInventory) {
      const failure = { inventory_id: failedInventory.id, matched_count: 0, error: serializeProblem(error) };
      await trx.insertInto('signed_inventories').values(failure).execute();
    }
    await finishTask(trx, claim, error);
    await queueSyncIfNeeded(trx);
  });
}

/**
 * Indexes the distinctive functions of inventory `id`, and queues its comparison with the inventory that shares the
 * most signatures, if they share at least half of the signatures of each. This finds an earlier build of a library
 * under any name and in any product.
 */
export function saveSignatures(
  db: Database,
  claim: Claim,
  id: number,
  functions: { address: string; exact: string }[],
) {
  return runDerivedRowsTransaction(db, async (trx) => {
    if (!(await trx.selectFrom('inventories').select('id').where('id', '=', id).executeTakeFirst())) return;
    const { rows } = await sql<{ closest_inventory_id: number | null }>`
      with new_signatures as (
        select ${toSignatureInteger(sql.ref('exact'))} as signature, address
        from unnest(${functions.map(({ exact }) => exact)}::text[], ${functions.map(({ address }) => address)}::text[])
          input (exact, address)
      ),
      matched as (
        select distinct address, inventory_id from new_signatures, lateral (
          select inventory_id from signatures where signature = new_signatures.signature
          order by inventory_id desc limit ${MAX_MATCHES_PER_SIGNATURE}
        ) candidates
      ),
      indexed as (insert into signatures select signature, ${id}, address from new_signatures order by signature),
      counted as (insert into signed_inventories select ${id}, count(distinct address) from matched),
      closest as (select inventory_id, count(*) from matched group by inventory_id order by 2 desc, 1 desc limit 1)
      select inventory_id as closest_inventory_id from closest
      where count >= ${MIN_SHARED_SIGNATURES} and 2 * count >= greatest(
        ${functions.length}, (select count(*) from signatures where inventory_id = closest.inventory_id))`.execute(trx);
    const closestPairQuery = sql`
      select older.id as from_id, newer.id as to_id from analyses older, analyses newer
      where older.inventory_id = ${rows[0]?.closest_inventory_id ?? null} and newer.inventory_id = ${id}`;
    await appendTaskInsert(buildFunctionComparisonInsert(closestPairQuery), COMPARISON_PRIORITY.background).execute(
      trx,
    );
    await assertOwner(trx, claim);
  });
}

/** Returns a page of the functions of other inventories with this signature, oldest inventory first. */
export async function listSignatureMatches(
  db: Database,
  signatureHex: string,
  excludedInventoryId: number,
  page: PageRequest,
) {
  const { cursor = 0, limit } = page;
  const rows = await db
    .selectFrom('signatures')
    .select(['inventory_id', 'address'])
    .where(sql<boolean>`signature = ${toSignatureInteger(signatureHex)} and inventory_id <> ${excludedInventoryId}
      and exists (select from analyses where inventory_id = signatures.inventory_id)`)
    .orderBy('inventory_id')
    .orderBy('address')
    .offset(cursor)
    .limit(limit + 1)
    .execute();
  return { items: rows.slice(0, limit), next: rows.length > limit ? String(cursor + limit) : null };
}
