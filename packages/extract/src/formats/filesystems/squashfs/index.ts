import type { ByteSource } from '../../../bytes/source.ts';
import type { BlockDecoder } from '../../../codecs/block-decoders.ts';
import type { Container } from '../../../container.ts';
import { ExtractionError, toExtractionError } from '../../../errors.ts';
import { defineMagic, type Format } from '../../../format.ts';
import { defineStruct, readBits } from '../../shared/bitfields.ts';
import { BlockQueue, decodeBlock } from '../../shared/block-queue.ts';
import { setDeclaredLength } from '../../shared/declared-length.ts';
import { createErrorExtent, createStoredExtent, type FileExtent, type LoadSource } from '../../shared/file-extents.ts';
import { createLinuxMember, type DirectoryEntry, type Inode, InodeTree } from '../../shared/inode-tree.ts';
import { createImageDecoder } from './compression.ts';
import { LAYOUTS, type Layouts } from './layouts.ts';
import { createCursor, type MetadataCursor, MetadataReader } from './metadata.ts';
import { readSuperblock, type Superblock } from './superblock.ts';
import { XattrTable } from './xattrs.ts';

/** The file type bits of the mode, for inode types 1 to 7. Types 8 to 14 are the extended forms of 1 to 7. */
const FILE_TYPES = [0o40000, 0o100000, 0o120000, 0o60000, 0o20000, 0o10000, 0o140000];
/** Set in the size field of an uncompressed data block. The lower bits are the stored size, which is 0 for a hole. */
const UNCOMPRESSED_FLAG = 1 << 24;
const NO_FRAGMENT = 0xffffffff;
/** Before version 4, this gid index means that the gid equals the uid. */
const GID_IS_UID = 255;
const LINK_COUNT_BYTES = 4;
const ID_ENTRY = defineStruct({ id: 32 });

export const squashfsFormat: Format = {
  name: 'squashfs',
  description: {
    title: 'SquashFS',
    category: 'filesystem',
    supported:
      "Versions 2 to 4 in both byte orders, with zlib, LZMA, LZO, xz, LZ4, zstd or vendors' LZMA variants. Extended attributes",
    unsupported: 'Version 1',
  },
  magics: ['hsqs', 'sqsh', 'shsq', 'qshs', 'hsqt', 'tqsh', 'sqlz'].map((bytes) => defineMagic(bytes)),
  isScannable: true,
  hasReliableProbe: true,
  probe: (_source, head) => readSuperblock(head) !== undefined,
  async extract(source, container) {
    const superblock = readSuperblock(source.read(0, 128)) as Superblock;
    const layouts = LAYOUTS[superblock.majorVersion];
    setDeclaredLength(source, container, superblock.usedBytes);
    if (!layouts)
      throw new ExtractionError('unsupported', 'SquashFS version 1 is not supported, only versions 2 to 4.');
    const reader = new SquashfsReader(source, superblock, layouts, container);
    await new InodeTree(container, (reference: number) => reader.readInode(reference)).addTree(
      superblock.rootReference,
    );
  },
};

class SquashfsReader {
  readonly #source: ByteSource;
  readonly #superblock: Superblock;
  readonly #layouts: Layouts;
  readonly #container: Container;
  readonly #decoder: BlockDecoder;
  readonly #metadata: MetadataReader;
  readonly #xattrs: XattrTable;
  readonly #blockQueue: BlockQueue;
  /** Duplicate files share their data blocks, and small files share a fragment block. */
  readonly #loadersByOffset = new Map<number, LoadSource>();
  readonly #loadersByFragment = new Map<number, LoadSource>();
  readonly #ownerIdCache = new Map<string, number | undefined>();

  constructor(source: ByteSource, superblock: Superblock, layouts: Layouts, container: Container) {
    this.#source = source;
    this.#superblock = superblock;
    this.#layouts = layouts;
    this.#container = container;
    this.#decoder = createImageDecoder(superblock.compression);
    this.#metadata = new MetadataReader(source, superblock, this.#decoder);
    this.#xattrs = new XattrTable(this.#metadata, superblock);
    this.#blockQueue = new BlockQueue(container.tools);
  }

  async readInode(reference: number): Promise<Inode<number>> {
    const [metadata, layouts] = [this.#metadata, this.#layouts];
    const { inodeTableOffset, majorVersion, uidTableOffset, gidTableOffset } = this.#superblock;
    const cursor = createCursor(inodeTableOffset, reference);
    const baseInode = await metadata.readStruct(cursor, layouts.base);
    const isExtended = baseInode.type > 7;
    const fileType = FILE_TYPES[baseInode.type - (isExtended ? 8 : 1)];
    if (!fileType) throw new ExtractionError('damaged', `The inode has the unknown type ${baseInode.type}.`);
    const mode = fileType | (baseInode.mode & 0o7777);
    const uid = await this.#readOwnerId(uidTableOffset, baseInode.uid);
    const gid =
      majorVersion < 4 && baseInode.gid === GID_IS_UID
        ? uid
        : await this.#readOwnerId(majorVersion < 4 ? gidTableOffset : uidTableOffset, baseInode.gid);
    const member = createLinuxMember(mode, uid, gid);
    const readXattrs = async () => (isExtended && majorVersion === 4 ? this.#xattrs.readForInode(cursor) : {});
    switch (member.type) {
      case 'directory': {
        const listing = await metadata.readStruct(cursor, isExtended ? layouts.extendedDirectory : layouts.directory);
        return { ...member, ...(await readXattrs()), listChildren: () => this.#listChildren(listing) };
      }
      case 'file': {
        const file = await metadata.readStruct(cursor, isExtended ? layouts.extendedFile : layouts.file);
        return { ...member, ...(await readXattrs()), size: file.size, extents: await this.#readExtents(cursor, file) };
      }
      case 'symlink': {
        const { size } = await metadata.readStruct(cursor, layouts.symlink);
        return { ...member, linkTarget: await metadata.read(cursor, size), ...(await readXattrs()) };
      }
      case 'device': {
        const { device } = await metadata.readStruct(cursor, layouts.device);
        return { ...createLinuxMember(mode, uid, gid, device), ...(await readXattrs()) };
      }
      default:
        if (isExtended) await metadata.read(cursor, LINK_COUNT_BYTES);
        return { ...member, ...(await readXattrs()) };
    }
  }

  /** Records errors instead of throwing: the id table is last, so a truncation there leaves the files readable. */
  async #readOwnerId(tableOffset: number, index: number): Promise<number | undefined> {
    const key = `${tableOffset}:${index}`;
    if (this.#ownerIdCache.has(key)) return this.#ownerIdCache.get(key);
    let id: number | undefined;
    try {
      const isUncompressedTable = this.#superblock.majorVersion < 4;
      id = isUncompressedTable
        ? this.#metadata.readInteger(tableOffset + 4 * index, 4)
        : (await this.#metadata.readTableEntry(tableOffset, index, ID_ENTRY)).id;
    } catch (error) {
      this.#container.recordError(toExtractionError(error));
    }
    this.#ownerIdCache.set(key, id);
    return id;
  }

  async *#listChildren(listing: {
    blockOffset: number;
    offset: number;
    size: number;
  }): AsyncGenerator<DirectoryEntry<number>> {
    const { directoryHeader, directoryEntry, dotEntryBytes } = this.#layouts;
    const cursor = { blockOffset: this.#superblock.directoryTableOffset + listing.blockOffset, offset: listing.offset };
    for (let remainingBytes = listing.size - dotEntryBytes; remainingBytes > 0;) {
      const { lastEntryIndex, blockOffset } = await this.#metadata.readStruct(cursor, directoryHeader);
      remainingBytes -= directoryHeader.sizeBytes;
      for (let index = 0; index <= lastEntryIndex; index++) {
        const { offset, nameBytesMinusOne } = await this.#metadata.readStruct(cursor, directoryEntry);
        remainingBytes -= directoryEntry.sizeBytes + nameBytesMinusOne + 1;
        if (remainingBytes < 0)
          throw new ExtractionError('damaged', 'A directory entry extends beyond the size of its directory.');
        yield [await this.#metadata.read(cursor, nameBytesMinusOne + 1), blockOffset * 0x10000 + offset];
      }
    }
  }

  async #readExtents(
    cursor: MetadataCursor,
    file: { size: number; startOffset: number; fragmentIndex: number; offsetInFragment: number },
  ) {
    const { blockBytes, isBigEndian } = this.#superblock;
    const blockCount = (file.fragmentIndex === NO_FRAGMENT ? Math.ceil : Math.floor)(file.size / blockBytes);
    const blockList = await this.#metadata.read(cursor, 4 * blockCount);
    const extents: FileExtent[] = [];
    let imageOffset = file.startOffset;
    for (let index = 0; index < blockCount; index++) {
      const sizeField = readBits(blockList, 32 * index, 32, isBigEndian);
      if (sizeField % UNCOMPRESSED_FLAG === 0) continue;
      const offset = index * blockBytes;
      const length = Math.min(blockBytes, file.size - offset);
      if (imageOffset > this.#source.size)
        return [...extents, createStoredExtent(this.#source, imageOffset, offset, length)];
      extents.push({ offset, length, sourceOffset: 0, loadSource: this.#createBlockLoader(imageOffset, sizeField) });
      imageOffset += sizeField % UNCOMPRESSED_FLAG;
    }
    const offset = blockCount * blockBytes;
    if (offset >= file.size) return extents;
    try {
      extents.push({
        offset,
        length: file.size - offset,
        sourceOffset: file.offsetInFragment,
        loadSource: await this.#getFragmentLoader(file.fragmentIndex),
      });
    } catch (error) {
      extents.push(createErrorExtent(offset, toExtractionError(error)));
    }
    return extents;
  }

  async #getFragmentLoader(index: number): Promise<LoadSource> {
    const cachedLoader = this.#loadersByFragment.get(index);
    if (cachedLoader) return cachedLoader;
    const { fragmentTableOffset, fragmentCount } = this.#superblock;
    if (index >= fragmentCount) throw new ExtractionError('damaged', `Fragment ${index} does not exist.`);
    const { startOffset, sizeField } = await this.#metadata.readTableEntry(
      fragmentTableOffset,
      index,
      this.#layouts.fragment,
    );
    const loadSource = this.#createBlockLoader(startOffset, sizeField);
    this.#loadersByFragment.set(index, loadSource);
    return loadSource;
  }

  #createBlockLoader(imageOffset: number, sizeField: number): LoadSource {
    const storedBytes = sizeField % UNCOMPRESSED_FLAG;
    if (sizeField & UNCOMPRESSED_FLAG) return () => this.#source.slice(imageOffset, storedBytes);
    const { blockBytes } = this.#superblock;
    const loadSource =
      this.#loadersByOffset.get(imageOffset) ??
      this.#blockQueue.enqueueBlock(async () =>
        decodeBlock(this.#decoder, this.#source.readExactly(imageOffset, storedBytes), blockBytes),
      );
    this.#loadersByOffset.set(imageOffset, loadSource);
    return loadSource;
  }
}
