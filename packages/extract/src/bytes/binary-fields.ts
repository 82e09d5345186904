// The 64-bit readers return numbers. They lose precision above 2^53, far beyond the size of any source.

export const readUInt64LE = (bytes: Buffer, offset: number): number =>
  bytes.readUInt32LE(offset) + bytes.readUInt32LE(offset + 4) * 2 ** 32;

export const readUInt64BE = (bytes: Buffer, offset: number): number =>
  bytes.readUInt32BE(offset) * 2 ** 32 + bytes.readUInt32BE(offset + 4);

export const alignUp = (value: number, alignment: number): number => Math.ceil(value / alignment) * alignment;

export function truncateAtNul(bytes: Buffer): Buffer {
  const nulOffset = bytes.indexOf(0);
  return nulOffset < 0 ? bytes : bytes.subarray(0, nulOffset);
}
