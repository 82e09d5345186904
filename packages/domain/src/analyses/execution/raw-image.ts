import type { Database } from '@firmstack/database';
import { type Entry, FirmstackError, getBaseName, parseAddress, type RawImage } from '@firmstack/model';
import { listEntries } from '../../snapshots/entries.ts';
import { findProgramEntry } from '../analyses.ts';

/** A blob of the archive and the location at which Ghidra loads it. */
export interface ImageSegment {
  blake3: string;
  /** A byte offset in hex. If undefined, the segment is loaded at the image's `baseAddress`. */
  address?: string;
}

/** Formats whose first bytes are uncompressed machine code: boot sectors and execute-in-place flash. */
const EXECUTABLE_FORMAT_PATTERN = /^(mbr|gpt|fat\d*|exfat|ntfs|uefi)$/;
/** The extractor names each decoded segment of an Intel HEX or S-record file after its address. */
const SEGMENT_NAME_PATTERN = /^0x([0-9a-f]{8,})$/;
/** The limit for one directory listing. A 32-bit address space has fewer segments than this. */
const MAX_MEMBERS = 2 ** 16;
const EXAMPLE_PATH_COUNT = 3;

/**
 * Returns the segments that a raw analysis loads. Encoded or compressed bytes are never disassembled: the extractor's
 * decoded output is loaded instead, and a container with several members is an error.
 */
export async function resolveRawImage(db: Database, program: string, raw: RawImage): Promise<ImageSegment[]> {
  const location = await findProgramEntry(db, program);
  if (!location) {
    const message = `The raw image's path no longer exists in its import (blake3 ${program}). Choose the file again.`;
    throw new FirmstackError('unloadable', message);
  }

  let { entry } = location;
  while (entry.type !== 'file' || (entry.format && !EXECUTABLE_FORMAT_PATTERN.test(entry.format))) {
    if (entry.status !== 'ok') throw createIncompleteError(entry);
    const { items } = await listEntries(db, location.snapshot, { dir: entry.path, limit: MAX_MEMBERS });
    const members = items
      .map(({ path, record }): Entry => ({ path, ...record }))
      .filter(({ type }) => type === 'file' || type === 'directory');
    const segments = members.flatMap(toAddressedSegment);
    if (segments.length > 0) return checkBaseAddress(segments, raw);
    const [member] = members;
    if (!member || members.length > 1) throw createContainerError(entry, members);
    if (member.status !== 'ok') throw createIncompleteError(member);
    entry = member;
  }
  return [{ blake3: entry.blake3 ?? program }];
}

/**
 * Returns the entry as a segment, or an empty array if it is not one. `mode` distinguishes a decoded segment, which has
 * none, from an archive member whose name merely looks like an address.
 */
function toAddressedSegment({ path, blake3, mode }: Entry): Required<ImageSegment>[] {
  const address = SEGMENT_NAME_PATTERN.exec(getBaseName(path))?.[1];
  return address && blake3 && mode === undefined ? [{ blake3, address }] : [];
}

/** Throws unless `baseAddress` is 0, which means omitted, or the address of a segment. Segments are never relocated. */
function checkBaseAddress(segments: Required<ImageSegment>[], { baseAddress }: RawImage): ImageSegment[] {
  const base = parseAddress(baseAddress);
  if (base === 0n || segments.some(({ address }) => parseAddress(address) === base)) return segments;
  const message = `base_address is 0x${baseAddress}, but the file's records start at 0x${segments[0]?.address}. Omit base_address, or choose a decoded segment below the file to load it at another address.`;
  throw new FirmstackError('bad_base_address', message);
}

const formatEntry = ({ path, format }: Entry) =>
  `${path === '' ? 'The upload' : JSON.stringify(path)}${format ? ` (${format})` : ''}`;

function createIncompleteError(entry: Entry): FirmstackError {
  const message = `${formatEntry(entry)} has status ${entry.status}, so the decoded image is incomplete. To analyze what was recovered, choose that file by its path.`;
  return new FirmstackError('raw_image_incomplete', message);
}

function createContainerError(entry: Entry, members: Entry[]): FirmstackError {
  const examples = members.slice(0, EXAMPLE_PATH_COUNT).map(({ path }) => JSON.stringify(path));
  const hint = examples.length > 0 ? ` Choose a file in it as the raw image, such as ${examples.join(', ')}.` : '';
  const message = `${formatEntry(entry)} is a container with ${members.length} members, not machine code.${hint}`;
  return new FirmstackError('raw_image_is_container', message);
}
