import { Blake3Hasher, type Content, type Entry, type Extent, MiB } from '@firmstack/model';
import { MappedSource } from './bytes/mapped-source.ts';
import { type ByteSource, CHUNK_BYTES } from './bytes/source.ts';
import type { ExtractionBudget } from './limits.ts';
import type { ScratchSpace } from './scratch-space.ts';

const LEAF_BATCH_BYTES = 4 * MiB;

/** Hashes files, and maps each distinct hash to the location of its bytes. */
export class ContentIndex {
  static readonly #firstChunkBuffer = Buffer.allocUnsafe(CHUNK_BYTES);
  static readonly #laterChunkBuffer = Buffer.allocUnsafe(CHUNK_BYTES);
  readonly #uploadPath: string;
  readonly #scratch: ScratchSpace;
  readonly #budget: ExtractionBudget;
  readonly #onLeaves: ((contents: Content[]) => void) | undefined;
  readonly #sourcesByHash = new Map<string, ByteSource>();
  readonly #hasher = new Blake3Hasher();
  #leafBatch = { contents: [] as Content[], sizeBytes: 0 };

  constructor(
    uploadPath: string,
    scratch: ScratchSpace,
    budget: ExtractionBudget,
    onLeaves?: (contents: Content[]) => void,
  ) {
    this.#uploadPath = uploadPath;
    this.#scratch = scratch;
    this.#budget = budget;
    this.#onLeaves = onLeaves;
  }

  addHashedSource(blake3: string, source: ByteSource): void {
    this.#sourcesByHash.set(blake3, source);
  }

  /**
   * Hashes `input`, and copies it to scratch space if it is computed. The returned `source` is backed by files. `head`
   * is the first chunk, in a buffer that the next call overwrites.
   */
  addSource(input: ByteSource): { blake3: string; source: ByteSource; head: Buffer } {
    const storageKind = this.#getStorageKind(input);
    const scratchCopy = storageKind === 'computed' ? new MappedSource(0) : undefined;
    const head = ContentIndex.#firstChunkBuffer.subarray(0, Math.min(CHUNK_BYTES, input.size));
    // A source of at most one chunk is copied after hashing, and only if its hash is not yet indexed.
    const isSingleChunk = input.size === head.length;
    this.#hasher.reset();
    for (let offset = 0; offset < input.size; offset += CHUNK_BYTES) {
      const chunk =
        offset === 0 ? head : ContentIndex.#laterChunkBuffer.subarray(0, Math.min(CHUNK_BYTES, input.size - offset));
      input.readInto(chunk, offset);
      this.#hasher.update(chunk);
      if (scratchCopy && !isSingleChunk) this.#scratch.appendToDataFile(scratchCopy, chunk);
      this.#budget.addProgress(chunk.length);
    }
    const blake3 = this.#hasher.digest('hex');
    const existingSource = this.#sourcesByHash.get(blake3);
    // Prefer a location in the upload: the archive stores the original as a recipe that refers to such contents.
    if (existingSource && (storageKind !== 'upload' || this.#getStorageKind(existingSource) === 'upload')) {
      return { blake3, source: existingSource, head };
    }
    if (scratchCopy && isSingleChunk) this.#scratch.appendToDataFile(scratchCopy, head);
    this.#sourcesByHash.set(blake3, scratchCopy ?? input);
    return { blake3, source: scratchCopy ?? input, head };
  }

  /**
   * Queues a leaf, a file that is small or is not a container, for `onLeaves`. The arguments come from `addSource`. The
   * last, partial batch is reported only by `listContents`.
   */
  addLeaf(blake3: string, source: ByteSource): void {
    this.#leafBatch.contents.push(createContent(blake3, source));
    this.#leafBatch.sizeBytes += source.size;
    if (this.#leafBatch.sizeBytes < LEAF_BATCH_BYTES) return;
    this.#onLeaves?.(this.#leafBatch.contents);
    this.#leafBatch = { contents: [], sizeBytes: 0 };
  }

  /** Yields one content for each distinct hash in `entries`. */
  *listContents(entries: Entry[]): Generator<Content> {
    for (const blake3 of new Set(entries.map((entry) => entry.blake3))) {
      const source = blake3 && this.#sourcesByHash.get(blake3);
      if (source) yield createContent(blake3, source);
    }
  }

  /** Returns `computed` if any run is in no file, `scratch` if any is in a scratch file, and otherwise `upload`. */
  #getStorageKind(source: ByteSource): 'computed' | 'scratch' | 'upload' {
    let isInUpload = true;
    for (const { file } of source.listDataRuns(0, source.size)) {
      if (file === undefined) return 'computed';
      isInUpload &&= file === this.#uploadPath;
    }
    return isInUpload ? 'upload' : 'scratch';
  }
}

/** Converts the data runs of `source` to extents, and merges adjacent ones. */
function createContent(blake3: string, source: ByteSource): Content {
  const extents: Extent[] = [];
  for (const { offset, length, file = '', fileOffset } of source.listDataRuns(0, source.size)) {
    const lastExtent = extents.at(-1);
    if (
      lastExtent?.file === file &&
      lastExtent.offset + lastExtent.length === offset &&
      lastExtent.fileOffset + lastExtent.length === fileOffset
    ) {
      lastExtent.length += length;
    } else {
      extents.push({ offset, length, file, fileOffset });
    }
  }
  return { blake3, size: source.size, extents };
}
