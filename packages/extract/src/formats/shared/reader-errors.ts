import { ExtractionError } from '../../errors.ts';

/** UBI, JFFS2 and YAFFS2 have no superblock with a size, so the boundary of two adjacent images may be undecidable. */
export function createAmbiguousBoundaryError(format: string): ExtractionError {
  const message = `Two ${format} partitions are adjacent, and some erase blocks could belong to either. Upload them separately.`;
  return new ExtractionError('unsupported', message, 'ambiguous_boundary');
}

export const createDirectoryCycleError = () =>
  new ExtractionError(
    'damaged',
    'This directory is also listed at another path, possibly as its own ancestor.',
    'cycle',
  );

export const createTruncatedDirectoryError = () =>
  new ExtractionError('truncated', 'This directory extends beyond the end of the image.');

export const createEncryptedError = () => new ExtractionError('locked', 'The data is encrypted with a password.');

/** A number is a 32-bit checksum, and a string is a digest in hexadecimal. */
export function createChecksumError(actual: number | string, expected: number | string): ExtractionError {
  const [actualHex, expectedHex] = [actual, expected].map((checksum) => checksum.toString(16).padStart(8, '0'));
  const message = `The checksum is ${actualHex}, but ${expectedHex} is expected. The data is damaged, or was modified after it was built.`;
  return new ExtractionError('damaged', message);
}
