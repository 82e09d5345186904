import { alignUp, readUInt64LE, truncateAtNul } from '../../../bytes/binary-fields.ts';
import type { ByteSource } from '../../../bytes/source.ts';
import type { Container } from '../../../container.ts';
import { ExtractionError } from '../../../errors.ts';
import { defineMagic, type Format } from '../../../format.ts';
import { BlockQueue } from '../../shared/block-queue.ts';
import { setDeclaredLength } from '../../shared/declared-length.ts';
import { assembleFile, createStoredExtent, type FileContent, type FileExtent } from '../../shared/file-extents.ts';
import { trimTextField } from '../../shared/header-fields.ts';
import { createLinuxMember, type DirectoryEntry, type Inode, InodeTree, isDotEntry } from '../../shared/inode-tree.ts';
import { collectXattrs } from '../../shared/xattrs.ts';
import { type ErofsImage, readCompressedExtents } from './clusters.ts';
import { ErofsXattrs } from './xattrs.ts';

const SUPERBLOCK_OFFSET = 1024;
/** Field offsets in the superblock. */
// biome-ignore format: one structure
const SUPERBLOCK_FIELD_OFFSETS = {
  compatFeatures: 8, blockSizeBits: 12, rootNid: 14, blockCount: 36, metadataBlock: 40, xattrBlock: 44, volumeName: 64,
  incompatFeatures: 80, extraDeviceCount: 86, xattrPrefixCount: 91, xattrPrefixStart: 92, packedNid: 96,
};
const SUPPORTED_INCOMPAT = 0x7f;
const INCOMPAT_ZERO_PADDING = 1;
const INCOMPAT_FRAGMENTS = 0x20;
const COMPAT_PLAIN_XATTR_PREFIXES = 0x10;
const DATA_LAYOUTS = { flatPlain: 0, compressedFull: 1, flatInline: 2, compressedCompact: 3, chunkBased: 4 };
/** The size of a compact inode. An inode's number (nid) is its offset in these units. */
const INODE_SLOT_BYTES = 32;
const CHUNK_FORMAT = { blockBitsMask: 0x1f, hasIndexes: 0x20 };
const DIRENT_BYTES = 12;
const DIRENT_NAME_OFFSET_FIELD = 8;
/** The block address of a hole. */
const NULL_ADDRESS = 0xffffffff;

export const erofsFormat: Format = {
  name: 'erofs',
  description: {
    title: 'EROFS',
    category: 'filesystem',
    supported: 'Flat, chunked and compressed files, with LZ4, MicroLZMA, deflate or zstd. Extended attributes',
    unsupported: 'Images that span several devices',
  },
  magics: [defineMagic([0xe2, 0xe1, 0xf5, 0xe0], SUPERBLOCK_OFFSET)],
  isScannable: true,
  probe(_source, head) {
    const blockSizeBits = head.readUInt8(SUPERBLOCK_OFFSET + SUPERBLOCK_FIELD_OFFSETS.blockSizeBits);
    return blockSizeBits >= 9 && blockSizeBits <= 16;
  },
  async extract(source, container) {
    const superblock = source.readExactly(SUPERBLOCK_OFFSET, 128);
    const reader = new ErofsReader(source, superblock, container);
    setDeclaredLength(
      source,
      container,
      superblock.readUInt32LE(SUPERBLOCK_FIELD_OFFSETS.blockCount) * reader.blockBytes,
    );
    if (
      superblock.readUInt32LE(SUPERBLOCK_FIELD_OFFSETS.incompatFeatures) & ~SUPPORTED_INCOMPAT ||
      superblock.readUInt16LE(SUPERBLOCK_FIELD_OFFSETS.extraDeviceCount) > 0
    ) {
      throw new ExtractionError('unsupported', 'The EROFS image spans several devices or has unsupported features.');
    }
    container.addHeader('erofs', {
      label: trimTextField(
        superblock.subarray(SUPERBLOCK_FIELD_OFFSETS.volumeName, SUPERBLOCK_FIELD_OFFSETS.volumeName + 16),
      ),
    });
    await reader.loadXattrPrefixes(superblock);
    await new InodeTree(container, (nid: number) => reader.readInode(nid)).addTree(
      superblock.readUInt16LE(SUPERBLOCK_FIELD_OFFSETS.rootNid),
    );
  },
};

class ErofsReader implements ErofsImage {
  readonly source: ByteSource;
  readonly blockBytes: number;
  readonly hasZeroPadding: boolean;
  readonly blockQueue: BlockQueue;
  readonly #metadataOffset: number;
  readonly #packedNid: number;
  readonly #xattrs: ErofsXattrs;
  #packedContent: Promise<FileContent> | undefined;

  constructor(source: ByteSource, superblock: Buffer, container: Container) {
    this.source = source;
    this.blockBytes = 2 ** superblock.readUInt8(SUPERBLOCK_FIELD_OFFSETS.blockSizeBits);
    this.hasZeroPadding =
      (superblock.readUInt32LE(SUPERBLOCK_FIELD_OFFSETS.incompatFeatures) & INCOMPAT_ZERO_PADDING) !== 0;
    this.blockQueue = new BlockQueue(container.tools);
    this.#metadataOffset = superblock.readUInt32LE(SUPERBLOCK_FIELD_OFFSETS.metadataBlock) * this.blockBytes;
    this.#packedNid = readUInt64LE(superblock, SUPERBLOCK_FIELD_OFFSETS.packedNid);
    this.#xattrs = new ErofsXattrs(
      source,
      superblock.readUInt32LE(SUPERBLOCK_FIELD_OFFSETS.xattrBlock) * this.blockBytes,
    );
  }

  /** The prefix table is in the packed inode if the image has one, unless `COMPAT_PLAIN_XATTR_PREFIXES` is set. */
  async loadXattrPrefixes(superblock: Buffer): Promise<void> {
    const prefixCount = superblock.readUInt8(SUPERBLOCK_FIELD_OFFSETS.xattrPrefixCount);
    if (prefixCount === 0) return;
    const hasPackedInode =
      superblock.readUInt32LE(SUPERBLOCK_FIELD_OFFSETS.incompatFeatures) & INCOMPAT_FRAGMENTS && this.#packedNid > 0;
    const isPacked =
      hasPackedInode &&
      !(superblock.readUInt32LE(SUPERBLOCK_FIELD_OFFSETS.compatFeatures) & COMPAT_PLAIN_XATTR_PREFIXES);
    const source = isPacked ? await this.#loadPackedSource() : this.source;
    this.#xattrs.loadLongPrefixes(
      source.slice(4 * superblock.readUInt32LE(SUPERBLOCK_FIELD_OFFSETS.xattrPrefixStart)),
      prefixCount,
    );
  }

  readInode(nid: number): Inode<number> {
    const inodeOffset = this.#metadataOffset + INODE_SLOT_BYTES * nid;
    const bytes = this.source.readExactly(inodeOffset, INODE_SLOT_BYTES);
    const [inodeFormat, xattrWords, mode] = [bytes.readUInt16LE(0), bytes.readUInt16LE(2), bytes.readUInt16LE(4)];
    const isExtended = (inodeFormat & 1) === 1;
    const idBytes = isExtended ? 4 : 2;
    // `i_u` is a start block, a chunk format or a device number, depending on the file type and the data layout.
    const unionField = bytes.readUInt32LE(16);
    const member = createLinuxMember(
      mode,
      bytes.readUIntLE(24, idBytes),
      bytes.readUIntLE(24 + idBytes, idBytes),
      unionField,
    );
    const [inodeBytes, xattrBytes] = [isExtended ? 64 : 32, xattrWords === 0 ? 0 : 8 + 4 * xattrWords];
    collectXattrs(member, this.#xattrs.readForInode(inodeOffset + inodeBytes, xattrBytes));
    if (!['file', 'symlink', 'directory'].includes(member.type)) return member;
    const size = isExtended ? readUInt64LE(bytes, 8) : bytes.readUInt32LE(8);
    const inodeEndOffset = inodeOffset + inodeBytes + xattrBytes;
    const dataLayout = (inodeFormat >> 1) & 7;
    const extents = size === 0 ? [] : this.#readExtents(dataLayout, unionField, inodeEndOffset, size);
    return member.type === 'directory'
      ? { ...member, listChildren: () => this.#listChildren(size, extents) }
      : { ...member, size, extents };
  }

  createPackedExtent(packedOffset: number, offset: number, length: number): FileExtent {
    return { offset, length, sourceOffset: packedOffset, loadSource: this.#loadPackedSource };
  }

  readonly #loadPackedSource = async (): Promise<ByteSource> => {
    this.#packedContent ??= this.#readPackedInode();
    return (await this.#packedContent).source;
  };

  async #readPackedInode(): Promise<FileContent> {
    const { size = 0, extents = [] } = this.readInode(this.#packedNid);
    if (extents.some(({ loadSource }) => loadSource === this.#loadPackedSource))
      throw new ExtractionError('damaged', 'The packed inode refers to a fragment of itself.', 'cycle');
    return assembleFile(size, extents);
  }

  #readExtents(dataLayout: number, unionField: number, inodeEndOffset: number, size: number): FileExtent[] {
    const { source, blockBytes } = this;
    switch (dataLayout) {
      case DATA_LAYOUTS.flatPlain:
        return [createStoredExtent(source, unionField * blockBytes, 0, size)];
      case DATA_LAYOUTS.flatInline: {
        const tailOffset = alignUp(size, blockBytes) - blockBytes;
        return [
          createStoredExtent(source, unionField * blockBytes, 0, tailOffset),
          createStoredExtent(source, inodeEndOffset, tailOffset, size - tailOffset),
        ];
      }
      case DATA_LAYOUTS.chunkBased:
        return this.#readChunkExtents(unionField, inodeEndOffset, size);
      case DATA_LAYOUTS.compressedFull:
      case DATA_LAYOUTS.compressedCompact:
        return readCompressedExtents(this, inodeEndOffset, size, dataLayout === DATA_LAYOUTS.compressedCompact);
      default:
        throw new ExtractionError('unsupported', `EROFS data layout ${dataLayout} is not supported.`);
    }
  }

  #readChunkExtents(chunkFormat: number, inodeEndOffset: number, size: number): FileExtent[] {
    const chunkBytes = this.blockBytes * 2 ** (chunkFormat & CHUNK_FORMAT.blockBitsMask);
    // The block address is the last 4 bytes of an entry in both forms of the table.
    const entryBytes = chunkFormat & CHUNK_FORMAT.hasIndexes ? 8 : 4;
    const chunkCount = Math.ceil(size / chunkBytes);
    const table = this.source.readExactly(alignUp(inodeEndOffset, entryBytes), chunkCount * entryBytes);
    return Array.from({ length: chunkCount }, (_, index) => table.readUInt32LE((index + 1) * entryBytes - 4)).flatMap(
      (blockAddress, index) =>
        blockAddress === NULL_ADDRESS
          ? []
          : createStoredExtent(this.source, blockAddress * this.blockBytes, index * chunkBytes, chunkBytes),
    );
  }

  /** A directory block is an array of dirents followed by their names. The array ends at the first name's offset. */
  async *#listChildren(size: number, extents: FileExtent[]): AsyncGenerator<DirectoryEntry<number>> {
    const { source, error } = await assembleFile(size, extents);
    for (let offset = 0; offset < size; offset += this.blockBytes) {
      if (error && source.size <= offset) throw error;
      const block = source.readExactly(offset, Math.min(this.blockBytes, size - offset));
      const direntsEnd = block.readUInt16LE(DIRENT_NAME_OFFSET_FIELD);
      if (direntsEnd < DIRENT_BYTES)
        throw new ExtractionError('damaged', `The directory block at offset ${offset} has no entries.`);
      for (let direntOffset = 0; direntOffset < direntsEnd; direntOffset += DIRENT_BYTES) {
        const nameEnd =
          direntOffset + DIRENT_BYTES < direntsEnd
            ? block.readUInt16LE(direntOffset + DIRENT_BYTES + DIRENT_NAME_OFFSET_FIELD)
            : block.length;
        const name = truncateAtNul(
          block.subarray(block.readUInt16LE(direntOffset + DIRENT_NAME_OFFSET_FIELD), nameEnd),
        );
        if (!isDotEntry(name)) yield [name, readUInt64LE(block, direntOffset)];
      }
    }
  }
}
