import { readUInt64BE } from '../../../bytes/binary-fields.ts';
import type { ByteSource } from '../../../bytes/source.ts';
import { ExtractionError } from '../../../errors.ts';

export const HEADER_MAGIC = 0x8eade801;
const INTRO_BYTES = 16;
const INTRO_OFFSETS = { magic: 0, entryCount: 8, dataSize: 12 };
const INDEX_ENTRY_BYTES = 16;
const ENTRY_OFFSETS = { tag: 0, type: 4, offset: 8, count: 12 };
const INT64_TYPE = 5;
/** The limit that `rpm` enforces. */
const MAX_INDEX_ENTRIES = 0xffff;

/** An RPM header structure: an index of tags, followed by a data store with their values. */
export class RpmHeader {
  readonly endOffset: number;
  readonly #indexEntries: Buffer;
  readonly #dataStore: Buffer;

  constructor(source: ByteSource, headerOffset: number) {
    const intro = source.readExactly(headerOffset, INTRO_BYTES);
    if (
      intro.readUInt32BE(INTRO_OFFSETS.magic) !== HEADER_MAGIC ||
      intro.readUInt32BE(INTRO_OFFSETS.entryCount) > MAX_INDEX_ENTRIES
    ) {
      throw new ExtractionError('damaged', `The header at byte ${headerOffset} is damaged.`);
    }
    this.#indexEntries = source.readExactly(
      headerOffset + INTRO_BYTES,
      INDEX_ENTRY_BYTES * intro.readUInt32BE(INTRO_OFFSETS.entryCount),
    );
    const dataStoreOffset = headerOffset + INTRO_BYTES + this.#indexEntries.length;
    this.#dataStore = source.readExactly(dataStoreOffset, intro.readUInt32BE(INTRO_OFFSETS.dataSize));
    this.endOffset = dataStoreOffset + this.#dataStore.length;
  }

  /** Returns the values of a tag whose type is a 32-bit or 64-bit integer. */
  getNumbers(tag: number): number[] {
    const { type, offset, count } = this.#findIndexEntry(tag);
    return Array.from({ length: count }, (_, index) =>
      type === INT64_TYPE
        ? readUInt64BE(this.#dataStore, offset + 8 * index)
        : this.#dataStore.readUInt32BE(offset + 4 * index),
    );
  }

  /** Returns the strings of a tag, decoded as Latin-1 to preserve their bytes. */
  getStrings(tag: number): string[] {
    const { offset, count } = this.#findIndexEntry(tag);
    const strings = [];
    for (let start = offset; strings.length < count;) {
      const end = this.#dataStore.indexOf(0, start);
      if (end < 0) throw new ExtractionError('damaged', `A string of header tag ${tag} has no terminator.`);
      strings.push(this.#dataStore.toString('latin1', start, end));
      start = end + 1;
    }
    return strings;
  }

  /** `count` is 0 for a tag that is absent. */
  #findIndexEntry(tag: number): { type: number; offset: number; count: number } {
    for (let entryOffset = 0; entryOffset < this.#indexEntries.length; entryOffset += INDEX_ENTRY_BYTES) {
      const entry = this.#indexEntries.subarray(entryOffset);
      if (entry.readUInt32BE(ENTRY_OFFSETS.tag) !== tag) continue;
      const type = entry.readUInt32BE(ENTRY_OFFSETS.type);
      const offset = entry.readUInt32BE(ENTRY_OFFSETS.offset);
      const count = entry.readUInt32BE(ENTRY_OFFSETS.count);
      if (offset + count > this.#dataStore.length)
        throw new ExtractionError('damaged', `Header tag ${tag} is out of bounds.`);
      return { type, offset, count };
    }
    return { type: 0, offset: 0, count: 0 };
  }
}
