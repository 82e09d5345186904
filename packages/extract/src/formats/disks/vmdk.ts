import { inflateSync } from 'node:zlib';
import { MiB } from '@firmstack/model';
import { readUInt64LE, truncateAtNul } from '../../bytes/binary-fields.ts';
import { BlockSource } from '../../bytes/block-source.ts';
import type { ByteSource } from '../../bytes/source.ts';
import { ExtractionError } from '../../errors.ts';
import { defineMagic } from '../../format.ts';
import { createBackingFileError, defineVirtualDisk, mapDisk } from './virtual-disk.ts';

const SECTOR_BYTES = 512;
const FLAG_COMPRESSED = 0x10000;
const NO_PARENT_CID = 'ffffffff';
/** Fields of `SparseExtentHeader`. Its sizes and offsets are in sectors. */
const HEADER_OFFSETS = {
  version: 4,
  flags: 8,
  capacity: 12,
  grainSize: 20,
  descriptorOffset: 28,
  descriptorSize: 36,
  grainsPerTable: 44,
  grainDirectoryOffset: 56,
};
/** Both 32-bit halves of `grainDirectoryOffset` have this value if the offset is in the footer. */
const GRAIN_DIRECTORY_AT_END = 0xffffffff;
/** A compressed grain is preceded by its 64-bit LBA and its 32-bit size. */
const GRAIN_MARKER_BYTES = 12;
const GRAIN_MARKER_SIZE_OFFSET = 8;

const isGrainDirectoryAtEnd = (header: Buffer) =>
  header.readUInt32LE(HEADER_OFFSETS.grainDirectoryOffset + 4) === GRAIN_DIRECTORY_AT_END;

export const vmdkFormat = defineVirtualDisk({
  name: 'vmdk',
  description: {
    title: 'VMDK',
    category: 'disk',
    supported: 'Monolithic sparse and stream-optimized disks. A flat extent is a raw disk',
    unsupported: 'Backing files, and a sparse extent of a split disk if it has unallocated grains',
  },
  magics: [defineMagic('KDMV')],
  probe: (_source, head) =>
    [1, 2, 3].includes(head.readUInt32LE(HEADER_OFFSETS.version)) &&
    readUInt64LE(head, HEADER_OFFSETS.grainSize) > 0 &&
    readUInt64LE(head, HEADER_OFFSETS.grainSize) * SECTOR_BYTES <= 16 * MiB,
  readDisk(source, container) {
    let header = source.readExactly(0, SECTOR_BYTES);
    if (isGrainDirectoryAtEnd(header)) {
      header = source.readExactly(Math.max(0, source.size - 2 * SECTOR_BYTES), SECTOR_BYTES);
      if (header.toString('latin1', 0, 4) !== 'KDMV' || isGrainDirectoryAtEnd(header)) {
        throw new ExtractionError('truncated', 'The VMDK footer is missing.');
      }
    }
    const [sizeBytes, grainBytes] = [
      readUInt64LE(header, HEADER_OFFSETS.capacity) * SECTOR_BYTES,
      readUInt64LE(header, HEADER_OFFSETS.grainSize) * SECTOR_BYTES,
    ];
    const descriptor = readDescriptor(source, header);
    const parentCid = descriptor.get('parentCID');
    const hasParent = descriptor.has('parentFileNameHint') || (parentCid !== undefined && parentCid !== NO_PARENT_CID);
    if (sizeBytes === 0 || hasParent) throw createBackingFileError();
    const diskDatabaseEntries = [...descriptor].filter(
      ([key]) => key.startsWith('ddb.') && key !== 'ddb.longContentID',
    );
    container.addHeader('vmdk', { disk_bytes: sizeBytes, ...Object.fromEntries(diskDatabaseEntries) });
    const grainsPerTable = header.readUInt32LE(HEADER_OFFSETS.grainsPerTable);
    if (grainsPerTable === 0)
      throw new ExtractionError('damaged', 'The VMDK header declares 0 entries per grain table.');
    const grainDirectory = source.readExactly(
      readUInt64LE(header, HEADER_OFFSETS.grainDirectoryOffset) * SECTOR_BYTES,
      Math.ceil(sizeBytes / grainBytes / grainsPerTable) * 4,
    );
    const getGrainTableOffset = (tableIndex: number) => grainDirectory.readUInt32LE(4 * tableIndex) * SECTOR_BYTES;

    const decompressedGrains = new BlockSource(sizeBytes, grainBytes, (grainIndex) => {
      const entry = source.readExactly(
        getGrainTableOffset(Math.floor(grainIndex / grainsPerTable)) + 4 * (grainIndex % grainsPerTable),
        4,
      );
      const grainOffset = entry.readUInt32LE(0) * SECTOR_BYTES;
      const compressedBytes = source
        .readExactly(grainOffset, GRAIN_MARKER_BYTES)
        .readUInt32LE(GRAIN_MARKER_SIZE_OFFSET);
      const compressedData = source.readExactly(grainOffset + GRAIN_MARKER_BYTES, compressedBytes);
      return inflateSync(compressedData, { maxOutputLength: grainBytes });
    });

    let allocatedBytes = 0;
    const mappedDisk = mapDisk(container, sizeBytes, (disk) => {
      for (let tableIndex = 0; tableIndex < grainDirectory.length / 4; tableIndex++) {
        if (getGrainTableOffset(tableIndex) === 0) continue;
        const grainTable = source.readExactly(getGrainTableOffset(tableIndex), 4 * grainsPerTable);
        for (let entryIndex = 0; entryIndex < grainsPerTable; entryIndex++) {
          const [grainOffset, diskOffset] = [
            grainTable.readUInt32LE(4 * entryIndex) * SECTOR_BYTES,
            (tableIndex * grainsPerTable + entryIndex) * grainBytes,
          ];
          // A grain table entry of 0 means an unallocated grain, and 1 means a zeroed grain.
          if (grainOffset > 0) allocatedBytes += grainBytes;
          if (grainOffset <= SECTOR_BYTES) continue;
          if (header.readUInt32LE(HEADER_OFFSETS.flags) & FLAG_COMPRESSED && grainOffset < source.size)
            disk.mapRange(diskOffset, decompressedGrains, diskOffset, grainBytes);
          else disk.mapRange(diskOffset, source, grainOffset, grainBytes);
        }
      }
    });
    // The descriptor of a split disk is a separate file. Without it, an unallocated grain may be zeros or a parent's
    // data.
    if (parentCid === undefined && allocatedBytes < sizeBytes) {
      const message =
        'This is one extent of a split VMDK disk, whose other data may be in a parent disk. Run "qemu-img convert" on its descriptor file and upload the result.';
      throw new ExtractionError('unsupported', message, 'backing_file');
    }
    return mappedDisk;
  },
});

/** Returns the `key = value` lines of the embedded descriptor. */
function readDescriptor(source: ByteSource, header: Buffer): Map<string, string> {
  const bytes = source.read(
    readUInt64LE(header, HEADER_OFFSETS.descriptorOffset) * SECTOR_BYTES,
    Math.min(MiB, readUInt64LE(header, HEADER_OFFSETS.descriptorSize) * SECTOR_BYTES),
  );
  const lines = truncateAtNul(bytes)
    .toString()
    .matchAll(/^[ \t]*([\w.]+)[ \t]*=[ \t]*"?([^"\r\n]*)/gm);
  return new Map(lines.map(([, key = '', value = '']) => [key, value.trim()]));
}
