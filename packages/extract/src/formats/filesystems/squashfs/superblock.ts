import { KiB, MiB } from '@firmstack/model';
import { defineStruct } from '../../shared/bitfields.ts';

export interface Superblock {
  majorVersion: number;
  isBigEndian: boolean;
  blockBytes: number;
  /** The compression id. Versions before 4 do not store one, and get the id of zlib. */
  compression: number;
  flags: number;
  /** A metadata block's offset in the inode table, times 65,536, plus an offset in that block. */
  rootReference: number;
  usedBytes: number;
  inodeTableOffset: number;
  directoryTableOffset: number;
  fragmentTableOffset: number;
  fragmentCount: number;
  /** Version 4 has one table for users and groups. */
  uidTableOffset: number;
  gidTableOffset: number;
  /** Only in version 4. All bits are set if the image has no extended attributes. */
  xattrTableOffset?: number;
}

// biome-ignore format: one structure
const SUPERBLOCK_V2 = defineStruct({
  magic: 32, inodeCount: 32, usedBytes: 32, uidTableOffset: 32, gidTableOffset: 32, inodeTableOffset: 32,
  directoryTableOffset: 32, majorVersion: 16, minorVersion: 16, blockBytesV1: 16, blockLog: 16, flags: 8,
  uidCount: 8, gidCount: 8, time: 32, rootReference: 64, blockBytes: 32, fragmentCount: 32,
  fragmentTableOffset: 32,
});
/** Version 3 adds these after the fields of version 2. */
const SUPERBLOCK_V3_EXTENSION = defineStruct({
  usedBytes: 64,
  uidTableOffset: 64,
  gidTableOffset: 64,
  inodeTableOffset: 64,
  directoryTableOffset: 64,
  fragmentTableOffset: 64,
});
// biome-ignore format: one structure
const SUPERBLOCK_V4 = defineStruct({
  magic: 32, inodeCount: 32, time: 32, blockBytes: 32, fragmentCount: 32, compression: 16, blockLog: 16, flags: 16,
  idCount: 16, majorVersion: 16, minorVersion: 16, rootReference: 64, usedBytes: 64, uidTableOffset: 64,
  xattrTableOffset: 64, inodeTableOffset: 64, directoryTableOffset: 64, fragmentTableOffset: 64,
});

/** Returns `undefined` if the fields are inconsistent. */
export function readSuperblock(head: Buffer): Superblock | undefined {
  // Vendors change the magic, so the byte order is detected from the major version at offset 28.
  const isBigEndian = head[28] === 0;
  const legacyFields = SUPERBLOCK_V2.read(head, isBigEndian);
  const fields =
    legacyFields.majorVersion === 4
      ? { gidTableOffset: 0, ...SUPERBLOCK_V4.read(head, isBigEndian) }
      : {
          compression: 1,
          ...legacyFields,
          ...(legacyFields.majorVersion === 3 &&
            SUPERBLOCK_V3_EXTENSION.read(head.subarray(SUPERBLOCK_V2.sizeBytes), isBigEndian)),
        };
  const { majorVersion, blockLog, inodeTableOffset, directoryTableOffset, usedBytes } = fields;
  const blockBytes = majorVersion === 1 ? legacyFields.blockBytesV1 : fields.blockBytes;
  const isBlockSizeValid = blockBytes === 2 ** blockLog && blockBytes >= KiB / 2 && blockBytes <= MiB;
  const areTablesInOrder = inodeTableOffset < directoryTableOffset && directoryTableOffset <= usedBytes;
  return majorVersion >= 1 && majorVersion <= 4 && isBlockSizeValid && areTablesInOrder
    ? { ...fields, isBigEndian }
    : undefined;
}
