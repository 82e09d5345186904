import { ExtractionError } from '../../../errors.ts';

const CHUNK_BYTES = 4096;
/** The bits of a chunk's 2-byte header that are its stored length minus 1. */
const CHUNK_LENGTH_MASK = 0xfff;
const CHUNK_COMPRESSED_FLAG = 0x8000;
const MIN_MATCH_BYTES = 3;

/** Decompresses one compression unit. */
export function decompressLznt1(compressed: Buffer, unitBytes: number): Buffer {
  const output = Buffer.alloc(unitBytes);
  for (
    let inputOffset = 0, outputOffset = 0;
    inputOffset + 2 <= compressed.length && outputOffset < unitBytes;
    outputOffset += CHUNK_BYTES
  ) {
    const header = compressed.readUInt16LE(inputOffset);
    if (header === 0) break;
    const chunk = compressed.subarray(inputOffset + 2, inputOffset + 3 + (header & CHUNK_LENGTH_MASK));
    if (header & CHUNK_COMPRESSED_FLAG)
      decompressChunk(chunk, output.subarray(outputOffset, outputOffset + CHUNK_BYTES));
    else chunk.copy(output, outputOffset);
    inputOffset += 2 + chunk.length;
  }
  return output;
}

function decompressChunk(chunk: Buffer, output: Buffer): void {
  for (let inputOffset = 0, outputOffset = 0; inputOffset < chunk.length;) {
    const flags = chunk.readUInt8(inputOffset++);
    for (let bit = 0; bit < 8 && inputOffset < chunk.length; bit++) {
      if (!(flags & (1 << bit))) {
        output[outputOffset++] = chunk.readUInt8(inputOffset++);
        continue;
      }
      // A token's distance field widens, and its length field narrows, as the output offset grows.
      const lengthBits = Math.min(12, Math.clz32(outputOffset - 1) - 16);
      const token = chunk.readUInt16LE(inputOffset);
      const distance = (token >> lengthBits) + 1;
      const matchEnd = outputOffset + (token & ((1 << lengthBits) - 1)) + MIN_MATCH_BYTES;
      if (distance > outputOffset || matchEnd > output.length)
        throw new ExtractionError(
          'damaged',
          `The LZNT1 back-reference at chunk offset ${outputOffset} is out of bounds.`,
        );
      for (; outputOffset < matchEnd; outputOffset++) output[outputOffset] = output[outputOffset - distance] as number;
      inputOffset += 2;
    }
  }
}
