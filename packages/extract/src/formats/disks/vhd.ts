import { alignUp, readUInt64BE } from '../../bytes/binary-fields.ts';
import { defineMagic } from '../../format.ts';
import { formatUuid } from '../shared/header-fields.ts';
import { createBackingFileError, defineVirtualDisk, mapDisk } from './virtual-disk.ts';

const SECTOR_BYTES = 512;
const DISK_TYPES = { dynamic: 3, differencing: 4 };
const FORMAT_VERSION = 0x10000;
const UNALLOCATED_BLOCK = 0xffffffff;
/** A dynamic disk has a copy of the footer at offset 0. */
const FOOTER_OFFSETS = { formatVersion: 12, dataOffset: 16, currentSize: 48, diskType: 60, uniqueId: 68 };
const DYNAMIC_HEADER_BYTES = 1024;
const DYNAMIC_HEADER_OFFSETS = { tableOffset: 16, maxTableEntries: 28, blockSize: 32 };

/** A fixed VHD is a raw disk with a footer, and needs no reader. */
export const vhdFormat = defineVirtualDisk({
  name: 'vhd',
  description: {
    title: 'VHD',
    category: 'disk',
    supported: 'Dynamic disks. A fixed disk is a raw disk, with its footer in the last gap',
    unsupported: 'Differencing disks',
  },
  magics: [defineMagic('conectix')],
  probe: (_source, head) =>
    head.readUInt32BE(FOOTER_OFFSETS.formatVersion) === FORMAT_VERSION &&
    Object.values(DISK_TYPES).includes(head.readUInt32BE(FOOTER_OFFSETS.diskType)),
  readDisk(source, container) {
    const footer = source.readExactly(0, SECTOR_BYTES);
    if (footer.readUInt32BE(FOOTER_OFFSETS.diskType) === DISK_TYPES.differencing) throw createBackingFileError();
    const sizeBytes = readUInt64BE(footer, FOOTER_OFFSETS.currentSize);
    const uuid = formatUuid(footer.subarray(FOOTER_OFFSETS.uniqueId, FOOTER_OFFSETS.uniqueId + 16));
    container.addHeader('vhd', { disk_bytes: sizeBytes, uuid });
    const dynamicHeader = source.readExactly(readUInt64BE(footer, FOOTER_OFFSETS.dataOffset), DYNAMIC_HEADER_BYTES);
    const allocationTable = source.readExactly(
      readUInt64BE(dynamicHeader, DYNAMIC_HEADER_OFFSETS.tableOffset),
      4 * dynamicHeader.readUInt32BE(DYNAMIC_HEADER_OFFSETS.maxTableEntries),
    );
    const blockBytes = dynamicHeader.readUInt32BE(DYNAMIC_HEADER_OFFSETS.blockSize);
    const bitmapBytes = alignUp(blockBytes / SECTOR_BYTES / 8, SECTOR_BYTES);
    return mapDisk(container, sizeBytes, (disk) => {
      for (let blockIndex = 0; blockIndex < allocationTable.length / 4; blockIndex++) {
        const blockSector = allocationTable.readUInt32BE(4 * blockIndex);
        if (blockSector !== UNALLOCATED_BLOCK)
          disk.mapRange(blockIndex * blockBytes, source, blockSector * SECTOR_BYTES + bitmapBytes, blockBytes);
      }
    });
  },
});
