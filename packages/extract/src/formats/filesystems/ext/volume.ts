import { truncateAtNul } from '../../../bytes/binary-fields.ts';
import type { ByteSource } from '../../../bytes/source.ts';
import { ExtractionError } from '../../../errors.ts';
import type { HeaderFields } from '../../../metadata.ts';
import { trimTextField } from '../../shared/header-fields.ts';

/** Field offsets in the superblock. */
// biome-ignore format: one structure
const SUPERBLOCK_OFFSETS = {
  inodeCount: 0, blockCount: 4, firstDataBlock: 20, logBlockSize: 24, blocksPerGroup: 32, inodesPerGroup: 40,
  revision: 76, inodeSize: 88, groupNumber: 90, compatFeatures: 92, incompatFeatures: 96, roCompatFeatures: 100,
  volumeName: 120, journalInode: 224, descriptorSize: 254, firstMetaGroup: 260, blockCountHigh: 336, mountOptions: 512,
  firstBackupGroup: 588, secondBackupGroup: 592,
};
/** Field offsets in a block group descriptor. */
const GROUP_DESCRIPTOR_OFFSETS = { inodeTable: 8, inodeTableHigh: 40 };
const COMPAT_JOURNAL = 0x4;
const COMPAT_SPARSE_SUPER2 = 0x200;
const RO_COMPAT_SPARSE_SUPER = 0x1;
export const INCOMPAT = {
  compression: 0x1,
  fileType: 0x2,
  needsRecovery: 0x4,
  journalDevice: 0x8,
  metaGroups: 0x10,
  extents: 0x40,
  is64Bit: 0x80,
  flexGroups: 0x200,
  inlineData: 0x8000,
};

/** The geometry of an ext2, ext3 or ext4 file system, and the locations of its inodes. */
export class ExtVolume {
  readonly source: ByteSource;
  readonly blockBytes: number;
  readonly blockCount: number;
  readonly inodeBytes: number;
  readonly #superblock: Buffer;
  readonly #inodesPerGroup: number;
  readonly #descriptorBytes: number;
  readonly #inodeTableOffsets = new Map<number, number>();

  constructor(source: ByteSource, head: Buffer) {
    const superblock = Buffer.from(head.subarray(1024, 2048));
    this.source = source;
    this.#superblock = superblock;
    this.blockBytes = 1024 * 2 ** superblock.readUInt32LE(SUPERBLOCK_OFFSETS.logBlockSize);
    this.blockCount =
      superblock.readUInt32LE(SUPERBLOCK_OFFSETS.blockCount) +
      (this.hasFeature(INCOMPAT.is64Bit) ? superblock.readUInt32LE(SUPERBLOCK_OFFSETS.blockCountHigh) * 2 ** 32 : 0);
    this.inodeBytes =
      superblock.readUInt32LE(SUPERBLOCK_OFFSETS.revision) === 0
        ? 128
        : superblock.readUInt16LE(SUPERBLOCK_OFFSETS.inodeSize);
    this.#inodesPerGroup = superblock.readUInt32LE(SUPERBLOCK_OFFSETS.inodesPerGroup);
    this.#descriptorBytes = this.hasFeature(INCOMPAT.is64Bit)
      ? superblock.readUInt16LE(SUPERBLOCK_OFFSETS.descriptorSize)
      : 32;
  }

  /** Whether the geometry is consistent and the group number is 0. The 2-byte magic also matches backup superblocks. */
  get isValidPrimarySuperblock(): boolean {
    const groupCount = Math.ceil(
      (this.blockCount - this.#readSuperblockField(SUPERBLOCK_OFFSETS.firstDataBlock)) /
        this.#readSuperblockField(SUPERBLOCK_OFFSETS.blocksPerGroup),
    );
    return (
      this.blockBytes <= 65536 &&
      this.#readSuperblockField(SUPERBLOCK_OFFSETS.revision) <= 1 &&
      this.inodeBytes >= 128 &&
      this.#descriptorBytes >= 32 &&
      this.blockBytes % this.#descriptorBytes === 0 &&
      this.#inodesPerGroup > 0 &&
      groupCount * this.#inodesPerGroup === this.#readSuperblockField(SUPERBLOCK_OFFSETS.inodeCount) &&
      this.#superblock.readUInt16LE(SUPERBLOCK_OFFSETS.groupNumber) === 0 &&
      !this.hasFeature(INCOMPAT.journalDevice)
    );
  }

  get variant(): string {
    if (this.hasFeature(INCOMPAT.extents | INCOMPAT.is64Bit | INCOMPAT.flexGroups | INCOMPAT.inlineData)) return 'ext4';
    return this.#readSuperblockField(SUPERBLOCK_OFFSETS.compatFeatures) & COMPAT_JOURNAL ? 'ext3' : 'ext2';
  }

  /** The inode number of the journal, or 0 if the journal is on another device. */
  get journalInode(): number {
    return this.#readSuperblockField(SUPERBLOCK_OFFSETS.journalInode);
  }

  get headerFields(): HeaderFields {
    const getText = (offset: number, length: number) =>
      trimTextField(truncateAtNul(this.#superblock.subarray(offset, offset + length)));
    return {
      label: getText(SUPERBLOCK_OFFSETS.volumeName, 16),
      mount_options: getText(SUPERBLOCK_OFFSETS.mountOptions, 64),
    };
  }

  hasFeature(incompatibleFeatures: number): boolean {
    return (this.#readSuperblockField(SUPERBLOCK_OFFSETS.incompatFeatures) & incompatibleFeatures) !== 0;
  }

  /** Returns the byte offset of `block`. Throws unless `blockCount` blocks from it are inside the file system. */
  getBlockOffset(block: number, blockCount = 1): number {
    if (block === 0 || block + blockCount > this.blockCount) {
      throw new ExtractionError('damaged', `Block ${block} is outside the file system.`);
    }
    return block * this.blockBytes;
  }

  readBlock(block: number): Buffer {
    return this.source.readExactly(this.getBlockOffset(block), this.blockBytes);
  }

  getInodeOffset(inodeNumber: number): number {
    if (inodeNumber > this.#readSuperblockField(SUPERBLOCK_OFFSETS.inodeCount))
      throw new ExtractionError('damaged', `Inode ${inodeNumber} does not exist.`);
    const group = Math.floor((inodeNumber - 1) / this.#inodesPerGroup);
    const tableOffset = this.#inodeTableOffsets.get(group) ?? this.#readInodeTableOffset(group);
    this.#inodeTableOffsets.set(group, tableOffset);
    return tableOffset + ((inodeNumber - 1) % this.#inodesPerGroup) * this.inodeBytes;
  }

  #readInodeTableOffset(group: number): number {
    const descriptorsPerBlock = this.blockBytes / this.#descriptorBytes;
    const descriptorBlockIndex = Math.floor(group / descriptorsPerBlock);
    // The descriptor table starts in the block after the superblock, which is at byte 1024.
    let block = (this.blockBytes === 1024 ? 2 : 1) + descriptorBlockIndex;
    if (
      this.hasFeature(INCOMPAT.metaGroups) &&
      descriptorBlockIndex >= this.#readSuperblockField(SUPERBLOCK_OFFSETS.firstMetaGroup) &&
      descriptorBlockIndex > 0
    ) {
      const firstGroup = descriptorBlockIndex * descriptorsPerBlock;
      block =
        this.#readSuperblockField(SUPERBLOCK_OFFSETS.firstDataBlock) +
        firstGroup * this.#readSuperblockField(SUPERBLOCK_OFFSETS.blocksPerGroup) +
        (this.#hasSuperblock(firstGroup) ? 1 : 0);
    }
    const offset = this.getBlockOffset(block) + (group % descriptorsPerBlock) * this.#descriptorBytes;
    const descriptor = this.source.readExactly(offset, this.#descriptorBytes);
    const inodeTableHigh =
      descriptor.length >= 64 ? descriptor.readUInt32LE(GROUP_DESCRIPTOR_OFFSETS.inodeTableHigh) : 0;
    return this.getBlockOffset(descriptor.readUInt32LE(GROUP_DESCRIPTOR_OFFSETS.inodeTable) + inodeTableHigh * 2 ** 32);
  }

  #hasSuperblock(group: number): boolean {
    if (this.#readSuperblockField(SUPERBLOCK_OFFSETS.compatFeatures) & COMPAT_SPARSE_SUPER2)
      return (
        group === this.#readSuperblockField(SUPERBLOCK_OFFSETS.firstBackupGroup) ||
        group === this.#readSuperblockField(SUPERBLOCK_OFFSETS.secondBackupGroup)
      );
    if (!(this.#readSuperblockField(SUPERBLOCK_OFFSETS.roCompatFeatures) & RO_COMPAT_SPARSE_SUPER)) return true;
    return [3, 5, 7].some((base) => base ** Math.round(Math.log(group) / Math.log(base)) === group);
  }

  #readSuperblockField(offset: number): number {
    return this.#superblock.readUInt32LE(offset);
  }
}
