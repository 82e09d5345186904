import type { Member } from '../../../container.ts';
import { ExtractionError, toExtractionError } from '../../../errors.ts';
import type { Xattr } from '../../../metadata.ts';
import { defineStruct } from '../../shared/bitfields.ts';
import { createXattr, getXattrName, MAX_XATTR_VALUE_BYTES } from '../../shared/xattrs.ts';
import { createCursor, type MetadataCursor, type MetadataReader } from './metadata.ts';
import type { Superblock } from './superblock.ts';

const PREFIXES = { 0: 'user.', 1: 'trusted.', 2: 'security.' };
const NO_XATTRS = 0xffffffff;
/** Set in an entry's type if the value is a reference to an equal value that is stored earlier. */
const OUT_OF_LINE_FLAG = 0x100;
const TABLE_HEADER_BYTES = 16;
/** Linux lists at most 64 KiB of names for one inode, and the shortest name takes 7 bytes. */
const MAX_XATTR_COUNT = 10_000;
const MAX_NAME_BYTES = 255;

const XATTR_INDEX = defineStruct({ index: 32 });
const XATTR_ID = defineStruct({ reference: 64, xattrCount: 32, sizeBytes: 32 });
const ENTRY_HEADER = defineStruct({ type: 16, nameBytes: 16 });
const VALUE_HEADER = defineStruct({ sizeBytes: 32 });
const VALUE_REFERENCE = defineStruct({ sizeBytes: 32, reference: 64 });

type XattrSet = Pick<Member, 'xattrs' | 'error'>;

/** The extended attributes of squashfs 4. Inodes with equal attributes share one entry of the xattr id table. */
export class XattrTable {
  readonly #metadata: MetadataReader;
  readonly #superblock: Superblock;
  readonly #setsByIndex = new Map<number, XattrSet>();

  constructor(metadata: MetadataReader, superblock: Superblock) {
    this.#metadata = metadata;
    this.#superblock = superblock;
  }

  /** Reads the inode's xattr index at `cursor`. Returns table errors, so that the file's content is still extracted. */
  async readForInode(cursor: MetadataCursor): Promise<XattrSet> {
    const { index } = await this.#metadata.readStruct(cursor, XATTR_INDEX);
    const { xattrTableOffset = Number.POSITIVE_INFINITY } = this.#superblock;
    // Linux ignores the index if the image has no table.
    if (index === NO_XATTRS || xattrTableOffset >= 2 ** 63) return {};
    const xattrSet =
      this.#setsByIndex.get(index) ??
      (await this.#readSet(xattrTableOffset, index).catch((error): XattrSet => ({ error: toExtractionError(error) })));
    this.#setsByIndex.set(index, xattrSet);
    return xattrSet;
  }

  async #readSet(idTableOffset: number, index: number): Promise<XattrSet> {
    const metadata = this.#metadata;
    const [entriesOffset, idCount] = [
      metadata.readInteger(idTableOffset, 8),
      metadata.readInteger(idTableOffset + 8, 4),
    ];
    if (index >= idCount) throw new ExtractionError('damaged', `Extended attribute set ${index} does not exist.`);
    const { reference, xattrCount } = await metadata.readTableEntry(
      idTableOffset + TABLE_HEADER_BYTES,
      index,
      XATTR_ID,
    );
    if (xattrCount > MAX_XATTR_COUNT)
      throw new ExtractionError(
        'damaged',
        `The inode declares ${xattrCount} extended attributes, and the limit is ${MAX_XATTR_COUNT}.`,
      );
    const cursor = createCursor(entriesOffset, reference);
    const xattrs: Xattr[] = [];
    while (xattrs.length < xattrCount) {
      const { type, nameBytes } = await metadata.readStruct(cursor, ENTRY_HEADER);
      const name = getXattrName(
        PREFIXES,
        type & ~OUT_OF_LINE_FLAG,
        await this.#readField(cursor, nameBytes, MAX_NAME_BYTES),
      );
      const valueCursor =
        type & OUT_OF_LINE_FLAG
          ? createCursor(entriesOffset, (await metadata.readStruct(cursor, VALUE_REFERENCE)).reference)
          : cursor;
      const { sizeBytes } = await metadata.readStruct(valueCursor, VALUE_HEADER);
      xattrs.push(createXattr(name, await this.#readField(valueCursor, sizeBytes, MAX_XATTR_VALUE_BYTES)));
    }
    return { xattrs };
  }

  #readField(cursor: MetadataCursor, sizeBytes: number, maxBytes: number): Promise<Buffer> {
    if (sizeBytes <= maxBytes) return this.#metadata.read(cursor, sizeBytes);
    throw new ExtractionError(
      'damaged',
      `An extended attribute declares ${sizeBytes} bytes, and the limit is ${maxBytes}.`,
    );
  }
}
