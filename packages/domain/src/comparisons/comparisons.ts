import {
  type ComparisonSides,
  type Database,
  serializeProblem,
  type Transaction,
  toRecordset,
} from '@firmstack/database';
import { FILE_COMPARISON_VERSION, FirmstackError, hashBlake3, MATCHER_VERSION, type Problem } from '@firmstack/model';
import { type Claim, createNotOwnerError, finishTask } from '@firmstack/queue';
import { type Expression, type RawBuilder, sql } from 'kysely';
import type { ComparedAnalysis } from '../analyses/upgrades.ts';
import { runDerivedRowsTransaction } from './derived-rows.ts';

/**
 * Task priorities. Comparisons that a request waits for precede background ones, and file comparisons, which are fast,
 * precede function comparisons.
 */
export const COMPARISON_PRIORITY = { sync: 0, background: 1, functions: 2, files: 3 };

const BATCH_ROWS = 10_000;

interface ComparisonRequest {
  priority: number;
  /** Computes a failed comparison again. */
  retry?: boolean;
}

export const buildFunctionComparisonKey = (from: Expression<unknown> | number, to: Expression<unknown> | number) =>
  sql<string>`concat_ws(' ', 'functions', ${MATCHER_VERSION}::integer, ${from}::bigint, ${to}::bigint)`;

function selectComparisons(db: Database) {
  return db
    .selectFrom('comparisons')
    .selectAll()
    .select(
      sql<Problem | null>`(select last_error from tasks where subject = comparisons.id limit 1)`.as('last_error'),
    );
}

export function getComparison(db: Database, id: string) {
  return selectComparisons(db).where('id', '=', id).executeTakeFirstOrThrow(createNotOwnerError);
}

export type Comparison = Awaited<ReturnType<typeof getComparison>>;

/** Extends `statement`, an insert into or update of `comparisons`, so that it queues a task for each affected row. */
export function appendTaskInsert(statement: RawBuilder<unknown>, priority: number) {
  return sql`
    with written as (${statement} returning id)
    insert into tasks (kind, subject, lane, release, exclusive_key, priority)
    select 'comparison', id, 'comparison', 'comparisons', id, ${priority} from written
    on conflict do nothing`;
}

/**
 * Builds an insert of function comparisons. `pairs` is a query with the analysis ids `from_id` and `to_id`. Pairs with
 * an unfinished analysis or with different profiles are omitted.
 */
export function buildFunctionComparisonInsert(pairs: RawBuilder<unknown>) {
  return sql`
    insert into comparisons (key, from_inventory, to_inventory, from_program, to_program)
    select distinct ${buildFunctionComparisonKey(sql.ref('older.inventory_id'), sql.ref('newer.inventory_id'))},
      older.inventory_id, newer.inventory_id, older.program, newer.program
    from (${pairs}) pairs join analyses older on older.id = from_id join analyses newer on newer.id = to_id
    where older.profile = newer.profile and older.inventory_id is not null and newer.inventory_id is not null
    order by 1
    on conflict do nothing`;
}

async function requestComparison(
  db: Database,
  key: Expression<string> | string,
  insertStatement: RawBuilder<unknown>,
  { priority, retry }: ComparisonRequest,
): Promise<Comparison> {
  const query = selectComparisons(db).where('key', '=', key);
  const existingComparison = await query.executeTakeFirst();
  if (existingComparison?.state === 'completed' || (existingComparison?.state === 'failed' && !retry))
    return existingComparison;
  await runDerivedRowsTransaction(db, async (trx) => {
    const requeueStatement = sql`update comparisons set state = 'queued', error = null where key = ${key} and state = 'failed'`;
    if (existingComparison?.state !== 'queued')
      return appendTaskInsert(existingComparison ? requeueStatement : insertStatement, priority).execute(trx);
    return sql`
      update tasks set priority = ${priority}
      where subject = ${existingComparison.id} and state = 'queued' and priority < ${priority}`.execute(trx);
  });
  return query.executeTakeFirstOrThrow(
    () => new FirmstackError('not_found', 'An import or analysis of the comparison has been deleted.'),
  );
}

/** Returns the stored comparison of two file trees, and queues it if it does not exist. */
export function requestFileComparison(db: Database, sides: ComparisonSides, options: ComparisonRequest) {
  const sidesJson = JSON.stringify(sides);
  const key = `files ${FILE_COMPARISON_VERSION} ${hashBlake3(sidesJson)}`;
  const importIds = [...new Set([...sides.from, ...sides.to].map(({ id }) => id))];
  const insertStatement = sql`
    insert into comparisons (key, sides, import_ids) select ${key}, ${sidesJson}::jsonb, ${importIds}::uuid[]
    where (select count(*) from imports where id = any(${importIds})) = ${importIds.length}
    on conflict do nothing`;
  return requestComparison(db, key, insertStatement, options);
}

/** Returns the stored comparison of two analyses with the same profile, and queues it if it does not exist. */
export function requestFunctionComparison(
  db: Database,
  from: ComparedAnalysis,
  to: ComparedAnalysis,
  options: ComparisonRequest,
) {
  const insertStatement = buildFunctionComparisonInsert(
    sql`select ${from.id}::uuid as from_id, ${to.id}::uuid as to_id`,
  );
  return requestComparison(
    db,
    buildFunctionComparisonKey(from.inventory_id, to.inventory_id),
    insertStatement,
    options,
  );
}

/**
 * Inserts `rows` in batches. `columns` lists the columns of `table` after `comparison_id` and the 1-based `ordinal`.
 */
export async function insertResults(trx: Transaction, table: string, id: string, rows: object[], columns: string) {
  for (let startIndex = 0; startIndex < rows.length; startIndex += BATCH_ROWS) {
    const batch = rows
      .slice(startIndex, startIndex + BATCH_ROWS)
      .map((row, index) => ({ ...row, ordinal: startIndex + index + 1 }));
    const recordset = toRecordset(batch, `ordinal integer, ${columns}`);
    await sql`insert into ${sql.table(table)} select ${id}, * from ${recordset}`.execute(trx);
  }
}

export async function completeComparison(trx: Transaction, claim: Claim, id: string, counts: object): Promise<void> {
  const changes = { state: 'completed', counts: JSON.stringify(counts) } as const;
  await trx.updateTable('comparisons').set(changes).where('id', '=', id).execute();
  await finishTask(trx, claim);
}

export function failComparison(db: Database, claim: Claim, id: string, error: Problem): Promise<void> {
  return runDerivedRowsTransaction(db, async (trx) => {
    await trx
      .updateTable('comparisons')
      .set({ state: 'failed', error: serializeProblem(error) })
      .where('id', '=', id)
      .execute();
    await finishTask(trx, claim, error);
  });
}

/** Returns true if the comparison has completed. Throws `comparison_failed` if it has failed. */
export function isComputed({ state, error }: Comparison): boolean {
  if (state !== 'failed') return state === 'completed';
  throw new FirmstackError(
    'comparison_failed',
    `The comparison failed: ${error?.message} Repeat the request with retry=true.`,
  );
}
