import type { FunctionPair } from '@firmstack/compare';
import { type Database, type PageRequest, readPage, toAnyOperand } from '@firmstack/database';
import { type FunctionChange, type Side, toStorableText } from '@firmstack/model';
import type { Claim } from '@firmstack/queue';
import { sql } from 'kysely';
import { selectMatchingAddresses } from '../annotations/named-functions.ts';
import { propagateAcrossComparison } from '../annotations/propagation.ts';
import { type Comparison, completeComparison, insertResults } from './comparisons.ts';
import { runDerivedRowsTransaction } from './derived-rows.ts';

const PAIR_COLUMNS =
  'change text, from_address text, to_address text, confidence real, reason text, detail text, counterparts json';

export function getInventoryBlob(db: Database, id: number | null) {
  return db
    .selectFrom('inventories')
    .select(['blake3', 'function_count'])
    .where('id', '=', id)
    .executeTakeFirstOrThrow();
}

/** Saves the pairs, propagates names across them, and completes the comparison's task. */
export function finishFunctionComparison(db: Database, claim: Claim, comparison: Comparison, pairs: FunctionPair[]) {
  const counts = { unchanged: 0, modified: 0, added: 0, removed: 0, unknown: 0 };
  for (const { change } of pairs) counts[change]++;
  const rows = pairs.map(({ from, to, detail, ...rest }) => ({
    ...rest,
    from_address: from?.address,
    to_address: to?.address,
    detail: detail && toStorableText(detail),
  }));
  return runDerivedRowsTransaction(db, async (trx) => {
    await insertResults(trx, 'function_pairs', comparison.id, rows, PAIR_COLUMNS);
    await propagateAcrossComparison(trx, comparison);
    await completeComparison(trx, claim, comparison.id, counts);
  });
}

export interface FunctionPairFilter extends PageRequest {
  change?: FunctionChange[] | undefined;
  /** A substring of a name or an address on either side. */
  q?: string | undefined;
}

export function listFunctionPairs(db: Database, comparison: Comparison, filter: FunctionPairFilter) {
  const { from_inventory, from_program, to_inventory, to_program } = comparison;
  const { q = '' } = filter;
  const rows = db
    .selectFrom('function_pairs')
    .select(['ordinal', 'change', 'from_address', 'to_address', 'confidence', 'reason', 'detail', 'counterparts'])
    .where('comparison_id', '=', comparison.id)
    .$if(filter.change !== undefined, (query) => query.where('change', '=', toAnyOperand(filter.change ?? [])))
    .$if(q !== '', (query) =>
      query.where(sql<boolean>`(from_address in ${selectMatchingAddresses(from_inventory, from_program, q)}
        or to_address in ${selectMatchingAddresses(to_inventory, to_program, q)})`),
    );
  return readPage(db, rows, filter);
}

export type StoredPair = Awaited<ReturnType<typeof listFunctionPairs>>['items'][number];

/** Returns the pair of the function at `address` on `side`. Every function of either side is in exactly one pair. */
export function getFunctionPair(db: Database, comparisonId: string, side: Side, address: string) {
  return db
    .selectFrom('function_pairs')
    .selectAll()
    .where('comparison_id', '=', comparisonId)
    .where(`${side}_address`, '=', address)
    .executeTakeFirstOrThrow();
}
