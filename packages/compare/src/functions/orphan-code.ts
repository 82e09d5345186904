import type { CallGraph, FunctionNode } from './call-graph.ts';
import type { FunctionPair } from './pairs.ts';

const ORPHAN_CODE_DETAIL = 'code next to it, which belongs to no function, differs';

/**
 * Returns the functions adjacent to orphan code (executable bytes in no function) whose digest occurs a different
 * number of times in the two programs.
 */
export function findFunctionsNearChangedOrphanCode(from: CallGraph, to: CallGraph): Set<FunctionNode> {
  const countDifferenceByDigest = new Map<string, number>();
  const addDigestCounts = ({ nodes }: CallGraph, increment: number) => {
    for (const digest of nodes.flatMap(({ orphanCodeDigests }) => orphanCodeDigests ?? []))
      countDifferenceByDigest.set(digest, (countDifferenceByDigest.get(digest) ?? 0) + increment);
  };
  addDigestCounts(from, 1);
  addDigestCounts(to, -1);
  // A pair with equal digests on both sides is unaffected by an extra occurrence, such as a `hlt`, elsewhere.
  const hasChangedOrphanCode = ({ orphanCodeDigests, match }: FunctionNode) =>
    orphanCodeDigests?.some((digest) => countDifferenceByDigest.get(digest) !== 0) &&
    `${orphanCodeDigests}` !== `${match?.counterpart.orphanCodeDigests}`;
  return new Set([from, to].flatMap(({ nodes }) => nodes.filter(hasChangedOrphanCode)));
}

/** Reports changed orphan code on the adjacent function's pair, because the orphan code has no pair of its own. */
export function addOrphanCodeChange(pair: FunctionPair): FunctionPair {
  const change = pair.change === 'unchanged' ? 'unknown' : pair.change;
  return { ...pair, change, detail: pair.detail ? `${pair.detail}; ${ORPHAN_CODE_DETAIL}` : ORPHAN_CODE_DETAIL };
}
