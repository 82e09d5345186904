import { isAllZeros } from '@firmstack/runtime/zeros';
import { type ByteRange, type ByteSource, CHUNK_BYTES } from './source.ts';

const SECTOR_BYTES = 512;
const ERASED_FLASH = Buffer.alloc(CHUNK_BYTES, 0xff);

/** Returns true if `bytes`, at most `CHUNK_BYTES` long, are all 0x00 or all 0xFF (erased flash). */
export const isBlank = (bytes: Buffer): boolean =>
  isAllZeros(bytes) || ERASED_FLASH.compare(bytes, 0, bytes.length, 0, bytes.length) === 0;

/**
 * Yields the offset of each chunk that is not entirely in a hole. Offsets are multiples of `CHUNK_BYTES`, so chunk
 * boundaries do not depend on how `source` is stored.
 */
export function* listOccupiedChunkOffsets(source: ByteSource): Generator<number> {
  let chunkOffset = 0;
  for (const run of source.listDataRuns(0, source.size)) {
    chunkOffset = Math.max(chunkOffset, run.offset - (run.offset % CHUNK_BYTES));
    for (; chunkOffset < run.offset + run.length; chunkOffset += CHUNK_BYTES) yield chunkOffset;
  }
}

/** Yields, for each chunk, the range from its first non-blank sector to its last. Holes are not read. */
function* findNonBlankRanges(source: ByteSource, baseOffset: number): Generator<{ start: number; end: number }> {
  const buffer = Buffer.allocUnsafe(Math.min(CHUNK_BYTES, source.size));
  const misalignmentBytes = baseOffset % SECTOR_BYTES;
  for (const offset of listOccupiedChunkOffsets(source)) {
    const chunk = buffer.subarray(0, Math.min(CHUNK_BYTES, source.size - offset)).fill(0);
    for (const run of source.listDataRuns(offset, chunk.length)) {
      source.readInto(chunk.subarray(run.offset - offset, run.offset - offset + run.length), run.offset);
    }
    if (isBlank(chunk)) continue;
    const sectorCount = Math.ceil((misalignmentBytes + chunk.length) / SECTOR_BYTES);
    const sectorStarts = Array.from({ length: sectorCount }, (_, index) => index * SECTOR_BYTES - misalignmentBytes);
    const isNonBlankSector = (start: number) => !isBlank(chunk.subarray(Math.max(0, start), start + SECTOR_BYTES));
    const [firstSectorStart, lastSectorStart] = [
      sectorStarts.find(isNonBlankSector),
      sectorStarts.findLast(isNonBlankSector),
    ];
    if (firstSectorStart === undefined || lastSectorStart === undefined) continue;
    yield {
      start: Math.max(0, offset + firstSectorStart),
      end: Math.min(source.size, offset + lastSectorStart + SECTOR_BYTES),
    };
  }
}

/**
 * Yields the non-blank ranges of `source`, split wherever at least `CHUNK_BYTES` are blank. Sectors are aligned as if
 * `source` started at `baseOffset`, so a range's boundaries do not depend on the data that precedes `source`.
 */
export function* findDataExtents(source: ByteSource, baseOffset: number): Generator<ByteRange> {
  let extent: ByteRange | undefined;
  for (const { start, end } of findNonBlankRanges(source, baseOffset)) {
    if (extent && start - (extent.start + extent.size) >= CHUNK_BYTES) {
      yield extent;
      extent = undefined;
    }
    extent ??= { start, size: 0 };
    extent.size = end - extent.start;
  }
  if (extent) yield extent;
}

/** Returns true if `source` has a sector that is not blank. */
export const hasData = (source: ByteSource, baseOffset = 0): boolean =>
  source.size > 0 && !findNonBlankRanges(source, baseOffset).next().done;
