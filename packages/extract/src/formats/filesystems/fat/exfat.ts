import { readUInt64LE } from '../../../bytes/binary-fields.ts';
import type { ByteSource } from '../../../bytes/source.ts';
import type { Container } from '../../../container.ts';
import { ExtractionError } from '../../../errors.ts';
import { defineMagic, type Format } from '../../../format.ts';
import { setDeclaredLength } from '../../shared/declared-length.ts';
import { addDirectoryTree, type DirectoryLink } from '../../shared/directory-walk.ts';
import { hashUnlessBlank } from '../../shared/header-fields.ts';
import { AllocationTable, type ClusterChain, isEmptyBootSector, readDirectoryEntries } from './allocation-table.ts';

const ENTRY_TYPES = { label: 0x83, file: 0x85, streamExtension: 0xc0, fileName: 0xc1 };
// Field offsets in the boot sector and in two types of directory entry.
// biome-ignore format: one structure
const BOOT_SECTOR_OFFSETS = {
  volumeLength: 72, fatOffset: 80, fatLength: 84, clusterHeapOffset: 88, clusterCount: 92, rootCluster: 96,
  volumeFlags: 106, bytesPerSectorShift: 108, sectorsPerClusterShift: 109, bootCode: 120, signature: 510,
};
const FILE_ENTRY_OFFSETS = { secondaryCount: 1, attributes: 4 };
const STREAM_ENTRY_OFFSETS = { flags: 1, nameLength: 3, validDataLength: 8, firstCluster: 20, dataLength: 24 };
const ATTRIBUTE_DIRECTORY = 0x10;
const FLAG_NO_FAT_CHAIN = 0x02;
const EXTENDED_BOOT_SECTORS = 8;
/** The boot sector, the extended boot sectors, and 3 sectors of parameters and checksums. A backup follows them. */
const BOOT_REGION_SECTORS = 12;

export const exfatFormat: Format = {
  name: 'exfat',
  description: {
    title: 'exFAT',
    category: 'filesystem',
    supported: 'Files and directories',
  },
  magics: [defineMagic('EXFAT   ', 3)],
  isScannable: true,
  probe(_source, head) {
    const sectorShift = head.readUInt8(BOOT_SECTOR_OFFSETS.bytesPerSectorShift);
    return (
      sectorShift >= 9 &&
      sectorShift <= 12 &&
      sectorShift + head.readUInt8(BOOT_SECTOR_OFFSETS.sectorsPerClusterShift) <= 25
    );
  },
  extract(source, container) {
    const bootSector = source.readExactly(0, 512);
    const sectorBytes = 2 ** bootSector.readUInt8(BOOT_SECTOR_OFFSETS.bytesPerSectorShift);
    setDeclaredLength(source, container, readUInt64LE(bootSector, BOOT_SECTOR_OFFSETS.volumeLength) * sectorBytes);
    const activeTableIndex = bootSector.readUInt8(BOOT_SECTOR_OFFSETS.volumeFlags) & 1;
    const table = new AllocationTable(source, {
      tableOffset:
        (bootSector.readUInt32LE(BOOT_SECTOR_OFFSETS.fatOffset) +
          activeTableIndex * bootSector.readUInt32LE(BOOT_SECTOR_OFFSETS.fatLength)) *
        sectorBytes,
      entryBits: 32,
      dataOffset: bootSector.readUInt32LE(BOOT_SECTOR_OFFSETS.clusterHeapOffset) * sectorBytes,
      clusterBytes: sectorBytes * 2 ** bootSector.readUInt8(BOOT_SECTOR_OFFSETS.sectorsPerClusterShift),
      clusterCount: bootSector.readUInt32LE(BOOT_SECTOR_OFFSETS.clusterCount),
    });
    const rootCluster = bootSector.readUInt32LE(BOOT_SECTOR_OFFSETS.rootCluster);
    addBootRegion(source, bootSector, sectorBytes, container);
    const onLabel = (label: string) => container.addHeader('exfat', { label: label || undefined });
    addDirectoryTree(container, rootCluster, listDirectoryLinks(table, table.mapChain(rootCluster), onLabel));
  },
};

function addBootRegion(source: ByteSource, bootSector: Buffer, sectorBytes: number, container: Container): void {
  const extendedSectors = [...source.slice(sectorBytes, EXTENDED_BOOT_SECTORS * sectorBytes).readChunks(sectorBytes)];
  const bootCode = Buffer.concat([
    bootSector.subarray(BOOT_SECTOR_OFFSETS.bootCode, BOOT_SECTOR_OFFSETS.signature),
    ...extendedSectors.filter((sector) => !isEmptyBootSector(sector)),
  ]);
  container.addHeader('exfat', { boot_code: hashUnlessBlank(bootCode) });
  const reservedArea = source.slice(0, bootSector.readUInt32LE(BOOT_SECTOR_OFFSETS.fatOffset) * sectorBytes);
  container.addNonMemberRange('[reserved]', reservedArea, 2 * BOOT_REGION_SECTORS * sectorBytes);
}

/** Each file has an entry set: a file entry, a stream extension entry, and one or more file name entries. */
function* listDirectoryLinks(
  table: AllocationTable,
  directory: ClusterChain,
  onLabel?: (label: string) => void,
): Generator<DirectoryLink> {
  let entrySet: Buffer[] = [];
  let isDamaged = false;
  for (const entry of readDirectoryEntries(directory)) {
    if (entry[0] === ENTRY_TYPES.label) onLabel?.(entry.toString('utf16le', 2, 2 + 2 * entry.readUInt8(1)));
    if (entry[0] === ENTRY_TYPES.file) {
      isDamaged ||= entrySet.length > 0;
      entrySet = [];
    } else if (entrySet.length === 0) {
      continue;
    }
    entrySet.push(entry);
    const [fileEntry, streamEntry] = entrySet;
    if (!fileEntry || !streamEntry || entrySet.length <= fileEntry.readUInt8(FILE_ENTRY_OFFSETS.secondaryCount))
      continue;
    if (streamEntry[0] === ENTRY_TYPES.streamExtension)
      yield createDirectoryLink(table, fileEntry, streamEntry, entrySet);
    else isDamaged = true;
    entrySet = [];
  }
  if (isDamaged || entrySet.length > 0)
    throw new ExtractionError('damaged', 'This directory has an invalid or incomplete entry set.');
}

function createDirectoryLink(
  table: AllocationTable,
  fileEntry: Buffer,
  streamEntry: Buffer,
  entrySet: Buffer[],
): DirectoryLink {
  const utf16Name = Buffer.concat(
    entrySet.filter((entry) => entry[0] === ENTRY_TYPES.fileName).map((entry) => entry.subarray(2)),
  );
  const name = Buffer.from(
    utf16Name.toString('utf16le', 0, 2 * streamEntry.readUInt8(STREAM_ENTRY_OFFSETS.nameLength)),
  );
  const [firstCluster, size] = [
    streamEntry.readUInt32LE(STREAM_ENTRY_OFFSETS.firstCluster),
    readUInt64LE(streamEntry, STREAM_ENTRY_OFFSETS.dataLength),
  ];
  const mapData = (length: number) =>
    streamEntry.readUInt8(STREAM_ENTRY_OFFSETS.flags) & FLAG_NO_FAT_CHAIN
      ? table.mapContiguous(firstCluster, length)
      : table.mapChain(firstCluster, length);
  if (fileEntry.readUInt8(FILE_ENTRY_OFFSETS.attributes) & ATTRIBUTE_DIRECTORY) {
    const readMember = () => ({ type: 'directory' as const, links: listDirectoryLinks(table, mapData(size)) });
    return { name, id: firstCluster || undefined, isDirectory: true, readMember };
  }
  const readMember = () => {
    // Space that was allocated but never written reads as zeros.
    const chain = mapData(Math.min(size, readUInt64LE(streamEntry, STREAM_ENTRY_OFFSETS.validDataLength)));
    if (!chain.source.isTruncated) chain.source.size = size;
    return { type: 'file' as const, size, ...chain };
  };
  return { name, isDirectory: false, readMember };
}
