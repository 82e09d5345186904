import { KiB, MiB } from '@firmstack/model';
import type { ByteSource } from '../../../bytes/source.ts';
import type { BlockDecoder } from '../../../codecs/block-decoders.ts';
import { ExtractionError } from '../../../errors.ts';
import { readBits, type StructLayout } from '../../shared/bitfields.ts';
import { decodeBlock } from '../../shared/block-queue.ts';
import type { Superblock } from './superblock.ts';

const BLOCK_BYTES = 8 * KiB;
const MAX_CACHED_BLOCKS = 4096;
/** The limit for one structure, which is enough for the block list of a 2 TiB file. */
const MAX_READ_BYTES = 64 * MiB;
const UNCOMPRESSED_FLAG = 0x8000;
/** A superblock flag before version 4: a marker byte follows the length of each metadata block. */
const CHECK_DATA_FLAG = 4;

/** A metadata block's offset in the image, and an offset in its decompressed bytes. Reads advance the cursor. */
export interface MetadataCursor {
  blockOffset: number;
  offset: number;
}

/** `reference` is a block's offset from `tableOffset`, times 65,536, plus an offset in that block. */
export function createCursor(tableOffset: number, reference: number): MetadataCursor {
  return { blockOffset: tableOffset + Math.floor(reference / 0x10000), offset: reference % 0x10000 };
}

/** Reads the tables, which are sequences of compressed metadata blocks. */
export class MetadataReader {
  readonly #source: ByteSource;
  readonly #superblock: Superblock;
  readonly #decoder: BlockDecoder;
  readonly #hasBigEndianLengths: boolean;
  readonly #blockCache = new Map<number, { bytes: Buffer; nextOffset: number }>();

  constructor(source: ByteSource, superblock: Superblock, decoder: BlockDecoder) {
    this.#source = source;
    this.#superblock = superblock;
    this.#decoder = decoder;
    this.#hasBigEndianLengths =
      superblock.isBigEndian && !(superblock.majorVersion === 4 && this.#hasLittleEndianLengths());
  }

  async read(cursor: MetadataCursor, length: number): Promise<Buffer> {
    if (length > MAX_READ_BYTES)
      throw new ExtractionError('damaged', `A structure declares ${length} bytes, and the limit is ${MAX_READ_BYTES}.`);
    const parts = [];
    for (let remainingBytes = length; remainingBytes > 0;) {
      const { bytes, nextOffset } =
        this.#blockCache.get(cursor.blockOffset) ?? (await this.#loadBlock(cursor.blockOffset));
      if (cursor.offset > bytes.length)
        throw new ExtractionError(
          'damaged',
          `A reference points to offset ${cursor.offset} of a metadata block of ${bytes.length} bytes.`,
        );
      const part = bytes.subarray(cursor.offset, cursor.offset + remainingBytes);
      parts.push(part);
      remainingBytes -= part.length;
      cursor.offset += part.length;
      if (remainingBytes > 0) Object.assign(cursor, { blockOffset: nextOffset, offset: 0 });
    }
    return parts.length === 1 ? (parts[0] as Buffer) : Buffer.concat(parts);
  }

  async readStruct<Field extends string>(
    cursor: MetadataCursor,
    layout: StructLayout<Field>,
  ): Promise<Record<Field, number>> {
    return layout.read(await this.read(cursor, layout.sizeBytes), this.#superblock.isBigEndian);
  }

  /** Reads entry `index` of a lookup table, whose metadata block pointers are at `tableOffset`. */
  readTableEntry<Field extends string>(
    tableOffset: number,
    index: number,
    layout: StructLayout<Field>,
  ): Promise<Record<Field, number>> {
    const pointerBytes = this.#superblock.majorVersion === 2 ? 4 : 8;
    const entryOffset = index * layout.sizeBytes;
    const blockOffset = this.readInteger(
      tableOffset + Math.floor(entryOffset / BLOCK_BYTES) * pointerBytes,
      pointerBytes,
    );
    return this.readStruct({ blockOffset, offset: entryOffset % BLOCK_BYTES }, layout);
  }

  /** Reads an unsigned integer directly from the image, outside any metadata block. */
  readInteger(imageOffset: number, sizeBytes: number, isBigEndian = this.#superblock.isBigEndian): number {
    return readBits(this.#source.readExactly(imageOffset, sizeBytes), 0, sizeBytes * 8, isBigEndian);
  }

  async #loadBlock(imageOffset: number) {
    const { majorVersion, flags } = this.#superblock;
    const header = this.readInteger(imageOffset, 2, this.#hasBigEndianLengths);
    const dataOffset = imageOffset + (majorVersion < 4 && flags & CHECK_DATA_FLAG ? 3 : 2);
    const storedData = this.#source.readExactly(dataOffset, header & ~UNCOMPRESSED_FLAG);
    if (storedData.length === 0)
      throw new ExtractionError('damaged', `The metadata block at byte ${imageOffset} is empty.`);
    const bytes = header & UNCOMPRESSED_FLAG ? storedData : await decodeBlock(this.#decoder, storedData, BLOCK_BYTES);
    const block = { bytes, nextOffset: dataOffset + storedData.length };
    if (this.#blockCache.size >= MAX_CACHED_BLOCKS) this.#blockCache.clear();
    this.#blockCache.set(imageOffset, block);
    return block;
  }

  /**
   * AVM's big-endian images store the lengths of metadata blocks as little-endian. The id table's block ends where its
   * pointer list starts, which determines the byte order.
   */
  #hasLittleEndianLengths(): boolean {
    const { uidTableOffset } = this.#superblock;
    const blockOffset = this.readInteger(uidTableOffset, 8);
    return blockOffset + 2 + (this.readInteger(blockOffset, 2, false) & ~UNCOMPRESSED_FLAG) === uidTableOffset;
  }
}
