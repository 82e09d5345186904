import { alignUp } from '../../../bytes/binary-fields.ts';
import { ExtractionError } from '../../../errors.ts';

const MAGIC = 0xea020000;
const BASE_INODE_BYTES = 128;
const BLOCK_HEADER_BYTES = 32;
const ENTRY_HEADER_BYTES = 16;
const SYSTEM_PREFIX_INDEX = 7;

export interface XattrEntry {
  prefixIndex: number;
  nameSuffix: Buffer;
  /** The inode that holds the value, or 0 if the value is at `valueOffset` in the entry's own inode or block. */
  valueInode: number;
  valueOffset: number;
  valueBytes: number;
}

/** Whether the entry is `system.data`, which stores the rest of an inline file and is not reported as an attribute. */
export const isInlineData = ({ prefixIndex, nameSuffix }: XattrEntry) =>
  prefixIndex === SYSTEM_PREFIX_INDEX && nameSuffix.toString() === 'data';

export function listInodeXattrEntries(inode: Buffer): Iterable<XattrEntry> {
  if (inode.length <= BASE_INODE_BYTES) return [];
  // The entries follow the extra inode fields, whose size is `i_extra_isize`, and the 4-byte magic.
  const firstEntryOffset = BASE_INODE_BYTES + inode.readUInt16LE(BASE_INODE_BYTES) + 4;
  return firstEntryOffset + 4 <= inode.length && inode.readUInt32LE(firstEntryOffset - 4) === MAGIC
    ? parseEntries(inode, firstEntryOffset, firstEntryOffset)
    : [];
}

export function listBlockXattrEntries(block: Buffer): Iterable<XattrEntry> {
  if (block.readUInt32LE(0) !== MAGIC)
    throw new ExtractionError('damaged', 'The extended attribute block has an invalid magic.');
  return parseEntries(block, BLOCK_HEADER_BYTES, 0);
}

function* parseEntries(bytes: Buffer, firstEntryOffset: number, valueBaseOffset: number): Generator<XattrEntry> {
  for (let offset = firstEntryOffset; bytes.readUInt32LE(offset) !== 0;) {
    const nameSuffix = bytes.subarray(
      offset + ENTRY_HEADER_BYTES,
      offset + ENTRY_HEADER_BYTES + bytes.readUInt8(offset),
    );
    const valueOffset = valueBaseOffset + bytes.readUInt16LE(offset + 2);
    const [valueInode, valueBytes] = [bytes.readUInt32LE(offset + 4), bytes.readUInt32LE(offset + 8)];
    if (valueInode === 0 && valueOffset + valueBytes > bytes.length) {
      throw new ExtractionError('damaged', `An extended attribute value of ${valueBytes} bytes is out of bounds.`);
    }
    yield { prefixIndex: bytes.readUInt8(offset + 1), nameSuffix, valueInode, valueOffset, valueBytes };
    offset += alignUp(ENTRY_HEADER_BYTES + nameSuffix.length, 4);
  }
}
