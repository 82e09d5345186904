import { type Entry, type Gap, getBaseName, getParentPath, joinPath, type Side } from '@firmstack/model';
import { createAncestorLookup, type Tree } from './tree.ts';

/** The extractor's names for the ranges of scanned data that match no format. */
const UNCLAIMED_RANGE_NAME_PATTERN = /^data\d+$/;

const isUnrecognizedFile = (entry: Entry | undefined) =>
  entry?.type === 'file' && entry.size > 0 && !entry.format && !entry.program && !entry.media;

class IndexedTree {
  readonly entries: Tree;
  readonly #childCountByPath = new Map<string, number>();
  readonly #unclaimedBytesByParent = new Map<string, number>();
  /** Incompletely read volumes, by parent path. Such a volume may extend over the volumes that follow it. */
  readonly unreadableVolumeByParent = new Map<string, Entry>();

  constructor(entries: Tree) {
    this.entries = entries;
    for (const entry of entries.values()) {
      const { path, size } = entry;
      if (path === '') continue;
      const parent = getParentPath(path);
      if (entry.type === 'directory' && entry.format && entry.status !== 'ok')
        this.unreadableVolumeByParent.set(parent, entry);
      this.#childCountByPath.set(parent, (this.#childCountByPath.get(parent) ?? 0) + 1);
      if (!UNCLAIMED_RANGE_NAME_PATTERN.test(getBaseName(path))) continue;
      this.#unclaimedBytesByParent.set(parent, (this.#unclaimedBytesByParent.get(parent) ?? 0) + size);
    }
  }

  /** A partition or a wrapper exposes unrecognized data as its only child, `content`. */
  isUnrecognized(path: string): boolean {
    if (isUnrecognizedFile(this.entries.get(path))) return true;
    return this.#childCountByPath.get(path) === 1 && isUnrecognizedFile(this.entries.get(joinPath(path, 'content')));
  }

  getUnclaimedBytes(path: string): number {
    const entry = this.entries.get(path);
    if (entry && isUnrecognizedFile(entry) && !this.#childCountByPath.has(path)) return entry.size;
    return this.#unclaimedBytesByParent.get(path) ?? 0;
  }
}

/**
 * Returns a function that gives the gap, if any, at or above a path. A gap of the newer side takes precedence. The
 * function keeps no reference to either tree, so the caller may modify them.
 */
export function createGapLookup(from: Tree, to: Tree): (path: string) => Gap | undefined {
  const [older, newer] = [new IndexedTree(from), new IndexedTree(to)];
  const findNewerGap = createAncestorLookup(listGaps(newer, older, 'to'));
  const findOlderGap = createAncestorLookup(listGaps(older, newer, 'from'));
  return (path) => findNewerGap(path) ?? findOlderGap(path);
}

/** Returns, by path, the gaps below which `tree` may be missing entries. */
function listGaps(tree: IndexedTree, otherTree: IndexedTree, side: Side): Map<string, Gap> {
  const gaps = new Map<string, Gap>();
  for (const { path, type, format } of otherTree.entries.values()) {
    if (format === undefined) continue;
    const counterpart = tree.entries.get(path);
    if (counterpart?.type === type && tree.isUnrecognized(path) && !otherTree.isUnrecognized(path)) {
      gaps.set(path, { side, path, status: 'unrecognised' });
    }
    if (counterpart || type !== 'directory') continue;
    // A volume that only the other side's scan found may be inside an unreadable volume or additional unclaimed bytes.
    const parent = getParentPath(path);
    const unreadableVolume = tree.unreadableVolumeByParent.get(parent);
    if (unreadableVolume) gaps.set(path, { side, path: unreadableVolume.path, status: unreadableVolume.status });
    else if (tree.getUnclaimedBytes(parent) > otherTree.getUnclaimedBytes(parent)) {
      gaps.set(path, { side, path: parent, status: 'unrecognised' });
    }
  }
  for (const { path, status } of tree.entries.values()) if (status !== 'ok') gaps.set(path, { side, path, status });
  return gaps;
}
