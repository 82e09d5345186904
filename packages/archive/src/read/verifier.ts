import { setImmediate } from 'node:timers/promises';
import { Blake3Hasher, MiB } from '@firmstack/model';
import { hashZeros } from '@firmstack/runtime/zeros';
import { ObjectKind } from '../format/pack.ts';
import type { Storage } from '../storage/storage.ts';
import { ObjectReader, type ReadFailure } from './objects.ts';
import { type FindObjects, type LocatedSlice, RangeReader, readWindows, type Slice } from './range-reader.ts';

export interface BlobRef {
  blake3: string;
  size: number;
}

export interface VerifyOptions {
  signal?: AbortSignal | undefined;
  /** Receives the number of bytes processed so far. */
  onBytesProcessed?: (processedBytes: number) => void;
  onVerified?: (key: string) => void;
}

const WINDOW_BYTES = 8 * MiB;

/**
 * Reads blobs from storage and verifies their complete hashes. A container's parts are hashed while the container is
 * read, so each frame is read about once if containers precede their parts.
 */
export class BlobVerifier {
  /** The failure of each unreadable object, and of each page and blob that references one. */
  readonly failures = new Map<string, ReadFailure>();
  readonly #verifiedKeys = new Set<string>();
  readonly #hashStates = new Map<string, { hasher: Blake3Hasher; position: number }>();
  readonly #idleHashers: Blake3Hasher[] = [];
  readonly #objectReader: ObjectReader;
  readonly #rangeReader: RangeReader;

  constructor(storage: Storage, findObjects: FindObjects) {
    this.#objectReader = new ObjectReader(storage);
    this.#rangeReader = new RangeReader(this.#objectReader, findObjects, this.#verifiedKeys);
  }

  async verifyBlobs(
    blobs: Iterable<BlobRef>,
    { signal, onBytesProcessed, onVerified }: VerifyOptions = {},
  ): Promise<void> {
    let processedBytes = 0;
    const ranges = Iterator.from(blobs)
      .filter(({ blake3, size }) => {
        const hasResult = this.#verifiedKeys.has(blake3) || this.failures.has(blake3);
        if (hasResult) processedBytes += size;
        if (this.#verifiedKeys.has(blake3)) onVerified?.(blake3);
        return !hasResult;
      })
      .map(({ blake3, size }) => ({ key: blake3, offset: 0, length: size }));

    const windows = readWindows(this.#rangeReader, ranges, WINDOW_BYTES, true);
    for await (const { bytes, length, resolvedSlices, failures } of windows) {
      signal?.throwIfAborted();
      for (const { slice, failure } of failures) this.#recordFailure(slice, failure);
      for (const { object } of resolvedSlices) if (object.kind === ObjectKind.data) this.#verifiedKeys.add(object.key);
      const recipeSlices = resolvedSlices.filter(({ object }) => object.kind === ObjectKind.recipe);
      recipeSlices.sort((a, b) => a.slice.windowOffset - b.slice.windowOffset);
      for (const recipeSlice of recipeSlices) this.#hashSlice(recipeSlice, bytes);
      for (const { object } of resolvedSlices) if (this.#verifiedKeys.has(object.key)) onVerified?.(object.key);
      processedBytes += length;
      onBytesProcessed?.(processedBytes);
      // Yield to the event loop. Holes need no I/O, so hashing many of them would starve timers.
      await setImmediate();
    }
    this.#objectReader.clearCache();
    onBytesProcessed?.(processedBytes);
  }

  isVerified(key: string): boolean {
    return this.#verifiedKeys.has(key);
  }

  #recordFailure(slice: Slice, failure: ReadFailure): void {
    for (let current: Slice | undefined = slice; current; current = current.parent) {
      this.failures.set(current.key, current === slice ? failure : 'damaged');
    }
  }

  #hashSlice({ slice, object }: LocatedSlice, bytes: Buffer | undefined): void {
    const { key, offset, length, windowOffset } = slice;
    if (this.#verifiedKeys.has(key)) return;
    let state = this.#hashStates.get(key);
    if (offset === 0) {
      state = { hasher: state?.hasher ?? this.#idleHashers.pop() ?? new Blake3Hasher(), position: 0 };
      state.hasher.reset();
      this.#hashStates.set(key, state);
    }
    // Skip a slice that does not continue the hashed prefix, because the container reorders the part's extents or omits
    // its holes. That part is verified separately later.
    if (state?.position !== offset) return;
    if (bytes) state.hasher.update(bytes.subarray(windowOffset, windowOffset + length));
    else hashZeros(state.hasher, length);
    state.position += length;
    if (state.position < object.size) return;
    if (state.hasher.digest('hex') !== key) this.#recordFailure(slice, 'damaged');
    else if (!this.failures.has(key)) this.#verifiedKeys.add(key);
    this.#hashStates.delete(key);
    this.#idleHashers.push(state.hasher);
  }
}
