import { crc32 } from 'node:zlib';
import type { EntryType } from '@firmstack/model';
import { readUInt64LE } from '../../bytes/binary-fields.ts';
import type { ByteSource } from '../../bytes/source.ts';
import { type Container, createUnixMember } from '../../container.ts';
import { ExtractionError } from '../../errors.ts';
import { defineMagic, type Format } from '../../format.ts';
import { setDeclaredLength } from '../shared/declared-length.ts';
import { createEncryptedError } from '../shared/reader-errors.ts';
import { addListedMember, assignMemberSources, type ListedMember } from '../shared/tool-output.ts';

const SIGNATURE_HEADER_BYTES = 32;
const SEVEN_ZIP_OFFSETS = { startHeaderCrc: 8, nextHeaderOffset: 12, nextHeaderSize: 20 };
const CAB_OFFSETS = { cabinetSize: 8, version: 24 };
const CAB_VERSION = 0x0103;
/** `runCommand` returns only the end of a long stderr. A stderr shorter than this was not truncated. */
const MAX_COMPLETE_STDERR_LENGTH = 15_000;
const MODES_BY_TYPE_LETTER: Record<string, number> = { d: 0o40000, l: 0o120000, p: 0o10000, s: 0o140000 };

export const sevenZipFormat: Format = {
  name: '7z',
  description: {
    title: '7z',
    category: 'archive',
    supported: 'The compression methods that 7-Zip supports',
    unsupported: 'Encrypted members and headers are `locked`',
  },
  magics: [defineMagic("7z\xbc\xaf'\x1c")],
  isScannable: true,
  hasReliableProbe: true,
  probe: (_source, head) =>
    crc32(head.subarray(SEVEN_ZIP_OFFSETS.nextHeaderOffset, SIGNATURE_HEADER_BYTES)) ===
    head.readUInt32LE(SEVEN_ZIP_OFFSETS.startHeaderCrc),
  async extract(source, container) {
    const header = source.read(0, SIGNATURE_HEADER_BYTES);
    const sizeBytes =
      SIGNATURE_HEADER_BYTES +
      readUInt64LE(header, SEVEN_ZIP_OFFSETS.nextHeaderOffset) +
      readUInt64LE(header, SEVEN_ZIP_OFFSETS.nextHeaderSize);
    // The member list is at the end, so nothing can be read from a truncated archive.
    if (setDeclaredLength(source, container, sizeBytes)) await readWith7zz('7z', source.slice(0, sizeBytes), container);
  },
};

export const cabFormat: Format = {
  name: 'cab',
  description: {
    title: 'Microsoft Cabinet',
    category: 'archive',
    supported: 'The compression methods that 7-Zip supports',
    unsupported: 'Data in other cabinets',
  },
  magics: [defineMagic('MSCF\0\0\0\0')],
  isScannable: true,
  probe: (_source, head) => head.readUInt16LE(CAB_OFFSETS.version) === CAB_VERSION,
  async extract(source, container) {
    const sizeBytes = source.read(CAB_OFFSETS.cabinetSize, 4).readUInt32LE();
    setDeclaredLength(source, container, sizeBytes);
    await readWith7zz('cab', source.slice(0, sizeBytes), container);
  },
};

/**
 * Adds the members of `source`, with the contents from 7-Zip's standard output and the metadata from its listing.
 * Extraction to disk would rewrite links and drop modes. `archiveType` is the value of 7-Zip's `-t` switch.
 */
export async function readWith7zz(
  archiveType: string,
  source: ByteSource,
  container: Container,
  mapPath = (path: string, _type: EntryType) => path,
): Promise<void> {
  // The dummy password (`-p-`) prevents a password prompt.
  const commonArgs = [`-t${archiveType}`, '-p-', '-sccUTF-8', '-bsp0', '--', container.tools.materializeFile(source)];
  const listing = await container.tools.runCommand('7zz', ['l', '-slt', ...commonArgs]);
  const text = listing.output.read(0, listing.output.size).toString('latin1');
  if (/open encrypted archive/i.test(listing.stderr)) throw createEncryptedError();
  const [summary = '', memberListing] = text.split(/^----------\n/m, 2);
  if (memberListing === undefined)
    throw new ExtractionError('damaged', `7-Zip cannot list the members of the ${archiveType} archive.`);
  if (/^ERRORS:$/m.test(summary))
    container.recordError(new ExtractionError('damaged', 'The member list of the archive is damaged.'));
  const members = memberListing.split('\n\n').flatMap(parseListingRecord);

  const { output, exitCode, stderr } = await container.tools.runCommand('7zz', [
    'x',
    '-so',
    `-mmt${container.tools.cpuCount}`,
    ...commonArgs,
  ]);
  const isComplete = exitCode === 0 && output.size === members.reduce((sum, { size }) => sum + size, 0);
  const firstFailedPath =
    stderr.length < MAX_COMPLETE_STDERR_LENGTH ? /^ERROR: [^:]+ : (.*)$/m.exec(stderr)?.[1] : undefined;
  const firstFailedIndex = members.findIndex(({ path }) => path.toString() === firstFailedPath);
  const completeMembers = new Set(isComplete ? members : members.slice(0, Math.max(0, firstFailedIndex)));
  assignMemberSources(output, members, (member) => completeMembers.has(member));

  const missingDataError = /Unsupported Method/.test(stderr)
    ? new ExtractionError('unsupported', '7-Zip does not support the compression method of this member.')
    : container.root.entry.status === 'truncated' || /Unavailable|Unexpected end/.test(stderr)
      ? new ExtractionError(
          'truncated',
          'The data of this member is beyond the end of the archive, or in another volume.',
        )
      : new ExtractionError('damaged', 'The data of this member is damaged.');
  for (const member of members) {
    addListedMember(
      container,
      { ...member, path: Buffer.from(mapPath(member.path.toString('latin1'), member.type), 'latin1') },
      missingDataError,
    );
  }
}

function parseListingRecord(record: string): ListedMember[] {
  const fields = new Map(
    record.split('\n').map((line) => [line.split(' = ', 1)[0], line.slice(line.indexOf(' = ') + 3)]),
  );
  const path = fields.get('Path');
  if (path === undefined || fields.get('Anti') === '+') return [];
  const attributes = `${fields.get('Attributes') ?? ''} ${fields.get('Mode') ?? ''}`;
  const unixMode = /([-dlpscb])([-rwxsStT]{9})/.exec(attributes);
  const isDirectory = fields.get('Folder') === '+' || /^[A-Z]*D/.test(attributes);
  const member = createUnixMember(
    (MODES_BY_TYPE_LETTER[isDirectory ? 'd' : (unixMode?.[1] ?? '')] ?? 0o100000) |
      parsePermissions(unixMode?.[2] ?? ''),
  );
  const size = member.type === 'directory' ? 0 : Number(fields.get('Size') || 0);
  const crc = fields.get('CRC');
  return [
    {
      ...member,
      mode: unixMode ? member.mode : undefined,
      path: Buffer.from(path, 'latin1'),
      size,
      crc: crc ? Number.parseInt(crc, 16) : undefined,
      error: fields.get('Encrypted') === '+' && size > 0 ? createEncryptedError() : undefined,
    },
  ];
}

/** Returns the mode bits of a permission string such as `rwsr-xr-x`. */
function parsePermissions(text: string): number {
  return [...text].reduce((mode, letter, index) => {
    const specialBit = /[st]/i.test(letter) ? 0o4000 >> Math.floor(index / 3) : 0;
    return mode | specialBit | (/[a-z]/.test(letter) ? 0o400 >> index : 0);
  }, 0);
}
