import { MiB } from '@firmstack/model';
import { readUInt64LE } from '../../../bytes/binary-fields.ts';
import { BlockSource } from '../../../bytes/block-source.ts';
import { MappedSource } from '../../../bytes/mapped-source.ts';
import { BufferSource, type ByteSource } from '../../../bytes/source.ts';
import { ExtractionError } from '../../../errors.ts';
import { decompressLznt1 } from './lznt1.ts';

export const ATTRIBUTE_TYPES = { fileName: 0x30, volumeName: 0x60, data: 0x80, reparsePoint: 0xc0, end: 0xffffffff };
const ATTRIBUTE_FLAGS = { compressed: 0x1, encrypted: 0x4000 };
/** Field offsets in the header of a file record. */
export const RECORD_HEADER_OFFSETS = { updateSequenceOffset: 4, firstAttributeOffset: 20, flags: 22, baseRecord: 32 };
export const RECORD_FLAGS = { inUse: 1, directory: 2 };
// Field offsets in the header of an attribute: the common part, and the two forms of the remainder.
const ATTRIBUTE_HEADER_OFFSETS = { length: 4, isNonResident: 8, nameLength: 9, nameOffset: 10, flags: 12 };
const RESIDENT_OFFSETS = { valueLength: 16, valueOffset: 20 };
/** A VCN (virtual cluster number) is the index of a cluster in the attribute's value. */
const NON_RESIDENT_OFFSETS = {
  firstVcn: 16,
  dataRunsOffset: 32,
  compressionUnit: 34,
  allocatedSize: 40,
  dataSize: 48,
  initializedSize: 56,
};
/** A file record has an update sequence number at the end of each range of this size. */
const STRIDE_BYTES = 512;
const MAX_COMPRESSION_UNIT_BYTES = 32 * MiB;
/** The maximum size of a data run's length or delta field, which is enough for 2^47 clusters. */
const MAX_RUN_FIELD_BYTES = 6;

export interface Volume {
  source: ByteSource;
  clusterBytes: number;
}

export interface Attribute {
  type: number;
  name: string;
  bytes: Buffer;
}

/**
 * Returns the attributes of a file record, or `undefined` if it is not in use. Modifies `record`: the last two bytes of
 * each 512-byte stride are restored from the update sequence array.
 */
export function parseFileRecord(record: Buffer): Attribute[] | undefined {
  if (
    record.toString('latin1', 0, 4) !== 'FILE' ||
    !(record.readUInt16LE(RECORD_HEADER_OFFSETS.flags) & RECORD_FLAGS.inUse)
  )
    return undefined;
  const updateSequenceOffset = record.readUInt16LE(RECORD_HEADER_OFFSETS.updateSequenceOffset);
  for (let stride = 1; stride * STRIDE_BYTES <= record.length; stride++) {
    const offset = stride * STRIDE_BYTES - 2;
    if (record.readUInt16LE(offset) !== record.readUInt16LE(updateSequenceOffset))
      throw new ExtractionError('damaged', 'A file record has mismatched update sequence numbers.');
    record.writeUInt16LE(record.readUInt16LE(updateSequenceOffset + 2 * stride), offset);
  }
  const attributes = [];
  for (
    let offset = record.readUInt16LE(RECORD_HEADER_OFFSETS.firstAttributeOffset);
    record.readUInt32LE(offset) !== ATTRIBUTE_TYPES.end;
  ) {
    const bytes = record.subarray(offset, offset + record.readUInt32LE(offset + ATTRIBUTE_HEADER_OFFSETS.length));
    const nameOffset = bytes.readUInt16LE(ATTRIBUTE_HEADER_OFFSETS.nameOffset);
    const name = bytes.toString(
      'utf16le',
      nameOffset,
      nameOffset + 2 * bytes.readUInt8(ATTRIBUTE_HEADER_OFFSETS.nameLength),
    );
    attributes.push({ type: bytes.readUInt32LE(0), name, bytes });
    offset += bytes.length;
  }
  return attributes;
}

export function getResidentValue({ bytes }: Attribute): Buffer {
  const valueOffset = bytes.readUInt16LE(RESIDENT_OFFSETS.valueOffset);
  return bytes.subarray(valueOffset, valueOffset + bytes.readUInt32LE(RESIDENT_OFFSETS.valueLength));
}

/** Maps the value of an attribute. It has several `parts` if its data runs do not fit in one file record. */
export function mapAttributeValue(
  volume: Volume,
  parts: Attribute[],
): { source: ByteSource; size: number; error?: ExtractionError } {
  const residentPart = parts.find(({ bytes }) => bytes[ATTRIBUTE_HEADER_OFFSETS.isNonResident] === 0);
  if (residentPart)
    return {
      source: new BufferSource(getResidentValue(residentPart)),
      size: residentPart.bytes.readUInt32LE(RESIDENT_OFFSETS.valueLength),
    };
  const sortedParts = parts
    .map(({ bytes }) => bytes)
    .sort((a, b) => readUInt64LE(a, NON_RESIDENT_OFFSETS.firstVcn) - readUInt64LE(b, NON_RESIDENT_OFFSETS.firstVcn));
  const [firstPart] = sortedParts;
  if (!firstPart || readUInt64LE(firstPart, NON_RESIDENT_OFFSETS.firstVcn) !== 0)
    throw new ExtractionError('damaged', 'The first part of the attribute is missing.');
  const [flags, size] = [
    firstPart.readUInt16LE(ATTRIBUTE_HEADER_OFFSETS.flags),
    readUInt64LE(firstPart, NON_RESIDENT_OFFSETS.dataSize),
  ];

  const storedSource = new MappedSource(readUInt64LE(firstPart, NON_RESIDENT_OFFSETS.allocatedSize));
  let mappedBytes = 0;
  for (const part of sortedParts) {
    if (readUInt64LE(part, NON_RESIDENT_OFFSETS.firstVcn) * volume.clusterBytes === mappedBytes)
      mappedBytes = mapDataRuns(volume, part, storedSource);
  }
  storedSource.truncateAt(mappedBytes);
  const data =
    flags & ATTRIBUTE_FLAGS.compressed
      ? createDecompressedSource(
          storedSource,
          volume.clusterBytes * 2 ** firstPart.readUInt8(NON_RESIDENT_OFFSETS.compressionUnit),
        )
      : storedSource;
  // Bytes beyond the initialized size are zeros, regardless of the content of their clusters.
  const source = new MappedSource(size);
  source.mapRange(0, data, 0, readUInt64LE(firstPart, NON_RESIDENT_OFFSETS.initializedSize));
  return {
    source,
    size,
    error:
      flags & ATTRIBUTE_FLAGS.encrypted ? new ExtractionError('locked', 'The file is encrypted with EFS.') : undefined,
  };
}

/** Maps the data runs of `part` into `target`, and returns their end offset. A run without a delta is sparse. */
function mapDataRuns({ source, clusterBytes }: Volume, part: Buffer, target: MappedSource): number {
  let valueOffset = readUInt64LE(part, NON_RESIDENT_OFFSETS.firstVcn) * clusterBytes;
  for (let offset = part.readUInt16LE(NON_RESIDENT_OFFSETS.dataRunsOffset), cluster = 0; part[offset];) {
    const [lengthBytes, deltaBytes] = [part.readUInt8(offset) & 15, part.readUInt8(offset) >> 4];
    if (lengthBytes === 0 || Math.max(lengthBytes, deltaBytes) > MAX_RUN_FIELD_BYTES) {
      throw new ExtractionError(
        'damaged',
        `A data run has invalid field sizes (${lengthBytes} and ${deltaBytes} bytes).`,
      );
    }
    const runBytes = part.readUIntLE(offset + 1, lengthBytes) * clusterBytes;
    if (deltaBytes > 0) {
      cluster += part.readIntLE(offset + 1 + lengthBytes, deltaBytes);
      target.mapRange(valueOffset, source, cluster * clusterBytes, runBytes);
    }
    valueOffset += runBytes;
    offset += 1 + lengthBytes + deltaBytes;
  }
  return valueOffset;
}

/** A compression unit whose clusters are all allocated is uncompressed. One that ends in a sparse run is compressed. */
function createDecompressedSource(storedSource: MappedSource, unitBytes: number): ByteSource {
  if (unitBytes > MAX_COMPRESSION_UNIT_BYTES)
    throw new ExtractionError(
      'damaged',
      `The compression unit of ${unitBytes} bytes exceeds ${MAX_COMPRESSION_UNIT_BYTES}.`,
    );
  const size = storedSource.isTruncated ? storedSource.size - (storedSource.size % unitBytes) : storedSource.size;
  return new BlockSource(size, unitBytes, (index) => {
    const unit = storedSource.read(index * unitBytes, unitBytes);
    return storedSource.countMappedBytes(index * unitBytes, unitBytes) === unit.length
      ? unit
      : decompressLznt1(unit, unitBytes);
  });
}
