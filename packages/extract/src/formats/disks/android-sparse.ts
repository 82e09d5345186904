import { KiB } from '@firmstack/model';
import { BlockSource } from '../../bytes/block-source.ts';
import { ByteSource, type DataRun } from '../../bytes/source.ts';
import type { Container, Rejection } from '../../container.ts';
import { ExtractionError } from '../../errors.ts';
import { defineMagic, type Format } from '../../format.ts';
import { mapDisk } from './virtual-disk.ts';

const CHUNK_TYPES = { raw: 0xcac1, fill: 0xcac2, dontCare: 0xcac3, crc32: 0xcac4 };
const FILE_HEADER_BYTES = 28;
const CHUNK_HEADER_BYTES = 12;
const HEADER_OFFSETS = { headerSize: 8, chunkHeaderSize: 10, blockSize: 12, blockCount: 16, chunkCount: 20 };
const CHUNK_OFFSETS = { type: 0, blockCount: 4, totalSize: 8 };
/** A complete image skips at most the unused area before its superblock. */
const MAX_LEADING_SKIP_BYTES = 64 * KiB;

/** The skipped blocks at the end of an image. They have no data runs, so a scan does not set `wasRead`. */
class SkippedTail extends ByteSource {
  readonly size: number;
  wasRead = false;

  constructor(size: number) {
    super();
    this.size = size;
  }

  readInto(target: Buffer): void {
    this.wasRead = true;
    target.fill(0);
  }

  listDataRuns(): DataRun[] {
    return [];
  }
}

function createSplitImageError(): ExtractionError {
  const message =
    'This is one part of a split Android sparse image, which is not read. Join all parts with "simg2img" and upload the result.';
  return new ExtractionError('unsupported', message);
}

/**
 * Returns the rejection for an image whose skipped tail was read. A file system refers to skipped blocks only if the
 * image is split. A partitioned disk or raw data may end in unused space, so it is read up to the last stored block,
 * and the container is marked `truncated`.
 */
function createSkippedTailRejection({ root }: Container, storedData: ByteSource): Rejection {
  const isDiskOrRawData = root.children?.keys().some((name) => /^(content|partition\d+)$/.test(name));
  if (!isDiskOrRawData) return { error: createSplitImageError() };
  const message = `This Android sparse image has no data after byte ${storedData.size}. The rest is unused, or is stored in the later parts of a split image. Convert all parts with "simg2img" and upload the result.`;
  return { error: new ExtractionError('truncated', message), fallback: storedData };
}

/**
 * No header field identifies a part of a split image: each part declares the size of the full image, and skips the
 * other parts' blocks with the chunk type that also skips free space. A later part is detected by the skipped blocks at
 * its start. The first part is detected when a reader accesses the skipped blocks at its end.
 */
export const androidSparseFormat: Format = {
  name: 'android-sparse',
  description: {
    title: 'Android sparse image',
    category: 'disk',
    supported: 'Complete images',
    unsupported: 'A part of a split image: join the parts with `simg2img`',
  },
  magics: [defineMagic([0x3a, 0xff, 0x26, 0xed, 1, 0])],
  isScannable: true,
  hasReliableProbe: true,
  probe(_source, head) {
    const [headerBytes, chunkHeaderBytes, blockBytes] = [
      head.readUInt16LE(HEADER_OFFSETS.headerSize),
      head.readUInt16LE(HEADER_OFFSETS.chunkHeaderSize),
      head.readUInt32LE(HEADER_OFFSETS.blockSize),
    ];
    const hasValidFirstChunk = Object.values(CHUNK_TYPES).includes(head.readUInt16LE(headerBytes));
    return (
      headerBytes >= FILE_HEADER_BYTES &&
      chunkHeaderBytes >= CHUNK_HEADER_BYTES &&
      blockBytes > 0 &&
      blockBytes % 4 === 0 &&
      hasValidFirstChunk
    );
  },
  extract(source, container) {
    const header = source.readExactly(0, FILE_HEADER_BYTES);
    const [chunkHeaderBytes, blockBytes] = [
      header.readUInt16LE(HEADER_OFFSETS.chunkHeaderSize),
      header.readUInt32LE(HEADER_OFFSETS.blockSize),
    ];
    const sizeBytes = header.readUInt32LE(HEADER_OFFSETS.blockCount) * blockBytes;
    container.addHeader('android-sparse', { disk_bytes: sizeBytes });
    // If a chunk is damaged, a scan must not read the chunks after it as a raw disk.
    container.setEndOffset(source.size);
    const fillSourcesByValue = new Map<number, BlockSource>();
    const skippedTail = new SkippedTail(sizeBytes);
    let dataStartOffset: number | undefined;
    let dataEndOffset = 0;
    const disk = mapDisk(container, sizeBytes, (disk) => {
      let chunkOffset = header.readUInt16LE(HEADER_OFFSETS.headerSize);
      for (
        let remainingChunkCount = header.readUInt32LE(HEADER_OFFSETS.chunkCount), diskOffset = 0;
        remainingChunkCount > 0;
        remainingChunkCount--
      ) {
        const chunk = source.readExactly(chunkOffset, chunkHeaderBytes);
        const type = chunk.readUInt16LE(CHUNK_OFFSETS.type);
        const length = chunk.readUInt32LE(CHUNK_OFFSETS.blockCount) * blockBytes;
        if (
          !Object.values(CHUNK_TYPES).includes(type) ||
          chunk.readUInt32LE(CHUNK_OFFSETS.totalSize) < chunkHeaderBytes
        ) {
          throw new ExtractionError(
            'damaged',
            `The chunk at byte ${chunkOffset} has an invalid type (${type}) or size.`,
          );
        }
        if (type === CHUNK_TYPES.raw || type === CHUNK_TYPES.fill) {
          dataStartOffset ??= diskOffset;
          dataEndOffset = diskOffset + length;
        }
        if (type === CHUNK_TYPES.raw) disk.mapRange(diskOffset, source, chunkOffset + chunkHeaderBytes, length);
        const fillPattern =
          type === CHUNK_TYPES.fill ? source.readExactly(chunkOffset + chunkHeaderBytes, 4) : undefined;
        if (fillPattern?.some(Boolean)) {
          const fillValue = fillPattern.readUInt32LE(0);
          const fillSource =
            fillSourcesByValue.get(fillValue) ??
            new BlockSource(sizeBytes, 4 * KiB, () => Buffer.alloc(4 * KiB, fillPattern));
          fillSourcesByValue.set(fillValue, fillSource);
          disk.mapRange(diskOffset, fillSource, 0, length);
        }
        diskOffset += length;
        chunkOffset += chunk.readUInt32LE(CHUNK_OFFSETS.totalSize);
      }
      if (dataStartOffset !== undefined) disk.mapRange(dataEndOffset, skippedTail, 0, sizeBytes - dataEndOffset);
      container.setEndOffset(Math.min(chunkOffset, source.size));
    });
    if ((dataStartOffset ?? 0) > MAX_LEADING_SKIP_BYTES) throw createSplitImageError();
    container.addWrappedSource(disk, () =>
      skippedTail.wasRead ? createSkippedTailRejection(container, disk.slice(0, dataEndOffset)) : undefined,
    );
  },
};
