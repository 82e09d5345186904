import { MappedSource } from '../../../bytes/mapped-source.ts';
import type { ByteSource } from '../../../bytes/source.ts';
import { ExtractionError } from '../../../errors.ts';
import { BLOCK_BYTES, readNumericField } from './header.ts';
import { type PaxRecords, parseDecimal } from './pax.ts';

// A sparse map is a list of numbers that alternates the offset and the length of each stored range.

const MAP_NUMBER_BYTES = 12;
const HEADER_LAYOUT = { mapOffset: 386, isExtendedOffset: 482 };
const EXTENSION_BLOCK_LAYOUT = { mapOffset: 0, isExtendedOffset: 504 };

/** Reads the old GNU sparse map from `header` and from the extension blocks, which start at `headerEnd`. */
export function readOldGnuSparseMap(
  source: ByteSource,
  headerEnd: number,
  header: Buffer,
): { sparseMap: number[]; dataOffset: number } {
  const sparseMap = [];
  let dataOffset = headerEnd;
  for (let [block, layout] = [header, HEADER_LAYOUT]; ; dataOffset += BLOCK_BYTES) {
    for (
      let offset = layout.mapOffset;
      offset < layout.isExtendedOffset && block[offset] !== 0;
      offset += MAP_NUMBER_BYTES
    ) {
      sparseMap.push(readNumericField(block, { offset, length: MAP_NUMBER_BYTES }));
    }
    if (block[layout.isExtendedOffset] === 0) return { sparseMap, dataOffset };
    [block, layout] = [source.readExactly(dataOffset, BLOCK_BYTES), EXTENSION_BLOCK_LAYOUT];
  }
}

/**
 * Maps a pax sparse file. Formats 0.0 and 0.1 store the sparse map in `paxRecords`. Format 1.0 stores a range count and
 * the map as lines before the data.
 */
export function readPaxSparseFile(data: ByteSource, paxRecords: PaxRecords) {
  const size = parseDecimal(paxRecords.get('GNU.sparse.realsize') ?? paxRecords.get('GNU.sparse.size'));
  if (paxRecords.get('GNU.sparse.major') !== '1') {
    return mapSparseFile(
      data,
      (paxRecords.get('GNU.sparse.map') ?? '').split(',').filter(Boolean).map(parseDecimal),
      size,
    );
  }
  const lines: string[] = [];
  let [offset, partialLine] = [0, ''];
  for (; lines.length === 0 || lines.length <= 2 * parseDecimal(lines[0]); offset += BLOCK_BYTES) {
    lines.push(...(partialLine + data.readExactly(offset, BLOCK_BYTES).toString('latin1')).split('\n'));
    partialLine = lines.pop() ?? '';
    if (partialLine.length > BLOCK_BYTES)
      throw new ExtractionError('damaged', `The map of a sparse file has a line longer than ${BLOCK_BYTES} bytes.`);
  }
  return mapSparseFile(data.slice(offset), lines.slice(1, 1 + 2 * parseDecimal(lines[0])).map(parseDecimal), size);
}

export function mapSparseFile(data: ByteSource, sparseMap: number[], size: number) {
  const source = new MappedSource(size);
  for (let index = 0, dataOffset = 0; index + 1 < sparseMap.length; index += 2) {
    const length = sparseMap[index + 1] ?? 0;
    source.mapRange(sparseMap[index] ?? 0, data, dataOffset, length);
    dataOffset += length;
  }
  return { source, size };
}
