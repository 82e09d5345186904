import { ExtractionError } from '../../../errors.ts';
import type { Xattr } from '../../../metadata.ts';
import { createXattr, EXT_XATTR_PREFIXES, getXattrName, MAX_XATTR_VALUE_BYTES } from '../../shared/xattrs.ts';
import { INODE_OFFSETS, type Inode, mapInodeData, readInode } from './inodes.ts';
import { type ExtVolume, INCOMPAT } from './volume.ts';
import { isInlineData, listBlockXattrEntries, listInodeXattrEntries, type XattrEntry } from './xattr-entries.ts';

export function* readXattrs(volume: ExtVolume, { bytes }: Inode): Generator<Xattr> {
  yield* resolveEntries(volume, bytes, listInodeXattrEntries(bytes));
  const blockNumber =
    bytes.readUInt32LE(INODE_OFFSETS.xattrBlock) +
    (volume.hasFeature(INCOMPAT.is64Bit) ? bytes.readUInt16LE(INODE_OFFSETS.xattrBlockHigh) * 2 ** 32 : 0);
  if (blockNumber === 0) return;
  const block = volume.readBlock(blockNumber);
  yield* resolveEntries(volume, block, listBlockXattrEntries(block));
}

function* resolveEntries(volume: ExtVolume, bytes: Buffer, entries: Iterable<XattrEntry>): Generator<Xattr> {
  for (const entry of entries) {
    if (isInlineData(entry)) continue;
    const { prefixIndex, nameSuffix, valueInode, valueOffset, valueBytes } = entry;
    const value = valueInode ? readValueInode(volume, entry) : bytes.subarray(valueOffset, valueOffset + valueBytes);
    yield createXattr(getXattrName(EXT_XATTR_PREFIXES, prefixIndex, nameSuffix), value);
  }
}

function readValueInode(volume: ExtVolume, { valueInode, valueBytes }: XattrEntry): Buffer {
  if (valueBytes > MAX_XATTR_VALUE_BYTES) {
    throw new ExtractionError(
      'damaged',
      `An extended attribute value declares ${valueBytes} bytes, and the limit is ${MAX_XATTR_VALUE_BYTES}.`,
    );
  }
  const { source, error } = mapInodeData(volume, readInode(volume, valueInode));
  if (error) throw error;
  return source.readExactly(0, valueBytes);
}
