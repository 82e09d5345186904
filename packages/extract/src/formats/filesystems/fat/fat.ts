import { alignUp } from '../../../bytes/binary-fields.ts';
import { MappedSource } from '../../../bytes/mapped-source.ts';
import type { ByteSource } from '../../../bytes/source.ts';
import type { Container } from '../../../container.ts';
import { defineMagic, type Format } from '../../../format.ts';
import { setDeclaredLength } from '../../shared/declared-length.ts';
import { addDirectoryTree, type DirectoryLink } from '../../shared/directory-walk.ts';
import { hashUnlessBlank, trimTextField } from '../../shared/header-fields.ts';
import {
  AllocationTable,
  type ClusterChain,
  DIRECTORY_ENTRY_BYTES,
  type Geometry,
  isEmptyBootSector,
  readDirectoryEntries,
} from './allocation-table.ts';

const ATTRIBUTES = { label: 0x08, directory: 0x10, longName: 0x0f };
// Field offsets in the boot sector and in a short directory entry.
// biome-ignore format: one structure
const BOOT_SECTOR_OFFSETS = {
  bytesPerSector: 11, sectorsPerCluster: 13, reservedSectorCount: 14, tableCount: 16, rootEntryCount: 17,
  sectorCount16: 19, media: 21, tableSectors16: 22, sectorCount32: 32, tableSectors32: 36, extendedFlags: 40,
  rootCluster: 44, fsInfoSector: 48, backupSector: 50, bootCode16: 62, bootCode32: 90, signature: 510,
};
const ENTRY_OFFSETS = { attributes: 11, caseFlags: 12, firstClusterHigh: 20, firstCluster: 26, size: 28 };
const ATTRIBUTES_MASK = 0x3f;
/** The first byte of the `.` and `..` entries. */
const DOT_BYTE = 0x2e;
const SHORT_NAME_BYTES = 11;
const LOWERCASE_FLAGS = { base: 0x08, extension: 0x10 };
/** Set in the ordinal of the long name entry with the last part of the name, which is stored first. */
const LAST_LONG_ENTRY_FLAG = 0x40;
const LONG_ENTRY_ORDINAL_MASK = 0x1f;
const LONG_ENTRY_CHECKSUM_OFFSET = 13;
/** The first byte of a deleted entry. A name that starts with this byte is stored with `ESCAPED_DELETED_MARKER`. */
const DELETED_MARKER = 0xe5;
const ESCAPED_DELETED_MARKER = 0x05;
/** Set in FAT32's extended flags if only the table whose index is in the low 4 bits is active. */
const MIRRORING_DISABLED_FLAG = 0x80;
const MIN_FAT16_CLUSTERS = 4085;

export const fatFormat: Format = {
  name: 'fat',
  description: {
    title: 'FAT12, FAT16, FAT32',
    category: 'filesystem',
    supported: 'Long names. Non-ASCII bytes of a short name are kept unchanged',
  },
  magics: [defineMagic([0x55, 0xaa], 510), defineMagic('FAT1', 54), defineMagic('FAT32', 82)],
  isScannable: true,
  probe(source, head) {
    const layout = parseLayout(head);
    // A table starts with a media byte (at least 0xf0) and 0xff. This check rejects a backup boot sector.
    const tableHead = layout && source.readExactly(layout.tableOffset, 2);
    return (
      !!layout &&
      !!tableHead &&
      tableHead.readUInt16LE(0) >= 0xfff0 &&
      `fat${layout.entryBits === 28 ? 32 : layout.entryBits}`
    );
  },
  extract(source, container) {
    const bootSector = source.readExactly(0, 512);
    const layout = parseLayout(bootSector);
    if (!layout) return;
    setDeclaredLength(source, container, layout.sizeBytes);
    const table = new AllocationTable(source, layout);
    const isFat32 = layout.entryBits === 28;
    const rootCluster = isFat32 ? bootSector.readUInt32LE(BOOT_SECTOR_OFFSETS.rootCluster) : 0;
    const rootChain = isFat32 ? table.mapChain(rootCluster) : mapFixedRoot(source, layout);
    addBootSectors(source, bootSector, isFat32, container);
    const onLabel = (label: Buffer) => container.addHeader('fat', { label: trimTextField(label) });
    addDirectoryTree(
      container,
      rootCluster,
      listDirectoryLinks(table, isFat32, () => rootChain, onLabel),
    );
  },
};

interface Layout extends Geometry {
  /** The offset of the fixed-size root directory of FAT12 and FAT16. */
  rootOffset: number;
  sizeBytes: number;
}

function mapFixedRoot(volume: ByteSource, { rootOffset, dataOffset }: Layout): ClusterChain {
  const source = new MappedSource(dataOffset - rootOffset);
  source.mapRange(0, volume, rootOffset, source.size);
  return { source };
}

/**
 * Adds the boot sector's fields and the reserved sectors, which can contain a boot loader. Omits FAT32's free-space
 * counters and backup sectors.
 */
function addBootSectors(source: ByteSource, bootSector: Buffer, isFat32: boolean, container: Container): void {
  const bootCodeOffset = isFat32 ? BOOT_SECTOR_OFFSETS.bootCode32 : BOOT_SECTOR_OFFSETS.bootCode16;
  const bootCode = hashUnlessBlank(bootSector.subarray(bootCodeOffset, BOOT_SECTOR_OFFSETS.signature));
  container.addHeader('fat', { oem_name: trimTextField(bootSector.subarray(3, 11)), boot_code: bootCode });
  const sectorBytes = bootSector.readUInt16LE(BOOT_SECTOR_OFFSETS.bytesPerSector);
  const reservedSectorCount = bootSector.readUInt16LE(BOOT_SECTOR_OFFSETS.reservedSectorCount);
  const fsInfoSector = isFat32 ? bootSector.readUInt16LE(BOOT_SECTOR_OFFSETS.fsInfoSector) : 0;
  const backupSector = isFat32 ? bootSector.readUInt16LE(BOOT_SECTOR_OFFSETS.backupSector) : 0;
  const view = new MappedSource(reservedSectorCount * sectorBytes);
  for (let sector = 1; sector < reservedSectorCount; sector++) {
    const offset = sector * sectorBytes;
    if (sector === fsInfoSector || sector === backupSector || sector === backupSector + fsInfoSector) continue;
    if (!isEmptyBootSector(source.read(offset, sectorBytes))) view.mapRange(offset, source, offset, sectorBytes);
  }
  container.addNonMemberRange('[reserved]', view);
}

function parseLayout(bootSector: Buffer): Layout | undefined {
  const sectorBytes = bootSector.readUInt16LE(BOOT_SECTOR_OFFSETS.bytesPerSector);
  const sectorsPerCluster = bootSector.readUInt8(BOOT_SECTOR_OFFSETS.sectorsPerCluster);
  const reservedSectorCount = bootSector.readUInt16LE(BOOT_SECTOR_OFFSETS.reservedSectorCount);
  const tableCount = bootSector.readUInt8(BOOT_SECTOR_OFFSETS.tableCount);
  const areSizesAndMediaValid =
    [512, 1024, 2048, 4096].includes(sectorBytes) &&
    Number.isInteger(Math.log2(sectorsPerCluster)) &&
    bootSector.readUInt8(BOOT_SECTOR_OFFSETS.media) >= 0xf0;
  if (!areSizesAndMediaValid || reservedSectorCount === 0 || tableCount === 0 || tableCount > 4) return undefined;
  const tableSectors16 = bootSector.readUInt16LE(BOOT_SECTOR_OFFSETS.tableSectors16);
  // As in Linux, a 16-bit table size of 0 means FAT32, regardless of the cluster count.
  const isFat32 = tableSectors16 === 0;
  const tableBytes =
    (isFat32 ? bootSector.readUInt32LE(BOOT_SECTOR_OFFSETS.tableSectors32) : tableSectors16) * sectorBytes;
  const flags = isFat32 ? bootSector.readUInt8(BOOT_SECTOR_OFFSETS.extendedFlags) : 0;
  const activeTableIndex = flags & MIRRORING_DISABLED_FLAG ? flags & 15 : 0;
  const rootOffset = reservedSectorCount * sectorBytes + tableCount * tableBytes;
  const rootBytes = bootSector.readUInt16LE(BOOT_SECTOR_OFFSETS.rootEntryCount) * DIRECTORY_ENTRY_BYTES;
  const dataOffset = rootOffset + alignUp(rootBytes, sectorBytes);
  const sectorCount =
    bootSector.readUInt16LE(BOOT_SECTOR_OFFSETS.sectorCount16) ||
    bootSector.readUInt32LE(BOOT_SECTOR_OFFSETS.sectorCount32);
  const sizeBytes = sectorCount * sectorBytes;
  const clusterBytes = sectorsPerCluster * sectorBytes;
  const clusterCount = Math.floor((sizeBytes - dataOffset) / clusterBytes);
  if (tableBytes === 0 || clusterCount < 1) return undefined;
  const entryBits = isFat32 ? 28 : clusterCount < MIN_FAT16_CLUSTERS ? 12 : 16;
  const tableOffset = reservedSectorCount * sectorBytes + activeTableIndex * tableBytes;
  return { tableOffset, entryBits, dataOffset, clusterBytes, clusterCount, rootOffset, sizeBytes };
}

function* listDirectoryLinks(
  table: AllocationTable,
  isFat32: boolean,
  mapDirectory: () => ClusterChain,
  onLabel?: (label: Buffer) => void,
): Generator<DirectoryLink> {
  let longNameEntries: Buffer[] = [];
  for (const entry of readDirectoryEntries(mapDirectory())) {
    const attributes = entry.readUInt8(ENTRY_OFFSETS.attributes);
    if (entry[0] !== DELETED_MARKER && (attributes & ATTRIBUTES_MASK) === ATTRIBUTES.longName) {
      if (entry.readUInt8(0) & LAST_LONG_ENTRY_FLAG) longNameEntries = [];
      longNameEntries.unshift(entry);
      continue;
    }
    const name = parseLongName(longNameEntries, entry) ?? parseShortName(entry);
    longNameEntries = [];
    if (entry[0] !== DELETED_MARKER && attributes & ATTRIBUTES.label) onLabel?.(entry.subarray(0, SHORT_NAME_BYTES));
    if (entry[0] === DELETED_MARKER || entry[0] === DOT_BYTE || attributes & ATTRIBUTES.label) continue;
    const firstCluster =
      entry.readUInt16LE(ENTRY_OFFSETS.firstCluster) +
      (isFat32 ? entry.readUInt16LE(ENTRY_OFFSETS.firstClusterHigh) * 65536 : 0);
    const size = entry.readUInt32LE(ENTRY_OFFSETS.size);
    if (attributes & ATTRIBUTES.directory) {
      const links = listDirectoryLinks(table, isFat32, () => table.mapChain(firstCluster));
      yield { name, id: firstCluster, isDirectory: true, readMember: () => ({ type: 'directory', links }) };
    } else {
      yield {
        name,
        isDirectory: false,
        readMember: () => ({ type: 'file', size, ...table.mapChain(firstCluster, size) }),
      };
    }
  }
}

/** Ignores stale entries, left by a system without long name support, whose checksum does not match the short name. */
function parseLongName(longNameEntries: Buffer[], shortEntry: Buffer): Buffer | undefined {
  const shortName = shortEntry.subarray(0, SHORT_NAME_BYTES);
  const checksum = shortName.reduce((sum, byte) => (((sum & 1) << 7) + (sum >> 1) + byte) & 0xff, 0);
  const isValid = longNameEntries.every(
    (entry, index) =>
      entry[LONG_ENTRY_CHECKSUM_OFFSET] === checksum && (entry.readUInt8(0) & LONG_ENTRY_ORDINAL_MASK) === index + 1,
  );
  if (!isValid) return undefined;
  const utf16Parts = longNameEntries.flatMap((entry) => [
    entry.subarray(1, 11),
    entry.subarray(14, 26),
    entry.subarray(28, 32),
  ]);
  const [text] = Buffer.concat(utf16Parts).toString('utf16le').split('\0');
  return text ? Buffer.from(text) : undefined;
}

/** The volume does not record its code page, so non-ASCII bytes are kept unchanged. */
function parseShortName(entry: Buffer): Buffer {
  const decodePart = (startOffset: number, endOffset: number, lowerCaseFlag: number) => {
    const text = entry.toString('latin1', startOffset, endOffset).replace(/ +$/, '');
    return entry.readUInt8(ENTRY_OFFSETS.caseFlags) & lowerCaseFlag
      ? text.replace(/[A-Z]/g, (letter) => letter.toLowerCase())
      : text;
  };
  const extension = decodePart(8, 11, LOWERCASE_FLAGS.extension);
  const name = Buffer.from(decodePart(0, 8, LOWERCASE_FLAGS.base) + (extension && `.${extension}`), 'latin1');
  if (name[0] === ESCAPED_DELETED_MARKER) name[0] = DELETED_MARKER;
  return name;
}
