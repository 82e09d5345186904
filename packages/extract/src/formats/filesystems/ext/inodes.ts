import { MappedSource } from '../../../bytes/mapped-source.ts';
import { ExtractionError, toExtractionError } from '../../../errors.ts';
import type { ExtVolume } from './volume.ts';
import { isInlineData, listInodeXattrEntries } from './xattr-entries.ts';

export const INODE_FLAGS = { encrypted: 0x800, extents: 0x80000, inlineData: 0x10000000 };
/** Field offsets in an inode. */
// biome-ignore format: one structure
export const INODE_OFFSETS = {
  mode: 0, uid: 2, size: 4, gid: 24, linkCount: 26, flags: 32, xattrBlock: 104, sizeHigh: 108, xattrBlockHigh: 118,
  uidHigh: 120, gidHigh: 122,
};
/** `i_block` holds the block pointers, the root of the extent tree, a short link target or inline data. */
export const BLOCK_MAP_OFFSET = 40;
export const BLOCK_MAP_BYTES = 60;
const EXTENT_MAGIC = 0xf30a;
/** The size of an extent tree node's header, and of each of its entries. */
const EXTENT_ENTRY_BYTES = 12;
const MAX_EXTENT_DEPTH = 5;
/** A greater length marks an unwritten extent, which reads as zeros. */
const MAX_WRITTEN_EXTENT_BLOCKS = 32768;
const TYPE_REGULAR_FILE = 8;

export interface Inode {
  /** The byte offset of the inode in the volume. */
  offset: number;
  bytes: Buffer;
  flags: number;
  size: number;
}

export function readInode(volume: ExtVolume, inodeNumber: number): Inode {
  const offset = volume.getInodeOffset(inodeNumber);
  const bytes = volume.source.readExactly(offset, volume.inodeBytes);
  const fileType = bytes.readUInt16LE(INODE_OFFSETS.mode) >> 12;
  if (fileType === 0 || bytes.readUInt16LE(INODE_OFFSETS.linkCount) === 0)
    throw new ExtractionError('damaged', `Inode ${inodeNumber} is not in use.`);
  const size =
    bytes.readUInt32LE(INODE_OFFSETS.size) +
    (fileType === TYPE_REGULAR_FILE ? bytes.readUInt32LE(INODE_OFFSETS.sizeHigh) * 2 ** 32 : 0);
  return { offset, bytes, size, flags: bytes.readUInt32LE(INODE_OFFSETS.flags) };
}

/** Maps the content of an inode. If that fails, `source` is truncated to the bytes mapped before the error. */
export function mapInodeData(volume: ExtVolume, inode: Inode): { source: MappedSource; error?: ExtractionError } {
  const mapper = new BlockMapper(volume, inode.size);
  const blockMap = inode.bytes.subarray(BLOCK_MAP_OFFSET, BLOCK_MAP_OFFSET + BLOCK_MAP_BYTES);
  try {
    if (inode.flags & INODE_FLAGS.inlineData) mapInlineData(volume, inode, mapper.view);
    else if (inode.size > 0 && inode.flags & INODE_FLAGS.extents) mapper.mapExtentTree(blockMap, MAX_EXTENT_DEPTH + 1);
    else mapper.mapBlockPointers(blockMap);
    return { source: mapper.view };
  } catch (error) {
    mapper.view.truncateAt(mapper.view.mappedEndOffset);
    return { source: mapper.view, error: toExtractionError(error) };
  }
}

class BlockMapper {
  readonly view: MappedSource;
  readonly #volume: ExtVolume;
  #visitedBlocks: Set<number> | undefined;

  constructor(volume: ExtVolume, size: number) {
    this.#volume = volume;
    this.view = new MappedSource(size);
  }

  mapExtentTree(node: Buffer, parentDepth: number): void {
    const depth = node.readUInt16LE(6);
    if (node.readUInt16LE(0) !== EXTENT_MAGIC || depth >= parentDepth)
      throw new ExtractionError('damaged', `An extent tree node at depth ${depth} has an invalid magic or depth.`);
    const entryCount = node.readUInt16LE(2);
    for (let offset = EXTENT_ENTRY_BYTES; offset <= entryCount * EXTENT_ENTRY_BYTES; offset += EXTENT_ENTRY_BYTES) {
      if (depth > 0) {
        const childBlock = node.readUIntLE(offset + 4, 6);
        this.mapExtentTree(this.#readMappingBlock(childBlock), depth);
        continue;
      }
      const blockCount = node.readUInt16LE(offset + 4);
      if (blockCount <= MAX_WRITTEN_EXTENT_BLOCKS) {
        const startBlock = node.readUInt16LE(offset + 6) * 2 ** 32 + node.readUInt32LE(offset + 8);
        this.#mapBlocks(node.readUInt32LE(offset), startBlock, blockCount);
      }
    }
  }

  /** `blockMap` holds 12 direct pointers, and then a single, a double and a triple indirect pointer. */
  mapBlockPointers(blockMap: Buffer): void {
    for (let slot = 0, logicalBlock = 0; slot < 15; slot++) {
      logicalBlock += this.#mapPointer(blockMap.readUInt32LE(4 * slot), Math.max(0, slot - 11), logicalBlock);
    }
  }

  /** Maps a pointer at `indirectionLevel` (0 is direct), and returns the number of logical blocks that it covers. */
  #mapPointer(block: number, indirectionLevel: number, logicalBlock: number): number {
    const { blockBytes } = this.#volume;
    const coveredBlockCount = indirectionLevel === 0 ? 1 : (blockBytes / 4) ** indirectionLevel;
    if (block === 0 || logicalBlock * blockBytes >= this.view.size) return coveredBlockCount;
    if (indirectionLevel === 0) {
      this.#mapBlocks(logicalBlock, block, 1);
      return coveredBlockCount;
    }
    const indirectBlock = this.#readMappingBlock(block);
    for (let offset = 0, nextLogicalBlock = logicalBlock; offset < blockBytes; offset += 4)
      nextLogicalBlock += this.#mapPointer(indirectBlock.readUInt32LE(offset), indirectionLevel - 1, nextLogicalBlock);
    return coveredBlockCount;
  }

  #readMappingBlock(block: number): Buffer {
    this.#visitedBlocks ??= new Set();
    if (this.#visitedBlocks.has(block))
      throw new ExtractionError('damaged', `The block map refers to mapping block ${block} twice.`, 'cycle');
    this.#visitedBlocks.add(block);
    return this.#volume.readBlock(block);
  }

  #mapBlocks(logicalBlock: number, block: number, blockCount: number): void {
    const { blockBytes, source } = this.#volume;
    if (logicalBlock * blockBytes >= this.view.size) return;
    this.view.mapRange(
      logicalBlock * blockBytes,
      source,
      this.#volume.getBlockOffset(block, blockCount),
      blockCount * blockBytes,
    );
  }
}

/** Inline data starts in `i_block` and continues in the extended attribute `system.data`, also in the inode. */
function mapInlineData({ source }: ExtVolume, { bytes, offset, size }: Inode, view: MappedSource): void {
  view.mapRange(0, source, offset + BLOCK_MAP_OFFSET, BLOCK_MAP_BYTES);
  if (size <= BLOCK_MAP_BYTES) return;
  for (const entry of listInodeXattrEntries(bytes)) {
    if (!isInlineData(entry) || entry.valueInode !== 0) continue;
    view.mapRange(BLOCK_MAP_BYTES, source, offset + entry.valueOffset, entry.valueBytes);
    return;
  }
  throw new ExtractionError('damaged', 'The `system.data` attribute of an inline file is missing.');
}
