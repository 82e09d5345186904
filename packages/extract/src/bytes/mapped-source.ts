import { ExtractionError } from '../errors.ts';
import { ByteSource, type DataRun } from './source.ts';

interface Mapping {
  offset: number;
  length: number;
  source: ByteSource;
  sourceOffset: number;
}

/**
 * A view that maps ranges of other sources, with zeros between them: a file's blocks, a sparse image, numbered parts.
 * It ends at the first mapped byte that its source lacks, so a truncated image is never padded with zeros.
 */
export class MappedSource extends ByteSource {
  size: number;
  /** Whether `size` was reduced because data is missing. */
  isTruncated = false;
  readonly #mappings: Mapping[] = [];

  constructor(size: number) {
    super();
    this.size = size;
  }

  static concat(parts: ByteSource[]): MappedSource {
    const view = new MappedSource(parts.reduce((sum, part) => sum + part.size, 0));
    let offset = 0;
    for (const part of parts) {
      view.mapRange(offset, part, 0, part.size);
      offset += part.size;
    }
    return view;
  }

  /** Maps a range of `source` at `offset`, clamped to `size`. Ranges must be mapped in order of `offset`. */
  mapRange(offset: number, source: ByteSource, sourceOffset: number, requestedLength: number): void {
    let length = Math.min(requestedLength, this.size - offset);
    if (length <= 0) return;
    const lastMapping = this.#mappings.at(-1);
    const lastMappingEnd = this.mappedEndOffset;
    if (!(offset >= lastMappingEnd && sourceOffset >= 0)) {
      throw new ExtractionError(
        'damaged',
        `The extent at offset ${offset} overlaps the previous one or has an invalid source offset (${sourceOffset}).`,
      );
    }
    if (sourceOffset + length > source.size) {
      length = Math.max(0, source.size - sourceOffset);
      this.truncateAt(offset + length);
      if (length === 0) return;
    }
    if (
      lastMapping?.source === source &&
      offset === lastMappingEnd &&
      sourceOffset === lastMapping.sourceOffset + lastMapping.length
    ) {
      lastMapping.length += length;
    } else {
      this.#mappings.push({ offset, length, source, sourceOffset });
    }
  }

  get mappedEndOffset(): number {
    const lastMapping = this.#mappings.at(-1);
    return lastMapping ? lastMapping.offset + lastMapping.length : 0;
  }

  countMappedBytes(offset: number, length: number): number {
    return this.#listMappings(offset, length).reduce((sum, mapping) => sum + mapping.length, 0);
  }

  truncateAt(offset: number): void {
    if (offset >= this.size) return;
    this.size = offset;
    this.isTruncated = true;
  }

  readInto(target: Buffer, offset: number): void {
    let filledBytes = 0;
    for (const mapping of this.#listMappings(offset, target.length)) {
      const start = mapping.offset - offset;
      if (start > filledBytes) target.fill(0, filledBytes, start);
      filledBytes = start + mapping.length;
      mapping.source.readInto(target.subarray(start, filledBytes), mapping.sourceOffset);
    }
    if (filledBytes < target.length) target.fill(0, filledBytes);
  }

  *listDataRuns(offset: number, length: number): Generator<DataRun> {
    for (const mapping of this.#listMappings(offset, length)) {
      for (const run of mapping.source.listDataRuns(mapping.sourceOffset, mapping.length)) {
        yield { ...run, offset: run.offset - mapping.sourceOffset + mapping.offset };
      }
    }
  }

  /** Yields the mappings that overlap a range, clipped to that range. */
  *#listMappings(offset: number, length: number): Generator<Mapping> {
    const mappings = this.#mappings;
    let low = 0;
    for (let high = mappings.length; high - low > 1;) {
      const middle = (low + high) >>> 1;
      if ((mappings[middle]?.offset ?? 0) <= offset) low = middle;
      else high = middle;
    }
    for (let mapping = mappings[low]; mapping && mapping.offset < offset + length; mapping = mappings[++low]) {
      const start = Math.max(offset, mapping.offset);
      const end = Math.min(offset + length, mapping.offset + mapping.length);
      if (end <= start) continue;
      const sourceOffset = mapping.sourceOffset + start - mapping.offset;
      yield { ...mapping, offset: start, length: end - start, sourceOffset };
    }
  }
}
