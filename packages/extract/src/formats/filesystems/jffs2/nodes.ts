import { crc32 } from 'node:zlib';
import { KiB } from '@firmstack/model';
import { alignUp } from '../../../bytes/binary-fields.ts';
import { isBlank } from '../../../bytes/blank-ranges.ts';
import type { ByteSource } from '../../../bytes/source.ts';
import { ExtractionError } from '../../../errors.ts';
import { defineStruct, readBits } from '../../shared/bitfields.ts';

export const ROOT_INODE = 1;
/** The compression type of a node that stores a range of zeros. */
export const COMPRESSION_ZERO = 1;

const MAGIC = 0x1985;
/** A bit of the node type that is cleared in place when a node becomes obsolete. */
const ACCURATE_FLAG = 0x2000;
const NODE_TYPES = { dirent: 0xe001, inode: 0xe002, cleanMarker: 0x2003, xattr: 0xe008, xref: 0xe009 };
/** The size of a large erase block. A longer run of unrecognized bytes is taken as the end of the file system. */
const MAX_UNRECOGNIZED_BYTES = 256 * KiB;
const MAX_NAME_BYTES = 255;
const WINDOW_BYTES = 4 * KiB;

const HEADER = defineStruct({ magic: 16, type: 16, length: 32, crc: 32 });
const DIRENT = defineStruct({
  header: 96,
  parent: 32,
  version: 32,
  inode: 32,
  time: 32,
  nameBytes: 8,
  unused: 24,
  crc: 32,
  nameCrc: 32,
});
// biome-ignore format: one structure
const INODE = defineStruct({
  header: 96, inode: 32, version: 32, mode: 32, uid: 16, gid: 16, newSize: 32, times: 96, offset: 32, storedBytes: 32,
  length: 32, compression: 8, unused: 24, dataCrc: 32, crc: 32,
});
// biome-ignore format: one structure
const XATTR = defineStruct({
  header: 96, id: 32, version: 32, prefixIndex: 8, nameBytes: 8, valueBytes: 16, dataCrc: 32, crc: 32,
});
const XREF = defineStruct({ header: 96, inode: 32, xattrId: 32, sequence: 32, crc: 32 });

type NodeBody =
  | ({ kind: 'dirent'; name: Buffer } & ReturnType<typeof DIRENT.read>)
  | ({ kind: 'inode'; dataOffset: number } & ReturnType<typeof INODE.read>)
  | ({ kind: 'xattr'; dataOffset: number } & ReturnType<typeof XATTR.read>)
  | ({ kind: 'xref' } & ReturnType<typeof XREF.read>)
  /** `other` is an obsolete node, a summary or padding. */
  | { kind: 'cleanMarker' | 'other' }
  /** `unrecognized` is a range between two nodes that is neither a node nor blank. */
  | { kind: 'error' | 'unrecognized'; error: ExtractionError };

/** A node and its byte range in the image. */
export type LogNode = NodeBody & { startOffset: number; endOffset: number };
export type NodeOfKind<Kind> = Extract<LogNode, { kind: Kind }>;

export const computeCrc = (bytes: Buffer) => ~crc32(bytes, 0xffffffff) >>> 0;

/** Returns the node header at the start of `bytes`, or `undefined` if there is no valid one. */
export function parseNodeHeader(bytes: Buffer, isBigEndian: boolean) {
  if (bytes.length < HEADER.sizeBytes || bytes[isBigEndian ? 1 : 0] !== 0x85) return undefined;
  const header = HEADER.read(bytes, isBigEndian);
  // The CRC covers the header as it was written, with `ACCURATE_FLAG` set.
  const originalHeader = Buffer.from(bytes.subarray(0, 8));
  originalHeader.writeUInt8(originalHeader.readUInt8(isBigEndian ? 2 : 3) | (ACCURATE_FLAG >> 8), isBigEndian ? 2 : 3);
  return header.magic === MAGIC && header.length >= HEADER.sizeBytes && computeCrc(originalHeader) === header.crc
    ? header
    : undefined;
}

/** Yields the nodes in the order of the image. JFFS2 does not record the size of the file system. */
export function* scanNodes(source: ByteSource, firstOffset: number, isBigEndian: boolean): Generator<LogNode> {
  const createTruncationNode = (startOffset: number): LogNode => {
    const error = new ExtractionError(
      'truncated',
      'The image ends inside a node, so files may be missing or out of date.',
    );
    return { kind: 'error', error, startOffset, endOffset: source.size };
  };
  let endOffset = firstOffset;
  let unrecognizedBytes = 0;
  for (let startOffset = firstOffset; startOffset < source.size && unrecognizedBytes <= MAX_UNRECOGNIZED_BYTES;) {
    const window = source.read(startOffset, WINDOW_BYTES);
    const header = parseNodeHeader(window, isBigEndian);
    if (!header) {
      const isPartialHeader = window.length > 1 && window.length < HEADER.sizeBytes;
      if (isPartialHeader && readBits(window, 0, 16, isBigEndian) === MAGIC)
        return yield createTruncationNode(startOffset);
      const skippedData = sliceToNextMagic(window, isBigEndian);
      if (!isBlank(skippedData)) unrecognizedBytes += skippedData.length;
      startOffset += skippedData.length;
      continue;
    }
    if (unrecognizedBytes > 0)
      yield {
        kind: 'unrecognized',
        error: createDamageError(endOffset),
        startOffset: endOffset,
        endOffset: startOffset,
      };
    unrecognizedBytes = 0;
    const isTruncated = startOffset + header.length > source.size;
    if (isTruncated && window.length < DIRENT.sizeBytes + MAX_NAME_BYTES)
      return yield createTruncationNode(startOffset);
    endOffset = Math.min(startOffset + alignUp(header.length, 4), source.size);
    const body = parseNodeBody(header.type, window, startOffset, isBigEndian);
    yield body
      ? { ...body, startOffset, endOffset }
      : { kind: 'error', error: createDamageError(startOffset), startOffset, endOffset };
    if (isTruncated) return yield createTruncationNode(startOffset);
    startOffset = endOffset;
  }
}

function createDamageError(offset: number): ExtractionError {
  return new ExtractionError('damaged', `A node at byte ${offset} is damaged, so files may be missing or out of date.`);
}

function sliceToNextMagic(window: Buffer, isBigEndian: boolean): Buffer {
  if (isBlank(window)) return window;
  const firstByte = isBigEndian ? 0x19 : 0x85;
  let offset = 4;
  while (offset < window.length && window[offset] !== firstByte) offset += 4;
  return window.subarray(0, offset);
}

/** Returns `undefined` if the node fails a checksum. Data is verified when it is read. */
function parseNodeBody(type: number, bytes: Buffer, startOffset: number, isBigEndian: boolean): NodeBody | undefined {
  const verifyNodeCrc = (node: Extract<NodeBody, { crc: number }>, coveredBytes: number) =>
    computeCrc(bytes.subarray(0, coveredBytes)) === node.crc ? node : undefined;
  switch (type) {
    case NODE_TYPES.dirent: {
      const node = DIRENT.read(bytes, isBigEndian);
      const name = Buffer.from(bytes.subarray(DIRENT.sizeBytes, DIRENT.sizeBytes + node.nameBytes));
      return computeCrc(name) === node.nameCrc
        ? verifyNodeCrc({ ...node, kind: 'dirent', name }, DIRENT.sizeBytes - 8)
        : undefined;
    }
    case NODE_TYPES.inode:
      return verifyNodeCrc(
        { ...INODE.read(bytes, isBigEndian), kind: 'inode', dataOffset: startOffset + INODE.sizeBytes },
        INODE.sizeBytes - 8,
      );
    case NODE_TYPES.xattr:
      return verifyNodeCrc(
        { ...XATTR.read(bytes, isBigEndian), kind: 'xattr', dataOffset: startOffset + XATTR.sizeBytes },
        XATTR.sizeBytes - 4,
      );
    case NODE_TYPES.xref:
      return verifyNodeCrc({ ...XREF.read(bytes, isBigEndian), kind: 'xref' }, XREF.sizeBytes - 4);
    default:
      return { kind: type === NODE_TYPES.cleanMarker ? 'cleanMarker' : 'other' };
  }
}
