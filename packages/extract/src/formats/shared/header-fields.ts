import { hashBlake3 } from '@firmstack/model';
import { isBlank } from '../../bytes/blank-ranges.ts';

/** Returns a fixed-width text field without its padding, or `undefined` if it is empty. */
export function trimTextField(field: Buffer): Buffer | undefined {
  const length = field.findLastIndex((byte) => byte !== 0 && byte !== 0x20) + 1;
  return length > 0 ? field.subarray(0, length) : undefined;
}

/**
 * Returns the hash of `bytes`, or `undefined` if they are blank. Standard boot code is recorded as this hash in a
 * header field, so that a change to it is reported without adding a file entry to every image.
 */
export function hashUnlessBlank(bytes: Buffer): string | undefined {
  return isBlank(bytes) ? undefined : `blake3:${hashBlake3(bytes)}`;
}

/**
 * Reads a NUL-padded field, or returns `undefined` if it is empty. Non-zero bytes after the first NUL are kept, so that
 * a comparison detects changes to them.
 */
export function readPaddedText(header: Buffer, offset: number, length: number): Buffer | undefined {
  const field = header.subarray(offset, offset + length);
  const end = field.findLastIndex(Boolean) + 1;
  return end > 0 ? field.subarray(0, end) : undefined;
}

/** Reads a GUID in the mixed-endian layout of GPT and UEFI. */
export function readGuid(header: Buffer, offset: number): string {
  const bytes = Buffer.from(header.subarray(offset, offset + 16));
  bytes.subarray(0, 4).swap32();
  bytes.subarray(4, 8).swap16();
  return formatUuid(bytes);
}

export const formatUuid = (bytes: Buffer): string =>
  bytes.toString('hex').replace(/^(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-');
