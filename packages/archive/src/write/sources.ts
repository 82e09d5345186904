import { closeSync, openSync, readSync } from 'node:fs';
import { stat } from 'node:fs/promises';
import { setImmediate } from 'node:timers/promises';
import { Blake3Hasher, type Content, type Extent, FirmstackError, KiB, MiB } from '@firmstack/model';
import { listAllocatedRanges } from '@firmstack/runtime/holes';
import { hashZeros } from '@firmstack/runtime/zeros';
import { LRUCache } from 'lru-cache';
import { acquireBuffer, releaseBuffer, SLAB_BYTES } from '../buffer-pool.ts';
import { isHash } from '../read/blobs.ts';

/** A content in files or in memory. In memory, its single extent refers to `bytes`. */
export interface Source extends Content {
  bytes?: Buffer;
}

/** A shorter extent is read without querying the file system for holes. */
const MIN_SPARSE_BYTES = 256 * KiB;
const ZERO_BYTES_PER_YIELD = 16 * MiB;
const MAX_BLOB_BYTES = 2 ** 48 - 1;

export function createContentMismatchError({ blake3 }: Content, reason: string): FirmstackError {
  return new FirmstackError('content_mismatch', `Cannot archive ${blake3}: ${reason}. Upload the file again.`);
}

export function assertValidContent(content: Content): void {
  const isValidSize = (value: number) => Number.isInteger(value) && value >= 0 && value <= MAX_BLOB_BYTES;
  if (!isHash(content.blake3) || !isValidSize(content.size))
    throw createContentMismatchError(content, `its hash or its size (${content.size}) is malformed`);
  let position = 0;
  for (const { offset, length, fileOffset } of content.extents) {
    const isInBounds = offset >= position && offset + length <= content.size;
    if (!(isInBounds && isValidSize(offset) && isValidSize(length) && isValidSize(fileOffset))) {
      throw createContentMismatchError(
        content,
        `its extent at offset ${offset} overlaps another or exceeds its size of ${content.size} bytes`,
      );
    }
    position = offset + length;
  }
}

/**
 * Reads sources synchronously. Most reads are a few KiB from the page cache, which costs less than a round trip to the
 * thread pool. Callers yield to the event loop between reads.
 */
export class SourceReader {
  readonly #descriptors = new LRUCache<string, number>({
    max: 16,
    memoMethod: (file) => openSync(file, 'r'),
    dispose: (descriptor) => closeSync(descriptor),
  });

  /** Fills `target` from `fileOffset` in the file of `extent`. */
  readExtent(source: Source, extent: Extent, fileOffset: number, target: Buffer): void {
    if (source.bytes) return void source.bytes.copy(target, 0, fileOffset);
    for (let filledBytes = 0; filledBytes < target.length;) {
      const bytesRead = readSync(
        this.#descriptors.memo(extent.file),
        target,
        filledBytes,
        target.length - filledBytes,
        fileOffset + filledBytes,
      );
      if (bytesRead === 0)
        throw createContentMismatchError(source, `its source file ends before offset ${fileOffset + target.length}`);
      filledBytes += bytesRead;
    }
  }

  /** Fills `target` from `offset` in the content. */
  readRange(source: Source, offset: number, target: Buffer): void {
    let filledBytes = 0;
    for (const extent of source.extents) {
      const start = Math.max(extent.offset - offset, 0);
      const end = Math.min(extent.offset + extent.length - offset, target.length);
      if (start >= end) continue;
      if (filledBytes < start) target.fill(0, filledBytes, start);
      this.readExtent(source, extent, extent.fileOffset + offset + start - extent.offset, target.subarray(start, end));
      filledBytes = end;
    }
    if (filledBytes < target.length) target.fill(0, filledBytes);
  }

  /** Returns the parts of `extent` that are not holes in its file. */
  listAllocatedExtents(source: Source, extent: Extent): Extent[] {
    const { offset, length, file, fileOffset } = extent;
    if (source.bytes || length < MIN_SPARSE_BYTES) return [extent];
    return listAllocatedRanges(this.#descriptors.memo(file), fileOffset, fileOffset + length).map(({ start, end }) => ({
      offset: offset + start - fileOffset,
      length: end - start,
      file,
      fileOffset: start,
    }));
  }

  /** Returns the actual BLAKE3 hash of the source's bytes. */
  async computeHash(source: Source, signal?: AbortSignal): Promise<string> {
    const hasher = new Blake3Hasher();
    const buffer = acquireBuffer(SLAB_BYTES);
    let position = 0;
    const hashZerosUntil = async (end: number) => {
      for (; end - position > ZERO_BYTES_PER_YIELD; position += ZERO_BYTES_PER_YIELD) {
        hashZeros(hasher, ZERO_BYTES_PER_YIELD);
        await setImmediate(undefined, { signal });
      }
      hashZeros(hasher, end - position);
      position = end;
    };
    for (const extent of source.extents.flatMap((sourceExtent) => this.listAllocatedExtents(source, sourceExtent))) {
      await hashZerosUntil(extent.offset);
      while (position < extent.offset + extent.length) {
        const bytes = buffer.subarray(0, extent.offset + extent.length - position);
        this.readExtent(source, extent, extent.fileOffset + position - extent.offset, bytes);
        hasher.update(bytes);
        position += bytes.length;
        await setImmediate(undefined, { signal });
      }
    }
    await hashZerosUntil(source.size);
    releaseBuffer(buffer);
    return hasher.digest('hex');
  }

  close(): void {
    this.#descriptors.clear();
  }
}

/** Hashes `file`, and returns it as a content with one extent. */
export async function createContentFromFile(file: string, signal?: AbortSignal): Promise<Content> {
  const { size } = await stat(file);
  // Until the hash is computed, `blake3` is the path, so that an error from `computeHash` names the file.
  const content = { blake3: file, size, extents: [{ offset: 0, length: size, file, fileOffset: 0 }] };
  const reader = new SourceReader();
  return { ...content, blake3: await reader.computeHash(content, signal).finally(() => reader.close()) };
}
