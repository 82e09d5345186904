import type { Format, Magic } from './format.ts';

const ALL_BYTE_VALUES = Array.from({ length: 256 }, (_, byte) => byte);
const MAX_MAGIC_BYTES = 64;

export function matchesMagic(bytes: Buffer, offset: number, magic: Buffer): boolean {
  for (let index = 0; index < magic.length; index++) if (bytes[offset + index] !== magic[index]) return false;
  return true;
}

/** Estimates the probability of `byte` in a binary file. `undefined`, a position outside the magic, matches any byte. */
function estimateFrequency(byte: number | undefined): number {
  if (byte === undefined) return 1;
  if (byte === 0) return 0.4;
  return byte === 0xff || byte <= 0x20 || (byte >= 0x61 && byte <= 0x7a) ? 0.03 : 0.004;
}

/**
 * Returns the offsets of the rarest two overlapping byte pairs in `magic`. Wherever the magic occurs, one of them is at
 * an even offset.
 */
function findRarestPairOffsets(magic: Buffer): number[] {
  const estimateHitRate = (index: number) =>
    estimateFrequency(magic[index]) * (estimateFrequency(magic[index - 1]) + estimateFrequency(magic[index + 1]));
  const sharedByteIndex = [...magic.keys()].reduce((bestIndex, index) =>
    estimateHitRate(index) < estimateHitRate(bestIndex) ? index : bestIndex,
  );
  return [sharedByteIndex - 1, sharedByteIndex];
}

/** Lists the little-endian 16-bit values that the byte pair at `pairOffset` of `magic` can have. */
function listPairValues(magic: Buffer, pairOffset: number): number[] {
  const listByteValues = (byte: number | undefined) => (byte === undefined ? ALL_BYTE_VALUES : [byte]);
  const highBytes = listByteValues(magic[pairOffset + 1]);
  return listByteValues(magic[pairOffset]).flatMap((low) => highBytes.map((high) => low + 256 * high));
}

/** Searches for all magics in one pass, by looking up each aligned 16-bit value in a table. */
export class MagicSearch {
  readonly #pairFilter = new Uint8Array(0x10000);
  readonly #magicsByPair = new Array<{ format: Format; magic: Magic; pairOffset: number }[]>(0x10000).fill([]);

  constructor(formats: Format[]) {
    for (const format of formats) {
      for (const magic of format.magics) {
        for (const pairOffset of findRarestPairOffsets(magic.bytes)) {
          for (const pair of listPairValues(magic.bytes, pairOffset)) {
            this.#pairFilter[pair] = 1;
            this.#magicsByPair[pair] = [...(this.#magicsByPair[pair] ?? []), { format, magic, pairOffset }];
          }
        }
      }
    }
  }

  /**
   * Returns the formats whose magic begins in `chunk` before `searchEnd`, in order of `start`. `start` is the offset of
   * the format in `chunk`, which is negative if the format begins in an earlier chunk.
   */
  findCandidates(chunk: Buffer, searchEnd: number): { format: Format; start: number }[] {
    const candidates = [];
    const pairs = new Uint16Array(
      chunk.buffer,
      chunk.byteOffset,
      Math.min(chunk.length, searchEnd + MAX_MAGIC_BYTES) >> 1,
    );
    for (let index = 0; ; index++) {
      index = findNextFilterHit(pairs, index, this.#pairFilter);
      if (index === pairs.length) return candidates.sort((a, b) => a.start - b.start);
      for (const { format, magic, pairOffset } of this.#magicsByPair[pairs[index] as number] ?? []) {
        const offset = 2 * index - pairOffset;
        if (offset >= 0 && offset < searchEnd && matchesMagic(chunk, offset, magic.bytes)) {
          candidates.push({ format, start: offset - magic.offset });
        }
      }
    }
  }
}

function findNextFilterHit(pairs: Uint16Array, startIndex: number, filter: Uint8Array): number {
  let index = startIndex;
  while (index < pairs.length && filter[pairs[index] as number] === 0) index++;
  return index;
}
