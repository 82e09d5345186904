import { type AddMatch, type CallGraph, type FunctionNode, listUnmatched } from './call-graph.ts';
import type { MatchReason } from './pairs.ts';
import type { SimilarityScorer } from './similarity.ts';

/** Limits on the candidates of one function, which keep each round linear in the number of functions. */
const MAX_FUNCTIONS_PER_FEATURE = 24;
const MAX_FEATURE_CANDIDATES = 8;
const MAX_SIBLING_GROUP_SIZE = 48;
const MAX_SIBLING_GROUPS = 12;
const INDEX_WINDOW_RADIUS = 6;
const MAX_ROUNDS_PER_THRESHOLD = 8;

/**
 * The minimum score of a pair and its minimum margin over the runner-up. The strictest threshold is applied first, so
 * that its matches are evidence for the later ones.
 */
const THRESHOLDS = [
  [1.1, 0.3],
  [0.9, 0.2],
  [0.75, 0.15],
  [0.6, 0.1],
  [0.5, 0.05],
] as const;
const CALL_GRAPH_WEIGHT = 0.7;
const ADDRESS_ORDER_WEIGHT = 0.3;
const RENAME_PENALTY = 0.4;

interface Ranking {
  bestCandidate: FunctionNode;
  score: number;
  runnerUpScore: number;
}

/** Matches changed functions by their features, their matched callers and callees, and their address order. */
export function matchBySimilarity(from: CallGraph, to: CallGraph, scorer: SimilarityScorer, addMatch: AddMatch): void {
  const featureCandidates = findFeatureCandidates(listUnmatched(from.nodes), listUnmatched(to.nodes), scorer);
  let rankings: Map<FunctionNode, Ranking> | undefined;
  for (const [minScore, minMargin] of THRESHOLDS) {
    for (let round = 0; round < MAX_ROUNDS_PER_THRESHOLD; round++) {
      rankings ??= rankCandidates(from, to, scorer, featureCandidates);
      let matchCount = 0;
      for (const older of listUnmatched(from.nodes)) {
        const olderRanking = rankings.get(older);
        const newerRanking = olderRanking && rankings.get(olderRanking.bestCandidate);
        if (!olderRanking || newerRanking?.bestCandidate !== older || olderRanking.score < minScore) continue;
        const margin = olderRanking.score - Math.max(olderRanking.runnerUpScore, newerRanking.runnerUpScore);
        if (margin < minMargin) continue;
        const { bestCandidate: newer, score } = olderRanking;
        addMatch(older, newer, { reason: getMatchReason(older, newer), confidence: estimateConfidence(score, margin) });
        matchCount++;
      }
      if (matchCount === 0) break;
      rankings = undefined;
    }
  }
}

function getMatchReason(older: FunctionNode, newer: FunctionNode): MatchReason {
  if (older.exactHash === newer.exactHash) return 'code';
  return older.mnemonicHash === newer.mnemonicHash ? 'shape' : 'similarity';
}

function estimateConfidence(score: number, margin: number): number {
  return Math.round(100 / (1 + Math.exp(2.5 - 4 * score - 5 * margin))) / 100;
}

function rankCandidates(
  from: CallGraph,
  to: CallGraph,
  scorer: SimilarityScorer,
  featureCandidates: Map<FunctionNode, FunctionNode[]>,
): Map<FunctionNode, Ranking> {
  const rankings = new Map<FunctionNode, Ranking>();
  const recordScore = (node: FunctionNode, candidate: FunctionNode, score: number) => {
    const ranking = rankings.get(node);
    if (!ranking) rankings.set(node, { bestCandidate: candidate, score, runnerUpScore: 0 });
    else if (score > ranking.score)
      rankings.set(node, { bestCandidate: candidate, score, runnerUpScore: ranking.score });
    else ranking.runnerUpScore = Math.max(ranking.runnerUpScore, score);
  };
  const [olderAnchors, newerAnchors] = [findAnchors(from.nodes), findAnchors(to.nodes)];
  for (const older of listUnmatched(from.nodes)) {
    const [anchorBefore, anchorAfter] = [olderAnchors.before[older.index], olderAnchors.after[older.index]];
    const candidates = new Set([...(featureCandidates.get(older) ?? []), ...listCallGraphCandidates(older)]);
    for (const anchor of [anchorBefore, anchorAfter]) {
      const expectedIndex = anchor?.match ? anchor.match.counterpart.index + older.index - anchor.index : older.index;
      for (const newer of to.nodes.slice(
        Math.max(0, expectedIndex - INDEX_WINDOW_RADIUS),
        Math.max(0, expectedIndex + INDEX_WINDOW_RADIUS + 1),
      )) {
        candidates.add(newer);
      }
    }
    for (const newer of candidates) {
      if (newer.match || older.isStub !== newer.isStub) continue;
      const orderScore =
        scoreOrderAgreement(older, newer, anchorBefore, newerAnchors.before[newer.index]) +
        scoreOrderAgreement(older, newer, anchorAfter, newerAnchors.after[newer.index]);
      const isRenamed = older.symbol !== undefined && newer.symbol !== undefined && older.symbol !== newer.symbol;
      const score =
        scorer.scorePair(older, newer) +
        CALL_GRAPH_WEIGHT * scoreGraphAgreement(older, newer) +
        (ADDRESS_ORDER_WEIGHT * orderScore) / 2 -
        (isRenamed ? RENAME_PENALTY : 0);
      recordScore(older, newer, score);
      recordScore(newer, older, score);
    }
  }
  return rankings;
}

/** Returns each function's anchors: the nearest matched functions before and after it in address order. */
function findAnchors(nodes: FunctionNode[]) {
  const findPrecedingAnchors = (orderedNodes: FunctionNode[]) => {
    let anchor: FunctionNode | undefined;
    return orderedNodes.map((node) => {
      if (node.match) anchor = node;
      return anchor;
    });
  };
  return { before: findPrecedingAnchors(nodes), after: findPrecedingAnchors(nodes.toReversed()).reverse() };
}

/** Compilers and linkers mostly keep the source order, so counterparts tend to be equally far from matched anchors. */
function scoreOrderAgreement(
  older: FunctionNode,
  newer: FunctionNode,
  olderAnchor: FunctionNode | undefined,
  newerAnchor: FunctionNode | undefined,
): number {
  if (!olderAnchor || !newerAnchor || olderAnchor.match?.counterpart !== newerAnchor) return 0;
  const [olderDistance, newerDistance] = [
    Math.abs(older.index - olderAnchor.index),
    Math.abs(newer.index - newerAnchor.index),
  ];
  return olderDistance === 1 && newerDistance === 1 ? 1 : 0.7 / (1 + Math.abs(olderDistance - newerDistance) / 4);
}

/** Returns the callees of the counterparts of `node`'s callers, and the callers of the counterparts of its callees. */
function listCallGraphCandidates(node: FunctionNode): FunctionNode[] {
  const siblingGroups = [
    ...node.callers.map((caller) => caller.match?.counterpart.callees ?? []),
    ...node.callees.map((callee) => callee.match?.counterpart.callers ?? []),
  ];
  return siblingGroups
    .filter((siblings) => siblings.length > 0 && siblings.length <= MAX_SIBLING_GROUP_SIZE)
    .sort((first, second) => first.length - second.length)
    .slice(0, MAX_SIBLING_GROUPS)
    .flat();
}

/** Returns the overlap of the matched callers and callees, from 0 to 1. A neighbor with many edges has less weight. */
function scoreGraphAgreement(older: FunctionNode, newer: FunctionNode): number {
  let [sharedWeight, totalWeight] = [0, 0];
  for (const [direction, reverseDirection] of [
    ['callers', 'callees'],
    ['callees', 'callers'],
  ] as const) {
    const newerNeighborSet = newer[direction].length > 8 ? new Set(newer[direction]) : undefined;
    const getEdgeWeight = (node: FunctionNode, counterpart: FunctionNode) =>
      1 / Math.log2(1 + (node[reverseDirection].length + counterpart[reverseDirection].length + 1) / 2);
    for (const node of older[direction]) {
      if (!node.match) continue;
      const { counterpart } = node.match;
      totalWeight += getEdgeWeight(node, counterpart);
      if (newerNeighborSet ? newerNeighborSet.has(counterpart) : newer[direction].includes(counterpart))
        sharedWeight += 2 * getEdgeWeight(node, counterpart);
    }
    for (const node of newer[direction]) if (node.match) totalWeight += getEdgeWeight(node, node.match.counterpart);
  }
  return sharedWeight / (totalWeight + 0.5);
}

/** Returns, for each older function, the newer ones that share the most rare features or its mnemonic sequence. */
function findFeatureCandidates(
  olderNodes: FunctionNode[],
  newerNodes: FunctionNode[],
  scorer: SimilarityScorer,
): Map<FunctionNode, FunctionNode[]> {
  const nodesByFeature = new Map<number, FunctionNode[]>();
  for (const node of newerNodes) {
    for (const feature of node.features) {
      const nodes = nodesByFeature.get(feature);
      if (!nodes) nodesByFeature.set(feature, [node]);
      else if (nodes.length <= MAX_FUNCTIONS_PER_FEATURE && nodes.at(-1) !== node) nodes.push(node);
    }
  }
  const nodesByMnemonicHash = Map.groupBy(newerNodes, (node) => node.mnemonicHash);
  return new Map(
    olderNodes.map((node) => {
      const votes = new Map<FunctionNode, number>();
      for (const feature of new Set(node.features)) {
        const nodes = nodesByFeature.get(feature) ?? [];
        if (nodes.length > MAX_FUNCTIONS_PER_FEATURE) continue;
        for (const candidate of nodes)
          votes.set(candidate, (votes.get(candidate) ?? 0) + scorer.getFeatureWeight(feature));
      }
      const getNormalizedVote = ([candidate, vote]: [FunctionNode, number]) =>
        vote / (node.features.length + candidate.features.length);
      const bestCandidates = [...votes]
        .sort((first, second) => getNormalizedVote(second) - getNormalizedVote(first))
        .map(([candidate]) => candidate);
      const candidateLists = [bestCandidates, nodesByMnemonicHash.get(node.mnemonicHash) ?? []];
      return [node, candidateLists.flatMap((nodes) => nodes.slice(0, MAX_FEATURE_CANDIDATES))];
    }),
  );
}
