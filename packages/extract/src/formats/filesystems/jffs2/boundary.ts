import { KiB } from '@firmstack/model';
import { COMPRESSION_ZERO, type LogNode, type NodeOfKind, ROOT_INODE } from './nodes.ts';

// JFFS2 has no superblock, so adjacent partitions look like one log. Two facts locate a boundary: one file system never
// has two different nodes with the same version, and mkfs.jffs2 writes its nodes in a recognizable order. Equal nodes
// do not indicate a boundary, because garbage collection copies nodes verbatim.

const MIN_ERASE_BLOCK_BYTES = 4 * KiB;

export interface VolumeNodes {
  nodes: LogNode[];
  /** The trailing elements of `nodes` that may belong to the next file system. Empty if the boundary is certain. */
  ambiguousNodes: LogNode[];
}

/** Returns the first file system in `log`, which is read only as far as is needed to find its end. */
export function readFirstVolume(log: Iterable<LogNode>): VolumeNodes {
  const nodes: LogNode[] = [];
  const firstOccurrenceByVersion = new Map<string, { fingerprint: string; index: number }>();
  let currentImage = new MkfsOrderChecker(0);
  /** The index in `nodes` at which a second mkfs.jffs2 image starts. Set only if the first image is unmodified. */
  let secondImageIndex: number | undefined;
  const isSecondImageUnmodified = () => currentImage.startIndex === secondImageIndex && currentImage.isUnmodified;
  const splitAt = (index: number) => ({ nodes: sliceVolume(nodes, index), ambiguousNodes: [] });

  for (const node of log) {
    if (
      node.kind === 'dirent' &&
      node.parent === ROOT_INODE &&
      node.version === 0 &&
      firstOccurrenceByVersion.size > 0
    ) {
      if (isSecondImageUnmodified()) break;
      const index = findPreambleStart(nodes, nodes.length);
      if (currentImage.startIndex === 0 && currentImage.isUnmodified) secondImageIndex = index;
      // A root entry with version 0 starts an image only at these positions. Elsewhere, garbage collection copied it.
      if (index === secondImageIndex || isEraseBlockStart(nodes[index] ?? node))
        currentImage = new MkfsOrderChecker(index);
    }
    nodes.push(node);
    currentImage.addNode(node);
    const versionFingerprint = getVersionFingerprint(node);
    if (!versionFingerprint) continue;
    const firstOccurrence = firstOccurrenceByVersion.getOrInsert(versionFingerprint.key, {
      fingerprint: versionFingerprint.fingerprint,
      index: nodes.length - 1,
    });
    if (firstOccurrence.fingerprint === versionFingerprint.fingerprint) continue;
    return currentImage.startIndex > firstOccurrence.index
      ? splitAt(currentImage.startIndex)
      : splitAtEraseBlock(nodes, firstOccurrence.index);
  }
  return splitAt(isSecondImageUnmodified() ? currentImage.startIndex : nodes.length);
}

/** The last node conflicts with the one at `earlierIndex`, so a file system starts at an erase block between them. */
function splitAtEraseBlock(nodes: LogNode[], earlierIndex: number): VolumeNodes {
  const candidateIndexes = [...nodes.keys()].filter((index) => index > earlierIndex && isEraseBlockStart(nodes[index]));
  const endIndex = candidateIndexes.at(-1) ?? nodes.length - 1;
  return {
    nodes: sliceVolume(nodes, endIndex),
    ambiguousNodes: nodes.slice(candidateIndexes[0] ?? earlierIndex, endIndex),
  };
}

/** Omits a trailing `unrecognized` range: between two file systems it is another partition, not damage. */
function sliceVolume(nodes: LogNode[], endIndex: number): LogNode[] {
  return nodes.slice(0, nodes[endIndex - 1]?.kind === 'unrecognized' ? endIndex - 1 : endIndex);
}

function isEraseBlockStart(node: LogNode | undefined): boolean {
  if (!node || node.kind === 'unrecognized') return false;
  return node.kind === 'cleanMarker' || node.startOffset % MIN_ERASE_BLOCK_BYTES === 0;
}

/**
 * Returns the index of the first node of the image whose first directory entry is at `direntIndex`. A clean marker and
 * the extended attributes of the root may precede that entry.
 */
function findPreambleStart(nodes: LogNode[], direntIndex: number): number {
  let index = direntIndex;
  for (let node = nodes[index - 1]; node?.kind === 'xattr' || (node?.kind === 'xref' && node.inode === ROOT_INODE);) {
    node = nodes[--index - 1];
  }
  return nodes[index - 1]?.kind === 'cleanMarker' ? index - 1 : index;
}

function getVersionFingerprint(node: LogNode): { key: string; fingerprint: string } | undefined {
  if (node.kind === 'dirent')
    return { key: `${node.parent}/${node.version}`, fingerprint: `${node.crc} ${node.nameCrc}` };
  if (node.kind !== 'inode') return undefined;
  // Garbage collection rewrites a partly overwritten hole with its old version and the inode's current metadata.
  const fingerprint =
    node.compression === COMPRESSION_ZERO ? `hole ${node.offset} ${node.length}` : `${node.crc} ${node.dataCrc}`;
  return { key: `${node.inode}:${node.version}`, fingerprint };
}

/** Checks for the order of mkfs.jffs2: directory entries numbered from 0, each followed by all of its inode's data. */
class MkfsOrderChecker {
  readonly startIndex: number;
  #isInOrder = true;
  #lastDirent: NodeOfKind<'dirent'> | undefined;
  #writtenBytes = 0;
  #sizeBytes = 0;

  constructor(startIndex: number) {
    this.startIndex = startIndex;
  }

  get isUnmodified(): boolean {
    return this.#isInOrder && this.#writtenBytes >= this.#sizeBytes;
  }

  addNode(node: LogNode): void {
    if (node.kind === 'dirent') {
      this.#isInOrder = this.isUnmodified && node.version === (this.#lastDirent?.version ?? -1) + 1 && node.inode !== 0;
      [this.#lastDirent, this.#writtenBytes, this.#sizeBytes] = [node, 0, 0];
    } else if (node.kind === 'inode') {
      this.#isInOrder &&= node.inode === this.#lastDirent?.inode && node.offset === this.#writtenBytes;
      [this.#writtenBytes, this.#sizeBytes] = [node.offset + node.length, node.newSize];
    }
  }
}
