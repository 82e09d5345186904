import { KiB, MiB } from '@firmstack/model';
import { alignUp } from '../../../bytes/binary-fields.ts';
import type { ByteSource } from '../../../bytes/source.ts';
import {
  type BlockDecoder,
  decodeDeflateBlock,
  decodeLz4BlockPrefix,
  decodeRawLzmaBlock,
  decodeZstdBlock,
} from '../../../codecs/block-decoders.ts';
import { ExtractionError } from '../../../errors.ts';
import { readBits } from '../../shared/bitfields.ts';
import type { BlockQueue } from '../../shared/block-queue.ts';
import { createStoredExtent, type FileExtent } from '../../shared/file-extents.ts';

/** The types of logical cluster. Type 3 is a head that uses the file's second algorithm. */
const CLUSTER_TYPES = { plain: 0, head1: 1, nonHead: 2 };
/** Set in `offsetOrCount` of an extent's first non-head index if the other bits are its compressed block count. */
const BLOCK_COUNT_FLAG = 1 << 11;
/** The bits of `h_advise` in the map header. */
const ADVICE = { compacted2B: 1, bigPhysicalClusters: 2, inlineTail: 8, interlaced: 0x10, fragmentTail: 0x20 };
/** Set in `h_clusterbits` if the entire file is in the packed inode, at the offset that the map header stores. */
const FRAGMENT_INODE_FLAG = 0x80;
const MAP_HEADER_BYTES = 8;
const FULL_INDEX_BYTES = 8;
const MAX_PHYSICAL_CLUSTER_BYTES = MiB;
const MAX_EXTENT_BYTES = 12 * MiB;

/** MicroLZMA stores the inverted properties in the first byte of the stream, which is always zero in LZMA. */
const decodeMicroLzmaBlock: BlockDecoder = (block, limitBytes) =>
  decodeRawLzmaBlock(Buffer.concat([Buffer.alloc(1), block.subarray(1)]), limitBytes, ~block.readUInt8(0) & 0xff);
const DECODERS = [decodeLz4BlockPrefix, decodeMicroLzmaBlock, decodeDeflateBlock, decodeZstdBlock];

export interface ErofsImage {
  source: ByteSource;
  blockBytes: number;
  /** Whether compressed data is aligned to the end of its physical cluster by leading zeros. */
  hasZeroPadding: boolean;
  blockQueue: BlockQueue;
  /** Returns an extent at `packedOffset` of the packed inode, a hidden file that stores the tails of other files. */
  createPackedExtent(packedOffset: number, offset: number, length: number): FileExtent;
}

/** A file has one index for each logical cluster, and an extent starts in each cluster whose type is not `nonHead`. */
interface ClusterIndex {
  type: number;
  /** The extent's offset in the cluster. For `nonHead`, the distance to the head or a block count. */
  offsetOrCount: number;
  blockAddress: number;
}

/** Returns the extents of a compressed file whose inode ends at `inodeEndOffset`. */
export function readCompressedExtents(
  image: ErofsImage,
  inodeEndOffset: number,
  size: number,
  isCompact: boolean,
): FileExtent[] {
  const { source, blockBytes } = image;
  const startOffset = alignUp(inodeEndOffset, 8);
  const header = source.readExactly(startOffset, MAP_HEADER_BYTES);
  const [advice, algorithms, clusterBits] = [header.readUInt16LE(4), header.readUInt8(6), header.readUInt8(7)];
  if (clusterBits & FRAGMENT_INODE_FLAG) return [image.createPackedExtent(header.readUIntLE(0, 6), 0, size)];
  const clusterBytes = blockBytes << (clusterBits & 7);
  const clusterCount = Math.ceil(size / clusterBytes);
  const { indexes, endOffset } = isCompact
    ? readCompactIndexes(source, startOffset + MAP_HEADER_BYTES, clusterCount, advice, clusterBytes)
    : readFullIndexes(source, startOffset + 2 * MAP_HEADER_BYTES, clusterCount);

  const extents = indexes
    .flatMap(({ type, offsetOrCount, blockAddress }, clusterNumber) => {
      if (type === CLUSTER_TYPES.nonHead) return [];
      const nextIndex = indexes[clusterNumber + 1];
      const blockCount =
        nextIndex?.type === CLUSTER_TYPES.nonHead && nextIndex.offsetOrCount & BLOCK_COUNT_FLAG
          ? nextIndex.offsetOrCount & ~BLOCK_COUNT_FLAG
          : 1;
      return {
        type,
        offset: clusterNumber * clusterBytes + offsetOrCount,
        imageOffset: blockAddress * blockBytes,
        storedBytes: blockCount * blockBytes,
      };
    })
    .filter(({ offset }) => offset < size);
  if (size > 0 && extents[0]?.offset !== 0) {
    throw new ExtractionError('damaged', 'The first compressed extent does not start at offset 0.');
  }

  return extents.flatMap((extent, extentIndex) => {
    const { type, offset } = extent;
    const length = (extents[extentIndex + 1]?.offset ?? size) - offset;
    const isTail = extentIndex === extents.length - 1;
    if (isTail && advice & ADVICE.fragmentTail) return image.createPackedExtent(header.readUInt32LE(0), offset, length);
    const isInline = isTail && advice & ADVICE.inlineTail;
    const { imageOffset, storedBytes } = isInline
      ? { imageOffset: endOffset, storedBytes: header.readUInt16LE(2) }
      : extent;
    if (length <= 0 || length > MAX_EXTENT_BYTES || storedBytes > MAX_PHYSICAL_CLUSTER_BYTES) {
      throw new ExtractionError(
        'damaged',
        `The compressed extent at offset ${offset} has an invalid length (${length} bytes, ${storedBytes} stored).`,
      );
    }
    if (type === CLUSTER_TYPES.plain) {
      // Interlaced data is rotated: it starts at its file offset modulo the block size, and wraps around.
      const rotationBytes = advice & ADVICE.interlaced ? offset % blockBytes : 0;
      if (rotationBytes === 0) return createStoredExtent(source, imageOffset, offset, length);
      const firstPartBytes = Math.min(length, blockBytes - rotationBytes);
      const firstPartOffset = imageOffset + Math.max(0, storedBytes - blockBytes) + rotationBytes;
      return [
        createStoredExtent(source, firstPartOffset, offset, firstPartBytes),
        createStoredExtent(source, imageOffset, offset + firstPartBytes, length - firstPartBytes),
      ];
    }
    const algorithm = type === CLUSTER_TYPES.head1 ? algorithms & 15 : algorithms >> 4;
    const decoder = DECODERS[algorithm];
    if (!decoder)
      throw new ExtractionError('unsupported', `EROFS compression algorithm ${algorithm} is not supported.`);
    const readCompressed = () => {
      const bytes = source.readExactly(imageOffset, storedBytes);
      return image.hasZeroPadding ? bytes.subarray(bytes.findIndex(Boolean)) : bytes;
    };
    // With deduplication, an extent can be a prefix of a physical cluster that another file shares.
    const decodePrefix: BlockDecoder = async (block, limitBytes) =>
      (await decoder(block, limitBytes)) ?? (await decoder(block, MAX_EXTENT_BYTES))?.subarray(0, limitBytes);
    return {
      offset,
      length,
      sourceOffset: 0,
      loadSource: image.blockQueue.enqueueFixedSizeBlock(decodePrefix, readCompressed, length),
    };
  });
}

function readFullIndexes(source: ByteSource, startOffset: number, clusterCount: number) {
  const table = source.readExactly(startOffset, FULL_INDEX_BYTES * clusterCount);
  const indexes = Array.from({ length: clusterCount }, (_, clusterNumber): ClusterIndex => {
    const type = table.readUInt8(FULL_INDEX_BYTES * clusterNumber) & 3;
    const offsetOrCount = table.readUInt16LE(
      FULL_INDEX_BYTES * clusterNumber + (type === CLUSTER_TYPES.nonHead ? 4 : 2),
    );
    return { type, offsetOrCount, blockAddress: table.readUInt32LE(FULL_INDEX_BYTES * clusterNumber + 4) };
  });
  return { indexes, endOffset: startOffset + table.length };
}

/**
 * Compact indexes are stored in packs of 2 in 8 bytes or, at 32-byte alignment, of 16 in 32 bytes. The last 4 bytes of
 * a pack are the base of its block addresses.
 */
function readCompactIndexes(
  source: ByteSource,
  startOffset: number,
  clusterCount: number,
  advice: number,
  clusterBytes: number,
) {
  const valueBits = Math.log2(Math.max(clusterBytes, 4 * KiB));
  const indexes: ClusterIndex[] = [];
  let endOffset = startOffset;
  while (indexes.length < clusterCount) {
    const isCompacted2B = advice & ADVICE.compacted2B && endOffset % 32 === 0 && clusterCount - indexes.length >= 16;
    const [slotCount, slotBits, pack] = isCompacted2B
      ? [16, 14, source.readExactly(endOffset, 32)]
      : [2, 16, source.readExactly(endOffset, 8)];
    let blockAddress = pack.readUInt32LE(pack.length - 4) + (advice & ADVICE.bigPhysicalClusters ? 0 : 1);
    for (let slot = 0; slot < slotCount && indexes.length < clusterCount; slot++) {
      const offsetOrCount = readBits(pack, slot * slotBits, valueBits, false);
      const type = readBits(pack, slot * slotBits + valueBits, 2, false);
      indexes.push({ type, offsetOrCount, blockAddress: blockAddress % 2 ** 32 });
      if (type !== CLUSTER_TYPES.nonHead) blockAddress++;
      else if (offsetOrCount & BLOCK_COUNT_FLAG)
        blockAddress += (offsetOrCount & ~BLOCK_COUNT_FLAG) - (slot === 0 ? 0 : 1);
    }
    endOffset += pack.length;
  }
  return { indexes, endOffset };
}
