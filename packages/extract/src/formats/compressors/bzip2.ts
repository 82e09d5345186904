import { decodeBzip2Stream } from '../../codecs/stream-decoders.ts';
import { defineMagic } from '../../format.ts';
import { defineCompressor } from './compressor.ts';

export const bzip2Format = defineCompressor({
  name: 'bzip2',
  description: {
    title: 'bzip2',
    supported: 'Concatenated streams',
  },
  magics: [defineMagic('BZh')],
  // The block size is followed by the magic of a block, or of the end of an empty stream.
  probe: (head) => /^BZh[1-9](1AY&SY|.rE8P)/s.test(head.toString('latin1', 0, 10)),
  decodeStream: decodeBzip2Stream,
});
