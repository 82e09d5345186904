// CRC-32C and big-endian CRC-32, which the journal uses and zlib lacks.
// Neither function inverts its input or its result, as in Linux.

function createCrcTable(getInitialCrc: (byte: number) => number, shiftBit: (crc: number) => number): Int32Array {
  return Int32Array.from({ length: 256 }, (_, byte) => {
    let crc = getInitialCrc(byte);
    for (let bit = 0; bit < 8; bit++) crc = shiftBit(crc);
    return crc;
  });
}

const CASTAGNOLI_TABLE = createCrcTable(
  (byte) => byte,
  (crc) => (crc >>> 1) ^ (crc & 1 ? 0x82f63b78 : 0),
);
const BIG_ENDIAN_TABLE = createCrcTable(
  (byte) => byte << 24,
  (crc) => (crc << 1) ^ (crc < 0 ? 0x04c11db7 : 0),
);

export const CRC_SEED = 0xffffffff;

export function updateCrc32c(seed: number, bytes: Buffer): number {
  let crc = seed | 0;
  for (let index = 0; index < bytes.length; index++) {
    crc = (crc >>> 8) ^ (CASTAGNOLI_TABLE[(crc ^ (bytes[index] as number)) & 0xff] as number);
  }
  return crc >>> 0;
}

export function updateCrc32BigEndian(seed: number, bytes: Buffer): number {
  let crc = seed | 0;
  for (let index = 0; index < bytes.length; index++) {
    crc = (crc << 8) ^ (BIG_ENDIAN_TABLE[(crc >>> 24) ^ (bytes[index] as number)] as number);
  }
  return crc >>> 0;
}
