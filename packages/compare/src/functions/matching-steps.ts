import type { AddMatch, CallGraph, FunctionNode } from './call-graph.ts';
import {
  createLinkTargetKeyFunction,
  haveIdenticalCode,
  type KeyFunction,
  matchAdjacentIdenticalFunctions,
  matchByReferences,
  matchByUniqueKey,
  matchEqualRanges,
  matchIdenticalFunctionsInOrder,
} from './exact-matching.ts';
import type { MatchReason } from './pairs.ts';
import { SimilarityScorer } from './similarity.ts';
import { matchBySimilarity } from './similarity-matching.ts';

/** A shorter function's hash can be equal and unique by coincidence. */
const MIN_UNIQUE_CODE_INSTRUCTIONS = 10;
const MIN_UNIQUE_MNEMONICS_INSTRUCTIONS = 40;
/** Below this similarity, a different function at the same call site is a new callee and not a rewritten one. */
const MIN_REWRITE_SIMILARITY = 0.25;

interface MatchingStep {
  reason: MatchReason;
  confidence: number;
  /** Replaces `confidence` for a pair with an equal `exactHash`. */
  identicalCodeConfidence?: number;
  findMatches: (context: { from: CallGraph; to: CallGraph; scorer: SimilarityScorer }, addMatch: AddMatch) => void;
}

function createUniqueKeyMatcher(getKey: KeyFunction): MatchingStep['findMatches'] {
  return ({ from, to }, addMatch) => matchByUniqueKey(from, to, getKey, addMatch);
}

const STEPS = {
  uniqueSymbol: {
    reason: 'symbol',
    confidence: 1,
    findMatches: createUniqueKeyMatcher(({ symbol, isStub }) => symbol && `${isStub} ${symbol}`),
  },
  uniqueSymbolAndCode: {
    reason: 'symbol',
    confidence: 1,
    findMatches: createUniqueKeyMatcher(({ symbol, exactHash }) => symbol && `${exactHash} ${symbol}`),
  },
  uniqueCode: {
    reason: 'code',
    confidence: 0.99,
    findMatches: createUniqueKeyMatcher((node) =>
      node.instructionCount >= MIN_UNIQUE_CODE_INSTRUCTIONS ? node.exactHash : undefined,
    ),
  },
  uniqueCodeAndLinkTargets: {
    reason: 'code',
    confidence: 0.98,
    findMatches: ({ from, to }, addMatch) =>
      matchByUniqueKey(from, to, createLinkTargetKeyFunction(from, to), addMatch),
  },
  equalRanges: {
    reason: 'neighbours',
    confidence: 0.98,
    findMatches: ({ from, to }, addMatch) => matchEqualRanges(from, to, addMatch),
  },
  identicalCallees: {
    reason: 'references',
    confidence: 0.99,
    findMatches: ({ from, to }, addMatch) =>
      matchByReferences(from, to, (older, newer) => haveIdenticalCode(from, to, older, newer), addMatch),
  },
  uniqueMnemonics: {
    reason: 'shape',
    confidence: 0.97,
    findMatches: createUniqueKeyMatcher((node) =>
      node.instructionCount >= MIN_UNIQUE_MNEMONICS_INSTRUCTIONS ? node.mnemonicHash : undefined,
    ),
  },
  /** Estimates a reason and a confidence for each pair. `confidence` is the upper bound. */
  similarFunctions: {
    reason: 'similarity',
    confidence: 0.99,
    findMatches: ({ from, to, scorer }, addMatch) => matchBySimilarity(from, to, scorer, addMatch),
  },
  rewrittenCallees: {
    reason: 'references',
    confidence: 0.8,
    identicalCodeConfidence: 0.99,
    findMatches: ({ from, to, scorer }, addMatch) => {
      const areSimilar = (older: FunctionNode, newer: FunctionNode) =>
        older.exactHash === newer.exactHash || scorer.scorePair(older, newer) >= MIN_REWRITE_SIMILARITY;
      matchByReferences(from, to, areSimilar, addMatch);
    },
  },
  adjacentIdentical: {
    reason: 'neighbours',
    confidence: 0.8,
    findMatches: ({ from, to }, addMatch) => matchAdjacentIdenticalFunctions(from, to, addMatch),
  },
  identicalInOrder: {
    reason: 'code',
    confidence: 0.5,
    findMatches: ({ from, to }, addMatch) => matchIdenticalFunctionsInOrder(from, to, addMatch),
  },
} satisfies Record<string, MatchingStep>;

/** These steps derive matches from existing ones, so they run again after `uniqueMnemonics` has added more. */
const PROPAGATION_STEPS = [STEPS.uniqueCodeAndLinkTargets, STEPS.equalRanges, STEPS.identicalCallees];

/** The strongest evidence comes first. Each step considers only the functions that are still unmatched. */
const STEP_SEQUENCE: MatchingStep[] = [
  STEPS.uniqueSymbol,
  STEPS.uniqueSymbolAndCode,
  STEPS.uniqueCode,
  ...PROPAGATION_STEPS,
  STEPS.uniqueMnemonics,
  ...PROPAGATION_STEPS,
  STEPS.similarFunctions,
  STEPS.rewrittenCallees,
  STEPS.adjacentIdentical,
  STEPS.identicalInOrder,
];

/** Sets `match` on each function of `from` and `to` that has a counterpart. */
export function matchFunctions(from: CallGraph, to: CallGraph): void {
  const context = { from, to, scorer: new SimilarityScorer(from.nodes, to.nodes) };
  for (const step of STEP_SEQUENCE) {
    step.findMatches(context, (older, newer, estimate) => {
      const stepConfidence = (older.exactHash === newer.exactHash && step.identicalCodeConfidence) || step.confidence;
      const confidence = Math.min(stepConfidence, estimate?.confidence ?? 1);
      const reason = estimate?.reason ?? step.reason;
      older.match = { counterpart: newer, reason, confidence };
      newer.match = { counterpart: older, reason, confidence };
    });
  }
}
