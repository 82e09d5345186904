import { crc32 } from 'node:zlib';
import { KiB } from '@firmstack/model';
import { readUInt64LE } from '../../../bytes/binary-fields.ts';
import type { ByteSource } from '../../../bytes/source.ts';
import { ExtractionError } from '../../../errors.ts';

export const SIGNATURES = { local: 'PK\x03\x04', central: 'PK\x01\x02', end: 'PK\x05\x06', end64: 'PK\x06\x06' };
export const DATA_DESCRIPTOR_SIGNATURE = 'PK\x07\x08';
export const FLAGS = { encrypted: 0x1, hasDataDescriptor: 0x8 };
const ZIP64_PLACEHOLDER = 0xffffffff;
const HOST_SYSTEMS = { dos: 0, unix: 3, macOs: 19 };
const EXTRA_FIELD_IDS = { zip64: 0x0001, unicodePath: 0x7075, unixOwner: 0x7875 };

const LOCAL_HEADER_BYTES = 30;
const CENTRAL_HEADER_BYTES = 46;
/** A central header has the same fields 2 bytes later, after "version made by". */
export const LOCAL_OFFSETS = {
  flags: 6,
  method: 8,
  crc: 14,
  compressedSize: 18,
  size: 22,
  nameLength: 26,
  extraLength: 28,
};
const CENTRAL_OFFSETS = { hostSystem: 5, commentLength: 32, unixMode: 40, localHeaderOffset: 42 };

// EOCD is the end of central directory record.
const EOCD_BYTES = 22;
const EOCD_OFFSETS = { directorySize: 12, directoryOffset: 16, commentLength: 20 };
const ZIP64_EOCD_OFFSETS = { recordSize: 4, directorySize: 40, directoryOffset: 48 };
/** The signature and the size field, which the record size excludes. */
const ZIP64_EOCD_PREFIX_BYTES = 12;
const ZIP64_LOCATOR_BYTES = 20;
/** Covers the end records and a comment of the maximum length. */
const EOCD_SEARCH_BYTES = 65 * KiB;

/** A local file header or a central directory file header. */
export interface FileHeader {
  name: Buffer;
  flags: number;
  method: number;
  crc: number;
  compressedSize: number;
  size: number;
  localHeaderOffset: number;
  /** The offset after this header. */
  endOffset: number;
  isZip64: boolean;
  /** Only in a central header. */
  comment: Buffer;
  mode?: number;
  uid?: number;
  gid?: number;
}

export const readSignature = (source: ByteSource, offset: number) => source.read(offset, 4).toString('latin1');

export function readFileHeader(source: ByteSource, headerOffset: number, kind: 'local' | 'central'): FileHeader {
  const isCentral = kind === 'central';
  const fixedFields = source.readExactly(headerOffset, isCentral ? CENTRAL_HEADER_BYTES : LOCAL_HEADER_BYTES);
  if (fixedFields.toString('latin1', 0, 4) !== SIGNATURES[kind]) {
    throw new ExtractionError('damaged', `The header at byte ${headerOffset} is damaged.`);
  }
  const commonFields = fixedFields.subarray(isCentral ? 2 : 0);
  const [nameBytes, extraBytes] = [
    commonFields.readUInt16LE(LOCAL_OFFSETS.nameLength),
    commonFields.readUInt16LE(LOCAL_OFFSETS.extraLength),
  ];
  const nameAndExtra = source.readExactly(headerOffset + fixedFields.length, nameBytes + extraBytes);
  const [commentOffset, commentBytes] = [
    headerOffset + fixedFields.length + nameAndExtra.length,
    isCentral ? fixedFields.readUInt16LE(CENTRAL_OFFSETS.commentLength) : 0,
  ];
  const header: FileHeader = {
    name: nameAndExtra.subarray(0, nameBytes),
    flags: commonFields.readUInt16LE(LOCAL_OFFSETS.flags),
    method: commonFields.readUInt16LE(LOCAL_OFFSETS.method),
    crc: commonFields.readUInt32LE(LOCAL_OFFSETS.crc),
    compressedSize: commonFields.readUInt32LE(LOCAL_OFFSETS.compressedSize),
    size: commonFields.readUInt32LE(LOCAL_OFFSETS.size),
    localHeaderOffset: isCentral ? fixedFields.readUInt32LE(CENTRAL_OFFSETS.localHeaderOffset) : headerOffset,
    endOffset: commentOffset + commentBytes,
    comment: source.read(commentOffset, commentBytes),
    isZip64: false,
  };
  for (let fieldOffset = nameBytes; fieldOffset + 4 <= nameAndExtra.length;) {
    const fieldEnd = fieldOffset + 4 + nameAndExtra.readUInt16LE(fieldOffset + 2);
    applyExtraField(header, nameAndExtra.readUInt16LE(fieldOffset), nameAndExtra.subarray(fieldOffset + 4, fieldEnd));
    fieldOffset = fieldEnd;
  }
  const hostSystem = isCentral ? fixedFields[CENTRAL_OFFSETS.hostSystem] : undefined;
  if (hostSystem === HOST_SYSTEMS.unix || hostSystem === HOST_SYSTEMS.macOs)
    header.mode = fixedFields.readUInt16LE(CENTRAL_OFFSETS.unixMode) || undefined;
  if (hostSystem === HOST_SYSTEMS.dos && !header.name.includes('/')) {
    header.name = Buffer.from(header.name.toString('latin1').replaceAll('\\', '/'), 'latin1');
  }
  return header;
}

function applyExtraField(header: FileHeader, id: number, data: Buffer): void {
  if (id === EXTRA_FIELD_IDS.zip64) {
    header.isZip64 = true;
    const overflowedFields = (['size', 'compressedSize', 'localHeaderOffset'] as const).filter(
      (field) => header[field] === ZIP64_PLACEHOLDER,
    );
    for (const [index, field] of overflowedFields.entries()) header[field] = readUInt64LE(data, 8 * index);
  } else if (id === EXTRA_FIELD_IDS.unicodePath && data.length > 5 && data.readUInt32LE(1) === crc32(header.name)) {
    // The UTF-8 name follows a version byte and the CRC of the name that it replaces.
    header.name = data.subarray(5);
  } else if (id === EXTRA_FIELD_IDS.unixOwner && data.length === 11) {
    // The field has a version byte, then the uid and the gid, each after a size byte.
    [header.uid, header.gid] = [data.readUInt32LE(2), data.readUInt32LE(7)];
  }
}

export function* readCentralHeaders(source: ByteSource, startOffset: number): Generator<FileHeader> {
  for (let headerOffset = startOffset; readSignature(source, headerOffset) === SIGNATURES.central;) {
    const header = readFileHeader(source, headerOffset, 'central');
    headerOffset = header.endOffset;
    yield header;
  }
}

/**
 * Returns the central directory if `source` ends with a valid one whose offsets are relative to the start of `source`.
 */
export function findCentralDirectory(
  source: ByteSource,
): { headers: FileHeader[]; startOffset: number; endOffset: number } | undefined {
  const tailOffset = Math.max(0, source.size - EOCD_SEARCH_BYTES);
  const tail = source.read(tailOffset, EOCD_SEARCH_BYTES);
  const eocdOffset = tail.lastIndexOf(SIGNATURES.end, -EOCD_BYTES, 'latin1');
  if (eocdOffset < 0) return undefined;
  const zip64EocdOffset = tail.lastIndexOf(SIGNATURES.end64, eocdOffset, 'latin1');
  const isZip64 =
    zip64EocdOffset >= 0 && zip64EocdOffset + getZip64RecordsSize(tail.subarray(zip64EocdOffset)) === eocdOffset;
  const endOffset = tailOffset + (isZip64 ? zip64EocdOffset : eocdOffset);
  const readEocdField = (field: 'directorySize' | 'directoryOffset') =>
    isZip64
      ? readUInt64LE(tail, zip64EocdOffset + ZIP64_EOCD_OFFSETS[field])
      : tail.readUInt32LE(eocdOffset + EOCD_OFFSETS[field]);
  const startOffset = endOffset - readEocdField('directorySize');
  if (startOffset !== readEocdField('directoryOffset')) return undefined;
  try {
    const headers = [...readCentralHeaders(source.slice(0, endOffset), startOffset)];
    if ((headers.at(-1)?.endOffset ?? 0) === endOffset) return { headers, startOffset, endOffset };
  } catch (error) {
    if (!(error instanceof ExtractionError || error instanceof RangeError)) throw error;
  }
  return undefined;
}

/** Returns the end of a member's local header, data and data descriptor, or its start if the header is invalid. */
export function findMemberEnd(
  body: ByteSource,
  { localHeaderOffset, flags, compressedSize, size }: FileHeader,
): number {
  const header = body.read(localHeaderOffset, LOCAL_HEADER_BYTES);
  if (header.length < LOCAL_HEADER_BYTES || header.toString('latin1', 0, 4) !== SIGNATURES.local)
    return localHeaderOffset;
  const nameAndExtraBytes =
    header.readUInt16LE(LOCAL_OFFSETS.nameLength) + header.readUInt16LE(LOCAL_OFFSETS.extraLength);
  const dataEnd = localHeaderOffset + LOCAL_HEADER_BYTES + nameAndExtraBytes + compressedSize;
  if (!(flags & FLAGS.hasDataDescriptor)) return dataEnd;
  // The signature is optional, and no field reliably indicates whether the two sizes have 32 or 64 bits.
  const sizesOffset = dataEnd + (readSignature(body, dataEnd) === DATA_DESCRIPTOR_SIGNATURE ? 8 : 4);
  const sizes = body.read(sizesOffset, 16);
  const has64BitSizes =
    sizes.length === 16 && readUInt64LE(sizes, 0) === compressedSize && readUInt64LE(sizes, 8) === size;
  return sizesOffset + (has64BitSizes ? 16 : 8);
}

/** Returns the combined size of a Zip64 EOCD and the locator that follows it. */
function getZip64RecordsSize(zip64Eocd: Buffer): number {
  return ZIP64_EOCD_PREFIX_BYTES + readUInt64LE(zip64Eocd, ZIP64_EOCD_OFFSETS.recordSize) + ZIP64_LOCATOR_BYTES;
}

/** Reads the EOCD, which may follow Zip64 records, and returns the archive's comment and end offset. */
export function readEndRecords(source: ByteSource, startOffset: number): { comment: Buffer; endOffset: number } {
  let offset = startOffset;
  if (readSignature(source, offset) === SIGNATURES.end64)
    offset += getZip64RecordsSize(source.readExactly(offset, ZIP64_EOCD_PREFIX_BYTES));
  const eocd = source.readExactly(offset, EOCD_BYTES);
  if (readSignature(source, offset) !== SIGNATURES.end)
    throw new ExtractionError('damaged', `The zip central directory has no end record at byte ${offset}.`);
  const commentBytes = eocd.readUInt16LE(EOCD_OFFSETS.commentLength);
  return { comment: source.read(offset + EOCD_BYTES, commentBytes), endOffset: offset + EOCD_BYTES + commentBytes };
}
