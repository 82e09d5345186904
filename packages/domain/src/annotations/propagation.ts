import { acquireTransactionLock, type Transaction, toRecordset } from '@firmstack/database';
import { SIDES, type Side } from '@firmstack/model';
import { type RawBuilder, sql } from 'kysely';
import type { Comparison } from '../comparisons/comparisons.ts';
import { getOppositeSide } from '../comparisons/sides.ts';

// Names propagate across the function pairs of completed comparisons, in both directions and over any number of hops.

/** A pair with a lower confidence is only the best of several similar candidates, and propagates no name. */
const MIN_CONFIDENCE = 0.6;
/** Names that Ghidra derives from an index or an address, which do not identify a function in another build. */
const POSITIONAL_NAME_PATTERN = String.raw`^_(INIT|FINI|PREINIT)_\d+$|caseD_|switchD_|FUN_[0-9a-f]{4}`;
const INFERRED_NAME_COLUMNS = `program text, address text, source_program text, source_address text, origin text, name text,
  note text, hops integer, confidence real`;

/**
 * Serializes saving names with saving comparisons. Otherwise neither transaction would see the other's rows, and the
 * name would not propagate.
 */
export const lockNames = (trx: Transaction) => acquireTransactionLock(trx, 'names');

const userNamesQuery = sql`select program, address, program, address, 'user', name, note, 0, 1::real from function_names`;

/**
 * Propagates `names`, a query with the columns of `inferred_names`, across the comparisons that satisfy
 * `comparisonFilter`. Returns the rows that were inserted or improved.
 */
async function propagateOneHop(trx: Transaction, names: RawBuilder<unknown>, comparisonFilter: RawBuilder<unknown>) {
  const neighborQueries = SIDES.map((sourceSide) => {
    const targetSide = getOppositeSide(sourceSide);
    const getSideColumn = (side: Side, name: string) => sql.ref(`${side}_${name}`);
    return sql`
      select ${getSideColumn(targetSide, 'program')} as program, ${getSideColumn(targetSide, 'inventory')} as inventory_id, pair.*
      from comparisons, lateral (
        select ${getSideColumn(targetSide, 'address')} as address, confidence from function_pairs
        where comparison_id = comparisons.id and ${getSideColumn(sourceSide, 'address')} = propagated.address limit 1
      ) pair
      where ${getSideColumn(sourceSide, 'program')} = propagated.program and ${comparisonFilter}`;
  });
  const { rows } = await sql<object>`
    insert into inferred_names
    select distinct on (1, 2, 3, 4, 5) neighbor.program, neighbor.address, source_program, source_address, origin, name, note,
      hops + 1, least(propagated.confidence, neighbor.confidence)
    from (${names}) propagated (program, address, source_program, source_address, origin, name, note, hops, confidence),
      lateral (${sql.join(neighborQueries, sql` union all `)} offset 0) neighbor
    where neighbor.address is not null and neighbor.confidence >= ${MIN_CONFIDENCE} and neighbor.program <> source_program
      and (origin = 'user' or not (
        select named from functions where inventory_id = neighbor.inventory_id and address = neighbor.address))
    order by 1, 2, 3, 4, 5, 9 desc, 8
    on conflict (program, address, source_program, source_address, origin) do update
    set (hops, confidence) = (excluded.hops, excluded.confidence)
    where (excluded.confidence, -excluded.hops) > (inferred_names.confidence, -inferred_names.hops)
    returning *`.execute(trx);
  return rows;
}

async function propagateNames(trx: Transaction, names: RawBuilder<unknown>, firstHopFilter = sql`true`): Promise<void> {
  let frontier = await propagateOneHop(trx, names, firstHopFilter);
  while (frontier.length > 0)
    frontier = await propagateOneHop(
      trx,
      sql`select * from ${toRecordset(frontier, INFERRED_NAME_COLUMNS)}`,
      sql`true`,
    );
}

/** Recomputes what is inferred from the user names and notes at `addresses` of `program`. Requires `lockNames`. */
export async function propagateUserNames(trx: Transaction, program: string, addresses: string[]): Promise<void> {
  await sql`
    delete from inferred_names
    where origin = 'user' and source_program = ${program} and source_address = any(${addresses})`.execute(trx);
  await propagateNames(trx, sql`${userNamesQuery} where program = ${program} and address = any(${addresses})`);
}

/** Propagates the user names, inferred names and symbols of both programs across a new comparison, and then further. */
export async function propagateAcrossComparison(trx: Transaction, comparison: Comparison): Promise<void> {
  await lockNames(trx);
  const isComparedProgram = sql`program in (${comparison.from_program}, ${comparison.to_program})`;
  const symbolQueries = SIDES.map((side) => {
    const program = sql`${comparison[`${side}_program`]}::text`;
    return sql`
      select ${program}, address, ${program}, address, 'symbol', name, null, 0, 1
      from functions
      where inventory_id = ${comparison[`${side}_inventory`]} and named and name !~ ${POSITIONAL_NAME_PATTERN} and (
        select reason not in ('symbol', 'unmatched') from function_pairs
        where comparison_id = ${comparison.id} and ${sql.ref(`${side}_address`)} = address limit 1)`;
  });
  const nameSources = [
    sql`${userNamesQuery} where ${isComparedProgram}`,
    sql`select * from inferred_names where ${isComparedProgram}`,
    ...symbolQueries,
  ];
  await propagateNames(trx, sql.join(nameSources, sql` union all `), sql`comparisons.id = ${comparison.id}`);
}
