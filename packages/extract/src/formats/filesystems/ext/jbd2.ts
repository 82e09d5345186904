import { readUInt64BE } from '../../../bytes/binary-fields.ts';
import type { ByteSource } from '../../../bytes/source.ts';
import { ExtractionError } from '../../../errors.ts';
import { CRC_SEED, updateCrc32BigEndian, updateCrc32c } from './crc.ts';

export const JOURNAL_MAGIC = Buffer.from('c03b3998', 'hex');
const BLOCK_TYPES = { descriptor: 1, commit: 2, superblockV1: 3, superblockV2: 4, revoke: 5 };
const COMPAT_CHECKSUM_V1 = 0x1;
const INCOMPAT = { revoke: 0x1, is64Bit: 0x2, asyncCommit: 0x4, checksumV2: 0x8, checksumV3: 0x10, fastCommit: 0x20 };
const SUPPORTED_INCOMPAT = 0x3f;
const TAG_FLAGS = { escaped: 0x1, sameUuid: 0x2, last: 0x8 };
/** Field offsets in the journal's superblock. */
// biome-ignore format: one structure
const SUPERBLOCK_OFFSETS = {
  blockSize: 12, blockCount: 16, firstBlock: 20, sequence: 24, startBlock: 28, compatFeatures: 36,
  incompatFeatures: 40, uuid: 48, fastCommitBlockCount: 84, checksum: 252,
};
const HEADER_BYTES = 12;
const UUID_BYTES = 16;
const COMMIT_CHECKSUM_OFFSET = 16;
const COMMIT_SECONDS_OFFSET = 48;
const DEFAULT_FAST_COMMIT_BLOCKS = 256;
const FAST_COMMIT_HEAD_TAG = 9;

export interface BlockWrite {
  /** The block of the file system that is replaced. */
  targetBlock: number;
  /** The byte offset of the block's new content in the journal. */
  journalOffset: number;
  /** Whether the content starts with `JOURNAL_MAGIC`, which is replaced with zeros in the journal's copy. */
  isEscaped: boolean;
}

export interface Transaction {
  writes: BlockWrite[];
  revokedBlocks: number[];
}

interface CommittedTransaction extends Transaction {
  isValid: boolean;
  commitSeconds: number;
}

/** Parses the journal of ext3 and ext4, a circular log. All of its fields are big-endian. */
export class Journal {
  readonly #source: ByteSource;
  readonly #blockBytes: number;
  readonly #incompatFeatures: number;
  readonly #hasChecksumV1: boolean;
  readonly #hasBlockChecksums: boolean;
  readonly #checksumSeed: number;
  readonly #firstBlock: number;
  readonly #endBlock: number;
  /** The cursor: the number of the next journal block to read, or 0 if the journal is empty. */
  #nextBlock: number;
  #sequence: number;
  #visitedBlockCount = 0;

  constructor(source: ByteSource, blockBytes: number) {
    const superblock = source.readExactly(0, 1024);
    const type = getBlockType(superblock);
    if (type !== BLOCK_TYPES.superblockV1 && type !== BLOCK_TYPES.superblockV2) {
      throw new ExtractionError('damaged', 'The journal has no superblock.');
    }
    const hasFeatures = type === BLOCK_TYPES.superblockV2;
    this.#source = source;
    this.#blockBytes = blockBytes;
    this.#incompatFeatures = hasFeatures ? superblock.readUInt32BE(SUPERBLOCK_OFFSETS.incompatFeatures) : 0;
    this.#hasChecksumV1 =
      hasFeatures && (superblock.readUInt32BE(SUPERBLOCK_OFFSETS.compatFeatures) & COMPAT_CHECKSUM_V1) !== 0;
    this.#hasBlockChecksums = this.#hasFeature(INCOMPAT.checksumV2 | INCOMPAT.checksumV3);
    this.#checksumSeed = updateCrc32c(
      CRC_SEED,
      superblock.subarray(SUPERBLOCK_OFFSETS.uuid, SUPERBLOCK_OFFSETS.uuid + UUID_BYTES),
    );
    const fastCommitBlockCount =
      superblock.readUInt32BE(SUPERBLOCK_OFFSETS.fastCommitBlockCount) || DEFAULT_FAST_COMMIT_BLOCKS;
    this.#endBlock =
      superblock.readUInt32BE(SUPERBLOCK_OFFSETS.blockCount) -
      (this.#hasFeature(INCOMPAT.fastCommit) ? fastCommitBlockCount : 0);
    this.#firstBlock = superblock.readUInt32BE(SUPERBLOCK_OFFSETS.firstBlock);
    this.#sequence = superblock.readUInt32BE(SUPERBLOCK_OFFSETS.sequence);
    this.#nextBlock = superblock.readUInt32BE(SUPERBLOCK_OFFSETS.startBlock);

    if (this.#incompatFeatures & ~SUPPORTED_INCOMPAT) {
      throw new ExtractionError(
        'unsupported',
        `The journal has unknown features (0x${this.#incompatFeatures.toString(16)}).`,
      );
    }
    const isStartValid = this.#nextBlock === 0 || this.#nextBlock >= this.#firstBlock;
    const isRangeValid = this.#firstBlock > 0 && Math.max(this.#firstBlock, this.#nextBlock) < this.#endBlock;
    const isChecksumValid = this.#hasValidChecksum(superblock, SUPERBLOCK_OFFSETS.checksum, CRC_SEED);
    if (
      superblock.readUInt32BE(SUPERBLOCK_OFFSETS.blockSize) !== blockBytes ||
      !isStartValid ||
      !isRangeValid ||
      !isChecksumValid
    ) {
      throw new ExtractionError('damaged', "The journal's superblock is invalid.");
    }
  }

  /** Yields the committed transactions, oldest first. Throws at the first one that cannot be replayed. */
  *readTransactions(): Generator<Transaction> {
    if (this.#nextBlock === 0) return;
    let previousCommitSeconds = 0;
    for (let transaction = this.#readTransaction(); transaction; transaction = this.#readTransaction()) {
      if (!transaction.isValid) {
        const sequence = (this.#sequence - 1) >>> 0;
        // A journal that was not zeroed at format time still holds transactions of the previous file system.
        if (transaction.commitSeconds < previousCommitSeconds) return;
        // An asynchronous commit block can reach the disk before the blocks that it covers.
        if (this.#hasFeature(INCOMPAT.asyncCommit) && !this.#readTransaction()) return;
        throw new ExtractionError('damaged', `Journal transaction ${sequence} fails its checksum.`);
      }
      previousCommitSeconds = transaction.commitSeconds;
      yield transaction;
    }
    if (this.#hasPendingFastCommit())
      throw new ExtractionError('unsupported', 'Replaying fast commits is not supported.');
  }

  /** Returns `undefined` if the log ends before the transaction's commit block. */
  #readTransaction(): CommittedTransaction | undefined {
    const transaction: CommittedTransaction = { writes: [], revokedBlocks: [], isValid: true, commitSeconds: 0 };
    let checksumV1 = CRC_SEED;
    for (;;) {
      const block = this.#readBlock(this.#advanceCursor());
      const type = block.readUInt32BE(8) === this.#sequence ? getBlockType(block) : undefined;
      if (type === BLOCK_TYPES.commit) {
        // A kernel without checksum support leaves the type, the size and the checksum zero.
        if (this.#hasChecksumV1 && readUInt64BE(block, HEADER_BYTES) !== 0) {
          transaction.isValid &&= block.readUInt32BE(COMMIT_CHECKSUM_OFFSET) === checksumV1;
        }
        transaction.isValid &&= this.#hasValidChecksum(block, COMMIT_CHECKSUM_OFFSET);
        transaction.commitSeconds = readUInt64BE(block, COMMIT_SECONDS_OFFSET);
        this.#sequence = (this.#sequence + 1) >>> 0;
        return transaction;
      }
      if (type !== BLOCK_TYPES.descriptor && type !== BLOCK_TYPES.revoke) return undefined;
      transaction.isValid &&= this.#hasValidChecksum(block, block.length - 4);
      const body = this.#hasBlockChecksums ? block.subarray(0, -4) : block;
      if (type === BLOCK_TYPES.revoke) {
        this.#addRevokedBlocks(body, transaction);
        continue;
      }
      if (this.#hasChecksumV1) checksumV1 = updateCrc32BigEndian(checksumV1, block);
      for (const { checksum, ...tag } of this.#parseTags(body)) {
        const journalOffset = this.#advanceCursor();
        transaction.writes.push({ ...tag, journalOffset });
        if (this.#hasChecksumV1) checksumV1 = updateCrc32BigEndian(checksumV1, this.#readBlock(journalOffset));
        if (this.#hasBlockChecksums)
          transaction.isValid &&= this.#computeTagChecksum(block, journalOffset) === checksum;
      }
    }
  }

  *#parseTags(descriptor: Buffer) {
    const [is64Bit, isV3] = [this.#hasFeature(INCOMPAT.is64Bit), this.#hasFeature(INCOMPAT.checksumV3)];
    const tagBytes = isV3 ? 16 : 8 + (is64Bit ? 4 : 0) + (this.#hasFeature(INCOMPAT.checksumV2) ? 2 : 0);
    for (let offset = HEADER_BYTES; offset + tagBytes <= descriptor.length;) {
      const flags = descriptor.readUInt16BE(offset + 6);
      yield {
        targetBlock: descriptor.readUInt32BE(offset) + (is64Bit ? descriptor.readUInt32BE(offset + 8) * 2 ** 32 : 0),
        isEscaped: (flags & TAG_FLAGS.escaped) !== 0,
        checksum: isV3 ? descriptor.readUInt32BE(offset + 12) : descriptor.readUInt16BE(offset + 4),
      };
      if (flags & TAG_FLAGS.last) return;
      offset += tagBytes + (flags & TAG_FLAGS.sameUuid ? 0 : UUID_BYTES);
    }
  }

  #addRevokedBlocks(block: Buffer, transaction: CommittedTransaction): void {
    const recordBytes = this.#hasFeature(INCOMPAT.is64Bit) ? 8 : 4;
    const usedBytes = block.readUInt32BE(HEADER_BYTES);
    transaction.isValid &&= usedBytes <= block.length;
    for (
      let offset = HEADER_BYTES + 4;
      transaction.isValid && offset + recordBytes <= usedBytes;
      offset += recordBytes
    ) {
      transaction.revokedBlocks.push(recordBytes === 8 ? readUInt64BE(block, offset) : block.readUInt32BE(offset));
    }
  }

  /** Returns the CRC of the descriptor's sequence number and the data block. Version 2 keeps only the low 16 bits. */
  #computeTagChecksum(descriptor: Buffer, journalOffset: number): number {
    const seed = updateCrc32c(this.#checksumSeed, descriptor.subarray(8, HEADER_BYTES));
    const checksum = updateCrc32c(seed, this.#readBlock(journalOffset));
    return this.#hasFeature(INCOMPAT.checksumV3) ? checksum : checksum & 0xffff;
  }

  #hasValidChecksum(block: Buffer, checksumOffset: number, seed = this.#checksumSeed): boolean {
    if (!this.#hasBlockChecksums) return true;
    const blockWithoutChecksum = Buffer.from(block).fill(0, checksumOffset, checksumOffset + 4);
    return updateCrc32c(seed, blockWithoutChecksum) === block.readUInt32BE(checksumOffset);
  }

  /** Fast commits are little-endian records after the log. Only those that follow the last commit are pending. */
  #hasPendingFastCommit(): boolean {
    if (!this.#hasFeature(INCOMPAT.fastCommit)) return false;
    const head = this.#readBlock((this.#endBlock + 1) * this.#blockBytes);
    return head.readUInt16LE(0) === FAST_COMMIT_HEAD_TAG && head.readUInt32LE(8) === this.#sequence;
  }

  /** Returns the byte offset of the block at the cursor, and moves the cursor to the next block of the circular log. */
  #advanceCursor(): number {
    // One extra read is allowed, because the end of a full log is detected by reading its first block again.
    if (this.#visitedBlockCount++ > this.#endBlock - this.#firstBlock) {
      throw new ExtractionError('damaged', 'The journal wraps around to its start without an end.', 'cycle');
    }
    const offset = this.#nextBlock * this.#blockBytes;
    this.#nextBlock = this.#nextBlock + 1 < this.#endBlock ? this.#nextBlock + 1 : this.#firstBlock;
    return offset;
  }

  #readBlock(offset: number): Buffer {
    return this.#source.readExactly(offset, this.#blockBytes);
  }

  #hasFeature(incompatibleFeatures: number): boolean {
    return (this.#incompatFeatures & incompatibleFeatures) !== 0;
  }
}

function getBlockType(block: Buffer): number | undefined {
  return JOURNAL_MAGIC.equals(block.subarray(0, 4)) ? block.readUInt32BE(4) : undefined;
}
