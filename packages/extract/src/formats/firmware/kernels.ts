import { crc32 } from 'node:zlib';
import { KiB } from '@firmstack/model';
import { truncateAtNul } from '../../bytes/binary-fields.ts';
import type { ByteRange, ByteSource } from '../../bytes/source.ts';
import type { Container } from '../../container.ts';
import { ExtractionError } from '../../errors.ts';
import { defineMagic, type Format } from '../../format.ts';
import { toHex } from '../../metadata.ts';
import { addUnclaimedRanges } from '../../unclaimed-ranges.ts';
import { setDeclaredLength } from '../shared/declared-length.ts';

const ZIMAGE_HEADER_BYTES = 0x40;
const ZIMAGE_OFFSETS = { magic: 0x24, startAddress: 0x28, endAddress: 0x2c, tableMagic: 0x34, tableOffset: 0x38 };
const ZIMAGE_TABLE_MAGIC = 0x45454545;
/** Fields of the setup header in the Linux x86 boot protocol. */
const SETUP_OFFSETS = {
  setupSectors: 0x1f1,
  systemSize: 0x1f4,
  bootFlag: 0x1fe,
  magic: 0x202,
  version: 0x206,
  kernelVersion: 0x20e,
  code32Start: 0x214,
  payloadOffset: 0x248,
  payloadLength: 0x24c,
};
/** The first boot protocol version with the payload fields. */
const PAYLOAD_PROTOCOL_VERSION = 0x208;
const ZBOOT_OFFSETS = { payloadOffset: 8, payloadSize: 12 };
const MAGIC_FIRST_BYTE_BY_FORMAT = { gzip: 0x1f, xz: 0xfd };

/** The decompressor precedes the compressed kernel, and is far smaller than this. */
const MAX_DECOMPRESSOR_BYTES = 256 * KiB;

/**
 * Matches the start of a gzip, xz, LZMA, lzop, legacy LZ4, zstd or bzip2 stream. The decompressor contains the magic as
 * a constant, so each alternative also matches the header bytes after the magic.
 */
const STREAM_START_PATTERN = new RegExp(
  [
    '\x1f\x8b\x08[\0\x08]....[\0\x02\x04]\x03',
    '\xfd7zXZ\0\0[\0\x01\x04]',
    '\x5d\0\0..\xff{8}\0',
    '\x89LZO\0\r\n\x1a\n\x10',
    '\x02\x21\x4c\x18..[\0-\x80]\0[\x10-\xff]',
    '[(]\xb5\x2f\xfd[\x04\x84\xa4]',
    'BZh[1-9]1AY&SY',
  ].join('|'),
  'gs',
);

function findCompressedStreamOffset(image: ByteSource): number | undefined {
  const head = image.read(0, MAX_DECOMPRESSOR_BYTES);
  // An xz stream header has 2 flag bytes after the 6-byte magic, followed by their CRC-32.
  const isValidStreamStart = (offset: number) =>
    head[offset] !== MAGIC_FIRST_BYTE_BY_FORMAT.xz ||
    crc32(head.subarray(offset + 6, offset + 8)) === head.readUInt32LE(offset + 8);
  return [...head.toString('latin1').matchAll(STREAM_START_PATTERN)].find(({ index }) => isValidStreamStart(index))
    ?.index;
}

/**
 * Adds the compressed kernel, and the rest of `image` (the setup code and the decompressor) as unclaimed ranges. With
 * `hasSizeSuffix`, `payload` ends in the decompressed size, which only gzip counts as a part of its stream.
 */
function addKernel(container: Container, image: ByteSource, payload: ByteRange, hasSizeSuffix: boolean): void {
  const suffixBytes = hasSizeSuffix && image.read(payload.start, 1)[0] !== MAGIC_FIRST_BYTE_BY_FORMAT.gzip ? 4 : 0;
  container.addVolume('kernel', image.slice(payload.start, Math.max(0, payload.size - suffixBytes)));
  addUnclaimedRanges(container, image, [payload]);
}

export const zImageFormat: Format = {
  name: 'zimage',
  description: {
    title: 'ARM zImage',
    category: 'firmware',
    supported: 'The compressed kernel, as the directory `kernel`',
  },
  magics: [
    defineMagic([0x18, 0x28, 0x6f, 0x01], ZIMAGE_OFFSETS.magic),
    defineMagic([0x01, 0x6f, 0x28, 0x18], ZIMAGE_OFFSETS.magic),
  ],
  isScannable: true,
  probe: (_source, head) => parseZImageHeader(head).sizeBytes > ZIMAGE_HEADER_BYTES,
  extract(source, container) {
    const { loadAddress, sizeBytes, tableOffset } = parseZImageHeader(source.read(0, ZIMAGE_HEADER_BYTES));
    container.addHeader('zimage', { load_address: toHex(loadAddress) });
    setDeclaredLength(source, container, sizeBytes);
    const image = source.slice(0, sizeBytes);
    const start = findCompressedStreamOffset(image);
    if (start === undefined)
      throw new ExtractionError(
        'unsupported',
        `No known compressed stream was found in the first ${MAX_DECOMPRESSOR_BYTES} bytes of this kernel.`,
      );
    // Newer kernels have a table whose `KLSZ` tag holds the offset of the size suffix after the stream.
    const table = tableOffset === undefined ? undefined : image.read(tableOffset, 12);
    const hasSizeTag = table?.toString('latin1', 4, 8) === 'KLSZ';
    const endOffset = hasSizeTag ? table.readUInt32LE(8) + 4 : sizeBytes;
    addKernel(container, image, { start, size: Math.max(0, endOffset - start) }, hasSizeTag);
  },
};

function parseZImageHeader(head: Buffer) {
  const readUInt32 = (offset: number) =>
    head[ZIMAGE_OFFSETS.magic] === 0x18 ? head.readUInt32LE(offset) : head.readUInt32BE(offset);
  return {
    loadAddress: readUInt32(ZIMAGE_OFFSETS.startAddress),
    sizeBytes: readUInt32(ZIMAGE_OFFSETS.endAddress) - readUInt32(ZIMAGE_OFFSETS.startAddress),
    tableOffset:
      readUInt32(ZIMAGE_OFFSETS.tableMagic) === ZIMAGE_TABLE_MAGIC ? readUInt32(ZIMAGE_OFFSETS.tableOffset) : undefined,
  };
}

function parseSetupHeader(head: Buffer) {
  // A sector count of 0 means 4. The boot sector is not counted.
  const protectedModeOffset = ((head.readUInt8(SETUP_OFFSETS.setupSectors) || 4) + 1) * 512;
  const hasPayloadFields = head.readUInt16LE(SETUP_OFFSETS.version) >= PAYLOAD_PROTOCOL_VERSION;
  return {
    endOffset: protectedModeOffset + 16 * head.readUInt32LE(SETUP_OFFSETS.systemSize),
    payloadOffset: protectedModeOffset + head.readUInt32LE(SETUP_OFFSETS.payloadOffset),
    payloadBytes: hasPayloadFields ? head.readUInt32LE(SETUP_OFFSETS.payloadLength) : 0,
  };
}

/** Boot loaders such as iPXE and kernels before 2.6.26 have this header without a payload, and are only scanned. */
export const bzImageFormat: Format = {
  name: 'bzimage',
  description: {
    title: 'x86 bzImage',
    category: 'firmware',
    supported: 'The compressed kernel, as the directory `kernel`',
    unsupported: 'A kernel before 2.6.26 is only scanned',
  },
  magics: [defineMagic('HdrS', SETUP_OFFSETS.magic)],
  isScannable: true,
  probe: (_source, head) =>
    head.readUInt16LE(SETUP_OFFSETS.bootFlag) === 0xaa55 && parseSetupHeader(head).payloadBytes > 4,
  extract(source, container) {
    const head = source.read(0, KiB);
    const { endOffset, payloadOffset, payloadBytes } = parseSetupHeader(head);
    const versionOffset = head.readUInt16LE(SETUP_OFFSETS.kernelVersion);
    container.addHeader('bzimage', {
      boot_protocol: `${head.readUInt8(SETUP_OFFSETS.version + 1)}.${head.readUInt8(SETUP_OFFSETS.version)}`,
      kernel_version: versionOffset === 0 ? undefined : truncateAtNul(source.read(0x200 + versionOffset, 256)),
      entry_point: toHex(head.readUInt32LE(SETUP_OFFSETS.code32Start)),
    });
    // `systemSize` is rounded up to 16 bytes, so a source that is shorter by less than that is complete.
    const sizeBytes = Math.max(
      payloadOffset + payloadBytes,
      endOffset - source.size < 16 ? Math.min(endOffset, source.size) : endOffset,
    );
    setDeclaredLength(source, container, sizeBytes);
    addKernel(container, source.slice(0, sizeBytes), { start: payloadOffset, size: payloadBytes }, true);
  },
};

/** The EFI program that holds a compressed kernel for arm64, RISC-V or LoongArch. */
export const zbootFormat: Format = {
  name: 'zboot',
  description: {
    title: 'EFI zboot',
    category: 'firmware',
    supported: 'The compressed kernel, as the directory `kernel`',
  },
  magics: [defineMagic('MZ\0\0zimg')],
  isScannable: true,
  extract(source, container) {
    const header = source.readExactly(0, 16);
    const payload = {
      start: header.readUInt32LE(ZBOOT_OFFSETS.payloadOffset),
      size: header.readUInt32LE(ZBOOT_OFFSETS.payloadSize),
    };
    const endOffset = payload.start + payload.size;
    setDeclaredLength(source, container, endOffset);
    addKernel(container, source.slice(0, endOffset), payload, false);
  },
};
