import { type AddressPair, normalizeAddress, parseAddress } from '@firmstack/model';
import {
  type CallGraph,
  type FunctionNode,
  findAdjacentFunctions,
  flattenLinks,
  getAddressDelta,
} from './call-graph.ts';
import { GlobalMap } from './global-map.ts';
import type { FunctionPair } from './pairs.ts';
import type { Link } from './summary.ts';

type Classification = Pick<FunctionPair, 'change' | 'detail'>;
type TableLink = Extract<Link, { kind: 'table' }>;

const classifyAsModified = (detail: string): Classification => ({ change: 'modified', detail });
const DIFFERENT_DATA = classifyAsModified('uses other constant data');
const DIFFERENT_GLOBAL = classifyAsModified('uses another global');

/** A shorter equal prefix is insufficient evidence that two tables are the same. */
const MIN_PREFIX_BYTES = 8;

/** Compilers number static locals, as in `count.3`. */
const removeNumericSuffix = (name: string) => name.replace(/\.\d+$/, '');

/** Decides, after matching, whether two functions are equal when addresses are replaced by their targets. */
export class ChangeClassifier {
  readonly #from: CallGraph;
  readonly #to: CallGraph;
  readonly #globals: GlobalMap;

  constructor(from: CallGraph, to: CallGraph) {
    this.#from = from;
    this.#to = to;
    this.#globals = new GlobalMap(from, to);
  }

  classifyPair(older: FunctionNode, newer: FunctionNode): Classification {
    const unknownReason = older.unknownReason ?? newer.unknownReason;
    const unknownChange: Classification | undefined =
      unknownReason === undefined ? undefined : { change: 'unknown', detail: unknownReason };
    if (older.bodyHash !== newer.bodyHash) {
      const hasUnreadableSide = [older, newer].some((node) => node.isStub && node.unknownReason);
      return (
        (hasUnreadableSide && unknownChange) ||
        classifyAsModified(older.mnemonicHash === newer.mnemonicHash ? 'operands differ' : 'instructions differ')
      );
    }
    return this.#compareLinkLists(older.links, newer.links) ?? unknownChange ?? { change: 'unchanged' };
  }

  /** Returns the `counterparts` of the `FunctionPair` for `older` and `newer`. */
  listCounterparts(older: FunctionNode, newer: FunctionNode): AddressPair[] {
    const addressPairs = new Map<string, AddressPair>();
    const addPair = (from: string | null, to: string | null) => addressPairs.set(`${from} ${to}`, [from, to]);
    const getAddress = (node: FunctionNode | undefined) => (node ? normalizeAddress(node.address) : null);
    const haveEqualBodies = older.bodyHash === newer.bodyHash;
    addPair(getAddress(older), getAddress(newer));
    for (const link of flattenLinks(older.links)) {
      if (link.kind === 'function')
        addPair(link.address, getAddress(this.#from.findNode(link.address)?.match?.counterpart));
      const to = link.kind === 'global' && this.#globals.findNewerAddress(link);
      if (link.kind === 'global' && (to || haveEqualBodies)) addPair(link.address, to || null);
    }
    for (const link of flattenLinks(newer.links)) {
      if (link.kind === 'function')
        addPair(getAddress(this.#to.findNode(link.address)?.match?.counterpart), link.address);
      const from = link.kind === 'global' && this.#globals.findOlderAddress(link);
      if (from) addPair(from, link.address);
    }
    for (const [index, link] of haveEqualBodies ? older.links.entries() : []) {
      const newerLink = newer.links[index];
      if (link.kind === 'table' && newerLink && this.#compareLinks(link, newerLink)) addPair(link.address, null);
    }
    return [...addressPairs.values()];
  }

  /** Returns undefined if all links are equivalent. A `modified` result takes precedence over an `unknown` one. */
  #compareLinkLists(olderLinks: Link[], newerLinks: Link[]): Classification | undefined {
    if (olderLinks.length !== newerLinks.length) return DIFFERENT_DATA;
    let firstUnknown: Classification | undefined;
    for (const [index, older] of olderLinks.entries()) {
      const newer = newerLinks[index];
      const classification = newer && this.#compareLinks(older, newer);
      if (classification?.change === 'modified') return classification;
      firstUnknown ??= classification;
    }
    return firstUnknown;
  }

  #compareLinks(older: Link, newer: Link): Classification | undefined {
    // An equal number with unrelated targets in the two programs is a constant, not an address.
    const isSameNumber = older.guessedValue !== undefined && older.guessedValue === newer.guessedValue;
    if (older.kind === 'content' && newer.kind === 'content')
      return older.content === newer.content ? undefined : DIFFERENT_DATA;
    if (older.kind === 'table' && newer.kind === 'table') return this.#compareTables(older, newer);
    if (older.kind === 'function' && newer.kind === 'function') {
      const counterpart = this.#from.findNode(older.address)?.match?.counterpart;
      const isSame =
        counterpart !== undefined && counterpart === this.#to.findNode(newer.address) && older.offset === newer.offset;
      return isSame ? undefined : classifyAsModified('calls or refers to another function');
    }
    if (older.kind === 'global' && newer.kind === 'global') {
      if (older.name && newer.name)
        return removeNumericSuffix(older.name) === removeNumericSuffix(newer.name) ? undefined : DIFFERENT_GLOBAL;
      const relation = isSameNumber ? 'same' : this.#globals.getRelation(older, newer);
      if (relation === 'ambiguous') return { change: 'unknown', detail: 'a global may have moved or been replaced' };
      return relation === 'same' ? undefined : DIFFERENT_GLOBAL;
    }
    if (isSameNumber) return undefined;
    if (older.kind === 'stray' && newer.kind === 'stray')
      return this.#compareOrphanCodeTargets(older.address, newer.address);
    return classifyAsModified('refers to something else');
  }

  /** Identifies code outside any function by its offset from an adjacent matched function. */
  #compareOrphanCodeTargets(from: string, to: string): Classification | undefined {
    const shift = getAddressDelta(from, to);
    const neighborShifts = findAdjacentFunctions(this.#from, from).flatMap(({ address, match }) =>
      match ? [getAddressDelta(address, match.counterpart.address)] : [],
    );
    if (neighborShifts.includes(shift)) return undefined;
    const haveNeighborsEqualShift = neighborShifts.length === 2 && neighborShifts[0] === neighborShifts[1];
    return haveNeighborsEqualShift
      ? classifyAsModified('refers to other code')
      : { change: 'unknown', detail: 'refers to code outside any function' };
  }

  /** Table sizes are estimates, so tables of different sizes are compared up to the shorter one. */
  #compareTables(older: TableLink, newer: TableLink): Classification | undefined {
    let comparedBytes = Math.min(older.size, newer.size);
    if (older.digest !== newer.digest) {
      comparedBytes = this.#findNextTableOffset(older, newer) ?? comparedBytes;
      const hasEqualPrefix =
        older.head.length >= 2 * comparedBytes &&
        older.head.slice(0, 2 * comparedBytes) === newer.head.slice(0, 2 * comparedBytes);
      if (!hasEqualPrefix || (older.guessedValue !== newer.guessedValue && comparedBytes < MIN_PREFIX_BYTES))
        return DIFFERENT_DATA;
    }
    const [olderItems = [], newerItems = []] = [older, newer].map(({ items }) =>
      items.filter(([offset]) => offset < comparedBytes),
    );
    if (olderItems.some(([offset], index) => offset !== newerItems[index]?.[0])) return DIFFERENT_DATA;
    return this.#compareLinkLists(
      olderItems.map(([, item]) => item),
      newerItems.map(([, item]) => item),
    );
  }

  /**
   * Returns the offset at which both programs have another table that a matched pair of functions references. Changes
   * from that offset on are attributed to that pair.
   */
  #findNextTableOffset(older: TableLink, newer: TableLink): number | undefined {
    const findTableReferrer = (graph: CallGraph, table: TableLink, offset: number) =>
      graph.referrerByTable.get((parseAddress(table.address) + BigInt(offset)).toString(16));
    for (let offset = MIN_PREFIX_BYTES; 2 * offset < Math.min(older.head.length, newer.head.length); offset++) {
      const counterpart = findTableReferrer(this.#from, older, offset)?.match?.counterpart;
      if (counterpart && counterpart === findTableReferrer(this.#to, newer, offset)) return offset;
    }
    return undefined;
  }
}
