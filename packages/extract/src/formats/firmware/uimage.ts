import { crc32 } from 'node:zlib';
import { alignUp } from '../../bytes/binary-fields.ts';
import type { ByteSource } from '../../bytes/source.ts';
import { defineMagic, type Format } from '../../format.ts';
import { type HeaderFields, toHex } from '../../metadata.ts';
import { addUnclaimedRanges } from '../../unclaimed-ranges.ts';
import { computeCrc32 } from '../shared/crc32.ts';
import { setDeclaredLength } from '../shared/declared-length.ts';
import { readPaddedText } from '../shared/header-fields.ts';
import { createChecksumError } from '../shared/reader-errors.ts';
import { addPart } from './parts.ts';

const HEADER_BYTES = 64;
const HEADER_OFFSETS = {
  headerCrc: 4,
  dataSize: 12,
  loadAddress: 16,
  entryPoint: 20,
  dataCrc: 24,
  os: 28,
  architecture: 29,
  type: 30,
  compression: 31,
  name: 32,
};
const [MULTI_FILE_TYPE, SCRIPT_TYPE] = [4, 6];
const MEMBER_NAMES_BY_TYPE: Record<number, string> = {
  2: 'kernel',
  3: 'ramdisk',
  5: 'firmware',
  [SCRIPT_TYPE]: 'script',
  7: 'filesystem',
  8: 'dtb',
  14: 'kernel',
};

/** The names that `mkimage` uses for the common values in U-Boot's `image.h`. Other values are reported as numbers. */
const OS_NAMES: Record<number, string> = { 5: 'linux', 14: 'vxworks', 16: 'qnx', 17: 'u-boot', 18: 'rtems' };
const ARCHITECTURE_NAMES: Record<number, string> = {
  2: 'arm',
  3: 'x86',
  5: 'mips',
  6: 'mips64',
  7: 'powerpc',
  22: 'arm64',
  24: 'x86_64',
  26: 'riscv',
};
const TYPE_NAMES: Record<number, string> = {
  ...MEMBER_NAMES_BY_TYPE,
  1: 'standalone',
  [MULTI_FILE_TYPE]: 'multi',
  8: 'flat_dt',
  14: 'kernel_noload',
};
const COMPRESSION_NAMES = ['none', 'gzip', 'bzip2', 'lzma', 'lzo', 'lz4', 'zstd'];

function readHeaderFields(header: Buffer): HeaderFields {
  const readEnum = (names: Record<number, string>, offset: number) => names[header.readUInt8(offset)] ?? header[offset];
  return {
    name: readPaddedText(header, HEADER_OFFSETS.name, 32),
    load_address: toHex(header.readUInt32BE(HEADER_OFFSETS.loadAddress)),
    entry_point: toHex(header.readUInt32BE(HEADER_OFFSETS.entryPoint)),
    os: readEnum(OS_NAMES, HEADER_OFFSETS.os),
    architecture: readEnum(ARCHITECTURE_NAMES, HEADER_OFFSETS.architecture),
    type: readEnum(TYPE_NAMES, HEADER_OFFSETS.type),
    compression: readEnum(COMPRESSION_NAMES, HEADER_OFFSETS.compression),
  };
}

export const uImageFormat: Format = {
  name: 'uimage',
  description: {
    title: 'U-Boot uImage',
    category: 'firmware',
    supported: 'Single, multi-file and script images. Both checksums are verified',
  },
  magics: [defineMagic([0x27, 0x05, 0x19, 0x56])],
  isScannable: true,
  hasReliableProbe: true,
  probe: (_source, head) =>
    crc32(
      Buffer.from(head.subarray(0, HEADER_BYTES)).fill(0, HEADER_OFFSETS.headerCrc, HEADER_OFFSETS.headerCrc + 4),
    ) === head.readUInt32BE(HEADER_OFFSETS.headerCrc),
  extract(source, container) {
    const header = source.readExactly(0, HEADER_BYTES);
    const [size, type] = [header.readUInt32BE(HEADER_OFFSETS.dataSize), header.readUInt8(HEADER_OFFSETS.type)];
    container.addHeader('uimage', readHeaderFields(header));
    const data = source.slice(HEADER_BYTES, size);
    const isComplete = setDeclaredLength(source, container, HEADER_BYTES + size);
    const expectedCrc = header.readUInt32BE(HEADER_OFFSETS.dataCrc);
    const actualCrc = isComplete ? computeCrc32(data) : undefined;
    const error =
      actualCrc !== undefined && actualCrc !== expectedCrc ? createChecksumError(actualCrc, expectedCrc) : undefined;
    if (error) container.recordError(error);
    const name = MEMBER_NAMES_BY_TYPE[type] ?? 'data';
    if (type !== MULTI_FILE_TYPE && type !== SCRIPT_TYPE) {
      addPart(container, name, data, 0, size, error);
      return;
    }
    const partSizes = readPartSizes(data);
    let offset = 4 * (partSizes.length + 1);
    const claimedRanges = [{ start: 0, size: offset }];
    for (const [index, partSize] of partSizes.entries()) {
      const partName = type === SCRIPT_TYPE && index === 0 ? name : `part${index + 1}`;
      claimedRanges.push(addPart(container, partName, data, offset, partSize, error));
      offset += alignUp(partSize, 4);
    }
    addUnclaimedRanges(container, data, claimedRanges, HEADER_BYTES);
  },
};

/** Reads the zero-terminated list of sizes at the start of a multi-file or script image. */
function readPartSizes(data: ByteSource): number[] {
  const table = data.read(0, 4096);
  const partSizes = [];
  for (let offset = 0; table.readUInt32BE(offset) !== 0; offset += 4) partSizes.push(table.readUInt32BE(offset));
  return partSizes;
}
