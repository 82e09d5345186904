import { crc32 } from 'node:zlib';
import { MiB } from '@firmstack/model';
import type { ByteSource } from '../../../bytes/source.ts';
import { ExtractionError } from '../../../errors.ts';
import { createEncryptedError } from '../../shared/reader-errors.ts';
import { createHeaderError, createMember, createSplitMemberError, type RarBlock, type RarMember } from './block.ts';

const CRC_BYTES = 4;
const MAX_HEADER_BYTES = 2 * MiB;
const MAX_SIZE_FIELD_BYTES = 3;
const HEADER_TYPES = { main: 1, file: 2, encryption: 4, end: 5 };
const HEADER_FLAGS = { hasExtraArea: 0x1, hasData: 0x2, split: 0x18 };
const FILE_FLAGS = { directory: 0x1, hasModificationTime: 0x2, hasCrc: 0x4 };
const NEXT_VOLUME_FLAG = 0x1;
const COMPRESSION_METHOD_MASK = 0x380;
const UNIX_HOST_OS = 1;
const EXTRA_RECORD_TYPES = { encryption: 1, redirection: 5 };
/** Redirection types below this value are symbolic links and junctions. Type 5 is a file copy. */
const HARD_LINK_REDIRECTION = 4;

/** Reads consecutive header fields. */
class FieldReader {
  readonly #bytes: Buffer;
  offset = 0;

  constructor(bytes: Buffer) {
    this.#bytes = bytes;
  }

  /** Reads a variable-length integer, which has 7 bits per byte. */
  readVint(): number {
    let value = 0;
    for (let scale = 1; scale < 2 ** 64; scale *= 128) {
      const byte = this.#bytes.readUInt8(this.offset++);
      value += (byte & 0x7f) * scale;
      if (byte < 0x80) return value;
    }
    throw new ExtractionError('damaged', 'A number in a header is longer than 64 bits.');
  }

  /** Reads `length` bytes or, by default, a length-prefixed field. */
  readBytes(length = this.readVint()): Buffer {
    this.offset += length;
    return this.#bytes.subarray(this.offset - length, this.offset);
  }
}

export function readRar5Block(source: ByteSource, offset: number): RarBlock {
  const sizeReader = new FieldReader(source.readExactly(offset + CRC_BYTES, MAX_SIZE_FIELD_BYTES));
  const fieldsBytes = sizeReader.readVint();
  if (fieldsBytes > MAX_HEADER_BYTES) throw createHeaderError(offset);
  const fieldsOffset = CRC_BYTES + sizeReader.offset;
  const header = source.readExactly(offset, fieldsOffset + fieldsBytes);
  if (crc32(header.subarray(CRC_BYTES)) !== header.readUInt32LE(0)) throw createHeaderError(offset);
  const fieldReader = new FieldReader(header.subarray(fieldsOffset));
  const [type, flags] = [fieldReader.readVint(), fieldReader.readVint()];
  const extraBytes = flags & HEADER_FLAGS.hasExtraArea ? fieldReader.readVint() : 0;
  const blockSizes = {
    headerBytes: header.length,
    dataBytes: flags & HEADER_FLAGS.hasData ? fieldReader.readVint() : 0,
  };
  if (type === HEADER_TYPES.encryption) throw createEncryptedError();
  if (type === HEADER_TYPES.end)
    return { ...blockSizes, kind: 'end', hasNextVolume: (fieldReader.readVint() & NEXT_VOLUME_FLAG) !== 0 };
  if (type !== HEADER_TYPES.file) return { ...blockSizes, kind: type === HEADER_TYPES.main ? 'main' : 'other' };

  const [fileFlags, size, attributes] = [fieldReader.readVint(), fieldReader.readVint(), fieldReader.readVint()];
  if (fileFlags & FILE_FLAGS.hasModificationTime) fieldReader.readBytes(4);
  const crc = fileFlags & FILE_FLAGS.hasCrc ? fieldReader.readBytes(CRC_BYTES).readUInt32LE() : undefined;
  const isStored = (fieldReader.readVint() & COMPRESSION_METHOD_MASK) === 0;
  const isUnix = fieldReader.readVint() === UNIX_HOST_OS;
  const member: RarMember = {
    ...createMember((fileFlags & FILE_FLAGS.directory) !== 0, isUnix, attributes),
    path: fieldReader.readBytes(),
    size,
    crc,
    isStored,
    error: flags & HEADER_FLAGS.split ? createSplitMemberError() : undefined,
  };
  const extraArea = new FieldReader(header.subarray(header.length - extraBytes));
  while (extraArea.offset < extraBytes) applyExtraRecord(member, new FieldReader(extraArea.readBytes()));
  return { ...blockSizes, kind: 'member', member };
}

function applyExtraRecord(member: RarMember, record: FieldReader): void {
  const recordType = record.readVint();
  if (recordType === EXTRA_RECORD_TYPES.encryption) member.error = createEncryptedError();
  if (recordType !== EXTRA_RECORD_TYPES.redirection) return;
  const [redirectionType, _flags, target] = [record.readVint(), record.readVint(), record.readBytes()];
  member.size = 0;
  if (redirectionType < HARD_LINK_REDIRECTION) {
    member.type = 'symlink';
    member.linkTarget = target;
  } else {
    member.hardLinkTarget = target;
  }
}
