import type { Database } from '@firmstack/database';
import { FirmstackError, MAX_PAIRS_WITH_CODE, type Problem, type Side } from '@firmstack/model';
import { getFinishedAnalysis } from '../analyses/analyses.ts';
import { locateFunction } from '../analyses/function-records.ts';
import { resolveComparableAnalyses } from '../analyses/upgrades.ts';
import { findNamedFunctions, type NamedFunction } from '../annotations/named-functions.ts';
import type { Stores } from '../context.ts';
import { diffPairs } from './code-diffs.ts';
import { COMPARISON_PRIORITY, type Comparison, isComputed, requestFunctionComparison } from './comparisons.ts';
import { type FunctionPairFilter, getFunctionPair, listFunctionPairs, type StoredPair } from './function-pairs.ts';

/** `from` and `to` are analysis ids. */
interface FunctionComparisonRequest {
  from: string;
  to: string;
  /** Computes a failed comparison or upgrade again. */
  retry?: boolean;
}

export interface NamedPair extends Pick<StoredPair, 'change' | 'confidence' | 'reason' | 'detail'> {
  from: NamedFunction | null;
  to: NamedFunction | null;
}

function createIncompatibleProfilesError(cause: Problem): FirmstackError {
  const message =
    'The two programs were analyzed by different versions of Ghidra or of its adapter, and analyzing the older one ' +
    `again failed: ${cause.message} Repeat the request with retry=true.`;
  return new FirmstackError('incompatible_profiles', message);
}

/** Returns undefined while a side is being upgraded. The result's `from` and `to` are the analyses that are compared. */
async function requestAnalysisComparison(db: Database, request: FunctionComparisonRequest) {
  const { retry } = request;
  const [older, newer] = [await getFinishedAnalysis(db, request.from), await getFinishedAnalysis(db, request.to)];
  const analyses = await resolveComparableAnalyses(db, older, newer, retry);
  if (analyses.state === 'pending') return undefined;
  if (analyses.state === 'failed') throw createIncompatibleProfilesError(analyses.error);
  const [from, to] = analyses.pair;
  const comparison = await requestFunctionComparison(db, from, to, { priority: COMPARISON_PRIORITY.functions, retry });
  return { ...comparison, from: from.id, to: to.id };
}

async function addFunctionNames(db: Database, comparison: Comparison, pairs: StoredPair[]): Promise<NamedPair[]> {
  const findSideFunctions = (side: Side) =>
    findNamedFunctions(
      db,
      pairs.map((pair) => ({ inventory_id: comparison[`${side}_inventory`], address: pair[`${side}_address`] })),
    );
  const [from, to] = [await findSideFunctions('from'), await findSideFunctions('to')];
  return pairs.map(({ change, confidence, reason, detail }, index) => ({
    from: from[index] ?? null,
    to: to[index] ?? null,
    change,
    confidence,
    reason,
    detail,
  }));
}

/** Returns a page of function pairs, each with its C diff if `request.code` is set. */
export async function compareAnalyses(
  stores: Stores,
  request: FunctionComparisonRequest & FunctionPairFilter & { code: boolean },
) {
  const { db } = stores;
  const comparison = await requestAnalysisComparison(db, request);
  if (!comparison || !isComputed(comparison))
    return { state: 'pending' as const, lastError: comparison?.last_error ?? null };
  const limit = request.code ? Math.min(request.limit, MAX_PAIRS_WITH_CODE) : request.limit;
  const { items: pairs, next } = await listFunctionPairs(db, comparison, { ...request, limit });
  const diffs = request.code ? await diffPairs(stores, comparison, pairs) : [];
  const items = (await addFunctionNames(db, comparison, pairs)).map((pair, index) => ({ pair, diff: diffs[index] }));
  return { state: 'completed' as const, counts: comparison.counts, items, next };
}

/** Returns the pair of the function at either address with its C diff, or undefined while the comparison is pending. */
export async function compareFunctionCode(
  stores: Stores,
  request: FunctionComparisonRequest & Partial<Record<`${Side}_address`, string>>,
) {
  const { db } = stores;
  const side = request.from_address === undefined ? 'to' : 'from';
  const address = request[`${side}_address`];
  if (address === undefined) throw new FirmstackError('bad_request', 'Specify from_address or to_address.');
  const comparison = await requestAnalysisComparison(db, request);
  if (!comparison) return undefined;
  const locatedFunction = await locateFunction(db, comparison[side], address);
  if (!isComputed(comparison)) return undefined;
  const storedPair = await getFunctionPair(db, comparison.id, side, locatedFunction.address);
  if (
    request.to_address &&
    (await locateFunction(db, comparison.to, request.to_address)).address !== storedPair.to_address
  ) {
    const message = `The functions at ${address} and ${request.to_address} are not a pair. Specify only one address.`;
    throw new FirmstackError('bad_request', message);
  }
  const [[pair], [diff]] = [
    await addFunctionNames(db, comparison, [storedPair]),
    await diffPairs(stores, comparison, [storedPair]),
  ];
  return pair && diff && { pair, diff };
}
