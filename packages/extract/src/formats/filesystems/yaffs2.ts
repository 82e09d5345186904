import { truncateAtNul } from '../../bytes/binary-fields.ts';
import { isBlank } from '../../bytes/blank-ranges.ts';
import type { ByteSource } from '../../bytes/source.ts';
import type { Container } from '../../container.ts';
import { ExtractionError } from '../../errors.ts';
import { defineMagic, type Format } from '../../format.ts';
import type { Xattr } from '../../metadata.ts';
import { defineStruct, readBits } from '../shared/bitfields.ts';
import { createLinuxMember, type DirectoryEntry, type Inode, InodeTree } from '../shared/inode-tree.ts';
import { replayWrites, type WriteRecord } from '../shared/log-replay.ts';
import { createAmbiguousBoundaryError } from '../shared/reader-errors.ts';
import { createXattr } from '../shared/xattrs.ts';

const ROOT_OBJECT_ID = 1;
/** The id of the first object after the root. */
const FIRST_USER_OBJECT_ID = 257;
const HEADER_BYTES = 512;
/** The `unlinked` and `deleted` pseudo-directories, which are the parents of deleted objects. */
const DELETED_PARENT_IDS = [3, 4];
const [TYPE_HARD_LINK, TYPE_SPECIAL] = [4, 5];
/** The file type bits of the mode, by object type. */
const FILE_TYPES: Record<number, number> = { 1: 0o100000, 2: 0o120000, 3: 0o40000 };
/** Set by a device in the chunk id of a header whose tags also store the object's type and parent. */
const EXTRA_HEADER_INFO_FLAG = 0x80000000;
const OBJECT_ID_MASK = 0x0fffffff;
const OBJECT_ID_LIMIT = 0x40000;
/** The scan ends at data that is not YAFFS2 and lies more than this many chunks after the last valid one. */
const MAX_SKIPPED_CHUNKS = 256;
const SEQUENCE_RANGE = { first: 0x1000, last: 0xefffff00 };
/** Marks checkpoint blocks, which only cache the state that the other blocks define. */
const CHECKPOINT_SEQUENCE = 0x21;

// biome-ignore format: a table
const PAGE_AND_SPARE_SIZES = [
  [512, 16], [1024, 32], [2048, 64], [2048, 128], [4096, 128], [4096, 224], [4096, 256], [8192, 256], [8192, 448],
  [16384, 512],
] as const;
/** The tags are at the start of the spare area, or after a 2-byte bad block marker. */
const GEOMETRIES = PAGE_AND_SPARE_SIZES.flatMap(([pageBytes, spareBytes]) =>
  [0, 2].map((markerBytes) => ({ pageBytes, chunkBytes: pageBytes + spareBytes, tagsOffset: pageBytes + markerBytes })),
);

const TAGS = defineStruct({ sequence: 32, objectId: 32, chunkId: 32, length: 32 });
const HEADER_PREFIX = defineStruct({ type: 32, parent: 32 });
const ATTRIBUTES_OFFSET = 268;
/** `equivalentId` is the target of a hard link. */
const HEADER_ATTRIBUTES = defineStruct({ mode: 32, uid: 32, gid: 32, times: 96, size: 32, equivalentId: 32 });
const DEVICE_OFFSET = 460;
const DEVICE = defineStruct({ device: 32 });

type Geometry = (typeof GEOMETRIES)[number] & { isBigEndian: boolean };

function parseTags(chunk: Buffer, { tagsOffset, pageBytes, isBigEndian }: Geometry) {
  if (chunk.length < tagsOffset + TAGS.sizeBytes) return undefined;
  const tags = TAGS.read(chunk.subarray(tagsOffset), isBigEndian);
  const isHeader = tags.chunkId === 0 || tags.chunkId >= EXTRA_HEADER_INFO_FLAG;
  const objectId = tags.objectId & OBJECT_ID_MASK;
  const isSequenceValid =
    tags.sequence === CHECKPOINT_SEQUENCE ||
    (tags.sequence >= SEQUENCE_RANGE.first && tags.sequence <= SEQUENCE_RANGE.last);
  // Bytes 8 and 9 of a header are the obsolete name checksum, which is always 0xffff.
  const isContentValid = isHeader ? chunk.readUInt16LE(8) === 0xffff : tags.length <= pageBytes;
  return isSequenceValid && isContentValid && objectId > 0 && objectId < OBJECT_ID_LIMIT
    ? { ...tags, objectId, isHeader }
    : undefined;
}

/** There is no superblock, so this returns the first geometry in which the first two chunks have valid tags. */
function detectGeometry(head: Buffer): Geometry | undefined {
  return GEOMETRIES.map((geometry) => ({ ...geometry, isBigEndian: head[0] === 0 })).find((geometry) => {
    const secondChunk = head.subarray(geometry.chunkBytes, 2 * geometry.chunkBytes);
    return parseTags(head, geometry)?.isHeader && (parseTags(secondChunk, geometry) || isBlank(secondChunk));
  });
}

export const yaffs2Format: Format = {
  name: 'yaffs2',
  description: {
    title: 'YAFFS2',
    category: 'filesystem',
    supported: 'Both byte orders and pages of 512 bytes to 16 KiB, with tags in the spare area. Extended attributes',
  },
  // An image starts with the header of the root, or of one of its children.
  magics: [defineMagic([ROOT_OBJECT_ID, 0, 0, 0, 0xff, 0xff], 4), defineMagic([0, ROOT_OBJECT_ID, 0xff, 0xff], 6)],
  isScannable: true,
  probe: (_source, head) =>
    HEADER_PREFIX.read(head, head[0] === 0).type <= TYPE_SPECIAL && detectGeometry(head) !== undefined,
  async extract(source, container) {
    const geometry = detectGeometry(source.read(0, 64 * 1024)) as Geometry;
    const objects = readObjects(source, geometry, container);
    const directories = new Map<number, DirectoryEntry<number>[]>();
    for (const [id, { header }] of objects) {
      if (!header || id === ROOT_OBJECT_ID || DELETED_PARENT_IDS.includes(header.parent)) continue;
      directories
        .getOrInsert(header.parent, [])
        .push([header.name, header.type === TYPE_HARD_LINK ? header.equivalentId : id]);
    }
    const tree = new InodeTree(container, (id: number) => ({
      ...(id === ROOT_OBJECT_ID
        ? { type: 'directory' as const, xattrs: objects.get(id)?.header?.xattrs }
        : createInode(objects.get(id))),
      listChildren: () => directories.get(id) ?? [],
    }));
    await tree.addTree(ROOT_OBJECT_ID);
    await tree.addOrphanDirectories(directories);
  },
};

type Chunk = NonNullable<ReturnType<typeof parseTags>> & { chunkOffset: number };

interface YaffsObject {
  header?: ReturnType<typeof parseObjectHeader>;
  size: number;
  writes: WriteRecord[];
}

function parseObjectHeader(page: Buffer, isBigEndian: boolean) {
  return {
    ...HEADER_PREFIX.read(page, isBigEndian),
    ...HEADER_ATTRIBUTES.read(page.subarray(ATTRIBUTES_OFFSET), isBigEndian),
    ...DEVICE.read(page.subarray(DEVICE_OFFSET), isBigEndian),
    // Copies, so that the page is not retained.
    name: Buffer.from(truncateAtNul(page.subarray(10, 266))),
    linkTarget: Buffer.from(truncateAtNul(page.subarray(300, 460))),
    xattrs: [...parseXattrs(page.subarray(HEADER_BYTES), isBigEndian)],
  };
}

/** The rest of a header's page holds records (size, full name, NUL, value), up to the first invalid size. */
function* parseXattrs(records: Buffer, isBigEndian: boolean): Generator<Xattr> {
  for (let offset = 0; offset + 4 < records.length;) {
    const endOffset = offset + readBits(records, 8 * offset, 32, isBigEndian);
    if (endOffset <= offset + 4 || endOffset >= records.length) return;
    const record = Buffer.from(records.subarray(offset + 4, endOffset));
    const name = truncateAtNul(record);
    yield createXattr(name.toString('latin1'), record.subarray(name.length + 1));
    offset = endOffset;
  }
}

/** Returns the chunks of the first file system in `source`, in the order of the image. */
function scanChunks(source: ByteSource, geometry: Geometry, container: Container): Chunk[] {
  const { chunkBytes } = geometry;
  const chunks: Chunk[] = [];
  const initialHeaderIds = new Set<number>();
  let [endOffset, hasInvalidChunk] = [0, false];
  for (let chunkOffset = 0; chunkOffset < source.size; chunkOffset += chunkBytes) {
    const bytes = source.read(chunkOffset, chunkBytes);
    const tags = parseTags(bytes, geometry);
    if (!tags) {
      hasInvalidChunk ||= !isBlank(bytes);
      if (hasInvalidChunk && chunkOffset - endOffset > MAX_SKIPPED_CHUNKS * chunkBytes) break;
      continue;
    }
    // An image builder writes each header once, with a sequence number that a device never uses.
    if (tags.isHeader && tags.sequence === SEQUENCE_RANGE.first && tags.objectId <= FIRST_USER_OBJECT_ID) {
      if (initialHeaderIds.has(tags.objectId)) break;
      initialHeaderIds.add(tags.objectId);
    }
    if (hasInvalidChunk)
      container.recordError(new ExtractionError('damaged', `A chunk before byte ${chunkOffset} is damaged.`));
    [endOffset, hasInvalidChunk] = [chunkOffset + chunkBytes, false];
    if (tags.sequence !== CHECKPOINT_SEQUENCE) chunks.push({ ...tags, chunkOffset });
  }
  container.setEndOffset(Math.min(endOffset, source.size));
  return chunks;
}

/** A device gives each erase block its own sequence number, so one that recurs belongs to a second file system. */
function assertSingleFileSystem(chunks: Chunk[]): void {
  const visitedSequences = new Set<number>();
  for (const [index, { sequence }] of chunks.entries()) {
    if (sequence === SEQUENCE_RANGE.first || sequence === chunks[index - 1]?.sequence) continue;
    if (visitedSequences.has(sequence)) throw createAmbiguousBoundaryError('YAFFS2');
    visitedSequences.add(sequence);
  }
}

function readObjects(source: ByteSource, geometry: Geometry, container: Container): Map<number, YaffsObject> {
  const { pageBytes, isBigEndian } = geometry;
  const chunks = scanChunks(source, geometry, container);
  assertSingleFileSystem(chunks);
  const objects = new Map<number, YaffsObject>();
  for (const { objectId, isHeader, chunkId, length, chunkOffset } of chunks.sort((a, b) => a.sequence - b.sequence)) {
    const object = objects.getOrInsert(objectId, { size: 0, writes: [] });
    if (isHeader) {
      object.header = parseObjectHeader(source.read(chunkOffset, pageBytes), isBigEndian);
      object.size = object.header.size;
      object.writes.push({ offset: 0, length: 0, newSize: object.size });
    } else {
      const offset = (chunkId - 1) * pageBytes;
      object.size = Math.max(object.size, offset + length);
      // YAFFS2 data is not compressed, so `enqueueData` has no decoding to schedule and only returns the loader.
      object.writes.push({ offset, length, enqueueData: () => () => source.slice(chunkOffset, length) });
    }
  }
  return objects;
}

function createInode(object: YaffsObject | undefined): Inode<number> {
  if (!object?.header) throw new ExtractionError('damaged', 'The object header is missing.');
  const { header, size, writes } = object;
  const fileType = FILE_TYPES[header.type];
  const member = createLinuxMember(
    fileType ? fileType | (header.mode & 0o7777) : header.mode,
    header.uid,
    header.gid,
    header.device,
  );
  member.xattrs = header.xattrs;
  if (member.type === 'symlink') return { ...member, linkTarget: header.linkTarget };
  if (member.type !== 'file') return member;
  // YAFFS2 does not record holes, so a range without a chunk is reported as missing data.
  return {
    ...member,
    size,
    extents: replayWrites(writes, size, new ExtractionError('truncated', 'Some data chunks of this file are missing.')),
  };
}
