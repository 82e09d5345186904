import { fstatSync } from 'node:fs';
import { MiB } from '@firmstack/model';
import { getAllocatedBytes } from '@firmstack/runtime/disk-usage';
import { listAllocatedRanges } from '@firmstack/runtime/holes';
import type { FileSource } from './file-source.ts';
import { MappedSource } from './mapped-source.ts';
import type { ByteSource } from './source.ts';

/** Holes that total less than this are read as data: skipping them saves little time and fragments the extents. */
const MIN_TOTAL_HOLE_BYTES = 256 * MiB;

class SparseFileSource extends MappedSource {
  readonly #file: FileSource;

  constructor(file: FileSource) {
    super(file.size);
    this.#file = file;
    for (const { start, end } of listAllocatedRanges(file.fd, 0, file.size)) {
      this.mapRange(start, file, start, end - start);
    }
  }

  override getFileLocation() {
    return this.#file.getFileLocation();
  }
}

/** Returns a view of `file` whose data runs exclude its holes, or `file` itself if it has few holes. */
export function excludeHoles(file: FileSource): ByteSource {
  const holeBytes = file.size - getAllocatedBytes(fstatSync(file.fd));
  return holeBytes < MIN_TOTAL_HOLE_BYTES ? file : new SparseFileSource(file);
}
