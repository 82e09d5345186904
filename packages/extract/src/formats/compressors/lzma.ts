import { MiB, TiB } from '@firmstack/model';
import { readUInt64LE } from '../../bytes/binary-fields.ts';
import { MappedSource } from '../../bytes/mapped-source.ts';
import { BufferSource, type ByteSource } from '../../bytes/source.ts';
import { createLzmaHeader, packLzmaProperties } from '../../codecs/block-decoders.ts';
import {
  createDamagedStreamError,
  decodeLzmaStream,
  decodeXzStream,
  type WriteOutput,
} from '../../codecs/stream-decoders.ts';
import { defineMagic } from '../../format.ts';
import { createCrcWriter } from '../shared/crc32.ts';
import { defineCompressor } from './compressor.ts';

export const xzFormat = defineCompressor({
  name: 'xz',
  description: {
    title: 'xz',
    supported: 'Concatenated streams, with or without padding',
  },
  magics: [defineMagic('\xfd7zXZ\0')],
  decodeStream: decodeXzStream,
});

const LZMA_OFFSETS = { dictionarySize: 1, uncompressedSize: 5, rangeCoder: 13 };

/**
 * This format has no magic, so it is recognized by the properties, dictionary sizes and lengths that encoders write.
 */
export const lzmaFormat = defineCompressor({
  name: 'lzma',
  description: {
    title: 'LZMA',
    supported: 'The `.lzma` format. It has no checksum, so damage can go undetected',
  },
  magics: [defineMagic([0x5d, 0]), defineMagic([0x6d, 0])],
  probe(head) {
    // The range coder's data starts with a zero byte and a 32-bit code. A zero code is rejected as padding.
    const { rangeCoder } = LZMA_OFFSETS;
    if (head.length < rangeCoder + 5 || head[rangeCoder] !== 0 || head.readUInt32LE(rangeCoder + 1) === 0) return false;
    const dictionaryBytes = head.readUInt32LE(LZMA_OFFSETS.dictionarySize);
    const sizeBytes = readUInt64LE(head, LZMA_OFFSETS.uncompressedSize);
    const isCommonDictionarySize =
      [1, 3].some((factor) => Number.isInteger(Math.log2(dictionaryBytes / factor))) || dictionaryBytes % MiB === 0;
    const isSizeUnknown = sizeBytes >= 2 ** 64;
    return dictionaryBytes >= 4096 && isCommonDictionarySize && (isSizeUnknown || (sizeBytes > 0 && sizeBytes < TiB));
  },
  decodeStream: decodeLzmaStream,
});

const LZIP_HEADER_BYTES = 6;
const LZIP_DICTIONARY_SIZE_OFFSET = 5;
const LZIP_TRAILER_BYTES = 20;
const LZIP_PROPERTIES = packLzmaProperties(3, 0, 2);

export const lzipFormat = defineCompressor({
  name: 'lzip',
  description: {
    title: 'lzip',
    supported: 'Concatenated members',
  },
  magics: [defineMagic('LZIP\x01')],
  decodeStream: decodeLzipStream,
});

/** Decodes an lzip member, an LZMA stream with fixed properties, by replacing its header with a `.lzma` header. */
function decodeLzipStream(source: ByteSource, write: WriteOutput): number {
  const dictionaryBits = source.readExactly(LZIP_DICTIONARY_SIZE_OFFSET, 1).readUInt8(0) & 0x1f;
  const header = createLzmaHeader(LZIP_PROPERTIES, 2 ** dictionaryBits);
  const lzmaSource = MappedSource.concat([new BufferSource(header), source.slice(LZIP_HEADER_BYTES)]);
  const crcWriter = createCrcWriter(write);
  const trailerOffset = decodeLzmaStream(lzmaSource, crcWriter.write) - header.length + LZIP_HEADER_BYTES;
  if (source.readExactly(trailerOffset, LZIP_TRAILER_BYTES).readUInt32LE(0) !== crcWriter.crc)
    throw createDamagedStreamError();
  return trailerOffset + LZIP_TRAILER_BYTES;
}
