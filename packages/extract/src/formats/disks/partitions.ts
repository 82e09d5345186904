import type { ByteRange, ByteSource } from '../../bytes/source.ts';
import type { Container } from '../../container.ts';
import { ExtractionError } from '../../errors.ts';
import type { HeaderFields } from '../../metadata.ts';

/** A range of a disk. A region without `partition` holds a partition table. */
export interface DiskRegion extends ByteRange {
  partition?: { number: number; fields: HeaderFields };
}

/** Adds each partition with its header fields, and the gaps between regions, which may hold boot loaders. */
export function addPartitions(formatName: string, disk: ByteSource, regions: DiskRegion[], container: Container): void {
  let [endOffset, gapName] = [0, 'gap-at-start'];
  for (const { partition, start, size } of regions.toSorted((a, b) => a.start - b.start)) {
    if (start > endOffset) container.addNonMemberRange(gapName, disk, endOffset, start - endOffset);
    endOffset = Math.max(endOffset, start + size);
    if (!partition) continue;
    const { number, fields } = partition;
    gapName = `gap-after-partition${number}`;
    const volume = disk.slice(start, size);
    const error =
      volume.size < size
        ? new ExtractionError(
            'truncated',
            `Only ${volume.size} of the ${size} bytes of partition ${number} are present.`,
          )
        : undefined;
    const node = container.addVolume(`partition${number}`, volume, error);
    container.addHeader(formatName, { ...fields, start_bytes: start, size_bytes: size }, node);
    if (error) container.recordError(error);
  }
  if (container.isScanMatch) container.setEndOffset(endOffset);
  else container.addNonMemberRange(gapName, disk, endOffset);
}
