import { type Problem, toStorableText } from '@firmstack/model';
import { type RawBuilder, sql } from 'kysely';
import type { Transaction } from './pool.ts';

/** The database server's clock. All deadlines use it, so the hosts' clocks need not be synchronized. */
export const now = sql<Date>`clock_timestamp()`;

export const addToNow = (ms: number) => sql<Date>`clock_timestamp() + make_interval(secs => ${ms / 1000})`;

/** Returns the operand of `= any(...)`, which passes any number of values in one parameter. */
export const toAnyOperand = <T extends string | number>(values: readonly T[]) => sql<T>`any(${values})`;

/** Returns a `like` pattern that matches the literal `text` at any position. */
export const toContainsPattern = (text: string) => `%${text.replace(/[\\%_]/g, '\\$&')}%`;

/** Returns `rows` as a table expression with one parameter. `columns` is SQL such as `path text, size bigint`. */
export function toRecordset(rows: readonly object[], columns: string): RawBuilder<unknown> {
  return sql`json_to_recordset(${JSON.stringify(rows)}::json) as input(${sql.raw(columns)})`;
}

/** Acquires the advisory lock `name` until the transaction ends. */
export async function acquireTransactionLock(trx: Transaction, name: string): Promise<void> {
  await sql`select pg_advisory_xact_lock(hashtext(${name}))`.execute(trx);
}

/** Returns the value for a `jsonb` column that stores a `Problem`. */
export const serializeProblem = ({ code, message }: Problem) =>
  JSON.stringify({ code, message: toStorableText(message) });
