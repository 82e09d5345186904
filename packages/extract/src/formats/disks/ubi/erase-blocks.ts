import { crc32 } from 'node:zlib';
import { MiB } from '@firmstack/model';
import { readUInt64BE } from '../../../bytes/binary-fields.ts';
import { isBlank } from '../../../bytes/blank-ranges.ts';
import type { ByteSource } from '../../../bytes/source.ts';
import { ExtractionError } from '../../../errors.ts';

// Each physical erase block starts with an erase counter (EC) header. A used one also has a volume identifier (VID)
// header.

export const EC_HEADER_MAGIC = 'UBI#';
const VID_HEADER_MAGIC = 'UBI!';
const EC_OFFSETS = { vidHeaderOffset: 16, dataOffset: 20, imageSequence: 24 };
export const VID_OFFSETS = {
  volumeType: 5,
  copyFlag: 6,
  volumeId: 8,
  lebNumber: 12,
  dataSize: 20,
  usedLebCount: 24,
  dataPadding: 28,
  dataCrc: 32,
  sequenceNumber: 40,
};

/** The volume that holds the volume table, in two copies. */
export const LAYOUT_VOLUME_ID = 0x7fffefff;

const HEADER_BYTES = 64;
const MIN_PAGE_BYTES = 512;
/** The length that is searched for EC headers to determine the erase block size. */
const GEOMETRY_SCAN_BYTES = 8 * MiB;
/** A run of this many unrecognized erase blocks is treated as data after the image, not as bad blocks. */
const MAX_CONSECUTIVE_BAD_BLOCKS = 8;

export interface Geometry {
  blockBytes: number;
  vidHeaderOffset: number;
  dataOffset: number;
}

/** A VID header, which identifies the logical erase block (LEB) in a physical erase block. */
export interface VidHeader {
  volumeId: number;
  lebNumber: number;
  /** ubinize writes 0 in every block. A device increments it for each block that it writes. */
  sequenceNumber: number;
  bytes: Buffer;
}

export interface EraseBlock {
  startOffset: number;
  /** Absent in a free block. */
  vidHeader?: VidHeader;
  /** Whether unrecognized blocks precede this block. */
  isAfterDamagedBlock: boolean;
}

/** Verifies the CRC in the last 4 bytes of a UBI structure. */
export const hasValidCrc = (bytes: Buffer) =>
  bytes.length > 4 && ~crc32(bytes.subarray(0, -4)) >>> 0 === bytes.readUInt32BE(bytes.length - 4);

export function readHeader(source: ByteSource, offset: number, magic: string): Buffer | undefined {
  const bytes = source.read(offset, HEADER_BYTES);
  const isValid = bytes.length === HEADER_BYTES && bytes.toString('latin1', 0, 4) === magic && hasValidCrc(bytes);
  return isValid ? bytes : undefined;
}

function readVidHeader(source: ByteSource, offset: number): VidHeader | undefined {
  const bytes = readHeader(source, offset, VID_HEADER_MAGIC);
  return (
    bytes && {
      volumeId: bytes.readUInt32BE(VID_OFFSETS.volumeId),
      lebNumber: bytes.readUInt32BE(VID_OFFSETS.lebNumber),
      sequenceNumber: readUInt64BE(bytes, VID_OFFSETS.sequenceNumber),
      bytes,
    }
  );
}

/** ubinize starts an image with copies 0 and 1 of the volume table. A moved block has a nonzero sequence number. */
export function isInitialVolumeTable(vidHeader: VidHeader | undefined, copyIndex: 0 | 1): boolean {
  return (
    vidHeader?.volumeId === LAYOUT_VOLUME_ID && vidHeader.lebNumber === copyIndex && vidHeader.sequenceNumber === 0
  );
}

/** Returns the VID header offset, data offset and image sequence number, which all EC headers of an image share. */
const getImageKey = (ecHeader: Buffer) =>
  ecHeader.toString('hex', EC_OFFSETS.vidHeaderOffset, EC_OFFSETS.imageSequence + 4);

/**
 * UBI does not store the erase block size, so it is computed as the greatest common divisor of the EC header offsets.
 */
export function findGeometry(source: ByteSource): Geometry {
  const computeGcd = (a: number, b: number): number => (b === 0 ? a : computeGcd(b, a % b));
  const head = source.read(0, GEOMETRY_SCAN_BYTES);
  const [vidHeaderOffset, dataOffset] = [
    head.readUInt32BE(EC_OFFSETS.vidHeaderOffset),
    head.readUInt32BE(EC_OFFSETS.dataOffset),
  ];
  let blockBytes = 0;
  for (let offset = head.indexOf(EC_HEADER_MAGIC, 1); offset > 0; offset = head.indexOf(EC_HEADER_MAGIC, offset + 1)) {
    const ecHeader = offset % MIN_PAGE_BYTES === 0 ? readHeader(source, offset, EC_HEADER_MAGIC) : undefined;
    if (!ecHeader || getImageKey(ecHeader) !== getImageKey(head)) continue;
    // The next image need not be aligned to this one's blocks.
    if (blockBytes > 0 && isInitialVolumeTable(readVidHeader(source, offset + vidHeaderOffset), 0)) break;
    blockBytes = computeGcd(blockBytes, offset);
  }
  blockBytes ||= head.length;
  if (dataOffset >= blockBytes)
    throw new ExtractionError(
      'truncated',
      `The UBI image ends inside its first erase block, before the data offset ${dataOffset}.`,
    );
  return { blockBytes, vidHeaderOffset, dataOffset };
}

/** Yields the used and the free blocks, up to unrecognized data or an image with another image sequence number. */
export function* scanEraseBlocks(source: ByteSource, geometry: Geometry): Generator<EraseBlock> {
  const imageKey = getImageKey(source.read(0, HEADER_BYTES));
  let badBlockCount = 0;
  for (
    let startOffset = 0;
    startOffset < source.size && badBlockCount < MAX_CONSECUTIVE_BAD_BLOCKS;
    startOffset += geometry.blockBytes
  ) {
    const ecHeader = readHeader(source, startOffset, EC_HEADER_MAGIC);
    if (ecHeader && getImageKey(ecHeader) !== imageKey) return;
    const headerOffset = startOffset + geometry.vidHeaderOffset;
    const vidHeader = readVidHeader(source, headerOffset);
    if (vidHeader || (ecHeader && isBlank(source.read(headerOffset, HEADER_BYTES)))) {
      yield { startOffset, vidHeader, isAfterDamagedBlock: badBlockCount > 0 };
      badBlockCount = 0;
    } else if (!isBlank(source.read(startOffset, HEADER_BYTES))) {
      badBlockCount++;
    }
  }
}

/**
 * Returns the end offset of the image, using only its EC headers. In a NAND dump with spare (OOB) bytes, only those
 * headers are at their expected offsets, because each is at the start of an erase block.
 */
export function findEndByEcHeaders(source: ByteSource, blockBytes: number): number {
  let endOffset = 0;
  for (
    let startOffset = 0;
    startOffset < Math.min(source.size, endOffset + MAX_CONSECUTIVE_BAD_BLOCKS * blockBytes);
    startOffset += blockBytes
  ) {
    if (readHeader(source, startOffset, EC_HEADER_MAGIC)) endOffset = startOffset + blockBytes;
  }
  return Math.min(endOffset, source.size);
}
