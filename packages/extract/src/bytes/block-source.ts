import { ByteSource, type DataRun } from './source.ts';

const MAX_CACHED_BLOCKS = 8;

/** Bytes that are computed by block, such as a disk's compressed clusters. A short block is padded with zeros. */
export class BlockSource extends ByteSource {
  readonly size: number;
  readonly #blockBytes: number;
  readonly #computeBlock: (index: number) => Buffer;
  /** An LRU cache of blocks by index, with the least recently used block first. */
  readonly #cache = new Map<number, Buffer>();

  constructor(size: number, blockBytes: number, computeBlock: (index: number) => Buffer) {
    super();
    this.size = size;
    this.#blockBytes = blockBytes;
    this.#computeBlock = computeBlock;
  }

  readInto(target: Buffer, offset: number): void {
    for (let filledBytes = 0; filledBytes < target.length;) {
      const offsetInBlock = (offset + filledBytes) % this.#blockBytes;
      const length = Math.min(this.#blockBytes - offsetInBlock, target.length - filledBytes);
      const block = this.#getBlock((offset + filledBytes - offsetInBlock) / this.#blockBytes);
      const copiedBytes = block.subarray(offsetInBlock, offsetInBlock + length).copy(target, filledBytes);
      target.fill(0, filledBytes + copiedBytes, filledBytes + length);
      filledBytes += length;
    }
  }

  listDataRuns(offset: number, length: number): DataRun[] {
    return length > 0 ? [{ offset, length, fileOffset: 0 }] : [];
  }

  #getBlock(index: number): Buffer {
    const block = this.#cache.get(index) ?? this.#computeBlock(index);
    this.#cache.delete(index);
    this.#cache.set(index, block);
    const [oldestIndex] = this.#cache.keys();
    if (this.#cache.size > MAX_CACHED_BLOCKS && oldestIndex !== undefined) this.#cache.delete(oldestIndex);
    return block;
  }
}
