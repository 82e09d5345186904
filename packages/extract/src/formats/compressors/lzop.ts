import { crc32 } from 'node:zlib';
import { MiB } from '@firmstack/model';
import type { ByteSource } from '../../bytes/source.ts';
import { decodeLzoBlock } from '../../codecs/block-decoders.ts';
import { createDamagedStreamError } from '../../codecs/stream-decoders.ts';
import { ExtractionError } from '../../errors.ts';
import { defineMagic } from '../../format.ts';
import { defineCompressor } from './compressor.ts';

const FLAGS = { adler: 0x1, compressedAdler: 0x2, extra: 0x40, crc: 0x100, compressedCrc: 0x200, filter: 0x800 };
const MAX_BLOCK_BYTES = 64 * MiB;
const MAGIC = '\x89LZO\0\r\n\x1a\n';
/**
 * The first lzop version whose header includes the version needed to extract, the compression level and the high word
 * of the modification time.
 */
const EXTENDED_HEADER_VERSION = 0x940;
const ADLER_MODULUS = 65521;
/** The Adler-32 sums stay within 31 bits for this many bytes. */
const ADLER_BATCH_BYTES = 3800;

export const lzopFormat = defineCompressor({
  name: 'lzo',
  description: {
    title: 'lzop',
    supported: 'Concatenated streams',
    unsupported: 'Filters',
  },
  magics: [defineMagic(MAGIC)],
  async decodeStream(source, write, onHeader) {
    const cursor = createCursor(source);
    const { flags, fields } = readHeader(cursor);
    onHeader(fields);
    const { readBytes, readUInt32 } = cursor;
    for (let blockBytes = readUInt32(); blockBytes > 0; blockBytes = readUInt32()) {
      const compressedBytes = readUInt32();
      if (blockBytes > MAX_BLOCK_BYTES || compressedBytes > blockBytes) throw createDamagedStreamError();
      const adler = flags & FLAGS.adler ? readUInt32() : undefined;
      const crc = flags & FLAGS.crc ? readUInt32() : undefined;
      for (const flag of [FLAGS.compressedAdler, FLAGS.compressedCrc])
        if (flags & flag && compressedBytes < blockBytes) readUInt32();
      const block =
        compressedBytes < blockBytes
          ? await decodeLzoBlock(readBytes(compressedBytes), blockBytes)
          : readBytes(blockBytes);
      if (block?.length !== blockBytes) throw createDamagedStreamError();
      if ((adler !== undefined && adler !== computeAdler32(block)) || (crc !== undefined && crc !== crc32(block))) {
        throw createDamagedStreamError();
      }
      write(block);
    }
    return cursor.offset;
  },
});

function createCursor(source: ByteSource) {
  const cursor = {
    offset: 0,
    readBytes(length: number): Buffer {
      cursor.offset += length;
      return source.readExactly(cursor.offset - length, length);
    },
    readUInt32: (): number => cursor.readBytes(4).readUInt32BE(0),
  };
  return cursor;
}

function readHeader({ readBytes, readUInt32 }: ReturnType<typeof createCursor>) {
  const hasExtendedHeader = readBytes(MAGIC.length + 4).readUInt16BE(MAGIC.length) >= EXTENDED_HEADER_VERSION;
  readBytes(hasExtendedHeader ? 4 : 1); // Required version, method and level.
  const flags = readUInt32();
  if (flags & FLAGS.filter) throw new ExtractionError('unsupported', 'lzop filters are not supported.');
  readBytes(hasExtendedHeader ? 12 : 8); // Mode and modification time.
  const name = readBytes(readBytes(1).readUInt8(0));
  readUInt32(); // Header checksum.
  if (flags & FLAGS.extra) readBytes(readUInt32() + 4); // Extra field and its checksum.
  return { flags, fields: { name: name.length > 0 ? name : undefined } };
}

function computeAdler32(bytes: Buffer): number {
  let [byteSum, runningSum] = [1, 0];
  for (let index = 0; index < bytes.length; byteSum %= ADLER_MODULUS, runningSum %= ADLER_MODULUS) {
    for (const end = Math.min(index + ADLER_BATCH_BYTES, bytes.length); index < end; index++) {
      byteSum += bytes[index] as number;
      runningSum += byteSum;
    }
  }
  return runningSum * 65536 + byteSum;
}
