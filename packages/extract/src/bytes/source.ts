import { MiB } from '@firmstack/model';
import { ExtractionError } from '../errors.ts';

export const CHUNK_BYTES = MiB;
const MAX_READ_BYTES = 512 * MiB;

/** A range of a source that is not known to be zeros. */
export interface DataRun {
  offset: number;
  length: number;
  /** The file that stores the run at `fileOffset`. Absent if the bytes are computed or in memory. */
  file?: string;
  fileOffset: number;
}

export interface ByteRange {
  start: number;
  size: number;
}

/** Random-access bytes. Sources are nested views, so a file in a partition of a disk image is read without a copy. */
export abstract class ByteSource {
  abstract readonly size: number;

  /** Fills `target` with the bytes from `offset` on. The caller must not read beyond `size`. */
  abstract readInto(target: Buffer, offset: number): void;

  /** Lists the data runs within a range, in order of offset. All other bytes of the range are zeros. */
  abstract listDataRuns(offset: number, length: number): Iterable<DataRun>;

  /** Returns the file and the offset of the source's bytes if they are contiguous in one file. */
  getFileLocation(): { file: string; offset: number } | undefined {
    return undefined;
  }

  /** Reads up to `length` bytes. The result is shorter, or empty, at the end of the source. */
  read(offset: number, length: number): Buffer {
    const availableBytes = this.#clampLength(offset, length);
    if (availableBytes > MAX_READ_BYTES) {
      throw new ExtractionError(
        'damaged',
        `A structure declares ${length} bytes, above the limit of ${MAX_READ_BYTES}.`,
      );
    }
    const bytes = Buffer.allocUnsafe(availableBytes);
    if (availableBytes > 0) this.readInto(bytes, offset);
    return bytes;
  }

  /** Reads `length` bytes, or throws an error with the status `truncated`. */
  readExactly(offset: number, length: number): Buffer {
    if (offset + length > this.size) {
      const message = `The data ends at byte ${this.size}, but at least ${offset + length} bytes are expected.`;
      throw new ExtractionError('truncated', message);
    }
    return this.read(offset, length);
  }

  /** Returns a view that is clamped to the end of this source. Its `size` is less than `length` if it is truncated. */
  slice(offset: number, length = Number.POSITIVE_INFINITY): ByteSource {
    const size = this.#clampLength(offset, length);
    return offset === 0 && size === this.size ? this : new SliceSource(this, offset, size);
  }

  /** Yields the source's bytes. Each chunk is a new buffer, which the caller may keep. */
  *readChunks(chunkBytes = CHUNK_BYTES): Generator<Buffer> {
    for (let offset = 0; offset < this.size; offset += chunkBytes) yield this.read(offset, chunkBytes);
  }

  #clampLength(offset: number, length: number): number {
    if (!(offset >= 0 && length >= 0)) {
      throw new ExtractionError('damaged', `A structure has an invalid offset (${offset}) or length (${length}).`);
    }
    return Math.max(0, Math.min(length, this.size - offset));
  }
}

class SliceSource extends ByteSource {
  readonly size: number;
  readonly #baseSource: ByteSource;
  readonly #baseOffset: number;

  constructor(base: ByteSource, start: number, size: number) {
    super();
    this.#baseSource = base instanceof SliceSource ? base.#baseSource : base;
    this.#baseOffset = base instanceof SliceSource ? base.#baseOffset + start : start;
    this.size = size;
  }

  readInto(target: Buffer, offset: number): void {
    this.#baseSource.readInto(target, this.#baseOffset + offset);
  }

  override getFileLocation() {
    const location = this.#baseSource.getFileLocation();
    return location && { file: location.file, offset: location.offset + this.#baseOffset };
  }

  *listDataRuns(offset: number, length: number): Generator<DataRun> {
    if (length === 0) return;
    for (const run of this.#baseSource.listDataRuns(this.#baseOffset + offset, length)) {
      yield { ...run, offset: run.offset - this.#baseOffset };
    }
  }
}

/** Bytes in memory. They are copied to scratch space when they become the content of an entry. */
export class BufferSource extends ByteSource {
  readonly size: number;
  readonly #bytes: Buffer;

  constructor(bytes: Buffer) {
    super();
    this.#bytes = bytes;
    this.size = bytes.length;
  }

  readInto(target: Buffer, offset: number): void {
    this.#bytes.copy(target, 0, offset, offset + target.length);
  }

  listDataRuns(offset: number, length: number): DataRun[] {
    return length > 0 ? [{ offset, length, fileOffset: 0 }] : [];
  }
}

export const EMPTY_SOURCE: ByteSource = new BufferSource(Buffer.alloc(0));
