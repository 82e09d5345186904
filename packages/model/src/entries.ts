export const ENTRY_TYPES = ['file', 'directory', 'symlink', 'device', 'fifo', 'socket'] as const;
export type EntryType = (typeof ENTRY_TYPES)[number];

export const ENTRY_STATUSES = ['ok', 'truncated', 'locked', 'unsupported', 'damaged'] as const;
export type EntryStatus = (typeof ENTRY_STATUSES)[number];

export interface ProgramKind {
  format: 'elf' | 'pe' | 'macho';
  /** Such as `x86-64`, `aarch64`, `arm` or `mipsel`. */
  architecture: string;
}

export const MEDIA_KINDS = ['image', 'audio', 'video'] as const;
export type MediaKind = (typeof MEDIA_KINDS)[number];

/**
 * One record of a snapshot. A container's contents are below its path, so a `file` can have children. A partition is a
 * `directory`. The entry with the path '' represents the original file.
 */
export interface Entry {
  /**
   * The components, each encoded with `encodeName`, joined by `/`. It is unique in its snapshot, and every parent path
   * has an entry.
   */
  path: string;
  type: EntryType;
  /** The number of stored bytes for a file, and 0 for other types. */
  size: number;
  /** Any value but `ok` means that the entry's bytes or its children could not be read completely. */
  status: EntryStatus;
  /** Permission bits, if the format has them. */
  mode?: number;
  uid?: number;
  gid?: number;
  blake3?: string;
  linkTarget?: string;
  /** The device type and numbers, such as `c 5:1`. */
  device?: string;
  /** The container format that was recognized at this entry, such as `ext4` or `zip`. */
  format?: string;
  /** Header fields of the formats that were read at this entry, by `format.field`, such as `uimage.load_address`. */
  header?: Record<string, string>;
  /** Extended attributes by full name, such as `security.capability`. A value is text, or `0x` and hexadecimal. */
  xattrs?: Record<string, string>;
  program?: ProgramKind;
  media?: MediaKind;
}

export interface Warning {
  code: string;
  path: string;
  message: string;
}

/** A range of a blob's bytes that is stored in a file on this host. */
export interface Extent {
  /** The offset of the range in the blob. */
  offset: number;
  length: number;
  file: string;
  fileOffset: number;
}

/** A blob as extents of existing files, sorted by `offset`. The bytes between extents are zeros. */
export interface Content {
  blake3: string;
  size: number;
  extents: Extent[];
}

/** `packaging` accompanies `content` when a container's bytes differ but its header and members do not. */
export const FILE_DIFFERENCES = [
  'type',
  'content',
  'link_target',
  'mode',
  'owner',
  'header',
  'xattrs',
  'packaging',
] as const;
export type FileDifference = (typeof FILE_DIFFERENCES)[number];

export const PACKAGING_DESCRIPTION =
  'the same members, in different bytes (such as compression, timestamps, order, checksums or free space)';

type NamedFields = Record<'header' | 'xattrs', Record<string, string>>;

/** Lists the header fields and extended attributes that differ, by name. A side that lacks one has no value. */
export function listFieldChanges(from: NamedFields, to: NamedFields): { name: string; from?: string; to?: string }[] {
  return (['header', 'xattrs'] as const).flatMap((kind) => {
    const [fromFields, toFields] = [new Map(Object.entries(from[kind])), new Map(Object.entries(to[kind]))];
    const names = [...new Set([...fromFields.keys(), ...toFields.keys()])].sort();
    return names
      .map((name) => ({ name, from: fromFields.get(name), to: toFields.get(name) }))
      .filter(({ from, to }) => from !== to);
  });
}
