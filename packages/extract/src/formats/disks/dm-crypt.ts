import { createCipheriv, createDecipheriv, createHash } from 'node:crypto';
import { KiB } from '@firmstack/model';
import { isAllZeros } from '@firmstack/runtime/zeros';
import { BlockSource } from '../../bytes/block-source.ts';
import type { ByteSource } from '../../bytes/source.ts';
import { ExtractionError } from '../../errors.ts';

const DECRYPTION_BLOCK_BYTES = 64 * KiB;
const AES_BLOCK_BYTES = 16;
/** x^7 + x^2 + x + 1 */
const XTS_REDUCTION_POLYNOMIAL = 0x87;

export const SUPPORTED_CIPHER_PATTERN = /^aes-(xts|cbc)-(plain|plain64|essiv:sha256)$/;

export interface EncryptionParameters {
  /** A dm-crypt cipher specification that matches `SUPPORTED_CIPHER_PATTERN`. */
  cipher: string;
  sectorBytes: number;
  /** The IV offset: the number of the first sector. Sector numbers count 512-byte units for any `sectorBytes`. */
  firstSector: number;
}

function createEcbTransform(
  createCipher: typeof createCipheriv | typeof createDecipheriv,
  key: Buffer,
): (data: Buffer) => Buffer {
  if (![16, 24, 32].includes(key.length))
    throw new ExtractionError('damaged', `${key.length * 8} bits is not a valid AES key size.`);
  const cipher = createCipher(`aes-${key.length * 8}-ecb`, key, null);
  cipher.setAutoPadding(false);
  return (data) => cipher.update(data);
}

const toWords = (bytes: Buffer) => new Int32Array(bytes.buffer, bytes.byteOffset, bytes.length / 4);

function xorInPlace(target: Buffer, mask: Buffer): Buffer {
  const [targetWords, maskWords] = [toWords(target), toWords(mask)];
  for (let index = 0; index < targetWords.length; index++) {
    targetWords[index] = (targetWords[index] as number) ^ (maskWords[index] as number);
  }
  return target;
}

/** Returns a decrypted view of `source`. XTS and CBC use bulk ECB calls: a cipher per sector is three times slower. */
export function createDecryptedSource(
  source: ByteSource,
  key: Buffer,
  { cipher, sectorBytes, firstSector }: EncryptionParameters,
): ByteSource {
  const [, mode, ivMode] = SUPPORTED_CIPHER_PATTERN.exec(cipher) ?? [];
  const xtsKeyBytes = key.length / 2;
  const decrypt = createEcbTransform(createDecipheriv, mode === 'xts' ? key.subarray(0, xtsKeyBytes) : key);
  const encryptTweaks = mode === 'xts' && createEcbTransform(createCipheriv, key.subarray(xtsKeyBytes));
  const encryptIvs =
    ivMode === 'essiv:sha256' && createEcbTransform(createCipheriv, createHash('sha256').update(key).digest());
  const alignedSource = source.slice(0, source.size - (source.size % sectorBytes));

  return new BlockSource(alignedSource.size, DECRYPTION_BLOCK_BYTES, (index) => {
    const data = alignedSource.read(index * DECRYPTION_BLOCK_BYTES, DECRYPTION_BLOCK_BYTES);
    if (isAllZeros(data)) return data;
    const sectorOffsets = Array.from(
      { length: data.length / sectorBytes },
      (_, sectorIndex) => sectorIndex * sectorBytes,
    );
    const plainIvs = Buffer.alloc(sectorOffsets.length * AES_BLOCK_BYTES);
    for (const [sectorIndex, offset] of sectorOffsets.entries()) {
      const sectorNumber = firstSector + (index * DECRYPTION_BLOCK_BYTES + offset) / 512;
      plainIvs.writeUIntLE(
        ivMode === 'plain' ? sectorNumber % 2 ** 32 : sectorNumber,
        sectorIndex * AES_BLOCK_BYTES,
        6,
      );
    }
    const ivs = encryptIvs ? encryptIvs(plainIvs) : plainIvs;
    // Ciphertext is never all zeros, so such a sector was never written. It is returned as zeros, not decrypted.
    const unwrittenOffsets = sectorOffsets.filter(
      (offset) => data[offset] === 0 && isAllZeros(data.subarray(offset, offset + sectorBytes)),
    );
    const mask = encryptTweaks ? createXtsMask(encryptTweaks(ivs), sectorBytes) : createCbcMask(ivs, data, sectorBytes);
    const plaintext = xorInPlace(decrypt(encryptTweaks ? xorInPlace(data, mask) : data), mask);
    for (const offset of unwrittenOffsets) plaintext.fill(0, offset, offset + sectorBytes);
    return plaintext;
  });
}

/** Returns the tweak of each AES block: the previous block's tweak multiplied by 2 in GF(2^128). */
function createXtsMask(firstTweaks: Buffer, sectorBytes: number): Buffer {
  const mask = Buffer.allocUnsafeSlow((firstTweaks.length / AES_BLOCK_BYTES) * sectorBytes);
  const maskWords = toWords(mask);
  for (let tweakOffset = 0, wordIndex = 0; tweakOffset < firstTweaks.length; tweakOffset += AES_BLOCK_BYTES) {
    let word0 = firstTweaks.readInt32LE(tweakOffset);
    let word1 = firstTweaks.readInt32LE(tweakOffset + 4);
    let word2 = firstTweaks.readInt32LE(tweakOffset + 8);
    let word3 = firstTweaks.readInt32LE(tweakOffset + 12);
    for (const end = wordIndex + sectorBytes / 4; wordIndex < end; wordIndex += 4) {
      maskWords[wordIndex] = word0;
      maskWords[wordIndex + 1] = word1;
      maskWords[wordIndex + 2] = word2;
      maskWords[wordIndex + 3] = word3;
      const carry = (word3 >> 31) & XTS_REDUCTION_POLYNOMIAL;
      word3 = (word3 << 1) | (word2 >>> 31);
      word2 = (word2 << 1) | (word1 >>> 31);
      word1 = (word1 << 1) | (word0 >>> 31);
      word0 = (word0 << 1) ^ carry;
    }
  }
  return mask;
}

/** Returns the XOR operand of each AES block: the previous ciphertext block, or the IV at the start of a sector. */
function createCbcMask(ivs: Buffer, data: Buffer, sectorBytes: number): Buffer {
  const mask = Buffer.allocUnsafeSlow(data.length);
  data.copy(mask, AES_BLOCK_BYTES);
  for (let ivOffset = 0; ivOffset < ivs.length; ivOffset += AES_BLOCK_BYTES) {
    ivs.copy(mask, (ivOffset / AES_BLOCK_BYTES) * sectorBytes, ivOffset, ivOffset + AES_BLOCK_BYTES);
  }
  return mask;
}
