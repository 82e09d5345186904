import { buildCallGraph, type FunctionNode, listUnmatched, type SummarySource } from './call-graph.ts';
import { ChangeClassifier } from './change-classifier.ts';
import { matchFunctions } from './matching-steps.ts';
import { addOrphanCodeChange, findFunctionsNearChangedOrphanCode } from './orphan-code.ts';
import type { FunctionPair } from './pairs.ts';

const toPairSide = ({ address, name }: FunctionNode) => ({ address, name });

/** Returns pairs that list every function of both programs once: in the address order of `from`, then the added ones. */
export async function compareFunctions(from: SummarySource, to: SummarySource): Promise<FunctionPair[]> {
  const [olderGraph, newerGraph] = await Promise.all([buildCallGraph(from), buildCallGraph(to)]);
  matchFunctions(olderGraph, newerGraph);

  const classifier = new ChangeClassifier(olderGraph, newerGraph);
  const nodesNearChangedOrphanCode = findFunctionsNearChangedOrphanCode(olderGraph, newerGraph);
  const markOrphanCode = (pair: FunctionPair, ...nodes: FunctionNode[]) =>
    nodes.some((node) => nodesNearChangedOrphanCode.has(node)) ? addOrphanCodeChange(pair) : pair;
  const pairs = olderGraph.nodes.map((node): FunctionPair => {
    if (!node.match) {
      return markOrphanCode({ from: toPairSide(node), to: null, ...classifyUnmatched(node, 'removed') }, node);
    }
    const { counterpart, confidence, reason } = node.match;
    const classification = classifier.classifyPair(node, counterpart);
    const pair = markOrphanCode(
      { from: toPairSide(node), to: toPairSide(counterpart), ...classification, confidence, reason },
      node,
      counterpart,
    );
    if (pair.change !== 'unchanged') pair.counterparts = classifier.listCounterparts(node, counterpart);
    return pair;
  });
  for (const node of listUnmatched(newerGraph.nodes)) {
    pairs.push(markOrphanCode({ from: null, to: toPairSide(node), ...classifyUnmatched(node, 'added') }, node));
  }
  return pairs;
}

function classifyUnmatched(node: FunctionNode, change: 'added' | 'removed'): Omit<FunctionPair, 'from' | 'to'> {
  if (node.isStub && node.unknownReason) {
    return { change: 'unknown', confidence: 0, reason: 'unmatched', detail: node.unknownReason };
  }
  return { change, confidence: node.symbol === undefined ? 0.5 : 0.95, reason: 'unmatched' };
}
