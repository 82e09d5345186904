import { MappedSource } from '../../bytes/mapped-source.ts';
import type { ByteSource } from '../../bytes/source.ts';
import { type ExtractionError, toExtractionError } from '../../errors.ts';

export type LoadSource = () => ByteSource | Promise<ByteSource>;

/** `length` bytes at `offset` of a file, which are at `sourceOffset` of the source that `loadSource` returns. */
export interface FileExtent {
  offset: number;
  length: number;
  sourceOffset: number;
  loadSource: LoadSource;
}

export interface FileContent {
  /** The bytes up to the first error. */
  source: ByteSource;
  /** The declared size. */
  size: number;
  error?: ExtractionError;
}

/** Loads `extents`, which must be in order of `offset`, into a file of `size` bytes. Ranges without an extent are zeros. */
export async function assembleFile(size: number, extents: FileExtent[]): Promise<FileContent> {
  const source = new MappedSource(size);
  for (const { offset, length, sourceOffset, loadSource } of extents) {
    try {
      source.mapRange(offset, await loadSource(), sourceOffset, length);
    } catch (error) {
      source.truncateAt(offset);
      return { source, size, error: toExtractionError(error) };
    }
    if (source.isTruncated) break;
  }
  return { source, size };
}

/** Returns an extent that is stored uncompressed at `imageOffset`. */
export function createStoredExtent(image: ByteSource, imageOffset: number, offset: number, length: number): FileExtent {
  return { offset, length, sourceOffset: imageOffset, loadSource: () => image };
}

/** Returns an extent that ends its file at `offset` with `error`. */
export function createErrorExtent(offset: number, error: ExtractionError): FileExtent {
  return { offset, length: 1, sourceOffset: 0, loadSource: () => Promise.reject(error) };
}
