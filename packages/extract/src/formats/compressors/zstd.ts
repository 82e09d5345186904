import { decodeZstdStream } from '../../codecs/stream-decoders.ts';
import { defineMagic } from '../../format.ts';
import { defineCompressor } from './compressor.ts';

export const zstdFormat = defineCompressor({
  name: 'zstd',
  description: {
    title: 'zstd',
    supported: 'Concatenated and skippable frames, and `--long` windows',
  },
  // The second and third magics start the skippable frames of pzstd and of the seekable format.
  magics: [
    defineMagic([0x28, 0xb5, 0x2f, 0xfd]),
    defineMagic([0x50, 0x2a, 0x4d, 0x18]),
    defineMagic([0x5e, 0x2a, 0x4d, 0x18]),
  ],
  decodeStream: decodeZstdStream,
});
