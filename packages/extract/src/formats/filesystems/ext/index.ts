import { KiB } from '@firmstack/model';
import type { MappedSource } from '../../../bytes/mapped-source.ts';
import { CHUNK_BYTES } from '../../../bytes/source.ts';
import { createUnixMember, type Member } from '../../../container.ts';
import { ExtractionError } from '../../../errors.ts';
import { defineMagic, type Format } from '../../../format.ts';
import { setDeclaredLength } from '../../shared/declared-length.ts';
import { addDirectoryTree, type DirectoryLink } from '../../shared/directory-walk.ts';
import { createTruncatedDirectoryError } from '../../shared/reader-errors.ts';
import { addRootXattrs, collectXattrs } from '../../shared/xattrs.ts';
import {
  BLOCK_MAP_BYTES,
  BLOCK_MAP_OFFSET,
  INODE_FLAGS,
  INODE_OFFSETS,
  type Inode,
  mapInodeData,
  readInode,
} from './inodes.ts';
import { replayJournal } from './replay.ts';
import { ExtVolume, INCOMPAT } from './volume.ts';
import { readXattrs } from './xattrs.ts';

const BOOT_AREA_BYTES = KiB;
const ROOT_INODE = 2;
const DIRENT_HEADER_BYTES = 8;
const DIRENT_TYPE_DIRECTORY = 2;

export const extFormat: Format = {
  name: 'ext',
  description: {
    title: 'ext2, ext3, ext4',
    category: 'filesystem',
    supported: 'Extents, inline data, sparse files, hard links, devices, owners, extended attributes and the journal',
    unsupported: 'Files under fscrypt are `locked`. Metadata checksums are not verified',
  },
  magics: [defineMagic([0x53, 0xef], 1080)],
  isScannable: true,
  probe(source, head) {
    const volume = new ExtVolume(source, head);
    return volume.isValidPrimarySuperblock && volume.variant;
  },
  extract(source, container) {
    const storedVolume = new ExtVolume(source, source.readExactly(0, 2048));
    const volume = storedVolume.hasFeature(INCOMPAT.needsRecovery)
      ? replayJournal(storedVolume, container)
      : storedVolume;
    setDeclaredLength(source, container, volume.blockCount * volume.blockBytes);
    container.addHeader('ext', volume.headerFields);
    container.addNonMemberRange('[reserved]', source.slice(0, BOOT_AREA_BYTES));
    if (volume.hasFeature(INCOMPAT.compression))
      throw new ExtractionError('unsupported', 'Compression with e2compr is not supported.');
    const root = readMember(volume, ROOT_INODE);
    if (!root.links) throw new ExtractionError('damaged', 'The root inode is not a directory.');
    addRootXattrs(container, root);
    addDirectoryTree(container, ROOT_INODE, root.links);
  },
};

function readMember(volume: ExtVolume, inodeNumber: number): ReturnType<DirectoryLink['readMember']> {
  const inode = readInode(volume, inodeNumber);
  const { bytes, size } = inode;
  const member: Member = createUnixMember(bytes.readUInt16LE(INODE_OFFSETS.mode), ...parseDeviceNumbers(bytes));
  member.uid = bytes.readUInt16LE(INODE_OFFSETS.uid) + bytes.readUInt16LE(INODE_OFFSETS.uidHigh) * 65536;
  member.gid = bytes.readUInt16LE(INODE_OFFSETS.gid) + bytes.readUInt16LE(INODE_OFFSETS.gidHigh) * 65536;
  if (inode.flags & INODE_FLAGS.encrypted)
    member.error = new ExtractionError('locked', 'The file is encrypted with fscrypt.');
  else collectXattrs(member, readXattrs(volume, inode));

  if (member.type === 'directory') return { ...member, links: listDirectoryLinks(volume, inode) };
  if (member.type === 'symlink' && size < BLOCK_MAP_BYTES) {
    member.linkTarget = bytes.subarray(BLOCK_MAP_OFFSET, BLOCK_MAP_OFFSET + size);
  } else if (member.type === 'symlink' || member.type === 'file') {
    const { source, error } = mapInodeData(volume, inode);
    member.error ??= error;
    if (member.type === 'file') return Object.assign(member, { source, size });
    member.linkTarget = source.read(0, 64 * KiB);
    if (source.isTruncated)
      member.error ??= new ExtractionError('truncated', 'The link target extends beyond the end of the image.');
  }
  return member;
}

/** `i_block[0]` is the device number in the 16-bit encoding. If it is 0, `i_block[1]` has the 32-bit encoding. */
function parseDeviceNumbers(inode: Buffer): [major: number, minor: number] {
  const [oldEncoding, newEncoding] = [inode.readUInt32LE(BLOCK_MAP_OFFSET), inode.readUInt32LE(BLOCK_MAP_OFFSET + 4)];
  return oldEncoding
    ? [(oldEncoding >> 8) & 0xff, oldEncoding & 0xff]
    : [(newEncoding >> 8) & 0xfff, (newEncoding & 0xff) | ((newEncoding >>> 12) & 0xfff00)];
}

/**
 * Yields the blocks of each chunk of `source` that has mapped bytes, even if they are zeros. Unmapped chunks are
 * skipped, so that a directory with a corrupt size of gigabytes is read quickly.
 */
function* readMappedBlocks(source: MappedSource, blockBytes: number): Generator<Buffer> {
  for (let offset = 0; offset < source.size; offset += CHUNK_BYTES) {
    if (source.countMappedBytes(offset, CHUNK_BYTES) > 0)
      yield* source.slice(offset, CHUNK_BYTES).readChunks(blockBytes);
  }
}

/** Hash tree nodes and block checksums are stored as unused entries, so a linear scan reads every kind of directory. */
function* listDirectoryLinks(volume: ExtVolume, inode: Inode): Generator<DirectoryLink> {
  const { source, error } = mapInodeData(volume, inode);
  const isInline = (inode.flags & INODE_FLAGS.inlineData) !== 0;
  // An inline directory starts with its parent's inode number.
  const blocks = isInline ? [source.read(4, 64 * KiB)] : readMappedBlocks(source, volume.blockBytes);
  const hasFileTypes = volume.hasFeature(INCOMPAT.fileType);
  // A directory has at least one block, and an unmapped block means that entries may be lost.
  let isDamaged = source.size === 0 || (!isInline && source.countMappedBytes(0, source.size) < source.size);
  for (const block of blocks) {
    for (let offset = 0; offset + DIRENT_HEADER_BYTES <= block.length;) {
      const declaredRecordBytes = block.readUInt16LE(offset + 4);
      // The 16-bit field cannot hold the length of an entry that fills a 64 KiB block.
      const recordBytes =
        volume.blockBytes === 65536 && (declaredRecordBytes === 0 || declaredRecordBytes === 65535)
          ? 65536
          : declaredRecordBytes;
      const [id, nameBytes] = [block.readUInt32LE(offset), block.readUInt8(offset + 6)];
      if (
        recordBytes < DIRENT_HEADER_BYTES + nameBytes ||
        recordBytes % 4 !== 0 ||
        offset + DIRENT_HEADER_BYTES + nameBytes > block.length
      ) {
        isDamaged = true;
        break;
      }
      const name = block.subarray(offset + DIRENT_HEADER_BYTES, offset + DIRENT_HEADER_BYTES + nameBytes);
      const isDotEntry = nameBytes <= 2 && name.every((byte) => byte === 0x2e);
      const isDirectory = hasFileTypes && block[offset + 7] === DIRENT_TYPE_DIRECTORY;
      if (id !== 0 && !isDotEntry) yield { name, id, isDirectory, readMember: () => readMember(volume, id) };
      offset += recordBytes;
    }
  }
  if (error) throw error;
  if (source.isTruncated) throw createTruncatedDirectoryError();
  if (isDamaged) throw new ExtractionError('damaged', 'Part of this directory is damaged, so names may be missing.');
}
