import type { Transaction } from '@firmstack/database';
import type { SearchKind } from '@firmstack/model';
import { type RawBuilder, sql } from 'kysely';
import type { SearchPattern } from './pattern.ts';
import { isInScope, type SearchScope } from './scope.ts';

export interface ScanFilter extends SearchScope {
  kinds: SearchKind[];
}

/** Identifies an entry of a snapshot or a function of an inventory. */
export interface ScanPosition {
  /** The id of the snapshot or of the inventory. */
  source_id: number;
  ordinal: number;
}

export interface Hit extends ScanPosition {
  kind: SearchKind;
  /** The path, or the function's address. */
  subject: string;
  line: number;
  before: string;
  match: string;
  after: string;
}

export interface ScanResult {
  hits: Hit[];
  /** The end of the scanned range, or undefined if no rows follow it. */
  endPosition?: ScanPosition | undefined;
}

/** Searches a bounded range of rows that follows `after`, and returns at most `limit` hits. */
export type Scanner = (after: ScanPosition, limit: number) => Promise<ScanResult>;

const BLOCKS_PER_SCAN = 256;
const ENTRIES_PER_SCAN = 100_000;
const CONTEXT_CHARS = 120;

/** Returns the scanners in result order. A cursor contains an index into this array. */
export function createScanners(trx: Transaction, filter: ScanFilter, pattern: SearchPattern): Scanner[] {
  return [createNameScanner, createPathScanner, createFunctionScanner].map((create) => create(trx, filter, pattern));
}

/**
 * Adds the line number and the excerpt to each row of `matches`, a query with the columns `source_id`, `ordinal`,
 * `kind`, `subject` and `text`, which is the text that matched.
 */
async function selectExcerpts(
  trx: Transaction,
  { regex }: SearchPattern,
  matchesQuery: RawBuilder<unknown>,
): Promise<Hit[]> {
  const { rows } = await sql<Hit>`
    select source_id, ordinal, kind, subject, length(prefix) - length(replace(prefix, chr(10), '')) + 1 as line,
      ltrim(split_part(right(prefix, ${CONTEXT_CHARS}), chr(10), -1)) as before, left(match, ${CONTEXT_CHARS}) as match,
      split_part(substr(text, length(prefix) + length(match) + 1, ${CONTEXT_CHARS}), chr(10), 1) as after
    from (${matchesQuery}) matches, lateral (
      select left(text, regexp_instr(text, ${regex}) - 1) as prefix, regexp_substr(text, ${regex}) as match offset 0
    ) excerpt
    order by source_id, ordinal`.execute(trx);
  return rows;
}

const selectAnalysesInScope = (scope: SearchScope) => sql`(
  select id, program, inventory_id from analyses where inventory_id is not null and exists (
    select from programs join imports on imports.id = import_id where analysis_id = analyses.id and ${isInScope(scope)}))`;

function createNameScanner(trx: Transaction, filter: ScanFilter, pattern: SearchPattern): Scanner {
  return async ({ source_id, ordinal }, limit) => {
    if (!filter.kinds.includes('symbol')) return { hits: [] };
    const matchesQuery = sql`
      select displayed.inventory_id as source_id, ordinal, 'symbol' as kind, displayed.address as subject, name as text
      from (
        select program, address from function_names where ${pattern.buildCondition('name')}
        union select program, address from inferred_names where ${pattern.buildCondition('name')}
      ) renamed
      join ${selectAnalysesInScope(filter)} analysis using (program),
      lateral (select * from named_functions where analysis_id = analysis.id and address = renamed.address limit 1) displayed
      where name <> original_name and ${pattern.buildCondition('name')} and (displayed.inventory_id, ordinal) > (${source_id}, ${ordinal})
      order by 1, 2 limit ${limit}`;
    return { hits: await selectExcerpts(trx, pattern, matchesQuery) };
  };
}

function createPathScanner(trx: Transaction, filter: ScanFilter, pattern: SearchPattern): Scanner {
  return async (after, limit) => {
    if (!filter.kinds.includes('path')) return { hits: [] };
    const { rows } = await sql<ScanPosition>`
      select id as source_id, case when id = ${after.source_id} then ${after.ordinal} else 0 end as ordinal from snapshots
      where (id, entry_count) > (${after.source_id}, ${after.ordinal})
        and blake3 in (select snapshot from imports where ${isInScope(filter)})
      order by id limit 1`.execute(trx);
    const [startPosition] = rows;
    if (!startPosition) return { hits: [] };
    const endPosition = { source_id: startPosition.source_id, ordinal: startPosition.ordinal + ENTRIES_PER_SCAN };
    const matchesQuery = sql`
      select snapshot_id as source_id, ordinal, 'path' as kind, path as subject, path as text from entries
      where snapshot_id = ${startPosition.source_id} and ordinal > ${startPosition.ordinal} and ordinal <= ${endPosition.ordinal}
        and ${pattern.buildCondition('path')}
      order by ordinal limit ${limit}`;
    return { hits: await selectExcerpts(trx, pattern, matchesQuery), endPosition };
  };
}

const SEARCH_KIND_COLUMN_PAIRS = [
  ['symbol', 'name'],
  ['string', 'strings'],
  ['code', 'code'],
] as const;

/** Lists the blocks of functions after `after` that may contain a match according to the index. */
async function listCandidateBlocks(
  trx: Transaction,
  scope: SearchScope,
  { wordHashes, trigramBits }: SearchPattern,
  after: ScanPosition,
) {
  const bitConditions = [sql`true`, ...trigramBits.map((bit) => sql`get_bit(trigrams, ${bit}::integer) = 1`)];
  // For a common word Postgres would choose a sequential scan, which is much slower because it reads the TOASTed
  // `words` of every block.
  if (wordHashes.length > 0) await sql`set local enable_seqscan = off`.execute(trx);
  const candidates =
    wordHashes.length > 0
      ? sql`function_words where words @> ${wordHashes}::integer[]`
      : sql`function_trigrams where ${sql.join(bitConditions, sql` and `)}`;
  const { rows } = await sql<{ source_id: number; first: number; last: number }>`
    select inventory_id as source_id, first, last from ${candidates} and (inventory_id, last) > (${after.source_id}, ${after.ordinal})
      and (inventory_id in (select inventory_id from ${selectAnalysesInScope(scope)} analysis)) is true
    order by inventory_id, last limit ${BLOCKS_PER_SCAN}`.execute(trx);
  return rows.map((block) =>
    block.source_id === after.source_id ? { ...block, first: Math.max(block.first, after.ordinal + 1) } : block,
  );
}

function createFunctionScanner(trx: Transaction, filter: ScanFilter, pattern: SearchPattern): Scanner {
  const columns = SEARCH_KIND_COLUMN_PAIRS.filter(([kind]) => filter.kinds.includes(kind));
  const kindCases = columns.map(([kind, column]) => sql`when ${pattern.buildCondition(column)} then ${sql.lit(kind)}`);
  const textCases = columns.map(([kind, column]) => sql`when ${sql.lit(kind)} then ${sql.ref(column)}`);
  return async (after, limit) => {
    const blocks = columns.length > 0 ? await listCandidateBlocks(trx, filter, pattern, after) : [];
    const lastBlock = blocks.at(-1);
    if (!lastBlock) return { hits: [] };
    const toColumnArray = (field: keyof typeof lastBlock) => sql`${blocks.map((block) => block[field])}::bigint[]`;
    // Blocks are read in order, so the scan stops when it reaches the limit.
    const matchesQuery = sql`
      select source_id, ordinal, kind, address as subject, case kind ${sql.join(textCases, sql` `)} end as text
      from unnest(${toColumnArray('source_id')}, ${toColumnArray('first')}, ${toColumnArray('last')}) 
        with ordinality block (source_id, first, last, block_index), lateral (
        select *, case ${sql.join(kindCases, sql` `)} end as kind from functions
        where inventory_id = source_id and ordinal between first and last order by ordinal offset 0
      ) candidate
      where kind is not null order by block_index, ordinal limit ${limit}`;
    const endPosition =
      blocks.length < BLOCKS_PER_SCAN ? undefined : { source_id: lastBlock.source_id, ordinal: lastBlock.last };
    return { hits: await selectExcerpts(trx, pattern, matchesQuery), endPosition };
  };
}
