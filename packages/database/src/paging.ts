import { type SelectQueryBuilder, sql } from 'kysely';
import type { Database } from './pool.ts';
import type { Tables } from './tables/index.ts';

export interface PageRequest {
  /** The key of the last row of the previous page. */
  cursor?: number | undefined;
  limit: number;
}

export interface Page<T> {
  items: T[];
  next: string | null;
}

/** Without the cast, Postgres would read the cursor as its column's `integer` and reject a large one. */
export const toCursorValue = ({ cursor = 0 }: PageRequest) => sql<number>`${cursor}::bigint`;

/** Builds a page from a query with `limit + 1`. The extra row shows whether another page follows. */
export function toPage<T>(rows: T[], { limit }: PageRequest, getKey: (row: T) => number): Page<T> {
  const items = rows.slice(0, limit);
  const lastItem = items.at(-1);
  return { items, next: lastItem !== undefined && rows.length > limit ? String(getKey(lastItem)) : null };
}

/**
 * Reads a page of bulk-loaded rows, ordered by `ordinal`. The planner has no statistics for newly loaded rows, so it
 * would sort all remaining rows for each page. Disabling sorts makes it use the index.
 */
export function readPage<Table extends keyof Tables, Row extends { ordinal: number }>(
  db: Database,
  query: SelectQueryBuilder<Tables, Table, Row>,
  page: PageRequest,
): Promise<Page<Row>> {
  const ordinal = sql<number>`ordinal`;
  const pageQuery = query
    .where(ordinal, '>', toCursorValue(page))
    .orderBy(ordinal)
    .limit(page.limit + 1);
  return db.transaction().execute(async (trx) => {
    await sql`set local enable_sort = off`.execute(trx);
    const { rows } = await trx.executeQuery<Row>(pageQuery.compile());
    return toPage(rows, page, (row) => row.ordinal);
  });
}

export function mapPage<T, U>({ items, next }: Page<T>, convertItem: (item: T) => U): Page<U> {
  return { items: items.map((item) => convertItem(item)), next };
}

/** Pages a list that is sorted in memory. Its cursor is an offset. */
export function slicePage<T>(items: T[], { cursor = 0, limit }: PageRequest): Page<T> {
  return {
    items: items.slice(cursor, cursor + limit),
    next: items.length > cursor + limit ? String(cursor + limit) : null,
  };
}
