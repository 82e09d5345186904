import { KiB } from '@firmstack/model';
import { truncateAtNul } from '../../bytes/binary-fields.ts';
import type { ByteSource } from '../../bytes/source.ts';
import { type BlockDecoder, decodeLzmaBlock, decodeZlibBlock } from '../../codecs/block-decoders.ts';
import { ExtractionError } from '../../errors.ts';
import { defineMagic, type Format } from '../../format.ts';
import { defineStruct, readBits } from '../shared/bitfields.ts';
import { BlockQueue } from '../shared/block-queue.ts';
import { setDeclaredLength } from '../shared/declared-length.ts';
import { createStoredExtent, type FileExtent } from '../shared/file-extents.ts';
import { trimTextField } from '../shared/header-fields.ts';
import { createLinuxMember, type DirectoryEntry, type Inode, InodeTree } from '../shared/inode-tree.ts';

const SIGNATURE = 'Compressed ROMFS';
const MAGIC = 0x28cd3d45;
/** The size of the optional area for boot code that precedes the superblock. */
const PADDING_BYTES = 512;
const VOLUME_NAME_OFFSET = 48;
const ROOT_INODE_OFFSET = 64;
const FLAGS = { hasSize: 1, hasDirectPointers: 0x800 };
/** The candidate block sizes. A block is one page of the target machine, and the image does not record its size. */
const PAGE_SIZES = [4 * KiB, 8 * KiB, 16 * KiB, 32 * KiB, 64 * KiB];

const SUPERBLOCK = defineStruct({ magic: 32, size: 32, flags: 32 });
/** The name length and the data offset are in 4-byte words. */
const INODE = defineStruct({ mode: 16, uid: 16, size: 24, gid: 8, nameWords: 6, dataOffsetWords: 26 });

const decodeZlibOrLzmaBlock: BlockDecoder = async (block, limitBytes) =>
  (await decodeZlibBlock(block, limitBytes)) ?? decodeLzmaBlock(block, limitBytes);

function readSuperblock(head: Buffer) {
  const startOffset = head.toString('latin1', 16, 32) === SIGNATURE ? 0 : PADDING_BYTES;
  const isBigEndian = head[startOffset] === MAGIC >>> 24;
  const rootInode = INODE.read(head.subarray(startOffset + ROOT_INODE_OFFSET), isBigEndian);
  const fields = SUPERBLOCK.read(head.subarray(startOffset), isBigEndian);
  // Offsets in a padded image count the padding. The root's data offset therefore distinguishes such an image from an
  // unpadded one that follows 512 unrelated bytes.
  const isRootOffsetValid =
    rootInode.size === 0
      ? startOffset === 0
      : rootInode.dataOffsetWords * 4 >= startOffset + ROOT_INODE_OFFSET + INODE.sizeBytes;
  return { ...fields, startOffset, isBigEndian, isValid: fields.magic === MAGIC && isRootOffsetValid };
}

export const cramfsFormat: Format = {
  name: 'cramfs',
  description: {
    title: 'cramfs',
    category: 'filesystem',
    supported: 'Both byte orders and pages of 4 to 64 KiB, with zlib or LZMA',
    unsupported: 'Images for execution in place',
  },
  magics: [defineMagic(SIGNATURE, 16), defineMagic(SIGNATURE, PADDING_BYTES + 16)],
  isScannable: true,
  hasReliableProbe: true,
  probe: (_source, head) => readSuperblock(head).isValid,
  async extract(source, container) {
    const { startOffset, isBigEndian, size, flags } = readSuperblock(source.read(0, 2 * PADDING_BYTES));
    if (flags & FLAGS.hasSize) setDeclaredLength(source, container, size);
    container.addHeader('cramfs', { label: trimTextField(source.read(startOffset + VOLUME_NAME_OFFSET, 16)) });
    container.addNonMemberRange('[reserved]', source.slice(0, startOffset));
    if (flags & FLAGS.hasDirectPointers)
      throw new ExtractionError('unsupported', 'Cramfs images for execution in place are not supported.');
    const reader = new CramfsReader(source, isBigEndian, new BlockQueue(container.tools));
    await new InodeTree(container, (inodeOffset: number) => reader.readInode(inodeOffset)).addTree(
      startOffset + ROOT_INODE_OFFSET,
    );
  },
};

class CramfsReader {
  readonly #source: ByteSource;
  readonly #isBigEndian: boolean;
  readonly #blockQueue: BlockQueue;
  #pageBytes: number | undefined;

  constructor(source: ByteSource, isBigEndian: boolean, blockQueue: BlockQueue) {
    this.#source = source;
    this.#isBigEndian = isBigEndian;
    this.#blockQueue = blockQueue;
  }

  async readInode(inodeOffset: number): Promise<Inode<number>> {
    const { mode, uid, gid, size, dataOffsetWords } = this.#readInodeFields(inodeOffset);
    const member = createLinuxMember(mode, uid, gid, size);
    if (member.type === 'directory')
      return { ...member, listChildren: () => this.#listChildren(dataOffsetWords * 4, size) };
    if (member.type !== 'file' && member.type !== 'symlink') return member;
    return { ...member, size, extents: await this.#readExtents(dataOffsetWords * 4, size) };
  }

  #readInodeFields(inodeOffset: number) {
    return INODE.read(this.#source.readExactly(inodeOffset, INODE.sizeBytes), this.#isBigEndian);
  }

  *#listChildren(startOffset: number, size: number): Generator<DirectoryEntry<number>> {
    for (let entryOffset = startOffset; entryOffset < startOffset + size;) {
      const nameBytes = this.#readInodeFields(entryOffset).nameWords * 4;
      yield [truncateAtNul(this.#source.readExactly(entryOffset + INODE.sizeBytes, nameBytes)), entryOffset];
      entryOffset += INODE.sizeBytes + nameBytes;
    }
  }

  /** A file's data starts with its block pointers, each of which is the end offset of one compressed block. */
  #readBlockRanges(startOffset: number, blockCount: number): [startOffset: number, endOffset: number][] {
    const table = this.#source.readExactly(startOffset, 4 * blockCount);
    const endOffsets = Array.from({ length: blockCount }, (_, index) =>
      readBits(table, 32 * index, 32, this.#isBigEndian),
    );
    return endOffsets.map((endOffset, index) => [endOffsets[index - 1] ?? startOffset + 4 * blockCount, endOffset]);
  }

  async #readExtents(startOffset: number, size: number): Promise<FileExtent[]> {
    const pageBytes = this.#pageBytes ?? (await this.#detectPageSize(startOffset, size));
    return this.#readBlockRanges(startOffset, Math.ceil(size / pageBytes)).flatMap(([blockStart, blockEnd], index) => {
      if (blockStart === blockEnd) return [];
      const [offset, length] = [index * pageBytes, Math.min(pageBytes, size - index * pageBytes)];
      if (blockEnd > this.#source.size) return createStoredExtent(this.#source, blockEnd, offset, length);
      const readCompressed = () => this.#source.read(blockStart, Math.min(blockEnd - blockStart, 2 * pageBytes));
      return {
        offset,
        length,
        sourceOffset: 0,
        loadSource: this.#blockQueue.enqueueFixedSizeBlock(decodeZlibOrLzmaBlock, readCompressed, length),
      };
    });
  }

  /** Tries each page size. Only the correct one locates a first block that decodes to the expected length. */
  async #detectPageSize(startOffset: number, size: number): Promise<number> {
    for (const pageBytes of size > 4 * KiB ? PAGE_SIZES : []) {
      const blockStart = startOffset + 4 * Math.ceil(size / pageBytes);
      const firstBlock = await decodeZlibOrLzmaBlock(this.#source.read(blockStart, 2 * pageBytes), pageBytes);
      if (firstBlock?.length !== Math.min(size, pageBytes)) continue;
      // A single-block file also matches every larger page size, so its result is not cached.
      if (size > pageBytes) this.#pageBytes = pageBytes;
      return pageBytes;
    }
    return 4 * KiB;
  }
}
