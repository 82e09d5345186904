import { KiB } from '@firmstack/model';
import { truncateAtNul } from '../../bytes/binary-fields.ts';
import type { ByteSource } from '../../bytes/source.ts';
import { decodeDeflateStream } from '../../codecs/inflate.ts';
import { createDamagedStreamError, createTruncatedStreamError } from '../../codecs/stream-decoders.ts';
import { defineMagic } from '../../format.ts';
import type { HeaderFields } from '../../metadata.ts';
import { createCrcWriter } from '../shared/crc32.ts';
import { defineCompressor } from './compressor.ts';

const FIXED_HEADER_BYTES = 10;
const FLAGS_OFFSET = 3;
const FLAGS = { headerCrc: 2, extra: 4, name: 8, comment: 16, reserved: 0xe0 };
const MAX_TEXT_FIELD_BYTES = 4 * KiB;
/** The CRC-32 and the uncompressed size. */
const TRAILER_BYTES = 8;

export const gzipFormat = defineCompressor({
  name: 'gzip',
  description: {
    title: 'gzip',
    supported: 'Concatenated members',
  },
  magics: [defineMagic([0x1f, 0x8b, 8])],
  probe: (head) => ((head[FLAGS_OFFSET] ?? 0) & FLAGS.reserved) === 0,
  async decodeStream(source, write, onHeader) {
    const crcWriter = createCrcWriter(write);
    const { sizeBytes: dataOffset, fields } = readHeader(source);
    onHeader(fields);
    const trailerOffset = dataOffset + (await decodeDeflateStream(source.slice(dataOffset), crcWriter.write));
    if (source.readExactly(trailerOffset, TRAILER_BYTES).readUInt32LE(0) !== crcWriter.crc)
      throw createDamagedStreamError();
    return trailerOffset + TRAILER_BYTES;
  },
});

function readHeader(source: ByteSource): { sizeBytes: number; fields: HeaderFields } {
  const fields: HeaderFields = {};
  const flags = source.readExactly(0, FIXED_HEADER_BYTES).readUInt8(FLAGS_OFFSET);
  let offset = FIXED_HEADER_BYTES;
  if (flags & FLAGS.extra) offset += 2 + source.readExactly(offset, 2).readUInt16LE(0);
  for (const field of ['name', 'comment'] as const) {
    if (!(flags & FLAGS[field])) continue;
    const text = source.read(offset, MAX_TEXT_FIELD_BYTES);
    if (!text.includes(0))
      throw text.length < MAX_TEXT_FIELD_BYTES ? createTruncatedStreamError() : createDamagedStreamError();
    fields[field] = truncateAtNul(text);
    offset += text.indexOf(0) + 1;
  }
  return { sizeBytes: offset + (flags & FLAGS.headerCrc ? 2 : 0), fields };
}
