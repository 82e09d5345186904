import { crc32 } from 'node:zlib';
import { MiB } from '@firmstack/model';
import { isAllZeros } from '@firmstack/runtime/zeros';
import { alignUp, readUInt64LE } from '../../bytes/binary-fields.ts';
import type { ByteSource } from '../../bytes/source.ts';
import { ExtractionError } from '../../errors.ts';
import { defineMagic, type Format } from '../../format.ts';
import { type HeaderFields, toHex } from '../../metadata.ts';
import { readGuid } from '../shared/header-fields.ts';
import { addBootSector, hasBootSignature, PARTITION_TABLE_OFFSET, parseMbrEntries } from './mbr.ts';
import { addPartitions, type DiskRegion } from './partitions.ts';

const SECTOR_SIZES = [512, 4096];
const PROTECTIVE_MBR_TYPE = 0xee;
const MBR_BYTES = 512;
const SIGNATURE = 'EFI PART';
const MIN_HEADER_BYTES = 92;
const MIN_ENTRY_BYTES = 128;
const MAX_ENTRY_ARRAY_BYTES = 4 * MiB;
const HEADER_OFFSETS = {
  headerSize: 12,
  headerCrc: 16,
  myLba: 24,
  alternateLba: 32,
  diskGuid: 56,
  entriesLba: 72,
  entryCount: 80,
  entrySize: 84,
  entriesCrc: 88,
};
const ENTRY_OFFSETS = { typeGuid: 0, uniqueGuid: 16, firstLba: 32, lastLba: 40, attributes: 48, name: 56 };

export const gptFormat: Format = {
  name: 'gpt',
  description: {
    title: 'GPT',
    category: 'disk',
    supported: '512-byte and 4096-byte sectors, and the backup table if the primary one is damaged',
  },
  magics: [
    ...SECTOR_SIZES.map((sectorBytes) => defineMagic(SIGNATURE, sectorBytes)),
    // The start of a protective MBR entry: the boot flag, the CHS address of LBA 1 and the type.
    defineMagic([0, 0, 2, 0, PROTECTIVE_MBR_TYPE], PARTITION_TABLE_OFFSET),
  ],
  isScannable: true,
  probe(source, head) {
    // A disk that was repartitioned with an MBR can keep a stale GPT.
    const entries = listMbrEntries(head);
    if (entries.length > 0 && !entries.some(({ type }) => type === PROTECTIVE_MBR_TYPE)) return false;
    return findPartitionTable(source) !== undefined;
  },
  extract(source, container) {
    const table = findPartitionTable(source);
    if (!table) throw new ExtractionError('damaged', 'Both copies of the partition table are damaged.');
    if (table.isBackup) container.addWarning('backup_table', 'The partition table is damaged, so its backup was read.');
    // A standard protective entry is derived from the disk size. Only hybrid and bootable entries are reported.
    const entries = listMbrEntries(source.read(0, MBR_BYTES)).filter(
      ({ type, bootFlag }) => type !== PROTECTIVE_MBR_TYPE || bootFlag,
    );
    addBootSector(source, entries, container);
    container.addHeader('gpt', table.fields);
    addPartitions('gpt', source, table.regions, container);
  },
};

const listMbrEntries = (mbr: Buffer) => (hasBootSignature(mbr) ? parseMbrEntries(mbr) : []);

function findPartitionTable(disk: ByteSource) {
  for (const isBackup of [false, true]) {
    for (const sectorBytes of SECTOR_SIZES) {
      const table = readPartitionTable(disk, sectorBytes, isBackup ? Math.floor(disk.size / sectorBytes) - 1 : 1);
      if (table) return { ...table, isBackup };
    }
  }
  return undefined;
}

function readPartitionTable(
  disk: ByteSource,
  sectorBytes: number,
  lba: number,
): { fields: HeaderFields; regions: DiskRegion[] } | undefined {
  const header = disk.read(Math.max(0, lba) * sectorBytes, sectorBytes);
  if (header.length < MIN_HEADER_BYTES || header.toString('latin1', 0, SIGNATURE.length) !== SIGNATURE) return;
  if (readUInt64LE(header, HEADER_OFFSETS.myLba) !== lba) return;
  const expectedCrc = header.readUInt32LE(HEADER_OFFSETS.headerCrc);
  header.writeUInt32LE(0, HEADER_OFFSETS.headerCrc);
  if (crc32(header.subarray(0, header.readUInt32LE(HEADER_OFFSETS.headerSize))) !== expectedCrc) return;
  const entriesOffset = readUInt64LE(header, HEADER_OFFSETS.entriesLba) * sectorBytes;
  const entryBytes = header.readUInt32LE(HEADER_OFFSETS.entrySize);
  const entryCount = header.readUInt32LE(HEADER_OFFSETS.entryCount);
  const entryArray = disk.read(entriesOffset, Math.min(entryCount * entryBytes, MAX_ENTRY_ARRAY_BYTES));
  if (entryBytes < MIN_ENTRY_BYTES || crc32(entryArray) !== header.readUInt32LE(HEADER_OFFSETS.entriesCrc)) return;

  const entryArrayBytes = alignUp(entryArray.length, sectorBytes);
  const backupOffset = Math.max(lba, readUInt64LE(header, HEADER_OFFSETS.alternateLba)) * sectorBytes;
  const regions: DiskRegion[] = [
    { start: 0, size: MBR_BYTES },
    { start: sectorBytes, size: sectorBytes },
    { start: lba === 1 ? entriesOffset : 2 * sectorBytes, size: entryArrayBytes },
    { start: Math.max(0, backupOffset - entryArrayBytes), size: entryArrayBytes + sectorBytes },
  ];
  for (let entryOffset = 0; entryOffset + entryBytes <= entryArray.length; entryOffset += entryBytes) {
    const entry = entryArray.subarray(entryOffset, entryOffset + entryBytes);
    const [firstLba, lastLba] = [
      readUInt64LE(entry, ENTRY_OFFSETS.firstLba),
      readUInt64LE(entry, ENTRY_OFFSETS.lastLba),
    ];
    const isUnused = isAllZeros(entry.subarray(ENTRY_OFFSETS.typeGuid, ENTRY_OFFSETS.uniqueGuid));
    if (isUnused || lastLba < firstLba) continue;
    const partition = { number: entryOffset / entryBytes + 1, fields: readPartitionFields(entry) };
    regions.push({ partition, start: firstLba * sectorBytes, size: (lastLba - firstLba + 1) * sectorBytes });
  }
  return { fields: { disk_guid: readGuid(header, HEADER_OFFSETS.diskGuid), sector_bytes: sectorBytes }, regions };
}

function readPartitionFields(entry: Buffer): HeaderFields {
  return {
    name: entry.toString('utf16le', ENTRY_OFFSETS.name, MIN_ENTRY_BYTES).replace(/\0+$/, '') || undefined,
    type: readGuid(entry, ENTRY_OFFSETS.typeGuid),
    guid: readGuid(entry, ENTRY_OFFSETS.uniqueGuid),
    attributes: toHex(entry.readBigUInt64LE(ENTRY_OFFSETS.attributes)),
  };
}
