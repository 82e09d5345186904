import { MiB } from '@firmstack/model';
import { decodeLz4Block } from '../../codecs/block-decoders.ts';
import { createDamagedStreamError, decodeLz4Stream } from '../../codecs/stream-decoders.ts';
import { defineMagic } from '../../format.ts';
import { defineCompressor } from './compressor.ts';

export const lz4Format = defineCompressor({
  name: 'lz4',
  description: {
    title: 'LZ4',
    supported: 'Concatenated frames',
  },
  magics: [defineMagic([0x04, 0x22, 0x4d, 0x18])],
  decodeStream: decodeLz4Stream,
});

const LEGACY_MAGIC_BYTES = 4;
const LEGACY_BLOCK_BYTES = 8 * MiB;
/** Incompressible data grows by less than 1%. */
const LEGACY_MAX_COMPRESSED_BYTES = LEGACY_BLOCK_BYTES * 1.01;

/** The variant that Linux uses. It has no end marker, but every block except the last has the full size. */
export const lz4LegacyFormat = defineCompressor({
  name: 'lz4-legacy',
  description: {
    title: 'Legacy LZ4',
    supported: 'The variant that Linux uses. It has no checksum, so damage can go undetected',
  },
  magics: [defineMagic([0x02, 0x21, 0x4c, 0x18])],
  async decodeStream(source, write) {
    let offset = LEGACY_MAGIC_BYTES;
    for (let blockBytes = LEGACY_BLOCK_BYTES; blockBytes === LEGACY_BLOCK_BYTES && offset + 4 < source.size;) {
      const compressedBytes = source.readExactly(offset, 4).readUInt32LE(0);
      const isValidSize = compressedBytes > 0 && compressedBytes <= LEGACY_MAX_COMPRESSED_BYTES;
      if (!isValidSize && offset > LEGACY_MAGIC_BYTES) break;
      const block =
        isValidSize && (await decodeLz4Block(source.readExactly(offset + 4, compressedBytes), LEGACY_BLOCK_BYTES));
      if (!block) throw createDamagedStreamError();
      write(block);
      blockBytes = block.length;
      offset += 4 + compressedBytes;
    }
    return offset;
  },
});
