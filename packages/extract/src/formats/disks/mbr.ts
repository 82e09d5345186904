import { isBlank } from '../../bytes/blank-ranges.ts';
import type { ByteSource } from '../../bytes/source.ts';
import type { Container } from '../../container.ts';
import { ExtractionError, toExtractionError } from '../../errors.ts';
import { defineMagic, type Format } from '../../format.ts';
import { toHex } from '../../metadata.ts';
import { addPartitions, type DiskRegion } from './partitions.ts';

const SECTOR_BYTES = 512;
const BOOT_CODE_BYTES = 440;
export const PARTITION_TABLE_OFFSET = 446;
const ENTRY_BYTES = 16;
const ENTRY_INDEXES = [0, 1, 2, 3];
const ENTRY_OFFSETS = { bootFlag: 0, type: 4, firstLba: 8, sectorCount: 12 };
const VALID_BOOT_FLAGS = [0, 0x80];
const BOOT_SIGNATURE_OFFSET = 510;
const FIRST_LOGICAL_PARTITION_NUMBER = 5;
const EXTENDED_TYPES = [0x05, 0x0f, 0x85];
const MAX_LOGICAL_PARTITIONS = 1024;

type MbrEntry = ReturnType<typeof parseMbrEntries>[number];

export const hasBootSignature = (sector: Buffer) => sector.readUInt16BE(BOOT_SIGNATURE_OFFSET) === 0x55aa;

/** Returns the used partition entries. `type` only identifies extended partitions; formats are detected by content. */
export function parseMbrEntries(sector: Buffer) {
  return ENTRY_INDEXES.map((index) => {
    const entryOffset = PARTITION_TABLE_OFFSET + ENTRY_BYTES * index;
    return {
      index,
      bootFlag: sector.readUInt8(entryOffset + ENTRY_OFFSETS.bootFlag),
      type: sector.readUInt8(entryOffset + ENTRY_OFFSETS.type),
      start: sector.readUInt32LE(entryOffset + ENTRY_OFFSETS.firstLba) * SECTOR_BYTES,
      size: sector.readUInt32LE(entryOffset + ENTRY_OFFSETS.sectorCount) * SECTOR_BYTES,
    };
  }).filter(({ start, size }) => start > 0 && size > 0);
}

/**
 * Adds the boot code as a member, and the disk signature as a header field. `entries` are the partition entries that do
 * not become volumes. They are also recorded as header fields.
 */
export function addBootSector(disk: ByteSource, entries: MbrEntry[], container: Container): void {
  const sector = disk.readExactly(0, SECTOR_BYTES);
  if (!isBlank(sector.subarray(0, BOOT_CODE_BYTES))) {
    container.addMember('boot-code', { type: 'file', source: disk.slice(0, BOOT_CODE_BYTES) });
  }
  const reserved = sector.readUInt16LE(BOOT_CODE_BYTES + 4);
  container.addHeader('mbr', {
    disk_signature: toHex(sector.readUInt32LE(BOOT_CODE_BYTES)),
    reserved: reserved === 0 ? undefined : toHex(reserved),
  });
  for (const entry of entries) {
    container.addHeader(`mbr.partition${entry.index + 1}`, {
      ...getEntryFields(entry),
      start_bytes: entry.start,
      size_bytes: entry.size,
    });
  }
}

const getEntryFields = ({ type, bootFlag }: MbrEntry) => ({ type: toHex(type), boot_flag: toHex(bootFlag) });
const isExtended = ({ type }: MbrEntry) => EXTENDED_TYPES.includes(type);

function toRegion(entry: MbrEntry, partitionNumber: number, tableOffset = 0): DiskRegion {
  return {
    start: tableOffset + entry.start,
    size: entry.size,
    partition: { number: partitionNumber, fields: getEntryFields(entry) },
  };
}

export const mbrFormat: Format = {
  name: 'mbr',
  description: {
    title: 'MBR',
    category: 'disk',
    supported:
      'Primary and logical partitions at any alignment, with 512-byte sectors. Type bytes do not select a reader',
  },
  magics: [defineMagic([0x55, 0xaa], BOOT_SIGNATURE_OFFSET)],
  // A file system's boot sector has the same signature, with code or text where the boot flags would be.
  probe: (source, head) =>
    ENTRY_INDEXES.every((index) =>
      VALID_BOOT_FLAGS.includes(head.readUInt8(PARTITION_TABLE_OFFSET + ENTRY_BYTES * index)),
    ) && parseMbrEntries(head).some(({ type, start }) => type !== 0 && start < source.size),
  extract(source, container) {
    const entries = parseMbrEntries(source.readExactly(0, SECTOR_BYTES));
    addBootSector(source, entries.filter(isExtended), container);
    const regions: DiskRegion[] = [{ start: 0, size: SECTOR_BYTES }];
    let logicalPartitionNumber = FIRST_LOGICAL_PARTITION_NUMBER;
    for (const entry of entries) {
      if (!isExtended(entry)) {
        regions.push(toRegion(entry, entry.index + 1));
        continue;
      }
      try {
        for (const { offset, logicalEntries } of readExtendedBootRecords(source, entry.start)) {
          // The bytes before the partition table can hold boot code, and belong to the preceding gap.
          regions.push({ start: offset + PARTITION_TABLE_OFFSET, size: SECTOR_BYTES - PARTITION_TABLE_OFFSET });
          regions.push(
            ...logicalEntries.map((logicalEntry) => toRegion(logicalEntry, logicalPartitionNumber++, offset)),
          );
        }
      } catch (error) {
        container.recordError(toExtractionError(error));
      }
    }
    addPartitions('mbr', source, regions, container);
  },
};

/** Follows the EBR chain. A logical partition's start is relative to its EBR, and the next EBR's to `extendedStart`. */
function* readExtendedBootRecords(disk: ByteSource, extendedStart: number) {
  const visitedOffsets = new Set<number>();
  for (let offset: number | undefined = extendedStart; offset !== undefined;) {
    if (visitedOffsets.has(offset) || visitedOffsets.size >= MAX_LOGICAL_PARTITIONS) {
      throw new ExtractionError(
        'damaged',
        `The chain of extended boot records is cyclic at byte ${offset}, or has more than ${MAX_LOGICAL_PARTITIONS} records.`,
        'cycle',
      );
    }
    visitedOffsets.add(offset);
    const ebr = disk.readExactly(offset, SECTOR_BYTES);
    if (!hasBootSignature(ebr)) {
      throw new ExtractionError('damaged', `The extended boot record at byte ${offset} has no boot signature.`);
    }
    const entries = parseMbrEntries(ebr);
    yield { offset, logicalEntries: entries.filter((entry) => !isExtended(entry)) };
    const nextEbrEntry = entries.find(isExtended);
    offset = nextEbrEntry && extendedStart + nextEbrEntry.start;
  }
}
