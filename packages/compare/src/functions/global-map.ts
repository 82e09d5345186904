import { parseAddress } from '@firmstack/model';
import { type CallGraph, type FunctionNode, getAddressDelta, visitLinkPairs } from './call-graph.ts';
import { getGlobalKey, type Link } from './summary.ts';

type GlobalLink = Extract<Link, { kind: 'global' }>;

/** Whether two links refer to the same global. `ambiguous` means that the layout allows both interpretations. */
type GlobalRelation = 'same' | 'different' | 'ambiguous';

/** A candidate move of a global from the key `from` to the key `to`, supported by matched functions with equal code. */
interface GlobalMove {
  from: string;
  to: string;
  olderAddress: bigint;
  /** The newer address minus the older one. */
  shift: bigint;
  referrers: Set<FunctionNode>;
  /** True if every referrer's address may be an ordinary number. */
  isGuessed: boolean;
  relation: GlobalRelation;
}

/**
 * Maps the writable globals of one program to those of the other. A stripped program has no names for them, so each
 * matched pair of functions with equal code is a vote for pairing the globals that the two reference. The mapping is
 * one-to-one, and each global's address shift must be consistent with those of its neighbors.
 */
export class GlobalMap {
  readonly #movesByOlderKey = new Map<string, Map<string, GlobalMove>>();
  readonly #newerKeyByOlderKey = new Map<string, string>();
  readonly #olderKeyByNewerKey = new Map<string, string>();

  constructor(from: CallGraph, to: CallGraph) {
    for (const node of from.nodes) {
      if (node.match?.counterpart.bodyHash !== node.bodyHash) continue;
      visitLinkPairs(node.links, node.match.counterpart.links, (olderLink, newerLink) => {
        if (olderLink.kind !== 'global' || newerLink.kind !== 'global') return;
        // An equal guessed address on both sides may be a constant.
        if (olderLink.guessedValue && olderLink.guessedValue === newerLink.guessedValue) return;
        this.#addVote(olderLink, newerLink, node);
      });
    }
    const moves = [...this.#movesByOlderKey.values()].flatMap((alternatives) => [...alternatives.values()]);
    const getSectionKey = (move: GlobalMove) =>
      `${from.sectionByGlobal.get(move.from) ?? ''} ${to.sectionByGlobal.get(move.to) ?? ''}`;
    for (const [sectionKey, group] of Map.groupBy(selectOneToOneMoves(moves), getSectionKey)) {
      const [olderBounds = [], newerBounds = []] = sectionKey
        .split(' ')
        .map((range) => (range === '' ? [] : range.split(',')));
      const boundShifts = olderBounds.flatMap((bound, index) =>
        newerBounds[index] ? [getAddressDelta(bound, newerBounds[index])] : [],
      );
      classifyMovesByLayout(group, boundShifts);
    }
    for (const move of moves) {
      if (move.relation !== 'same') continue;
      this.#newerKeyByOlderKey.set(move.from, move.to);
      this.#olderKeyByNewerKey.set(move.to, move.from);
    }
  }

  getRelation(from: GlobalLink, to: GlobalLink): GlobalRelation {
    return this.#movesByOlderKey.get(getLinkKey(from))?.get(getLinkKey(to))?.relation ?? 'different';
  }

  findNewerAddress(from: GlobalLink): string | undefined {
    return this.#newerKeyByOlderKey.get(getLinkKey(from))?.split(' ')[0];
  }

  findOlderAddress(to: GlobalLink): string | undefined {
    return this.#olderKeyByNewerKey.get(getLinkKey(to))?.split(' ')[0];
  }

  #addVote(olderLink: GlobalLink, newerLink: GlobalLink, referrer: FunctionNode): void {
    const [from, to] = [getLinkKey(olderLink), getLinkKey(newerLink)];
    const alternatives = this.#movesByOlderKey.get(from) ?? new Map<string, GlobalMove>();
    const move: GlobalMove = alternatives.get(to) ?? {
      from,
      to,
      olderAddress: parseAddress(olderLink.address),
      shift: getAddressDelta(olderLink.address, newerLink.address),
      referrers: new Set(),
      isGuessed: true,
      relation: 'different',
    };
    move.referrers.add(referrer);
    move.isGuessed &&= olderLink.guessedValue !== undefined;
    this.#movesByOlderKey.set(from, alternatives.set(to, move));
  }
}

const getLinkKey = (global: GlobalLink) => getGlobalKey(global.address, global.isEnd);

/** Returns a one-to-one subset in address order. A shift equal to a neighbor's outranks any number of referrers. */
function selectOneToOneMoves(moves: GlobalMove[]): GlobalMove[] {
  moves.sort((a, b) => Number(a.olderAddress - b.olderAddress));
  const scores = new Map(
    moves.map((move, index) => {
      const neighbors = moves.slice(Math.max(0, index - 3), index + 4);
      const hasConsistentShift = neighbors.some(
        (neighbor) => neighbor.from !== move.from && neighbor.shift === move.shift,
      );
      return [move, (hasConsistentShift ? moves.length : 0) + move.referrers.size * 2 + (move.shift === 0n ? 1 : 0)];
    }),
  );
  const getScore = (move: GlobalMove) => scores.get(move) ?? 0;
  const [movesBySource, movesByTarget] = [Map.groupBy(moves, ({ from }) => from), Map.groupBy(moves, ({ to }) => to)];
  return moves.filter((move) => {
    const alternatives = [movesBySource.get(move.from) ?? [], movesByTarget.get(move.to) ?? []];
    return alternatives.every((group) =>
      group.every((alternative) => alternative === move || getScore(alternative) < getScore(move)),
    );
  });
}

/**
 * Sets the `relation` of each move in one section. Inserting or removing data shifts everything after it equally. So if
 * the shift of a run of globals differs from the equal shifts on both sides of it, the linker did not move the run: the
 * code references another field, element or variable.
 */
function classifyMovesByLayout(moves: GlobalMove[], [startShift, endShift]: bigint[]): void {
  const runs: GlobalMove[][] = [];
  for (const move of moves) {
    const run = runs.at(-1);
    if (run?.[0]?.shift === move.shift) run.push(move);
    else runs.push([move]);
  }
  for (const [index, run] of runs.entries()) {
    const [previous, next] = [runs[index - 1]?.at(-1), runs[index + 1]?.[0]];
    const [shiftBefore, shiftAfter] = [previous?.shift ?? startShift, next?.shift ?? endShift];
    const shift = run[0]?.shift;
    const referrers = new Set(run.flatMap((move) => [...move.referrers]));
    const hasConsistentShift =
      shift === shiftBefore || shift === shiftAfter || (shift === startShift && shift === endShift);
    const haveNeighborsEqualShift = shiftBefore !== undefined && shiftBefore === shiftAfter;
    let relation: GlobalRelation = 'same';
    if (!hasConsistentShift && referrers.size === 1) {
      const [referrer] = referrers;
      // One function references the start and the end of an array, and only the end moved.
      const isMovedArrayEnd = run.length === 1 && referrer !== undefined && previous?.referrers.has(referrer);
      if (haveNeighborsEqualShift || isMovedArrayEnd || run.every((move) => move.isGuessed)) relation = 'different';
    } else if (!hasConsistentShift && haveNeighborsEqualShift && run.length === 1) relation = 'ambiguous';
    for (const move of run) move.relation = relation;
  }
}
