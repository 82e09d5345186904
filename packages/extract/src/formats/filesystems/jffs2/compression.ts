import {
  type BlockDecoder,
  decodeLzoBlock,
  decodeRawLzmaBlock,
  decodeZlibBlock,
  packLzmaProperties,
} from '../../../codecs/block-decoders.ts';

/** Rtime data is pairs of a literal byte and a count of bytes to copy from after that byte's previous occurrence. */
const decodeRtimeBlock: BlockDecoder = async (block, limitBytes) => {
  const output = Buffer.alloc(limitBytes);
  const lastOffsetByValue = new Uint32Array(256);
  let outputLength = 0;
  for (let inputOffset = 0; inputOffset + 1 < block.length && outputLength < limitBytes; inputOffset += 2) {
    const [value, repeatCount] = [block.readUInt8(inputOffset), block.readUInt8(inputOffset + 1)];
    output[outputLength++] = value;
    const copyOffset = lastOffsetByValue[value] ?? 0;
    lastOffsetByValue[value] = outputLength;
    for (let index = 0; index < repeatCount; index++) output[outputLength++] = output[copyOffset + index] ?? 0;
  }
  return output.subarray(0, outputLength);
};
const decodeOpenWrtLzmaBlock: BlockDecoder = (block, limitBytes) =>
  decodeRawLzmaBlock(block, limitBytes, packLzmaProperties(0, 0, 0));

/** The decoders, keyed by the `compr` field of an inode node. */
export const DECODERS: Record<number, BlockDecoder> = {
  0: async (block) => block,
  2: decodeRtimeBlock,
  6: decodeZlibBlock,
  7: decodeLzoBlock,
  8: decodeOpenWrtLzmaBlock,
};
