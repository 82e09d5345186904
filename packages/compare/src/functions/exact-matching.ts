import { type AddMatch, type CallGraph, type FunctionNode, listUnmatched, visitLinkPairs } from './call-graph.ts';
import { GlobalMap } from './global-map.ts';

/** Returns a function's matching key, or undefined to exclude the function. */
export type KeyFunction = (node: FunctionNode) => string | number | undefined;

/** Returns the unmatched older and newer functions for each key that occurs in `from`. */
function groupUnmatchedByKey(from: CallGraph, to: CallGraph, getKey: KeyFunction): [FunctionNode[], FunctionNode[]][] {
  const olderByKey = Map.groupBy(listUnmatched(from.nodes), getKey);
  const newerByKey = Map.groupBy(listUnmatched(to.nodes), getKey);
  olderByKey.delete(undefined);
  return Array.from(olderByKey, ([key, olderGroup]) => [olderGroup, newerByKey.get(key) ?? []]);
}

/** Matches the functions whose key occurs exactly once on each side. */
export function matchByUniqueKey(from: CallGraph, to: CallGraph, getKey: KeyFunction, addMatch: AddMatch): void {
  for (const [[older, secondOlder], [newer, secondNewer]] of groupUnmatchedByKey(from, to, getKey)) {
    if (older && newer && !secondOlder && !secondNewer) addMatch(older, newer);
  }
}

/** Returns true if both functions are unmatched and have equal code, with no conflicting symbols or matched callees. */
export function haveIdenticalCode(from: CallGraph, to: CallGraph, older: FunctionNode, newer: FunctionNode): boolean {
  if (older.match || newer.match || older.exactHash !== newer.exactHash) return false;
  if (older.symbol !== undefined && newer.symbol !== undefined && older.symbol !== newer.symbol) return false;
  let areCalleesConsistent = true;
  visitLinkPairs(older.links, newer.links, (olderLink, newerLink) => {
    if (olderLink.kind !== 'function' || newerLink.kind !== 'function') return;
    const [olderCallee, newerCallee] = [from.findNode(olderLink.address), to.findNode(newerLink.address)];
    if (olderCallee?.match || newerCallee?.match)
      areCalleesConsistent &&= olderCallee?.match?.counterpart === newerCallee;
  });
  return areCalleesConsistent;
}

/** Matches the identical functions between two matches, if both ranges have the same mnemonic sequences in order. */
export function matchEqualRanges(from: CallGraph, to: CallGraph, addMatch: AddMatch): void {
  let olderStartIndex = 0;
  for (let olderEndIndex = 0; olderEndIndex <= from.nodes.length; olderEndIndex++) {
    if (olderEndIndex < from.nodes.length && !from.nodes[olderEndIndex]?.match) continue;
    const newerStartIndex = (from.nodes[olderStartIndex - 1]?.match?.counterpart.index ?? -1) + 1;
    const newerEndIndex = from.nodes[olderEndIndex]?.match?.counterpart.index ?? to.nodes.length;
    if (olderEndIndex > olderStartIndex && newerEndIndex - newerStartIndex === olderEndIndex - olderStartIndex) {
      const candidatePairs = from.nodes
        .slice(olderStartIndex, olderEndIndex)
        .map((older, index) => [older, to.nodes[newerStartIndex + index]] as const);
      const areRangesEqual = candidatePairs.every(
        ([older, newer]) =>
          newer &&
          !newer.match &&
          (older.mnemonicHash === newer.mnemonicHash || haveIdenticalCode(from, to, older, newer)),
      );
      if (areRangesEqual) {
        const identicalPairs = candidatePairs.filter(
          ([older, newer]) => newer && haveIdenticalCode(from, to, older, newer),
        );
        for (const [older, newer] of identicalPairs) if (newer) addMatch(older, newer);
      }
    }
    olderStartIndex = olderEndIndex + 1;
  }
}

/**
 * Matches the functions that two matched callers with equal code reference at the same instruction, and repeats with
 * the new matches as callers. A callee for which the callers propose different counterparts stays unmatched.
 */
export function matchByReferences(
  from: CallGraph,
  to: CallGraph,
  isAcceptable: (older: FunctionNode, newer: FunctionNode) => boolean,
  addMatch: AddMatch,
): void {
  for (let callers = from.nodes; callers.length > 0;) {
    // Null marks a function with conflicting proposals.
    const proposals = new Map<FunctionNode, FunctionNode | null>();
    const addProposal = (node: FunctionNode, candidate: FunctionNode) =>
      proposals.set(node, !proposals.has(node) || proposals.get(node) === candidate ? candidate : null);
    for (const caller of callers) {
      const newerCaller = caller.match?.counterpart;
      if (newerCaller?.bodyHash !== caller.bodyHash || caller.callees.every((callee) => callee.match)) continue;
      visitLinkPairs(caller.links, newerCaller.links, (olderLink, newerLink) => {
        if (olderLink.kind !== 'function' || newerLink.kind !== 'function') return;
        const [older, newer] = [from.findNode(olderLink.address), to.findNode(newerLink.address)];
        if (!older || !newer || older.match || newer.match) return;
        addProposal(older, newer);
        addProposal(newer, older);
      });
    }
    callers = [];
    for (const [node, candidate] of proposals) {
      const isOlder = from.nodes[node.index] === node;
      if (!candidate || !isOlder || proposals.get(candidate) !== node || !isAcceptable(node, candidate)) continue;
      addMatch(node, candidate);
      callers.push(node);
    }
  }
}

/** Returns a key function that distinguishes functions with equal code by their matched callees and globals. */
export function createLinkTargetKeyFunction(from: CallGraph, to: CallGraph): KeyFunction {
  const globals = new GlobalMap(from, to);
  return (node) => {
    const isOlder = from.nodes[node.index] === node;
    const newerAddresses = node.links.map((link) => {
      if (link.kind === 'global') {
        return isOlder ? globals.findNewerAddress(link) : globals.findOlderAddress(link) && link.address;
      }
      const callee = link.kind === 'function' ? (isOlder ? from : to).findNode(link.address) : undefined;
      return callee?.match && (isOlder ? callee.match.counterpart : callee).address;
    });
    return newerAddresses.some((address) => address !== undefined) ? `${node.exactHash} ${newerAddresses}` : undefined;
  };
}

/** Extends each match to the identical functions that follow it, and then to those that precede it. */
export function matchAdjacentIdenticalFunctions(from: CallGraph, to: CallGraph, addMatch: AddMatch): void {
  for (const direction of [1, -1]) {
    for (const node of direction > 0 ? from.nodes : from.nodes.toReversed()) {
      const older = from.nodes[node.index + direction];
      const newer = node.match && to.nodes[node.match.counterpart.index + direction];
      if (older && newer && haveIdenticalCode(from, to, older, newer)) addMatch(older, newer);
    }
  }
}

/** Matches identical functions in address order, if both programs have equally many of them unmatched. */
export function matchIdenticalFunctionsInOrder(from: CallGraph, to: CallGraph, addMatch: AddMatch): void {
  for (const [olderGroup, newerGroup] of groupUnmatchedByKey(from, to, (node) => node.exactHash)) {
    if (olderGroup.length !== newerGroup.length) continue;
    for (const [index, older] of olderGroup.entries()) {
      const newer = newerGroup[index];
      if (newer && haveIdenticalCode(from, to, older, newer)) addMatch(older, newer);
    }
  }
}
