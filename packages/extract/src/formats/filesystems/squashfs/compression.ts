import {
  type BlockDecoder,
  decodeLz4Block,
  decodeLzmaBlock,
  decodeLzoBlock,
  decodeRawLzmaBlock,
  decodeXzBlock,
  decodeZlibBlock,
  decodeZstdBlock,
  packLzmaProperties,
} from '../../../codecs/block-decoders.ts';

/** The decoders, keyed by the compression id in the superblock. */
const STANDARD_DECODERS: Record<number, BlockDecoder> = {
  1: decodeZlibBlock,
  2: decodeLzmaBlock,
  3: decodeLzoBlock,
  4: decodeXzBlock,
  5: decodeLz4Block,
  6: decodeZstdBlock,
};
const DEFAULT_LZMA_PROPERTIES = packLzmaProperties(3, 0, 2);

/** Vendors added LZMA before it was standard, each with a different block header. The superblock does not record it. */
const VENDOR_DECODERS: BlockDecoder[] = [
  decodeXzBlock,
  decodeLzmaBlock,
  (block, limitBytes) => decodeRawLzmaBlock(block, limitBytes, DEFAULT_LZMA_PROPERTIES),
  // A 5-byte header with the properties and the dictionary size, but no uncompressed length.
  (block, limitBytes) => decodeRawLzmaBlock(block.subarray(5), limitBytes, block[0] ?? 0),
  // A 4-byte header: either the text `7zip`, or one byte each for pb, lc, lp and the encoder's word size.
  (block, limitBytes) => {
    const [pb = 0, lc = 0, lp = 0] = block;
    const properties =
      block.toString('latin1', 0, 4) === '7zip' ? DEFAULT_LZMA_PROPERTIES : packLzmaProperties(lc, lp, pb);
    return decodeRawLzmaBlock(block.subarray(4), limitBytes, properties);
  },
];

/** Creates the decoder of one image. An image may mix the declared compression with one vendor variant, but not two. */
export function createImageDecoder(compressionId: number): BlockDecoder {
  const declaredDecoder = STANDARD_DECODERS[compressionId];
  let candidateDecoders = VENDOR_DECODERS;
  return async (block, limitBytes) => {
    const declaredDecoderOutput = await declaredDecoder?.(block, limitBytes);
    if (declaredDecoderOutput) return declaredDecoderOutput;
    for (const decoder of candidateDecoders) {
      const bytes = await decoder(block, limitBytes);
      if (!bytes) continue;
      candidateDecoders = [decoder];
      return bytes;
    }
    return undefined;
  };
}
