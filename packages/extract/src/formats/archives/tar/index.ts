import { MiB } from '@firmstack/model';
import { isAllZeros } from '@firmstack/runtime/zeros';
import { alignUp, truncateAtNul } from '../../../bytes/binary-fields.ts';
import { hasData } from '../../../bytes/blank-ranges.ts';
import type { ByteSource } from '../../../bytes/source.ts';
import { type Container, createUnixMember, type Member } from '../../../container.ts';
import { ExtractionError } from '../../../errors.ts';
import { defineMagic, type Format } from '../../../format.ts';
import { addRootXattrs } from '../../shared/xattrs.ts';
import {
  BLOCK_BYTES,
  HEADER_FIELDS,
  type HeaderField,
  hasValidChecksum,
  readNumericField,
  readTextField,
} from './header.ts';
import { type PaxRecords, parseDecimal, parsePaxRecords } from './pax.ts';
import { mapSparseFile, readOldGnuSparseMap, readPaxSparseFile } from './sparse.ts';
import { parsePaxXattrs } from './xattrs.ts';

const MAX_EXTENDED_HEADER_BYTES = 16 * MiB;
/** The global pax keys that are reported as header fields. `git archive` writes the commit id as `comment`. */
const REPORTED_FIELDS_BY_GLOBAL_KEY = { comment: 'comment', 'GNU.volume.label': 'label' };

const TYPE_FLAGS = {
  hardLink: '1',
  symlink: '2',
  characterDevice: '3',
  blockDevice: '4',
  directory: '5',
  fifo: '6',
  pax: 'x',
  paxGlobal: 'g',
  solarisPax: 'X',
  gnuDumpDirectory: 'D',
  gnuLongLink: 'K',
  gnuLongName: 'L',
  gnuMultiVolume: 'M',
  gnuSparse: 'S',
  gnuVolumeLabel: 'V',
};
/** The types whose data is metadata for the following members. */
const EXTENDED_HEADER_TYPES = [
  TYPE_FLAGS.pax,
  TYPE_FLAGS.solarisPax,
  TYPE_FLAGS.paxGlobal,
  TYPE_FLAGS.gnuLongName,
  TYPE_FLAGS.gnuLongLink,
];
const DEVICE_TYPES = [TYPE_FLAGS.characterDevice, TYPE_FLAGS.blockDevice];
const TYPES_WITHOUT_DATA = [TYPE_FLAGS.symlink, ...DEVICE_TYPES, TYPE_FLAGS.directory, TYPE_FLAGS.fifo];

export const tarFormat: Format = {
  name: 'tar',
  description: {
    title: 'tar',
    category: 'archive',
    supported:
      'ustar, GNU and pax, all four sparse layouts, extended attributes and concatenated archives. Reading continues after a damaged header',
  },
  magics: [defineMagic('ustar', HEADER_FIELDS.magic.offset)],
  isScannable: true,
  probe: (_source, head) => hasValidChecksum(head),
  extract: (source, container) => container.setEndOffset(readTar(source, container)),
};

/** The pre-POSIX format has no magic. */
export const tarV7Format: Format = {
  ...tarFormat,
  name: 'tar-v7',
  description: {
    title: 'V7 tar',
    category: 'archive',
    supported: 'Archives without the `ustar` magic',
  },
  magics: [],
  isScannable: false,
  probe: (_source, head) =>
    head.length >= 2 * BLOCK_BYTES && head[HEADER_FIELDS.magic.offset] === 0 && head[0] !== 0 && hasValidChecksum(head),
};

/** Adds the members of a ustar, GNU or pax archive, and returns its end offset. */
function readTar(source: ByteSource, container: Container): number {
  const globalPaxRecords: PaxRecords = new Map();
  let paxRecords: PaxRecords = new Map();
  let offset = 0;
  while (offset < source.size) {
    const header = source.read(offset, BLOCK_BYTES);
    if (isAllZeros(header)) {
      const nextOffset = skipPadding(source, offset);
      if (!hasValidChecksum(source.read(nextOffset, BLOCK_BYTES))) return nextOffset;
      offset = nextOffset;
      continue;
    }
    if (header.length < BLOCK_BYTES)
      throw new ExtractionError('truncated', `The archive ends inside the header at byte ${offset}.`);
    if (!hasValidChecksum(header)) {
      container.recordError(
        new ExtractionError('damaged', `The header at byte ${offset} is damaged. Later members are kept.`),
      );
      const nextOffset = findNextHeader(source, offset + BLOCK_BYTES);
      if (nextOffset === undefined) return offset;
      [offset, paxRecords] = [nextOffset, new Map()];
      continue;
    }
    offset += BLOCK_BYTES;
    const typeFlag = String.fromCharCode(header.readUInt8(HEADER_FIELDS.typeFlag.offset));
    if (EXTENDED_HEADER_TYPES.includes(typeFlag)) {
      const size = readNumericField(header, HEADER_FIELDS.size);
      if (size > MAX_EXTENDED_HEADER_BYTES)
        throw new ExtractionError(
          'damaged',
          `An extended header declares ${size} bytes, above the limit of ${MAX_EXTENDED_HEADER_BYTES}.`,
        );
      const body = source.readExactly(offset, size);
      if (typeFlag === TYPE_FLAGS.gnuLongName) paxRecords.set('path', truncateAtNul(body).toString('latin1'));
      else if (typeFlag === TYPE_FLAGS.gnuLongLink) paxRecords.set('linkpath', truncateAtNul(body).toString('latin1'));
      else if (typeFlag === TYPE_FLAGS.paxGlobal) addGlobalRecords(body, globalPaxRecords, container);
      else parsePaxRecords(body, paxRecords);
      offset += alignUp(size, BLOCK_BYTES);
    } else {
      offset = addMember(
        source,
        offset,
        header,
        typeFlag,
        globalPaxRecords.size > 0 ? new Map([...globalPaxRecords, ...paxRecords]) : paxRecords,
        container,
      );
      paxRecords = new Map();
    }
  }
  throw new ExtractionError('truncated', 'The archive ends before its end marker, so later members may be missing.');
}

const MODES_BY_TYPE_FLAG: Record<string, number> = {
  [TYPE_FLAGS.symlink]: 0o120000,
  [TYPE_FLAGS.characterDevice]: 0o20000,
  [TYPE_FLAGS.blockDevice]: 0o60000,
  [TYPE_FLAGS.directory]: 0o40000,
  [TYPE_FLAGS.fifo]: 0o10000,
  [TYPE_FLAGS.gnuDumpDirectory]: 0o40000,
};

/** Adds the member that `header` describes, and returns the offset of the next header. */
function addMember(
  source: ByteSource,
  headerEnd: number,
  header: Buffer,
  typeFlag: string,
  paxRecords: PaxRecords,
  container: Container,
): number {
  const readPaxOrHeaderNumber = (paxKey: string, field: HeaderField) =>
    paxRecords.has(paxKey) ? parseDecimal(paxRecords.get(paxKey)) : readNumericField(header, field);
  const prefix =
    readTextField(header, HEADER_FIELDS.magic) === 'ustar' ? readTextField(header, HEADER_FIELDS.prefix) : '';
  const name =
    paxRecords.get('GNU.sparse.name') ||
    paxRecords.get('path') ||
    `${prefix}/${readTextField(header, HEADER_FIELDS.name)}`;
  const path = Buffer.from(name, 'latin1');
  const readLinkTarget = () =>
    Buffer.from(paxRecords.get('linkpath') || readTextField(header, HEADER_FIELDS.linkName), 'latin1');
  const declaredBytes = TYPES_WITHOUT_DATA.includes(typeFlag) ? 0 : readPaxOrHeaderNumber('size', HEADER_FIELDS.size);
  const isHardLink = typeFlag === TYPE_FLAGS.hardLink;
  const storedBytes =
    isHardLink && !paxRecords.has('size') && !hasLinkData(source, headerEnd, declaredBytes) ? 0 : declaredBytes;
  const typeBits = MODES_BY_TYPE_FLAG[typeFlag] ?? (name.endsWith('/') && storedBytes === 0 ? 0o40000 : 0o100000);
  const deviceNumbers = DEVICE_TYPES.includes(typeFlag)
    ? [
        readPaxOrHeaderNumber('SCHILY.devmajor', HEADER_FIELDS.devMajor),
        readPaxOrHeaderNumber('SCHILY.devminor', HEADER_FIELDS.devMinor),
      ]
    : [];
  const member: Member = createUnixMember(
    typeBits | (readNumericField(header, HEADER_FIELDS.mode) & 0o7777),
    ...deviceNumbers,
  );
  const owner = {
    uid: readPaxOrHeaderNumber('uid', HEADER_FIELDS.uid),
    gid: readPaxOrHeaderNumber('gid', HEADER_FIELDS.gid),
  };
  if (Math.max(owner.uid, owner.gid) < 2 ** 32) Object.assign(member, owner);
  else member.error = new ExtractionError('damaged', `The owner ${owner.uid}:${owner.gid} does not fit in 32 bits.`);
  if (paxRecords.size > 0) member.xattrs = parsePaxXattrs(paxRecords);

  let offset = headerEnd;
  if (typeFlag === TYPE_FLAGS.gnuSparse) {
    const { sparseMap, dataOffset } = readOldGnuSparseMap(source, offset, header);
    offset = dataOffset;
    Object.assign(
      member,
      mapSparseFile(source.slice(offset, storedBytes), sparseMap, readNumericField(header, HEADER_FIELDS.realSize)),
    );
  } else if (paxRecords.has('GNU.sparse.realsize') || paxRecords.has('GNU.sparse.size')) {
    Object.assign(member, readPaxSparseFile(source.slice(offset, storedBytes), paxRecords));
  } else if (member.type === 'file') {
    member.source = source.slice(offset, storedBytes);
    member.size = storedBytes;
  }
  if (typeFlag === TYPE_FLAGS.symlink) member.linkTarget = readLinkTarget();
  if (typeFlag === TYPE_FLAGS.gnuMultiVolume)
    member.error = new ExtractionError('truncated', 'This member starts in an earlier volume.');
  if (isHardLink && storedBytes === 0) container.addHardLink(path, readLinkTarget());
  else if (typeFlag === TYPE_FLAGS.gnuVolumeLabel)
    container.addHeader('tar', { label: Buffer.from(readTextField(header, HEADER_FIELDS.name), 'latin1') });
  else if (container.addMember(path, member) === container.root) addRootXattrs(container, member);
  return offset + alignUp(storedBytes, BLOCK_BYTES);
}

/**
 * Returns true if a hard link's header is followed by data. Old writers store the target's size in that header but no
 * data, while pax allows data. So `declaredBytes` applies only if neither a header nor the end marker follows.
 */
function hasLinkData(source: ByteSource, headerEnd: number, declaredBytes: number): boolean {
  if (declaredBytes === 0 || hasValidChecksum(source.read(headerEnd, BLOCK_BYTES))) return false;
  if (!isAllZeros(source.read(headerEnd, BLOCK_BYTES))) return true;
  // A zero block is either the end-of-archive marker or the start of the link's data. It is data if a non-blank byte
  // occurs within `declaredBytes` or in the block after them.
  return hasData(source.slice(headerEnd, alignUp(declaredBytes, BLOCK_BYTES) + BLOCK_BYTES));
}

function addGlobalRecords(body: Buffer, globalPaxRecords: PaxRecords, container: Container): void {
  parsePaxRecords(body, globalPaxRecords);
  for (const [key, field] of Object.entries(REPORTED_FIELDS_BY_GLOBAL_KEY)) {
    const value = globalPaxRecords.get(key);
    if (value) container.addHeader('tar', { [field]: Buffer.from(value, 'latin1') });
    globalPaxRecords.delete(key);
  }
}

/**
 * Returns the offset after the zero blocks at `startOffset`. Concatenated archives have only record padding between
 * them.
 */
function skipPadding(source: ByteSource, startOffset: number): number {
  let offset = startOffset;
  while (offset < Math.min(source.size, startOffset + MiB) && isAllZeros(source.read(offset, BLOCK_BYTES)))
    offset += BLOCK_BYTES;
  return offset;
}

function findNextHeader(source: ByteSource, startOffset: number): number | undefined {
  for (let chunkOffset = startOffset; chunkOffset < source.size; chunkOffset += MiB) {
    const chunk = source.read(chunkOffset, MiB);
    for (let offset = 0; offset < chunk.length; offset += BLOCK_BYTES)
      if (hasValidChecksum(chunk.subarray(offset))) return chunkOffset + offset;
  }
  return undefined;
}
