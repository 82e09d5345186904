import { KiB, MiB } from '@firmstack/model';
import { alignUp, truncateAtNul } from '../../bytes/binary-fields.ts';
import type { ByteSource } from '../../bytes/source.ts';
import { type Container, createUnixMember, type Member } from '../../container.ts';
import { ExtractionError } from '../../errors.ts';
import { defineMagic, type Format } from '../../format.ts';

const MAX_NAME_BYTES = 64 * KiB;
const HEADER_BYTES = { newc: 110, odc: 76, binary: 26 };
const ALIGNMENTS = { newc: 4, odc: 1, binary: 2 };
/** Indexes of the 8-digit fields that follow the magic. */
const NEWC_FIELD_INDEXES = {
  inode: 0,
  mode: 1,
  uid: 2,
  gid: 3,
  linkCount: 4,
  fileSize: 6,
  devMajor: 7,
  devMinor: 8,
  rdevMajor: 9,
  rdevMinor: 10,
  nameSize: 11,
  checksum: 12,
};
/** Indexes of the fields that the odc and binary variants share. The magic is field 0. */
const LEGACY_FIELD_INDEXES = { mode: 3, uid: 4, gid: 5, linkCount: 6, rdev: 7 };
const ODC_OFFSETS = { nameSize: 59, fileSize: 65 };
const BINARY_FIELD_INDEXES = { nameSize: 10, fileSizeHigh: 11, fileSizeLow: 12 };
/** The `S_IFMT` values of a directory, a regular file and a symbolic link. */
const COMMON_FILE_TYPES = [4, 8, 10];

interface CpioHeader {
  headerBytes: number;
  alignment: number;
  /** The device and inode numbers, which all hard links to a file share. */
  inodeKey: string;
  linkCount: number;
  nameBytes: number;
  size: number;
  /** The sum of the data's bytes, in the `crc` variant. */
  checksum?: number;
  member: Member;
}

export const cpioFormat: Format = {
  name: 'cpio',
  description: {
    title: 'cpio',
    category: 'archive',
    supported:
      'newc, crc, odc and binary. Concatenated archives, plain or compressed as in an initramfs, form one tree',
  },
  magics: [
    defineMagic('070701'),
    defineMagic('070702'),
    defineMagic('070707'),
    defineMagic([0xc7, 0x71]),
    defineMagic([0x71, 0xc7]),
  ],
  isScannable: true,
  probe: (_source, head) => isArchiveStart(head),
  extract(source, container) {
    // An initramfs is any number of archives, plain or compressed, with zeros between them.
    for (let offset = 0; ;) {
      const archiveEndOffset = readArchive(source, offset, container);
      const paddingBytes = source.read(archiveEndOffset, MiB).findIndex((byte) => byte !== 0);
      offset = archiveEndOffset + paddingBytes;
      if (paddingBytes >= 0 && isArchiveStart(source.read(offset, MAX_NAME_BYTES))) continue;
      if (paddingBytes >= 0 && !container.isScanMatch) container.addContinuation(source.slice(offset));
      return;
    }
  },
};

/**
 * Validates the first header and name. The check is stricter for the binary variant, whose magic has only two bytes.
 */
function isArchiveStart(head: Buffer): boolean {
  const header = parseHeader(head);
  if (!header) return false;
  const name = head.subarray(header.headerBytes, header.headerBytes + header.nameBytes);
  const path = truncateAtNul(name);
  const isValidName = path.length > 0 && path.length < name.length && path.every((byte) => byte >= 0x20);
  return (
    isValidName &&
    (header.alignment !== ALIGNMENTS.binary ||
      (path.length === name.length - 1 && path.length < 256 && hasCommonTypeAndLinkCount(header)))
  );
}

const hasCommonTypeAndLinkCount = ({ member, linkCount }: CpioHeader) =>
  linkCount > 0 && linkCount < 256 && COMMON_FILE_TYPES.includes((member.mode ?? 0) >> 12);

/**
 * Adds the members of the archive at `archiveOffset` and returns its end offset. The container's end offset advances
 * after each header, so that the data after an error is scanned.
 */
function readArchive(concatenatedArchives: ByteSource, archiveOffset: number, container: Container): number {
  const source = concatenatedArchives.slice(archiveOffset);
  // A hard-linked file's data is stored with only one of its names, usually the last.
  const hardLinkGroups = new Map<string, { dataPath?: Buffer; pendingLinks: [Buffer, Member][] }>();
  try {
    for (let offset = 0; ;) {
      const bytes = source.read(offset, HEADER_BYTES.newc);
      const header = parseHeader(bytes);
      if (!header && bytes.length < HEADER_BYTES.newc)
        throw new ExtractionError('truncated', 'The archive ends before the cpio trailer.');
      if (!header) throw new ExtractionError('damaged', `The header at byte ${offset} is damaged.`);
      const { member, size, alignment } = header;
      const path = truncateAtNul(source.readExactly(offset + header.headerBytes, header.nameBytes));
      const dataOffset = alignUp(offset + header.headerBytes + header.nameBytes, alignment);
      offset = alignUp(dataOffset + size, alignment);
      container.setEndOffset(archiveOffset + offset);
      if (path.toString('latin1') === 'TRAILER!!!') return archiveOffset + offset;

      const data = source.slice(dataOffset, size);
      if (member.type === 'symlink')
        member.linkTarget = truncateAtNul(data.readExactly(0, Math.min(size, MAX_NAME_BYTES)));
      if (member.type === 'file') Object.assign(member, { source: data, size, error: findChecksumError(data, header) });
      if (member.type === 'file' && header.linkCount > 1 && alignment === ALIGNMENTS.newc) {
        const group = hardLinkGroups.get(header.inodeKey) ?? { pendingLinks: [] };
        hardLinkGroups.set(header.inodeKey, group);
        if (size > 0) group.dataPath = path;
        else group.pendingLinks.push([path, member]);
        if (size === 0) continue;
      }
      container.addMember(path, member);
    }
  } catch (error) {
    const linkError = new ExtractionError(
      'truncated',
      'The data of this file is stored with a later hard link, which could not be read.',
    );
    for (const { pendingLinks } of hardLinkGroups.values())
      for (const [, member] of pendingLinks) member.error = linkError;
    throw error;
  } finally {
    for (const { dataPath, pendingLinks } of hardLinkGroups.values()) {
      for (const [path, member] of pendingLinks)
        dataPath ? container.addHardLink(path, dataPath) : container.addMember(path, member);
    }
  }
}

function findChecksumError(data: ByteSource, { checksum, size }: CpioHeader): ExtractionError | undefined {
  if (checksum === undefined || size === 0 || data.size < size) return undefined;
  let sum = 0;
  for (const chunk of data.readChunks())
    for (let offset = 0; offset < chunk.length; offset++) sum = (sum + (chunk[offset] as number)) >>> 0;
  return sum === checksum
    ? undefined
    : new ExtractionError('damaged', `The checksum of this member is ${sum}, but its header declares ${checksum}.`);
}

function parseHeader(bytes: Buffer): CpioHeader | undefined {
  const text = bytes.toString('latin1', 0, HEADER_BYTES.newc);
  let header: CpioHeader | undefined;
  if (/^07070[12][\da-fA-F]{104}/.test(text)) header = parseNewcHeader(text);
  else if (/^070707[0-7]{70}/.test(text)) header = parseOdcHeader(text);
  else if (bytes.length >= HEADER_BYTES.binary && [0xc771, 0x71c7].includes(bytes.readUInt16BE(0)))
    header = parseBinaryHeader(bytes);
  return header && header.nameBytes <= MAX_NAME_BYTES ? header : undefined;
}

function parseNewcHeader(text: string): CpioHeader {
  const readField = (index: number) => Number.parseInt(text.slice(6 + 8 * index, 14 + 8 * index), 16);
  return {
    headerBytes: HEADER_BYTES.newc,
    alignment: ALIGNMENTS.newc,
    inodeKey: `${readField(NEWC_FIELD_INDEXES.devMajor)}:${readField(NEWC_FIELD_INDEXES.devMinor)}:${readField(NEWC_FIELD_INDEXES.inode)}`,
    linkCount: readField(NEWC_FIELD_INDEXES.linkCount),
    nameBytes: readField(NEWC_FIELD_INDEXES.nameSize),
    size: readField(NEWC_FIELD_INDEXES.fileSize),
    checksum: text.startsWith('070702') ? readField(NEWC_FIELD_INDEXES.checksum) : undefined,
    member: {
      ...createUnixMember(
        readField(NEWC_FIELD_INDEXES.mode),
        readField(NEWC_FIELD_INDEXES.rdevMajor),
        readField(NEWC_FIELD_INDEXES.rdevMinor),
      ),
      uid: readField(NEWC_FIELD_INDEXES.uid),
      gid: readField(NEWC_FIELD_INDEXES.gid),
    },
  };
}

/** Builds an odc or binary header. These variants store the data with every hard link, so `inodeKey` is unused. */
function createLegacyHeader(
  variant: 'odc' | 'binary',
  readField: (index: number) => number,
  nameBytes: number,
  size: number,
): CpioHeader {
  const rdev = readField(LEGACY_FIELD_INDEXES.rdev);
  const member = {
    ...createUnixMember(readField(LEGACY_FIELD_INDEXES.mode), rdev >> 8, rdev & 0xff),
    uid: readField(LEGACY_FIELD_INDEXES.uid),
    gid: readField(LEGACY_FIELD_INDEXES.gid),
  };
  return {
    headerBytes: HEADER_BYTES[variant],
    alignment: ALIGNMENTS[variant],
    inodeKey: '',
    linkCount: readField(LEGACY_FIELD_INDEXES.linkCount),
    nameBytes,
    size,
    member,
  };
}

function parseOdcHeader(text: string): CpioHeader {
  const readOctal = (offset: number, length = 6) => Number.parseInt(text.slice(offset, offset + length), 8);
  return createLegacyHeader(
    'odc',
    (index) => readOctal(6 * index),
    readOctal(ODC_OFFSETS.nameSize),
    readOctal(ODC_OFFSETS.fileSize, 11),
  );
}

function parseBinaryHeader(bytes: Buffer): CpioHeader {
  const readWord = (index: number) =>
    bytes[0] === 0xc7 ? bytes.readUInt16LE(2 * index) : bytes.readUInt16BE(2 * index);
  const size = readWord(BINARY_FIELD_INDEXES.fileSizeHigh) * 0x10000 + readWord(BINARY_FIELD_INDEXES.fileSizeLow);
  return createLegacyHeader('binary', readWord, readWord(BINARY_FIELD_INDEXES.nameSize), size);
}
