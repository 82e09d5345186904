import { alignUp, truncateAtNul } from '../../bytes/binary-fields.ts';
import type { ByteSource } from '../../bytes/source.ts';
import { createUnixMember } from '../../container.ts';
import { ExtractionError } from '../../errors.ts';
import { defineMagic, type Format } from '../../format.ts';
import { setDeclaredLength } from '../shared/declared-length.ts';
import { createStoredExtent } from '../shared/file-extents.ts';
import { trimTextField } from '../shared/header-fields.ts';
import { type DirectoryEntry, type Inode, InodeTree, isDotEntry } from '../shared/inode-tree.ts';

const HEADER_BYTES = 16;
const CHECKSUMMED_BYTES = 512;
const IMAGE_SIZE_OFFSET = 8;
const TYPE_MASK = 7;
const TYPE_HARD_LINK = 0;
const EXECUTABLE_FLAG = 8;
/** The modes that Linux reports, indexed by file type. Romfs stores no permissions. */
const MODES = [0, 0o40644, 0o100644, 0o120777, 0o60600, 0o20600, 0o140644, 0o10644];

export const romfsFormat: Format = {
  name: 'romfs',
  description: {
    title: 'romfs',
    category: 'filesystem',
    supported: 'All file types, with the permissions that Linux reports',
  },
  magics: [defineMagic('-rom1fs-')],
  isScannable: true,
  hasReliableProbe: true,
  probe(_source, head) {
    const sizeBytes = head.readUInt32BE(IMAGE_SIZE_OFFSET);
    let checksum = 0;
    for (let offset = 0; offset < Math.min(CHECKSUMMED_BYTES, sizeBytes); offset += 4) {
      checksum = (checksum + head.readInt32BE(offset)) | 0;
    }
    return checksum === 0 && sizeBytes >= 2 * HEADER_BYTES;
  },
  async extract(source, container) {
    setDeclaredLength(source, container, source.read(IMAGE_SIZE_OFFSET, 4).readUInt32BE());
    // The superblock has the layout of a file header, whose name is the volume name.
    const { name, dataOffset } = readFileHeader(source, 0);
    // The default label of genromfs is the build time, which is omitted because it differs in every build.
    if (!/^rom [\da-f]{8}$/.test(name.toString())) container.addHeader('romfs', { label: trimTextField(name) });
    const root: Inode<number> = { type: 'directory', listChildren: () => listChildren(source, dataOffset) };
    await new InodeTree(container, (headerOffset: number) =>
      headerOffset === 0 ? root : readInode(source, headerOffset),
    ).addTree(0);
  },
};

function readFileHeader(source: ByteSource, headerOffset: number) {
  const fields = source.readExactly(headerOffset, HEADER_BYTES);
  const name = truncateAtNul(source.read(headerOffset + HEADER_BYTES, 256));
  // Headers are 16-byte aligned, so the low 4 bits of the next header's offset hold the flags.
  const nextAndFlags = fields.readUInt32BE(0);
  const dataOffset = headerOffset + HEADER_BYTES + alignUp(name.length + 1, 16);
  return {
    nextOffset: nextAndFlags - (nextAndFlags % 16),
    flags: nextAndFlags % 16,
    // A directory's first entry, a hard link's target, or a device's major and minor number.
    specInfo: fields.readUInt32BE(4),
    size: fields.readUInt32BE(8),
    name,
    dataOffset,
  };
}

function readInode(source: ByteSource, headerOffset: number): Inode<number> {
  const { flags, specInfo, size, dataOffset } = readFileHeader(source, headerOffset);
  if ((flags & TYPE_MASK) === TYPE_HARD_LINK)
    throw new ExtractionError('damaged', 'The target of this hard link is another hard link.');
  const member = createUnixMember(
    (MODES[flags & TYPE_MASK] ?? 0) | (flags & EXECUTABLE_FLAG ? 0o111 : 0),
    specInfo >>> 16,
    specInfo & 0xffff,
  );
  if (member.type === 'directory')
    return { ...member, listChildren: () => (specInfo === headerOffset ? [] : listChildren(source, specInfo)) };
  return { ...member, size, extents: [createStoredExtent(source, dataOffset, 0, size)] };
}

function* listChildren(source: ByteSource, firstOffset: number): Generator<DirectoryEntry<number>> {
  const visitedOffsets = new Set<number>();
  for (let headerOffset = firstOffset; headerOffset !== 0;) {
    if (visitedOffsets.has(headerOffset))
      throw new ExtractionError(
        'damaged',
        `The linked list of directory entries has a cycle at byte ${headerOffset}.`,
        'cycle',
      );
    visitedOffsets.add(headerOffset);
    const { nextOffset, flags, specInfo, name } = readFileHeader(source, headerOffset);
    if (!isDotEntry(name)) yield [name, (flags & TYPE_MASK) === TYPE_HARD_LINK ? specInfo : headerOffset];
    headerOffset = nextOffset;
  }
}
