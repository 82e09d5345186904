import { KiB } from '@firmstack/model';
import type { ByteSource } from '../../../bytes/source.ts';
import { decodeZlibBlock } from '../../../codecs/block-decoders.ts';
import { type Container, createUnixMember, type Member } from '../../../container.ts';
import { ExtractionError } from '../../../errors.ts';
import { defineMagic, type Format } from '../../../format.ts';
import { readWith7zz } from '../../archives/seven-zip.ts';
import { BlockQueue } from '../../shared/block-queue.ts';
import { setDeclaredLength } from '../../shared/declared-length.ts';
import { createErrorExtent, createStoredExtent, type FileExtent } from '../../shared/file-extents.ts';
import { trimTextField } from '../../shared/header-fields.ts';
import { createLinuxMember, type DirectoryEntry, type Inode, InodeTree } from '../../shared/inode-tree.ts';
import { addBootImages } from './el-torito.ts';
import {
  type DirectoryRecord,
  parseDirectoryRecord,
  parseLinkTarget,
  readDirectoryRecords,
  readRockRidgeEntries,
  SECTOR_BYTES,
} from './records.ts';

const DESCRIPTORS_OFFSET = 32 * KiB;
const DESCRIPTOR_TYPES = { bootRecord: 0, primary: 1, supplementary: 2 };
/** Field offsets in the volume descriptors. `bootCatalogSector` is in the boot record. */
const DESCRIPTOR_FIELD_OFFSETS = { bootCatalogSector: 71, sectorCount: 80, logicalBlockSize: 128, rootRecord: 156 };
const ZISOFS_HEADER_BYTES = 16;
const ZISOFS_MAGIC = '37e45396c9dbd607';

type NameFormat = 'rock-ridge' | 'joliet' | 'plain';
/** The bodies of Rock Ridge entries, by signature. */
type RockRidgeEntries = Map<string, Buffer[]>;

/** A directory's id is its extent offset, so that cycles are detected. A file's id is its inode object. */
type InodeId = number | Inode<InodeId>;

function findVolumeDescriptors(bytes: Buffer) {
  const sectors = Array.from({ length: 16 }, (_, index) => bytes.subarray(DESCRIPTORS_OFFSET + index * SECTOR_BYTES));
  const filterByIdentifier = (pattern: RegExp) =>
    sectors.filter((sector) => pattern.test(sector.toString('latin1', 1, 6)));
  const filterByType = (type: number) => filterByIdentifier(/CD001/).filter((sector) => sector[0] === type);
  return {
    primary: filterByType(DESCRIPTOR_TYPES.primary)[0],
    // The escape sequences of Joliet select UCS-2 level 1, 2 or 3.
    joliet: filterByType(DESCRIPTOR_TYPES.supplementary).find((sector) =>
      /^%\/[@CE]/.test(sector.toString('latin1', 88, 91)),
    ),
    bootRecord: filterByType(DESCRIPTOR_TYPES.bootRecord).find(
      (sector) => sector.toString('latin1', 7, 16) === 'EL TORITO',
    ),
    hasUdf: filterByIdentifier(/NSR0[23]/).length > 0,
  };
}

export const udfFormat: Format = {
  name: 'udf',
  description: {
    title: 'UDF',
    category: 'filesystem',
    supported: 'Files and directories, through 7-Zip',
  },
  magics: [defineMagic('\0BEA01\x01', DESCRIPTORS_OFFSET)],
  probe: (_source, head) => findVolumeDescriptors(head).hasUdf,
  extract: (source, container) => readWith7zz('udf', source, container),
};

export const isoFormat: Format = {
  name: 'iso',
  description: {
    title: 'ISO 9660',
    category: 'filesystem',
    supported:
      'Rock Ridge, Joliet, zisofs and El Torito boot images. A disc with UDF and without Rock Ridge is read as UDF',
    unsupported: 'Interleaved files and zisofs 2',
  },
  magics: [defineMagic('\x01CD001\x01', DESCRIPTORS_OFFSET), defineMagic('\0CD001\x01', DESCRIPTORS_OFFSET)],
  isScannable: true,
  probe: (_source, head) =>
    findVolumeDescriptors(head).primary?.readUInt16LE(DESCRIPTOR_FIELD_OFFSETS.logicalBlockSize) === SECTOR_BYTES,
  async extract(source, container) {
    const { primary, joliet, bootRecord, hasUdf } = findVolumeDescriptors(source.read(0, 2 * DESCRIPTORS_OFFSET));
    if (!primary) return;
    const sizeBytes = primary.readUInt32LE(DESCRIPTOR_FIELD_OFFSETS.sectorCount) * SECTOR_BYTES;
    setDeclaredLength(source, container, sizeBytes);
    addVolumeFields(primary, container);
    container.addNonMemberRange('[reserved]', source.slice(0, DESCRIPTORS_OFFSET));
    const getRootOffset = (descriptor: Buffer) =>
      parseDirectoryRecord(descriptor.subarray(DESCRIPTOR_FIELD_OFFSETS.rootRecord)).extentOffset;
    const [dotRecord] = readDirectoryRecords(source, getRootOffset(primary));
    const hasRockRidge = dotRecord?.systemUseArea.toString('latin1', 0, 2) === 'SP';
    // The ISO 9660 tree of a DVD may contain only a placeholder file, with the content in the UDF tree.
    if (hasUdf && !hasRockRidge) return readWith7zz('udf', source.slice(0, sizeBytes), container);
    const nameFormat = hasRockRidge ? 'rock-ridge' : joliet ? 'joliet' : 'plain';
    const reader = new IsoReader(source, nameFormat, new BlockQueue(container.tools));
    const tree = new InodeTree<InodeId>(container, (id) =>
      typeof id === 'number' ? reader.readDirectoryInode(id) : id,
    );
    await tree.addTree(getRootOffset(joliet && !hasRockRidge ? joliet : primary));
    if (bootRecord)
      addBootImages(
        source.slice(0, sizeBytes),
        bootRecord.readUInt32LE(DESCRIPTOR_FIELD_OFFSETS.bootCatalogSector) * SECTOR_BYTES,
        reader.extentOffsets,
        container,
      );
  },
};

function addVolumeFields(primaryDescriptor: Buffer, container: Container): void {
  const getText = (offset: number, length: number) =>
    trimTextField(primaryDescriptor.subarray(offset, offset + length));
  container.addHeader('iso', {
    system: getText(8, 32),
    label: getText(40, 32),
    volume_set: getText(190, 128),
    publisher: getText(318, 128),
    application: getText(574, 128),
    application_data: getText(883, 512),
  });
}

class IsoReader {
  /** The start offsets of the files and directories that have been read. */
  readonly extentOffsets = new Set<number>();
  readonly #source: ByteSource;
  readonly #nameFormat: NameFormat;
  readonly #blockQueue: BlockQueue;

  constructor(source: ByteSource, nameFormat: NameFormat, blockQueue: BlockQueue) {
    this.#source = source;
    this.#nameFormat = nameFormat;
    this.#blockQueue = blockQueue;
  }

  readDirectoryInode(extentOffset: number): Inode<InodeId> {
    this.extentOffsets.add(extentOffset);
    const [dotRecord] = readDirectoryRecords(this.#source, extentOffset);
    if (!dotRecord) throw new ExtractionError('damaged', `The directory at byte ${extentOffset} has no records.`);
    return {
      ...createMember(this.#readRockRidgeEntries(dotRecord)),
      type: 'directory',
      listChildren: () => this.#listChildren(extentOffset),
    };
  }

  #readRockRidgeEntries({ systemUseArea }: DirectoryRecord): RockRidgeEntries {
    return this.#nameFormat === 'rock-ridge' ? readRockRidgeEntries(this.#source, systemUseArea) : new Map();
  }

  *#listChildren(extentOffset: number): Generator<DirectoryEntry<InodeId>> {
    const pendingRecords: DirectoryRecord[] = [];
    for (const record of readDirectoryRecords(this.#source, extentOffset)) {
      // The one-byte names 0x00 and 0x01 mean `.` and `..`.
      if (record.name.length === 1 && record.name.readUInt8(0) <= 1) continue;
      pendingRecords.push(record);
      if (record.hasNextExtent) continue;
      const records = pendingRecords.splice(0);
      const rockRidgeEntries = this.#readRockRidgeEntries(record);
      // Rock Ridge relocates deeply nested directories. `RE` marks one, and `CL` links to it from its original parent.
      if (rockRidgeEntries.has('RE')) continue;
      const childLink = rockRidgeEntries.get('CL')?.[0];
      const name = this.#decodeName(record, rockRidgeEntries.get('NM'));
      if (childLink) yield [name, childLink.readUInt32LE(0) * SECTOR_BYTES];
      else yield [name, record.isDirectory ? record.extentOffset : this.#readFileInode(records, rockRidgeEntries)];
    }
  }

  #decodeName({ name }: DirectoryRecord, alternateNameParts: Buffer[] | undefined): Buffer {
    if (alternateNameParts) return Buffer.concat(alternateNameParts.map((body) => body.subarray(1)));
    if (this.#nameFormat === 'joliet')
      return Buffer.from(new TextDecoder('utf-16be').decode(name).replace(/;\d+$/, ''));
    return Buffer.from(name.toString('latin1').replace(/\.?;\d+$/, ''), 'latin1');
  }

  #readFileInode(records: DirectoryRecord[], rockRidgeEntries: RockRidgeEntries): Inode<InodeId> {
    const member = createMember(rockRidgeEntries);
    if (member.type === 'symlink') return { ...member, linkTarget: parseLinkTarget(rockRidgeEntries.get('SL') ?? []) };
    if (member.type !== 'file') return member;
    if (records.some(({ isInterleaved }) => isInterleaved)) {
      return { ...member, error: new ExtractionError('unsupported', 'Interleaved files are not supported.') };
    }
    let size = 0;
    const extents = records.map((record) => {
      if (record.size > 0) this.extentOffsets.add(record.extentOffset);
      size += record.size;
      return createStoredExtent(this.#source, record.extentOffset, size - record.size, record.size);
    });
    const zisofsEntry = rockRidgeEntries.get('ZF')?.[0];
    if (!zisofsEntry) return { ...member, size, extents };
    if (zisofsEntry.toString('latin1', 0, 2) !== 'pz') {
      return {
        ...member,
        error: new ExtractionError('unsupported', 'Compression with zisofs 2 is not supported.'),
      };
    }
    const uncompressedSize = zisofsEntry.readUInt32LE(4);
    return {
      ...member,
      size: uncompressedSize,
      extents: this.#readZisofsExtents(records[0]?.extentOffset ?? 0, uncompressedSize, zisofsEntry.readUInt8(3)),
    };
  }

  /** A zisofs file is a header, the block pointers and the blocks. A block of length 0 is a hole. */
  #readZisofsExtents(extentOffset: number, size: number, blockSizeLog2: number): FileExtent[] {
    const blockBytes = 2 ** Math.min(17, Math.max(15, blockSizeLog2));
    const blockCount = Math.ceil(size / blockBytes);
    const headerBytes = ZISOFS_HEADER_BYTES + 4 * (blockCount + 1);
    const header = this.#source.read(extentOffset, headerBytes);
    if (header.length < headerBytes) return [createStoredExtent(this.#source, this.#source.size, 0, size)];
    if (header.toString('hex', 0, 8) !== ZISOFS_MAGIC)
      return [createErrorExtent(0, new ExtractionError('damaged', 'The zisofs header has an invalid magic.'))];
    return Array.from({ length: blockCount }, (_, index) => index).flatMap((index) => {
      const pointerOffset = ZISOFS_HEADER_BYTES + 4 * index;
      const [blockStart, blockEnd] = [header.readUInt32LE(pointerOffset), header.readUInt32LE(pointerOffset + 4)];
      const [offset, length] = [index * blockBytes, Math.min(blockBytes, size - index * blockBytes)];
      const readCompressed = () =>
        this.#source.readExactly(extentOffset + blockStart, Math.min(blockEnd - blockStart, 2 * blockBytes));
      return blockStart === blockEnd
        ? []
        : {
            offset,
            length,
            sourceOffset: 0,
            loadSource: this.#blockQueue.enqueueFixedSizeBlock(decodeZlibBlock, readCompressed, length),
          };
    });
  }
}

function createMember(rockRidgeEntries: RockRidgeEntries): Member {
  const [posixEntry, deviceEntry] = [rockRidgeEntries.get('PX')?.[0], rockRidgeEntries.get('PN')?.[0]];
  if (!posixEntry) return { type: 'file' };
  const [mode, uid, gid] = [posixEntry.readUInt32LE(0), posixEntry.readUInt32LE(16), posixEntry.readUInt32LE(24)];
  const [deviceHigh, deviceLow] = deviceEntry ? [deviceEntry.readUInt32LE(0), deviceEntry.readUInt32LE(8)] : [0, 0];
  // Some writers store the major and the minor number in `PN`, and others the two halves of one device number.
  return deviceHigh === 0
    ? createLinuxMember(mode, uid, gid, deviceLow)
    : { ...createUnixMember(mode, deviceHigh, deviceLow), uid, gid };
}
