import { KiB, MiB } from '@firmstack/model';
import { readUInt64LE } from '../../../bytes/binary-fields.ts';
import type { ByteSource } from '../../../bytes/source.ts';
import type { Container, Member } from '../../../container.ts';
import { ExtractionError, toExtractionError } from '../../../errors.ts';
import { defineMagic, type Format } from '../../../format.ts';
import { setDeclaredLength } from '../../shared/declared-length.ts';
import { addDirectoryTree, type DirectoryLink } from '../../shared/directory-walk.ts';
import { hashUnlessBlank } from '../../shared/header-fields.ts';
import {
  ATTRIBUTE_TYPES,
  type Attribute,
  getResidentValue,
  mapAttributeValue,
  parseFileRecord,
  RECORD_FLAGS,
  RECORD_HEADER_OFFSETS,
  type Volume,
} from './attributes.ts';

const VOLUME_RECORD = 3;
const ROOT_RECORD = 5;
const BOOT_FILE_BYTES = 8 * KiB;
/** Field offsets in the boot sector. */
const BOOT_SECTOR_OFFSETS = {
  bytesPerSector: 11,
  sectorsPerCluster: 13,
  sectorCount: 40,
  mftCluster: 48,
  clustersPerRecord: 64,
  bootCode: 84,
  signature: 510,
};
/** Field offsets in a `$FILE_NAME` attribute, which starts with the parent's file reference. */
const FILE_NAME_OFFSETS = { length: 64, namespace: 65, name: 66 };
/** A file reference is a record number of this size, followed by a sequence number. */
const RECORD_NUMBER_BYTES = 6;
/** Lower record numbers are reserved for metadata files. */
const FIRST_USER_RECORD = 16;
const NAMESPACE_DOS = 2;
const REPARSE_TAGS = { junction: 0xa0000003, symlink: 0xa000000c, dedup: 0x80000013, overlay: 0x80000017 };

interface ChildName {
  id: number;
  fileName: string;
}

export const ntfsFormat: Format = {
  name: 'ntfs',
  description: {
    title: 'NTFS',
    category: 'filesystem',
    supported: 'Sparse and LZNT1-compressed files, links, and alternate data streams as `name:stream`',
    unsupported: 'The log, CompactOS files and deduplicated files. EFS files are `locked`',
  },
  magics: [defineMagic('NTFS    ', 3)],
  isScannable: true,
  probe(_source, head) {
    const { clusterBytes, recordBytes } = parseGeometry(head);
    return clusterBytes >= 256 && clusterBytes <= 2 * MiB && [1024, 2048, 4096].includes(recordBytes);
  },
  extract(source, container) {
    const bootSector = source.readExactly(0, 512);
    const { clusterBytes, recordBytes } = parseGeometry(bootSector);
    // The sector count excludes the backup boot sector at the end of the volume.
    const sizeBytes =
      readUInt64LE(bootSector, BOOT_SECTOR_OFFSETS.sectorCount) *
      bootSector.readUInt16LE(BOOT_SECTOR_OFFSETS.bytesPerSector);
    setDeclaredLength(source, container, sizeBytes);
    container.setEndOffset(sizeBytes + bootSector.readUInt16LE(BOOT_SECTOR_OFFSETS.bytesPerSector));
    const mft = new MasterFileTable(
      { source, clusterBytes },
      readUInt64LE(bootSector, BOOT_SECTOR_OFFSETS.mftCluster) * clusterBytes,
      recordBytes,
    );
    const bootCode = Buffer.concat([
      bootSector.subarray(BOOT_SECTOR_OFFSETS.bootCode, BOOT_SECTOR_OFFSETS.signature),
      source.read(512, BOOT_FILE_BYTES - 512),
    ]);
    container.addHeader('ntfs', { boot_code: hashUnlessBlank(bootCode) });
    mft.scanRecords(container);
    addDirectoryTree(container, ROOT_RECORD, mft.listLinks(ROOT_RECORD));
  },
};

function parseGeometry(bootSector: Buffer) {
  // A negative value -n in either field means 2^n: sectors for a cluster, and bytes for a record.
  const [sectorsPerCluster, clustersPerRecord] = [
    bootSector.readUInt8(BOOT_SECTOR_OFFSETS.sectorsPerCluster),
    bootSector.readInt8(BOOT_SECTOR_OFFSETS.clustersPerRecord),
  ];
  const clusterBytes =
    bootSector.readUInt16LE(BOOT_SECTOR_OFFSETS.bytesPerSector) *
    (sectorsPerCluster > 128 ? 2 ** (256 - sectorsPerCluster) : sectorsPerCluster);
  return {
    clusterBytes,
    recordBytes: clustersPerRecord < 0 ? 2 ** -clustersPerRecord : clustersPerRecord * clusterBytes,
  };
}

const filterAttributes = (attributes: Attribute[], type: number, name = '') =>
  attributes.filter((attribute) => attribute.type === type && attribute.name === name);

/** The master file table (MFT). Each record refers to its parent, so the directory indexes need not be read. */
class MasterFileTable {
  readonly #volume: Volume;
  readonly #recordBytes: number;
  #recordSource: ByteSource;
  readonly #childrenByParent = new Map<number, ChildName[]>();
  /** The extension records, by base record, of files whose attributes do not fit in one record. */
  readonly #extensionIdsByBaseId = new Map<number, number[]>();
  readonly #directoryIds = new Set<number>();

  constructor(volume: Volume, mftOffset: number, recordBytes: number) {
    this.#volume = volume;
    this.#recordBytes = recordBytes;
    this.#recordSource = volume.source.slice(mftOffset);
  }

  scanRecords(container: Container): void {
    let declaredTableBytes = this.#mapTable();
    for (let id = 1; (id + 1) * this.#recordBytes <= this.#recordSource.size; id++) {
      try {
        const record = this.#recordSource.read(id * this.#recordBytes, this.#recordBytes);
        const attributes = parseFileRecord(record);
        if (!attributes) continue;
        const [labelAttribute] = id === VOLUME_RECORD ? filterAttributes(attributes, ATTRIBUTE_TYPES.volumeName) : [];
        if (labelAttribute)
          container.addHeader('ntfs', { label: getResidentValue(labelAttribute).toString('utf16le') || undefined });
        const isExtension = readUInt64LE(record, RECORD_HEADER_OFFSETS.baseRecord) !== 0;
        const baseId = isExtension ? record.readUIntLE(RECORD_HEADER_OFFSETS.baseRecord, RECORD_NUMBER_BYTES) : id;
        if (isExtension)
          this.#extensionIdsByBaseId.set(baseId, [...(this.#extensionIdsByBaseId.get(baseId) ?? []), id]);
        if (isExtension && baseId === 0) declaredTableBytes = this.#mapTable();
        if (record.readUInt16LE(RECORD_HEADER_OFFSETS.flags) & RECORD_FLAGS.directory) this.#directoryIds.add(id);
        if (baseId >= FIRST_USER_RECORD)
          for (const attribute of filterAttributes(attributes, ATTRIBUTE_TYPES.fileName))
            this.#addFileName(baseId, attribute);
      } catch (error) {
        container.recordError(toExtractionError(error));
      }
    }
    if (this.#recordSource.size < declaredTableBytes)
      container.recordError(new ExtractionError('truncated', 'Part of the master file table is missing.'));
  }

  /** Yields each alternate data stream as a sibling of its file, named `name:stream`. */
  *listLinks(directoryId: number): Generator<DirectoryLink> {
    for (const { id, fileName } of this.#childrenByParent.get(directoryId) ?? []) {
      const attributes = this.#readAttributes(id);
      const isDirectory = this.#directoryIds.has(id);
      yield { name: Buffer.from(fileName), id, isDirectory, readMember: () => this.#readMember(id, attributes) };
      const dataAttributes = attributes.filter(({ type }) => type === ATTRIBUTE_TYPES.data);
      for (const streamName of new Set(dataAttributes.map(({ name }) => name))) {
        const readMember = () => this.#readStream(attributes, streamName);
        if (streamName) yield { name: Buffer.from(`${fileName}:${streamName}`), isDirectory: false, readMember };
      }
    }
  }

  /** Maps the MFT, which is itself the file that record 0 describes, and returns its declared size. */
  #mapTable(): number {
    const { source, size } = mapAttributeValue(
      this.#volume,
      filterAttributes(this.#readAttributes(0), ATTRIBUTE_TYPES.data),
    );
    if (size > this.#volume.source.size + 1024 * MiB)
      throw new ExtractionError('damaged', `The master file table declares the invalid size ${size}.`);
    this.#recordSource = source;
    return size;
  }

  #addFileName(id: number, attribute: Attribute): void {
    const value = getResidentValue(attribute);
    if (value[FILE_NAME_OFFSETS.namespace] === NAMESPACE_DOS) return;
    const parentId = value.readUIntLE(0, RECORD_NUMBER_BYTES);
    const fileName = value.toString(
      'utf16le',
      FILE_NAME_OFFSETS.name,
      FILE_NAME_OFFSETS.name + 2 * value.readUInt8(FILE_NAME_OFFSETS.length),
    );
    this.#childrenByParent.getOrInsert(parentId, []).push({ id, fileName });
  }

  #readAttributes(id: number): Attribute[] {
    return [id, ...(this.#extensionIdsByBaseId.get(id) ?? [])].flatMap(
      (recordId) =>
        parseFileRecord(this.#recordSource.readExactly(recordId * this.#recordBytes, this.#recordBytes)) ?? [],
    );
  }

  #readStream(attributes: Attribute[], name: string): Member {
    return {
      type: 'file',
      ...mapAttributeValue(this.#volume, filterAttributes(attributes, ATTRIBUTE_TYPES.data, name)),
    };
  }

  #readMember(id: number, attributes: Attribute[]): ReturnType<DirectoryLink['readMember']> {
    const reparseAttributes = filterAttributes(attributes, ATTRIBUTE_TYPES.reparsePoint);
    const reparseData =
      reparseAttributes.length > 0
        ? mapAttributeValue(this.#volume, reparseAttributes).source.read(0, 16 * KiB)
        : undefined;
    const reparseTag = reparseData?.readUInt32LE(0);
    if (reparseData && (reparseTag === REPARSE_TAGS.symlink || reparseTag === REPARSE_TAGS.junction)) {
      const pathBufferOffset = reparseTag === REPARSE_TAGS.symlink ? 20 : 16;
      const targetOffset = pathBufferOffset + reparseData.readUInt16LE(8);
      const targetBytes = reparseData.readUInt16LE(10);
      return {
        type: 'symlink',
        linkTarget: Buffer.from(reparseData.toString('utf16le', targetOffset, targetOffset + targetBytes)),
      };
    }
    if (this.#directoryIds.has(id)) return { type: 'directory', links: this.listLinks(id) };
    if (reparseTag === REPARSE_TAGS.dedup || reparseTag === REPARSE_TAGS.overlay) {
      throw new ExtractionError('unsupported', 'CompactOS compression and deduplication are not supported.');
    }
    return this.#readStream(attributes, '');
  }
}
