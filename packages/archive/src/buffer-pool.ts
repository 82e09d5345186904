import { KiB, MiB } from '@firmstack/model';

// Bulk reads and writes reuse buffers. V8 runs a full garbage collection after every few dozen MiB of new buffers. With
// a large import's entries on the heap, those collections cost more than compression and hashing together.

export const SLAB_BYTES = MiB;
/** Large enough for a full pack or a read window. */
const LARGE_BUFFER_BYTES = 20 * MiB;
const MIN_POOLED_BYTES = 16 * KiB;

const createPool = (sizeBytes: number, maxIdleCount: number) => ({
  sizeBytes,
  maxIdleCount,
  idleBuffers: [] as ArrayBufferLike[],
});
const POOLS = [createPool(SLAB_BYTES, 64), createPool(LARGE_BUFFER_BYTES, 6)];

/** Returns an uninitialized buffer. One that is never released is garbage collected as usual. */
export function acquireBuffer(length: number): Buffer {
  const pool = length >= MIN_POOLED_BYTES && POOLS.find(({ sizeBytes }) => length <= sizeBytes);
  if (!pool) return Buffer.allocUnsafe(length);
  return Buffer.from(pool.idleBuffers.pop() ?? Buffer.allocUnsafeSlow(pool.sizeBytes).buffer, 0, length);
}

/** Returns a buffer from `acquireBuffer`, or a view of one, to its pool. Call it once, after the last use. */
export function releaseBuffer({ buffer }: Buffer): void {
  const pool = POOLS.find(({ sizeBytes }) => sizeBytes === buffer.byteLength);
  if (pool && pool.idleBuffers.length < pool.maxIdleCount) pool.idleBuffers.push(buffer);
}

/** A buffer that grows as bytes are appended. */
export class GrowableBuffer {
  length = 0;
  #buffer: Buffer = Buffer.alloc(0);
  /** Includes the replaced, smaller buffers, because earlier results of `append` still point into them. */
  readonly #acquiredBuffers: Buffer[] = [];

  /** Returns the appended copy of `bytes`, which is valid until `clear`. */
  append(bytes: Buffer): Buffer {
    const start = this.length;
    this.length += bytes.length;
    if (this.length > this.#buffer.length) {
      const largerBuffer = acquireBuffer(
        POOLS.find(({ sizeBytes }) => this.length <= sizeBytes)?.sizeBytes ?? 2 * this.length,
      );
      this.#buffer.copy(largerBuffer, 0, 0, start);
      this.#buffer = largerBuffer;
      this.#acquiredBuffers.push(largerBuffer);
    }
    this.#buffer.set(bytes, start);
    return this.#buffer.subarray(start, this.length);
  }

  get bytes(): Buffer {
    return this.#buffer.subarray(0, this.length);
  }

  clear(): void {
    this.#acquiredBuffers.splice(0).forEach(releaseBuffer);
    this.#buffer = Buffer.alloc(0);
    this.length = 0;
  }
}
