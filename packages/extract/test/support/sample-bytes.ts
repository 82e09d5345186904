import { createCipheriv } from 'node:crypto';

/** Returns incompressible bytes that depend only on `seed`. */
export function generateRandomBytes(sizeBytes, seed = 0) {
  const key = Buffer.alloc(16);
  key.writeUInt32LE(seed);
  return createCipheriv('aes-128-ctr', key, key).update(Buffer.alloc(sizeBytes));
}

/** Returns text that compresses to about half its size and depends only on `seed`. */
export const generateCompressibleBytes = (sizeBytes, seed = 0) =>
  Buffer.from(generateRandomBytes(sizeBytes, seed).toString('hex').replace(/[0-3]/g, ' the ')).subarray(0, sizeBytes);

/** Returns a copy of `bytes` with a different byte at `offset`. */
export const flipByte = (bytes, offset) => Buffer.from(bytes).fill(bytes[offset] ^ 0x55, offset, offset + 1);

/** Returns the offsets of the bytes that are neither 0x00 nor 0xff. */
export const listNonBlankOffsets = (bytes) =>
  [...bytes.keys()].filter((offset) => bytes[offset] !== 0 && bytes[offset] !== 0xff);
