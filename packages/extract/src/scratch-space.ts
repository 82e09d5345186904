import { closeSync, ftruncateSync, mkdirSync, openSync, rmSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { FirmstackError, formatSize } from '@firmstack/model';
import { findNonZeroRanges } from '@firmstack/runtime/zeros';
import { listOccupiedChunkOffsets } from './bytes/blank-ranges.ts';
import { FileSource } from './bytes/file-source.ts';
import type { MappedSource } from './bytes/mapped-source.ts';
import { type ByteSource, CHUNK_BYTES } from './bytes/source.ts';

/** The disk space of one extraction: an append-only data file for computed bytes, and temporary files for tools. */
export class ScratchSpace {
  readonly #directory: string;
  readonly #limitBytes: number;
  readonly #usedBytesByTemporaryFile = new Map<string, number>();
  #dataFile: FileSource | undefined;
  #usedBytes = 0;
  #temporaryFileCount = 0;

  constructor(directory: string, limitBytes: number) {
    this.#directory = directory;
    this.#limitBytes = limitBytes;
  }

  /** Writes `bytes` to the data file and appends them to `view`. All-zero blocks stay unmapped and use no disk space. */
  appendToDataFile(view: MappedSource, bytes: Buffer): void {
    const viewOffset = view.size;
    view.size += bytes.length;
    for (const { start, end } of findNonZeroRanges(bytes)) {
      const dataFile = this.#openDataFile();
      const fileOffset = dataFile.size;
      this.#reserveBytes(end - start);
      writeAllBytes(dataFile.fd, bytes.subarray(start, end), fileOffset);
      dataFile.size += end - start;
      view.mapRange(viewOffset + start, dataFile, fileOffset, end - start);
    }
  }

  /** Writes a sparse copy of `source` and returns its path. `removeTemporaryFile` releases its space. */
  createTemporaryFile(source: ByteSource): string {
    const path = this.#preparePath(`temporary-${++this.#temporaryFileCount}`);
    const fd = openSync(path, 'wx');
    let writtenBytes = 0;
    try {
      for (const offset of listOccupiedChunkOffsets(source)) {
        const chunk = source.read(offset, CHUNK_BYTES);
        for (const { start, end } of findNonZeroRanges(chunk)) {
          writtenBytes += end - start;
          this.#reserveBytes(end - start);
          writeAllBytes(fd, chunk.subarray(start, end), offset + start);
        }
      }
      ftruncateSync(fd, source.size);
    } finally {
      this.#usedBytesByTemporaryFile.set(path, writtenBytes);
      closeSync(fd);
    }
    return path;
  }

  removeTemporaryFile(path: string): void {
    rmSync(path, { force: true });
    this.#usedBytes -= this.#usedBytesByTemporaryFile.get(path) ?? 0;
    this.#usedBytesByTemporaryFile.delete(path);
  }

  close(): void {
    if (this.#dataFile) closeSync(this.#dataFile.fd);
  }

  /** Creates the scratch directory if it is missing, and returns the path of `name` in it. */
  #preparePath(name: string): string {
    mkdirSync(this.#directory, { recursive: true });
    return join(this.#directory, name);
  }

  #openDataFile(): FileSource {
    if (!this.#dataFile) {
      const path = this.#preparePath('data');
      this.#dataFile = new FileSource(path, openSync(path, 'w+'), 0);
    }
    return this.#dataFile;
  }

  #reserveBytes(sizeBytes: number): void {
    this.#usedBytes += sizeBytes;
    if (this.#usedBytes <= this.#limitBytes) return;
    const message = `Extraction needs more than its ${formatSize(this.#limitBytes)} of scratch space. Raise workspace_bytes and retry.`;
    throw new FirmstackError('scratch_exceeded', message);
  }
}

function writeAllBytes(fd: number, bytes: Buffer, position: number): void {
  for (let offset = 0; offset < bytes.length;) {
    offset += writeSync(fd, bytes, offset, bytes.length - offset, position + offset);
  }
}
