import { alignUp } from '../../../bytes/binary-fields.ts';
import type { ByteSource } from '../../../bytes/source.ts';
import { ExtractionError } from '../../../errors.ts';
import type { Xattr } from '../../../metadata.ts';
import { createXattr, EXT_XATTR_PREFIXES, getXattrName } from '../../shared/xattrs.ts';

const INODE_HEADER_BYTES = 12;
const ENTRY_HEADER_BYTES = 4;
/** Set in an entry's prefix index if the other bits are an index in the image's table of long prefixes. */
const LONG_PREFIX_FLAG = 0x80;

/** The extended attributes of EROFS. An inode lists the ids of shared entries, and then its own entries. */
export class ErofsXattrs {
  readonly #source: ByteSource;
  readonly #sharedAreaOffset: number;
  readonly #prefixes = { ...EXT_XATTR_PREFIXES };
  readonly #sharedXattrsById = new Map<number, Xattr>();

  constructor(source: ByteSource, sharedAreaOffset: number) {
    this.#source = source;
    this.#sharedAreaOffset = sharedAreaOffset;
  }

  /** Each record is a length, the index of a standard prefix, and the rest of the long prefix. */
  loadLongPrefixes(table: ByteSource, prefixCount: number): void {
    for (let index = 0, offset = 0; index < prefixCount; index++) {
      const record = table.readExactly(offset + 2, table.readExactly(offset, 2).readUInt16LE());
      this.#prefixes[LONG_PREFIX_FLAG + index] = getXattrName(
        EXT_XATTR_PREFIXES,
        record.readUInt8(0),
        record.subarray(1),
      );
      offset += alignUp(2 + record.length, 4);
    }
  }

  *readForInode(areaOffset: number, sizeBytes: number): Generator<Xattr> {
    if (sizeBytes === 0) return;
    const area = this.#source.readExactly(areaOffset, sizeBytes);
    const sharedIdsEndOffset = INODE_HEADER_BYTES + 4 * area.readUInt8(4);
    for (let offset = INODE_HEADER_BYTES; offset < sharedIdsEndOffset; offset += 4)
      yield this.#readSharedXattr(area.readUInt32LE(offset));
    for (let offset = sharedIdsEndOffset; offset < area.length;) {
      const entryBytes = getEntryBytes(area.subarray(offset));
      if (offset + entryBytes > area.length) {
        throw new ExtractionError('damaged', `An extended attribute of ${entryBytes} bytes is out of bounds.`);
      }
      yield this.#parseEntry(area.subarray(offset, offset + entryBytes));
      offset += alignUp(entryBytes, 4);
    }
  }

  #readSharedXattr(id: number): Xattr {
    return this.#sharedXattrsById.getOrInsertComputed(id, () => {
      const offset = this.#sharedAreaOffset + 4 * id;
      const entryBytes = getEntryBytes(this.#source.readExactly(offset, ENTRY_HEADER_BYTES));
      return this.#parseEntry(this.#source.readExactly(offset, entryBytes));
    });
  }

  #parseEntry(entry: Buffer): Xattr {
    const valueOffset = ENTRY_HEADER_BYTES + entry.readUInt8(0);
    const name = getXattrName(this.#prefixes, entry.readUInt8(1), entry.subarray(ENTRY_HEADER_BYTES, valueOffset));
    return createXattr(name, entry.subarray(valueOffset));
  }
}

const getEntryBytes = (entry: Buffer) => ENTRY_HEADER_BYTES + entry.readUInt8(0) + entry.readUInt16LE(2);
