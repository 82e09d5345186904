import { defineStruct, type StructLayout } from '../../shared/bitfields.ts';

type DirectoryField = 'size' | 'blockOffset' | 'offset';
type FileField = 'size' | 'startOffset' | 'fragmentIndex' | 'offsetInFragment';

/**
 * The structures that differ between versions. An inode is `base`, followed by the layout for its type.
 * In version 4, the extended form of every type continues with the index of its extended attributes.
 */
export interface Layouts {
  base: StructLayout<'type' | 'mode' | 'uid' | 'gid'>;
  directory: StructLayout<DirectoryField>;
  extendedDirectory: StructLayout<DirectoryField>;
  file: StructLayout<FileField>;
  extendedFile: StructLayout<FileField>;
  symlink: StructLayout<'size'>;
  device: StructLayout<'device'>;
  /** A header precedes `lastEntryIndex + 1` entries. */
  directoryHeader: StructLayout<'lastEntryIndex' | 'blockOffset'>;
  directoryEntry: StructLayout<'offset' | 'nameBytesMinusOne'>;
  /** `sizeField` is the stored size of the block, combined with a flag for uncompressed data. */
  fragment: StructLayout<'startOffset' | 'sizeField'>;
  /** The number of bytes that a directory's size includes for `.` and `..`, which are not stored. */
  dotEntryBytes: number;
}

const FILE_V2 = defineStruct({ time: 32, startOffset: 32, fragmentIndex: 32, offsetInFragment: 32, size: 32 });

export const LAYOUTS: Record<number, Layouts> = {
  2: {
    base: defineStruct({ type: 4, mode: 12, uid: 8, gid: 8 }),
    directory: defineStruct({ size: 19, offset: 13, time: 32, blockOffset: 24 }),
    extendedDirectory: defineStruct({ size: 27, offset: 13, time: 32, blockOffset: 24 }),
    file: FILE_V2,
    extendedFile: FILE_V2,
    symlink: defineStruct({ size: 16 }),
    device: defineStruct({ device: 16 }),
    directoryHeader: defineStruct({ lastEntryIndex: 8, blockOffset: 24 }),
    directoryEntry: defineStruct({ offset: 13, type: 3, nameBytesMinusOne: 8 }),
    fragment: defineStruct({ startOffset: 32, sizeField: 32 }),
    dotEntryBytes: 0,
  },
  3: {
    base: defineStruct({ type: 4, mode: 12, uid: 8, gid: 8, time: 32, inodeNumber: 32 }),
    directory: defineStruct({ linkCount: 32, size: 19, offset: 13, blockOffset: 32 }),
    extendedDirectory: defineStruct({ linkCount: 32, size: 27, offset: 13, blockOffset: 32 }),
    file: defineStruct({ startOffset: 64, fragmentIndex: 32, offsetInFragment: 32, size: 32 }),
    extendedFile: defineStruct({ linkCount: 32, startOffset: 64, fragmentIndex: 32, offsetInFragment: 32, size: 64 }),
    symlink: defineStruct({ linkCount: 32, size: 16 }),
    device: defineStruct({ linkCount: 32, device: 16 }),
    directoryHeader: defineStruct({ lastEntryIndex: 8, blockOffset: 32, inodeNumber: 32 }),
    directoryEntry: defineStruct({ offset: 13, type: 3, nameBytesMinusOne: 8, inodeNumberDelta: 16 }),
    fragment: defineStruct({ startOffset: 64, sizeField: 32, unused: 32 }),
    dotEntryBytes: 3,
  },
  4: {
    base: defineStruct({ type: 16, mode: 16, uid: 16, gid: 16, time: 32, inodeNumber: 32 }),
    directory: defineStruct({ blockOffset: 32, linkCount: 32, size: 16, offset: 16 }),
    extendedDirectory: defineStruct({
      linkCount: 32,
      size: 32,
      blockOffset: 32,
      parent: 32,
      indexCount: 16,
      offset: 16,
    }),
    file: defineStruct({ startOffset: 32, fragmentIndex: 32, offsetInFragment: 32, size: 32 }),
    extendedFile: defineStruct({
      startOffset: 64,
      size: 64,
      sparse: 64,
      linkCount: 32,
      fragmentIndex: 32,
      offsetInFragment: 32,
    }),
    symlink: defineStruct({ linkCount: 32, size: 32 }),
    device: defineStruct({ linkCount: 32, device: 32 }),
    directoryHeader: defineStruct({ lastEntryIndex: 32, blockOffset: 32, inodeNumber: 32 }),
    directoryEntry: defineStruct({ offset: 16, inodeNumberDelta: 16, type: 16, nameBytesMinusOne: 16 }),
    fragment: defineStruct({ startOffset: 64, sizeField: 32, unused: 32 }),
    dotEntryBytes: 3,
  },
};
