import { MappedSource } from '../../bytes/mapped-source.ts';
import type { ByteSource } from '../../bytes/source.ts';
import type { Container } from '../../container.ts';
import { ExtractionError, toExtractionError } from '../../errors.ts';
import type { Format } from '../../format.ts';

interface VirtualDiskOptions extends Pick<Format, 'name' | 'description' | 'magics' | 'probe'> {
  readDisk(source: ByteSource, container: Container): ByteSource;
}

/**
 * Returns the disk that `mapBlocks` maps in order of offset. After an error, the disk ends at the last mapped block.
 */
export function mapDisk(
  container: Container,
  sizeBytes: number,
  mapBlocks: (disk: MappedSource) => void,
): MappedSource {
  const disk = new MappedSource(sizeBytes);
  try {
    mapBlocks(disk);
    if (disk.isTruncated)
      container.recordError(new ExtractionError('truncated', `The disk's data is missing from byte ${disk.size} on.`));
  } catch (error) {
    container.recordError(toExtractionError(error));
    disk.truncateAt(disk.mappedEndOffset);
  }
  return disk;
}

/**
 * Defines a disk whose blocks are located by tables. It claims all of its source, even if it cannot be read: a scan
 * would find a file system among the blocks and read its files from the wrong offsets.
 */
export function defineVirtualDisk({ readDisk, ...format }: VirtualDiskOptions): Format {
  return {
    ...format,
    isScannable: true,
    hasReliableProbe: true,
    extract(source, container) {
      container.setEndOffset(source.size);
      container.addWrappedSource(readDisk(source, container));
    },
  };
}

/** A backing file is never opened, because its name could refer to any file on this host. */
export function createBackingFileError(): ExtractionError {
  const message = 'This disk stores data in another file. Flatten it with "qemu-img convert" and upload the result.';
  return new ExtractionError('unsupported', message, 'backing_file');
}
