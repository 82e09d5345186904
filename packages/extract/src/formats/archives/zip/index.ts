import { KiB, MiB } from '@firmstack/model';
import type { ByteSource } from '../../../bytes/source.ts';
import { decodeDeflateStream } from '../../../codecs/inflate.ts';
import {
  decodeBzip2Stream,
  decodeXzStream,
  decodeZstdStream,
  type StreamDecoder,
} from '../../../codecs/stream-decoders.ts';
import { type Container, createUnixMember, type Member } from '../../../container.ts';
import { ExtractionError, toExtractionError } from '../../../errors.ts';
import { defineMagic, type Format } from '../../../format.ts';
import { createCrcWriter } from '../../shared/crc32.ts';
import {
  DATA_DESCRIPTOR_SIGNATURE,
  type FileHeader,
  FLAGS,
  findCentralDirectory,
  findMemberEnd,
  LOCAL_OFFSETS,
  readCentralHeaders,
  readEndRecords,
  readFileHeader,
  readSignature,
  SIGNATURES,
} from './headers.ts';

const STORED_METHOD = 0;
const DECODERS_BY_METHOD: Record<number, StreamDecoder> = {
  8: decodeDeflateStream,
  12: decodeBzip2Stream,
  93: decodeZstdStream,
  95: decodeXzStream,
};
/** Shrink, reduce, implode, Deflate64, LZMA and PPMd, which 7-Zip decodes. */
const SEVEN_ZIP_METHODS = [1, 2, 3, 4, 5, 6, 9, 14, 98];
const AES_METHOD = 99;
const DESCRIPTOR_OFFSETS = { crc: 4, compressedSize: 8, size: 12, zip64Size: 16 };
const DESCRIPTOR_BYTES = 16;
const ZIP64_DESCRIPTOR_BYTES = 24;

type MemberData = Pick<Member, 'source' | 'error'>;

export const zipFormat: Format = {
  name: 'zip',
  description: {
    title: 'zip',
    category: 'archive',
    supported:
      'Zip64. Stored, deflate, bzip2, zstd and xz members, and through 7-Zip Deflate64, LZMA, PPMd and the older methods. The local headers are used if the central directory is missing',
    unsupported: 'Encrypted members are `locked`',
  },
  magics: [defineMagic(SIGNATURES.local)],
  isScannable: true,
  probe(_source, head) {
    const method = head.readUInt16LE(LOCAL_OFFSETS.method);
    return (
      (method in DECODERS_BY_METHOD || [STORED_METHOD, AES_METHOD, ...SEVEN_ZIP_METHODS].includes(method)) &&
      head.readUInt16LE(LOCAL_OFFSETS.nameLength) > 0
    );
  },
  async extract(source, container) {
    const centralDirectory = container.isScanMatch ? undefined : findCentralDirectory(source);
    if (!centralDirectory) return readByLocalHeaders(source, container);
    for (const header of centralDirectory.headers)
      addMember(container, header, await readMemberData(source, header, container));
    addEndRecords(source, centralDirectory.endOffset, container);
    addUnlistedRanges(source.slice(0, centralDirectory.startOffset), centralDirectory.headers, container);
  },
};

function addEndRecords(source: ByteSource, startOffset: number, container: Container): void {
  const { comment, endOffset } = readEndRecords(source, startOffset);
  if (comment.length > 0) container.addHeader('zip', { comment });
  container.setEndOffset(endOffset);
}

/**
 * Adds the bytes before the central directory that no header covers, such as an APK signing block. They are not
 * scanned: a valid archive may contain stale members there, which a scan would report as a truncated archive.
 */
function addUnlistedRanges(body: ByteSource, headers: FileHeader[], container: Container): void {
  let coveredEndOffset = 0;
  const addRangeBefore = (offset: number) =>
    offset > coveredEndOffset &&
    container.addNonMemberRange('[unlisted]', body, coveredEndOffset, offset - coveredEndOffset, { shouldScan: false });
  for (const header of headers.toSorted((a, b) => a.localHeaderOffset - b.localHeaderOffset)) {
    addRangeBefore(header.localHeaderOffset);
    coveredEndOffset = Math.max(coveredEndOffset, findMemberEnd(body, header));
  }
  addRangeBefore(body.size);
}

/** Reads an archive that is truncated or followed by other data, by advancing from one local header to the next. */
async function readByLocalHeaders(source: ByteSource, container: Container): Promise<void> {
  const members: [FileHeader, MemberData][] = [];
  const centralHeaders = new Map<string, FileHeader>();
  try {
    let offset = 0;
    while (readSignature(source, offset) === SIGNATURES.local) {
      const header = readFileHeader(source, offset, 'local');
      offset =
        header.flags & FLAGS.hasDataDescriptor
          ? applyDataDescriptor(source, header)
          : header.endOffset + header.compressedSize;
      members.push([header, await readMemberData(source, header, container)]);
      container.setEndOffset(offset);
    }
    for (const header of readCentralHeaders(source, offset)) {
      centralHeaders.set(header.name.toString('latin1'), header);
      offset = header.endOffset;
    }
    addEndRecords(source, offset, container);
  } finally {
    // A scan match without a central header or a valid member is a false positive.
    if (
      !container.isScanMatch ||
      centralHeaders.size > 0 ||
      members.some(([{ size }, { error }]) => size > 0 && !error)
    ) {
      for (const [header, data] of members)
        addMember(container, centralHeaders.get(header.name.toString('latin1')) ?? header, data);
    }
  }
}

/**
 * Copies the data descriptor of a streamed member into `header` and returns the offset after it. The descriptor is the
 * first one whose compressed size equals its distance from the start of the data.
 */
function applyDataDescriptor(source: ByteSource, header: FileHeader): number {
  for (
    let chunkOffset = header.endOffset, stepBytes = 16 * KiB;
    chunkOffset < source.size;
    chunkOffset += stepBytes, stepBytes = Math.min(2 * stepBytes, MiB)
  ) {
    // Chunks overlap, so that a descriptor is never split.
    const chunk = source.read(chunkOffset, stepBytes + 32);
    for (
      let index = chunk.indexOf(DATA_DESCRIPTOR_SIGNATURE);
      index >= 0 && index + DESCRIPTOR_BYTES <= chunk.length;
      index = chunk.indexOf(DATA_DESCRIPTOR_SIGNATURE, index + 1)
    ) {
      const descriptor = chunk.subarray(index);
      const compressedSize = chunkOffset + index - header.endOffset;
      if (index >= stepBytes || descriptor.readUInt32LE(DESCRIPTOR_OFFSETS.compressedSize) !== compressedSize % 2 ** 32)
        continue;
      const has64BitSizes =
        header.isZip64 || descriptor.toString('latin1', DESCRIPTOR_BYTES, DESCRIPTOR_BYTES + 2) !== 'PK';
      header.crc = descriptor.readUInt32LE(DESCRIPTOR_OFFSETS.crc);
      header.compressedSize = compressedSize;
      header.size =
        has64BitSizes && descriptor.length >= DESCRIPTOR_OFFSETS.zip64Size + 6
          ? descriptor.readUIntLE(DESCRIPTOR_OFFSETS.zip64Size, 6)
          : descriptor.readUInt32LE(DESCRIPTOR_OFFSETS.size);
      return chunkOffset + index + (has64BitSizes ? ZIP64_DESCRIPTOR_BYTES : DESCRIPTOR_BYTES);
    }
  }
  // Without a descriptor, a size beyond the end of `source` marks the member as truncated.
  header.compressedSize = source.size - header.endOffset + 1;
  return source.size;
}

async function readMemberData(archive: ByteSource, header: FileHeader, container: Container): Promise<MemberData> {
  let source: ByteSource | undefined;
  try {
    const dataOffset = readFileHeader(archive, header.localHeaderOffset, 'local').endOffset;
    const compressedData = archive.slice(dataOffset, header.compressedSize);
    if (header.flags & FLAGS.encrypted)
      return { source: compressedData, error: new ExtractionError('locked', 'This member is encrypted.') };
    const decode = DECODERS_BY_METHOD[header.method];
    let crc: number;
    if (decode && header.compressedSize > 0) {
      const writer = container.tools.createWriter();
      const crcWriter = createCrcWriter(writer.write);
      source = writer.output;
      await decode(compressedData, crcWriter.write);
      crc = crcWriter.crc;
    } else {
      const isStored = header.method === STORED_METHOD || header.compressedSize === 0;
      source = isStored ? compressedData : await decodeWith7zz(archive, header, dataOffset, container);
      const crcWriter = createCrcWriter(() => {});
      for (const chunk of source.readChunks()) crcWriter.write(chunk);
      crc = crcWriter.crc;
    }
    if (compressedData.size < header.compressedSize)
      throw new ExtractionError('truncated', 'The archive ends inside this member.');
    if (crc !== header.crc)
      throw new ExtractionError(
        'damaged',
        `The checksum of this member is ${crc}, but its header declares ${header.crc}.`,
      );
    return { source };
  } catch (error) {
    return { source, error: toExtractionError(error) };
  }
}

/** Runs 7-Zip on a single member. It fails on the missing central directory, so only the CRC validates the output. */
async function decodeWith7zz(archive: ByteSource, header: FileHeader, dataOffset: number, { tools }: Container) {
  if (!SEVEN_ZIP_METHODS.includes(header.method)) {
    throw new ExtractionError('unsupported', `Zip compression method ${header.method} is not supported.`);
  }
  const descriptorBytes = header.flags & FLAGS.hasDataDescriptor ? ZIP64_DESCRIPTOR_BYTES + SIGNATURES.local.length : 0;
  const memberSource = archive.slice(
    header.localHeaderOffset,
    dataOffset - header.localHeaderOffset + header.compressedSize + descriptorBytes,
  );
  const { output } = await tools.runCommand('7zz', ['x', '-so', '-tzip', '--', tools.materializeFile(memberSource)]);
  tools.removeTemporaryFiles();
  return output;
}

function addMember(
  container: Container,
  { name, mode, uid, gid, comment }: FileHeader,
  { source, error }: MemberData,
): void {
  const member: Member = {
    ...(mode === undefined ? { type: 'file' } : createUnixMember(mode)),
    uid,
    gid,
    source,
    error,
  };
  // `zip` records a member that it read from a pipe with the mode of that pipe.
  if (member.type !== 'symlink' && (source?.size || member.type === 'fifo')) member.type = 'file';
  if (name.at(-1) === '/'.charCodeAt(0) && !source?.size) member.type = 'directory';
  if (member.type === 'symlink') member.linkTarget = source?.read(0, 64 * KiB);
  const node = container.addMember(name, member);
  if (comment.length > 0) container.addHeader('zip', { member_comment: comment }, node);
}
