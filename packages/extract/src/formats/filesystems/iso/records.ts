import type { ByteSource } from '../../../bytes/source.ts';
import { ExtractionError } from '../../../errors.ts';

export const SECTOR_BYTES = 2048;
const RECORD_HEADER_BYTES = 33;
/** A system use entry starts with a 2-byte signature, its length and its version. */
const ENTRY_HEADER_BYTES = 4;
const MAX_CONTINUATION_AREAS = 64;
const FILE_FLAGS = { directory: 0x02, multiExtent: 0x80 };
/** The flags of a component of a Rock Ridge `SL` entry. `continued` joins it to the next without a slash. */
const COMPONENT_FLAGS = { continued: 1, current: 2, parent: 4, root: 8 };

export interface DirectoryRecord {
  name: Buffer;
  extentOffset: number;
  size: number;
  isDirectory: boolean;
  /** The next record describes another extent of the same file. */
  hasNextExtent: boolean;
  isInterleaved: boolean;
  /** Holds the Rock Ridge entries. */
  systemUseArea: Buffer;
}

export function parseDirectoryRecord(bytes: Buffer): DirectoryRecord {
  const [extendedAttributeSectors, flags, nameBytes] = [bytes.readUInt8(1), bytes.readUInt8(25), bytes.readUInt8(32)];
  return {
    name: bytes.subarray(RECORD_HEADER_BYTES, RECORD_HEADER_BYTES + nameBytes),
    extentOffset: (bytes.readUInt32LE(2) + extendedAttributeSectors) * SECTOR_BYTES,
    size: bytes.readUInt32LE(10),
    isDirectory: (flags & FILE_FLAGS.directory) !== 0,
    hasNextExtent: (flags & FILE_FLAGS.multiExtent) !== 0,
    isInterleaved: bytes.readUInt8(26) !== 0,
    systemUseArea: bytes.subarray(RECORD_HEADER_BYTES + (nameBytes | 1), bytes.readUInt8(0)),
  };
}

/** Yields a directory's records, starting with the `.` record, which holds the directory's size. */
export function* readDirectoryRecords(source: ByteSource, extentOffset: number): Generator<DirectoryRecord> {
  const { size } = parseDirectoryRecord(source.readExactly(extentOffset, RECORD_HEADER_BYTES));
  for (let sectorOffset = 0; sectorOffset < size; sectorOffset += SECTOR_BYTES) {
    const sector = source.readExactly(extentOffset + sectorOffset, Math.min(SECTOR_BYTES, size - sectorOffset));
    for (let offset = 0; offset < sector.length && sector[offset] !== 0;) {
      const recordBytes = sector.readUInt8(offset);
      if (recordBytes <= RECORD_HEADER_BYTES) {
        throw new ExtractionError('damaged', `A directory record has the invalid length ${recordBytes}.`);
      }
      yield parseDirectoryRecord(sector.subarray(offset));
      offset += recordBytes;
    }
  }
}

/** Returns the bodies of a record's Rock Ridge entries by two-letter signature. Follows `CE` continuation areas. */
export function readRockRidgeEntries(source: ByteSource, systemUseArea: Buffer): Map<string, Buffer[]> {
  const bodiesBySignature = new Map<string, Buffer[]>();
  const areas = [systemUseArea];
  for (const area of areas) {
    for (let offset = 0; offset + ENTRY_HEADER_BYTES <= area.length;) {
      const entryBytes = area.readUInt8(offset + 2);
      if (entryBytes < ENTRY_HEADER_BYTES) break;
      const signature = area.toString('latin1', offset, offset + 2);
      const body = area.subarray(offset + ENTRY_HEADER_BYTES, offset + entryBytes);
      bodiesBySignature.getOrInsert(signature, []).push(body);
      offset += entryBytes;
      if (signature !== 'CE' || areas.length > MAX_CONTINUATION_AREAS) continue;
      const areaOffset = body.readUInt32LE(0) * SECTOR_BYTES + body.readUInt32LE(8);
      areas.push(source.readExactly(areaOffset, Math.min(SECTOR_BYTES, body.readUInt32LE(16))));
    }
  }
  return bodiesBySignature;
}

/** Joins the path components in the bodies of a symbolic link's `SL` entries. */
export function parseLinkTarget(bodies: Buffer[]): Buffer {
  const components = Buffer.concat(bodies.map((body) => body.subarray(1)));
  let target = '';
  let separator = '';
  for (let offset = 0; offset + 2 <= components.length;) {
    const flags = components.readUInt8(offset);
    const endOffset = offset + 2 + components.readUInt8(offset + 1);
    target += separator + (getSpecialComponent(flags) ?? components.toString('latin1', offset + 2, endOffset));
    separator = flags & (COMPONENT_FLAGS.continued | COMPONENT_FLAGS.root) ? '' : '/';
    offset = endOffset;
  }
  return Buffer.from(target, 'latin1');
}

function getSpecialComponent(flags: number): string | undefined {
  if (flags & COMPONENT_FLAGS.current) return '.';
  if (flags & COMPONENT_FLAGS.parent) return '..';
  return flags & COMPONENT_FLAGS.root ? '/' : undefined;
}
