import { crc32 } from 'node:zlib';
import { truncateAtNul } from '../../../bytes/binary-fields.ts';
import type { ByteSource } from '../../../bytes/source.ts';
import { createEncryptedError } from '../../shared/reader-errors.ts';
import { createHeaderError, createMember, createSplitMemberError, type RarBlock } from './block.ts';

const BASE_HEADER_BYTES = 7;
const BLOCK_TYPES = { main: 0x73, file: 0x74, service: 0x7a, end: 0x7b };
/** The fields from `dataSizeHigh` on exist only with `FILE_FLAGS.large`. The name follows the last field. */
const HEADER_OFFSETS = {
  crc: 0,
  type: 2,
  flags: 3,
  headerSize: 5,
  dataSize: 7,
  fileSize: 11,
  hostOs: 15,
  fileCrc: 16,
  method: 25,
  nameSize: 26,
  attributes: 28,
  dataSizeHigh: 32,
  fileSizeHigh: 36,
};
const FILE_HEADER_BYTES = 32;
const LARGE_FILE_HEADER_BYTES = 40;
const HAS_DATA_FLAG = 0x8000;
const MAIN_FLAGS = { comment: 0x2, encryptedHeaders: 0x80 };
const FILE_FLAGS = { split: 0x3, encrypted: 0x4, comment: 0x8, directory: 0xe0, large: 0x100, unicode: 0x200 };
const NEXT_VOLUME_FLAG = 0x1;
const UNIX_HOST_OS = 3;
const STORED_METHOD = 0x30;
const NAME_OPCODES = { lowByte: 0, lowByteWithSharedHigh: 1, bothBytes: 2, copyRun: 3 };

/** Reads a block in the format of RAR 1.5 to 4. */
export function readRar4Block(source: ByteSource, offset: number): RarBlock {
  const headerBytes = source.readExactly(offset, BASE_HEADER_BYTES).readUInt16LE(HEADER_OFFSETS.headerSize);
  const header = source.readExactly(offset, headerBytes);
  if (headerBytes < BASE_HEADER_BYTES) throw createHeaderError(offset);
  const [type, flags] = [header.readUInt8(HEADER_OFFSETS.type), header.readUInt16LE(HEADER_OFFSETS.flags)];
  const [isMain, isFile] = [type === BLOCK_TYPES.main, type === BLOCK_TYPES.file];
  // Old archives store a comment inside the header and exclude it from the CRC.
  const hasComment = (isMain && flags & MAIN_FLAGS.comment) || (isFile && flags & FILE_FLAGS.comment);
  if (
    !hasComment &&
    (crc32(header.subarray(HEADER_OFFSETS.type)) & 0xffff) !== header.readUInt16LE(HEADER_OFFSETS.crc)
  ) {
    throw createHeaderError(offset);
  }
  if (isMain && flags & MAIN_FLAGS.encryptedHeaders) throw createEncryptedError();
  const isLarge = (isFile || type === BLOCK_TYPES.service) && flags & FILE_FLAGS.large;
  const readSize = (lowOffset: number, highOffset: number) =>
    header.readUInt32LE(lowOffset) + (isLarge ? header.readUInt32LE(highOffset) * 2 ** 32 : 0);
  const dataBytes =
    isFile || flags & HAS_DATA_FLAG ? readSize(HEADER_OFFSETS.dataSize, HEADER_OFFSETS.dataSizeHigh) : 0;
  const blockSizes = { headerBytes, dataBytes };
  if (type === BLOCK_TYPES.end) return { ...blockSizes, kind: 'end', hasNextVolume: (flags & NEXT_VOLUME_FLAG) !== 0 };
  if (!isFile) return { ...blockSizes, kind: isMain ? 'main' : 'other' };

  const nameOffset = isLarge ? LARGE_FILE_HEADER_BYTES : FILE_HEADER_BYTES;
  const name = header.subarray(nameOffset, nameOffset + header.readUInt16LE(HEADER_OFFSETS.nameSize));
  const path = flags & FILE_FLAGS.unicode && name.includes(0) ? decodeUnicodeName(name) : name;
  const isDirectory = (flags & FILE_FLAGS.directory) === FILE_FLAGS.directory;
  const isUnix = header[HEADER_OFFSETS.hostOs] === UNIX_HOST_OS;
  const member = {
    ...createMember(isDirectory, isUnix, header.readUInt32LE(HEADER_OFFSETS.attributes)),
    path: Buffer.from(path.toString('latin1').replaceAll('\\', '/'), 'latin1'),
    size: readSize(HEADER_OFFSETS.fileSize, HEADER_OFFSETS.fileSizeHigh),
    crc: header.readUInt32LE(HEADER_OFFSETS.fileCrc),
    isStored: header[HEADER_OFFSETS.method] === STORED_METHOD,
    error:
      flags & FILE_FLAGS.encrypted
        ? createEncryptedError()
        : flags & FILE_FLAGS.split
          ? createSplitMemberError()
          : undefined,
  };
  return { ...blockSizes, kind: 'member', member };
}

/**
 * Returns a name field as UTF-8. The field has an 8-bit name, a NUL and the UTF-16 name. The latter is encoded as a
 * shared high byte and 2-bit opcodes, four per byte, each of which yields one code unit or copies from the 8-bit name.
 */
function decodeUnicodeName(field: Buffer): Buffer {
  const narrowName = truncateAtNul(field);
  const encodedName = field.subarray(narrowName.length + 1);
  let offset = 0;
  const readByte = () => encodedName[offset++] ?? 0;
  const sharedHighBits = readByte() << 8;
  const codeUnits: number[] = [];
  for (let [opcodes, opcodeCount] = [0, 0]; offset < encodedName.length; opcodes <<= 2, opcodeCount--) {
    if (opcodeCount === 0) [opcodes, opcodeCount] = [readByte(), 4];
    const opcode = (opcodes >> 6) & 3;
    if (opcode === NAME_OPCODES.lowByte) codeUnits.push(readByte());
    else if (opcode === NAME_OPCODES.lowByteWithSharedHigh) codeUnits.push(readByte() | sharedHighBits);
    else if (opcode === NAME_OPCODES.bothBytes) codeUnits.push(readByte() | (readByte() << 8));
    else {
      // The top bit of the run length indicates a correction, which is added to each copied byte.
      const runHeader = readByte();
      const [correction, highBits] = runHeader & 0x80 ? [readByte(), sharedHighBits] : [0, 0];
      const run = narrowName.subarray(codeUnits.length, codeUnits.length + (runHeader & 0x7f) + 2);
      for (const byte of run) codeUnits.push(((byte + correction) & 0xff) | highBits);
    }
  }
  return Buffer.from(Buffer.from(Uint16Array.from(codeUnits).buffer).toString('utf16le'));
}
