export interface StructLayout<Field extends string> {
  sizeBytes: number;
  read(bytes: Buffer, isBigEndian: boolean): Record<Field, number>;
}

/**
 * Defines a packed C struct by the widths of its fields in bits. As in compiled bit fields, a byte is filled from its
 * least significant bit in little-endian order, and from its most significant bit in big-endian order.
 */
export function defineStruct<Field extends string>(bitWidths: Record<Field, number>): StructLayout<Field> {
  const fields = Object.entries(bitWidths) as [Field, number][];
  return {
    sizeBytes: fields.reduce((totalBits, [, bitWidth]) => totalBits + bitWidth, 0) / 8,
    read(bytes, isBigEndian) {
      const values = {} as Record<Field, number>;
      let bitOffset = 0;
      for (const [name, bitWidth] of fields) {
        values[name] = readBits(bytes, bitOffset, bitWidth, isBigEndian);
        bitOffset += bitWidth;
      }
      return values;
    },
  };
}

export function readBits(bytes: Buffer, bitOffset: number, bitWidth: number, isBigEndian: boolean): number {
  let value = 0;
  for (let readBitCount = 0, scale = 1; readBitCount < bitWidth;) {
    const bitInByte = (bitOffset + readBitCount) & 7;
    const bitCount = Math.min(8 - bitInByte, bitWidth - readBitCount);
    const byte = bytes.readUInt8((bitOffset + readBitCount) >> 3);
    const bits = (byte >> (isBigEndian ? 8 - bitInByte - bitCount : bitInByte)) & ((1 << bitCount) - 1);
    value = isBigEndian ? value * (1 << bitCount) + bits : value + bits * scale;
    scale *= 1 << bitCount;
    readBitCount += bitCount;
  }
  return value;
}
