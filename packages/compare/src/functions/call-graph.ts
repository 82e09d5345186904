import { normalizeAddress, parseAddress } from '@firmstack/model';
import { LinkInterner } from './link-interner.ts';
import type { MatchReason } from './pairs.ts';
import type { FunctionSummary, Link } from './summary.ts';

/** A function in its program's call graph. Taking a function's address counts as a call. */
export interface FunctionNode extends FunctionSummary {
  /** The index in the graph's `nodes`, which are in address order. */
  index: number;
  callees: FunctionNode[];
  callers: FunctionNode[];
  match: Match | undefined;
}

interface Match {
  counterpart: FunctionNode;
  reason: MatchReason;
  confidence: number;
}

/** Records a match with the current step's reason and confidence, or with `estimate` capped at that confidence. */
export type AddMatch = (older: FunctionNode, newer: FunctionNode, estimate?: Omit<Match, 'counterpart'>) => void;

export interface CallGraph {
  nodes: FunctionNode[];
  findNode: (address: string) => FunctionNode | undefined;
  /** For each global, the first and last address of its section. */
  sectionByGlobal: Map<string, [string, string]>;
  /** For each table's start address, one function that references it. */
  referrerByTable: Map<string, FunctionNode>;
}

export type SummarySource = AsyncIterable<FunctionSummary> | Iterable<FunctionSummary>;

export async function buildCallGraph(summaries: SummarySource): Promise<CallGraph> {
  const nodes: FunctionNode[] = [];
  const nodeByAddress = new Map<string, FunctionNode>();
  const interner = new LinkInterner();
  for await (const summary of summaries) {
    const node = toNode(summary, nodes.length, summary.links.map(interner.intern));
    nodes.push(node);
    nodeByAddress.set(normalizeAddress(node.address), node);
  }
  const referrerByTable: CallGraph['referrerByTable'] = new Map();
  for (const node of nodes) {
    for (const link of node.links) if (link.kind === 'table') referrerByTable.set(link.address, node);
    for (const link of flattenLinks(node.links)) {
      const callee = link.kind === 'function' ? nodeByAddress.get(link.address) : undefined;
      if (!callee || callee === node || callee.callers.at(-1) === node) continue;
      node.callees.push(callee);
      callee.callers.push(node);
    }
  }
  // Copying releases the spare capacity that `push` allocated.
  for (const node of nodes) {
    node.callees = node.callees.slice();
    node.callers = node.callers.slice();
  }
  return {
    nodes,
    sectionByGlobal: interner.sectionByGlobal,
    referrerByTable,
    findNode: (address) => nodeByAddress.get(address),
  };
}

/** Lists the properties explicitly, because objects created by spreading are slower and larger. */
function toNode(summary: FunctionSummary, index: number, links: Link[]): FunctionNode {
  return {
    address: summary.address,
    name: summary.name,
    symbol: summary.symbol,
    isStub: summary.isStub,
    instructionCount: summary.instructionCount,
    bodyHash: summary.bodyHash,
    exactHash: summary.exactHash,
    mnemonicHash: summary.mnemonicHash,
    features: summary.features,
    unknownReason: summary.unknownReason,
    orphanCodeDigests: summary.orphanCodeDigests,
    links,
    index,
    callees: [],
    callers: [],
    match: undefined,
  };
}

export const getAddressDelta = (from: string, to: string) => parseAddress(to) - parseAddress(from);

/** Returns the last function that starts at or before `address` and the first that starts after it. */
export function findAdjacentFunctions({ nodes }: CallGraph, address: string): FunctionNode[] {
  let [low, high] = [0, nodes.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (getAddressDelta(nodes[middle]?.address ?? '0', address) >= 0n) low = middle + 1;
    else high = middle;
  }
  return nodes.slice(Math.max(0, low - 1), low + 1);
}

export function flattenLinks(links: Link[]): Link[] {
  if (!links.some((link) => link.kind === 'table')) return links;
  return links.flatMap((link) => (link.kind === 'table' ? flattenLinks(link.items.map(([, item]) => item)) : link));
}

/** Visits the corresponding links of two functions with an equal `bodyHash`, including the items of equal tables. */
export function visitLinkPairs(from: Link[], to: Link[], visitPair: (from: Link, to: Link) => void): void {
  for (const [index, olderLink] of from.entries()) {
    const newerLink = to[index];
    if (!newerLink) return;
    visitPair(olderLink, newerLink);
    if (olderLink.kind !== 'table' || newerLink.kind !== 'table' || olderLink.digest !== newerLink.digest) continue;
    const listItems = (table: typeof olderLink) => table.items.map(([, item]) => item);
    visitLinkPairs(listItems(olderLink), listItems(newerLink), visitPair);
  }
}

export const listUnmatched = (nodes: FunctionNode[]) => nodes.filter((node) => !node.match);
