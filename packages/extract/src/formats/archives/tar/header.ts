import { truncateAtNul } from '../../../bytes/binary-fields.ts';

export const BLOCK_BYTES = 512;

export interface HeaderField {
  offset: number;
  length: number;
}

export const HEADER_FIELDS = {
  name: { offset: 0, length: 100 },
  mode: { offset: 100, length: 8 },
  uid: { offset: 108, length: 8 },
  gid: { offset: 116, length: 8 },
  size: { offset: 124, length: 12 },
  checksum: { offset: 148, length: 8 },
  typeFlag: { offset: 156, length: 1 },
  linkName: { offset: 157, length: 100 },
  magic: { offset: 257, length: 6 },
  devMajor: { offset: 329, length: 8 },
  devMinor: { offset: 337, length: 8 },
  prefix: { offset: 345, length: 155 },
  /** The expanded size of an old GNU sparse file. */
  realSize: { offset: 483, length: 12 },
};

/** Returns a text field, decoded as Latin-1 to preserve its bytes. */
export function readTextField(header: Buffer, { offset, length }: HeaderField): string {
  return truncateAtNul(header.subarray(offset, offset + length)).toString('latin1');
}

/** Reads a numeric field: octal text, or big-endian binary if the top bit is set. */
export function readNumericField(header: Buffer, { offset, length }: HeaderField): number {
  const firstByte = header.readUInt8(offset);
  if (firstByte & 0x80) {
    return header.subarray(offset + 1, offset + length).reduce((value, byte) => value * 256 + byte, firstByte & 0x7f);
  }
  return Math.abs(Number.parseInt(header.toString('latin1', offset, offset + length), 8)) || 0;
}

export function hasValidChecksum(header: Buffer): boolean {
  if (header.length < BLOCK_BYTES) return false;
  const expectedSum = readNumericField(header, HEADER_FIELDS.checksum);
  if (expectedSum === 0) return false;
  const checksumStart = HEADER_FIELDS.checksum.offset;
  const checksumEnd = checksumStart + HEADER_FIELDS.checksum.length;
  let [sum, highByteCount] = [0, 0];
  for (let offset = 0; offset < BLOCK_BYTES; offset++) {
    // The checksum field is summed as spaces.
    const byte = offset >= checksumStart && offset < checksumEnd ? 0x20 : (header[offset] as number);
    sum += byte;
    highByteCount += byte >> 7;
  }
  // Some writers sum signed bytes.
  return expectedSum === sum || expectedSum === sum - 256 * highByteCount;
}
