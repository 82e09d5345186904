import { crc32 } from 'node:zlib';
import { alignUp, readUInt64LE } from '../../../bytes/binary-fields.ts';
import type { ByteSource } from '../../../bytes/source.ts';
import { ExtractionError, toExtractionError } from '../../../errors.ts';

export const NODE_MAGIC = Buffer.from([0x31, 0x18, 0x10, 0x06]);
export const NODE_TYPES = {
  inode: 0,
  data: 1,
  directoryEntry: 2,
  xattrEntry: 3,
  truncation: 4,
  padding: 5,
  superblock: 6,
  master: 7,
  reference: 8,
  index: 9,
  commitStart: 10,
};

// Field offsets in the common header and in each type of node. LEB is short for logical erase block.
const HEADER_OFFSETS = { crc: 4, sequence: 8, length: 16, type: 20, groupType: 21 };
export const SUPERBLOCK_NODE_OFFSETS = { lebSize: 36, lebCount: 40, logLebCount: 56 };
const MASTER_NODE_OFFSETS = { logLeb: 44, rootBranch: 48 };
const INDEX_NODE_OFFSETS = { childCount: 24, branches: 28 };
/** A reference node in the log points to a bud, which is a LEB that holds journal nodes. */
const REFERENCE_NODE_OFFSETS = { leb: 24, offset: 28 };
const PADDING_NODE_OFFSETS = { paddingLength: 24 };

const HEADER_BYTES = 24;
const FIRST_LOG_LEB = 3;
/** A node's group type, if it is part of an atomic update and not the last node of it. */
const IN_NODE_GROUP = 1;
/** The byte that fills unused space that is too small for a padding node. */
const PADDING_BYTE = 0xce;

export interface UbifsNode {
  type: number;
  sequence: number;
  imageOffset: number;
  bytes: Buffer;
}

/** Returns the node at the start of `bytes`, or `undefined` if it is incomplete or its CRC does not match. */
export function parseNode(bytes: Buffer, imageOffset: number): UbifsNode | undefined {
  if (bytes.length < HEADER_BYTES || !NODE_MAGIC.equals(bytes.subarray(0, 4))) return undefined;
  const length = bytes.readUInt32LE(HEADER_OFFSETS.length);
  if (length < HEADER_BYTES || length > bytes.length) return undefined;
  if (~crc32(bytes.subarray(HEADER_OFFSETS.sequence, length)) >>> 0 !== bytes.readUInt32LE(HEADER_OFFSETS.crc))
    return undefined;
  return {
    type: bytes.readUInt8(HEADER_OFFSETS.type),
    sequence: readUInt64LE(bytes, HEADER_OFFSETS.sequence),
    imageOffset,
    bytes: bytes.subarray(0, length),
  };
}

/** Finds the nodes of a UBIFS volume. */
export class NodeReader {
  readonly #source: ByteSource;
  readonly #lebBytes: number;
  readonly #logLebCount: number;
  readonly sizeBytes: number;

  constructor(source: ByteSource) {
    const superblock = source.readExactly(0, 64);
    this.#source = source;
    this.#lebBytes = superblock.readUInt32LE(SUPERBLOCK_NODE_OFFSETS.lebSize);
    this.#logLebCount = superblock.readUInt32LE(SUPERBLOCK_NODE_OFFSETS.logLebCount);
    this.sizeBytes = this.#lebBytes * superblock.readUInt32LE(SUPERBLOCK_NODE_OFFSETS.lebCount);
  }

  /** Returns the newest master node, which locates the index and the log. LEBs 1 and 2 each hold a copy. */
  readMasterNode(): Buffer {
    const masterNodes = [...this.#scanLeb(1), ...this.#scanLeb(2)].filter(({ type }) => type === NODE_TYPES.master);
    const newestMaster = masterNodes.sort((a, b) => a.sequence - b.sequence).at(-1);
    if (!newestMaster)
      throw new ExtractionError(
        this.#source.size < 3 * this.#lebBytes ? 'truncated' : 'damaged',
        'No valid master node was found.',
      );
    return newestMaster.bytes;
  }

  /** Yields the leaves of the index, which are the state at the last commit. Reports and skips unreadable branches. */
  *readIndexedNodes(masterNode: Buffer, onError: (error: ExtractionError) => void): Generator<UbifsNode> {
    const visitedOffsets = new Set<number>();
    const branches = [masterNode.subarray(MASTER_NODE_OFFSETS.rootBranch)];
    for (let branch = branches.pop(); branch; branch = branches.pop()) {
      try {
        const node = this.#readBranchTarget(branch);
        if (visitedOffsets.has(node.imageOffset))
          throw new ExtractionError('damaged', `The index tree has a cycle at byte ${node.imageOffset}.`, 'cycle');
        visitedOffsets.add(node.imageOffset);
        if (node.type !== NODE_TYPES.index) {
          yield node;
          continue;
        }
        const childCount = node.bytes.readUInt16LE(INDEX_NODE_OFFSETS.childCount);
        // A branch is longer in an authenticated file system.
        const branchBytes = (node.bytes.length - INDEX_NODE_OFFSETS.branches) / childCount;
        for (let index = childCount - 1; index >= 0; index--) {
          branches.push(node.bytes.subarray(INDEX_NODE_OFFSETS.branches + index * branchBytes));
        }
      } catch (error) {
        if (visitedOffsets.size === 0) throw error;
        onError(toExtractionError(error));
      }
    }
  }

  /** Yields the nodes written since the last commit. In a dump of a running device, they supersede the index. */
  *readJournalNodes(masterNode: Buffer, onError: (error: ExtractionError) => void): Generator<UbifsNode> {
    const firstLeb = masterNode.readUInt32LE(MASTER_NODE_OFFSETS.logLeb);
    const [commitStart] = this.#scanLeb(firstLeb);
    if (commitStart?.type !== NODE_TYPES.commitStart)
      throw new ExtractionError('damaged', 'The journal has no commit start node, so files may be out of date.');
    const budOffsetsByLeb = new Map<number, number>();
    for (let index = 0; index < Math.min(this.#logLebCount, this.#source.size / this.#lebBytes); index++) {
      const leb = FIRST_LOG_LEB + ((firstLeb - FIRST_LOG_LEB + index) % this.#logLebCount);
      for (const { type, sequence, bytes } of this.#readJournalLeb(leb, 0, onError)) {
        if (type !== NODE_TYPES.reference || sequence < commitStart.sequence) continue;
        const budLeb = bytes.readUInt32LE(REFERENCE_NODE_OFFSETS.leb);
        if (!budOffsetsByLeb.has(budLeb))
          budOffsetsByLeb.set(budLeb, bytes.readUInt32LE(REFERENCE_NODE_OFFSETS.offset));
      }
    }
    for (const [leb, offset] of budOffsetsByLeb) yield* this.#readJournalLeb(leb, offset, onError);
  }

  /**
   * Returns the journal nodes of `leb` from `offset`. Like Linux, it discards a last node or group of nodes that a
   * power failure interrupted. Invalid bytes before a valid node are a lost update, which is reported to `onError`.
   */
  #readJournalLeb(leb: number, offset: number, onError: (error: ExtractionError) => void): UbifsNode[] {
    const nodes = [...this.#scanLeb(leb, offset)];
    const lebStart = leb * this.#lebBytes;
    let endOffset = lebStart + offset;
    for (const { type, imageOffset, bytes } of nodes) {
      if (
        imageOffset > endOffset &&
        this.#source.read(endOffset, imageOffset - endOffset).some((byte) => byte !== PADDING_BYTE)
      ) {
        onError(
          new ExtractionError(
            'damaged',
            `The journal node at byte ${endOffset} is damaged, so files may be out of date.`,
          ),
        );
      }
      endOffset =
        imageOffset +
        alignUp(
          bytes.length + (type === NODE_TYPES.padding ? bytes.readUInt32LE(PADDING_NODE_OFFSETS.paddingLength) : 0),
          8,
        );
    }
    // A volume may end with its last written page, but not before the journal's start or inside a node.
    const endsInsideNode =
      lebStart + this.#lebBytes > this.#source.size && this.#source.read(endOffset, 1)[0] === NODE_MAGIC[0];
    if (endsInsideNode || (offset > 0 && lebStart + offset > this.#source.size)) {
      onError(
        new ExtractionError('truncated', `The volume ends inside journal LEB ${leb}, so files may be out of date.`),
      );
    }
    const updateNodes = nodes.filter(({ type }) => type !== NODE_TYPES.padding);
    return updateNodes.slice(
      0,
      updateNodes.findLastIndex(({ bytes }) => bytes[HEADER_OFFSETS.groupType] !== IN_NODE_GROUP) + 1,
    );
  }

  /** Yields every valid node, including obsolete ones. */
  *scanAllNodes(): Generator<UbifsNode> {
    for (let leb = 0; leb * this.#lebBytes < Math.min(this.sizeBytes, this.#source.size); leb++)
      yield* this.#scanLeb(leb);
  }

  /** A branch starts with the LEB, the offset and the length of its target. */
  #readBranchTarget(branch: Buffer): UbifsNode {
    const imageOffset = branch.readUInt32LE(0) * this.#lebBytes + branch.readUInt32LE(4);
    const node = parseNode(
      this.#source.readExactly(imageOffset, Math.min(this.#lebBytes, branch.readUInt32LE(8))),
      imageOffset,
    );
    if (!node) throw new ExtractionError('damaged', `The node at byte ${imageOffset} is damaged.`);
    return node;
  }

  *#scanLeb(leb: number, offset = 0): Generator<UbifsNode> {
    const lebStart = leb * this.#lebBytes;
    const bytes = this.#source.read(lebStart, this.#lebBytes);
    for (let nodeOffset = bytes.indexOf(NODE_MAGIC, offset); nodeOffset >= 0;) {
      const node = parseNode(bytes.subarray(nodeOffset), lebStart + nodeOffset);
      if (node) yield node;
      nodeOffset = bytes.indexOf(NODE_MAGIC, nodeOffset + alignUp(node?.bytes.length ?? 1, node ? 8 : 1));
    }
  }
}
