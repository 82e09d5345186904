import { KiB } from '@firmstack/model';
import { ExtractionError } from '../../errors.ts';
import { defineMagic, type Format, type Magic } from '../../format.ts';

function defineUnsupportedFileSystem(
  name: string,
  title: string,
  magics: Magic[],
  isValidHeader?: (head: Buffer) => boolean,
): Format {
  return {
    name,
    description: { title, category: 'filesystem', unsupported: 'Mount it and upload its files as a tar' },
    magics,
    probe: (_source, head) => isValidHeader?.(head) ?? true,
    extract() {
      throw new ExtractionError(
        'unsupported',
        `The ${title} file system is not supported. Mount it and upload its files as a tar.`,
      );
    },
  };
}

const isValidBlockSize = (sizeBytes: number) =>
  sizeBytes >= 512 && sizeBytes <= 64 * KiB && Number.isInteger(Math.log2(sizeBytes));

/**
 * File systems that are recognized but not read. If they were not recognized, a comparison would report their files as
 * absent, and a scan would present fragments of their data as their tree.
 */
export const UNSUPPORTED_FILE_SYSTEM_FORMATS: Format[] = [
  defineUnsupportedFileSystem('btrfs', 'Btrfs', [defineMagic('_BHRfS_M', 64 * KiB + 64)]),
  defineUnsupportedFileSystem('xfs', 'XFS', [defineMagic('XFSB')], (head) => isValidBlockSize(head.readUInt32BE(4))),
  defineUnsupportedFileSystem('f2fs', 'F2FS', [defineMagic([0x10, 0x20, 0xf5, 0xf2], KiB)]),
  defineUnsupportedFileSystem('hfsplus', 'HFS+', [defineMagic('H+\0\x04', KiB), defineMagic('HX\0\x05', KiB)]),
  defineUnsupportedFileSystem('apfs', 'APFS', [defineMagic('NXSB', 32)], (head) =>
    isValidBlockSize(head.readUInt32LE(36)),
  ),
  defineUnsupportedFileSystem('jfs', 'JFS', [defineMagic('JFS1', 32 * KiB)], (head) =>
    isValidBlockSize(head.readUInt32LE(32 * KiB + 16)),
  ),
  defineUnsupportedFileSystem(
    'reiserfs',
    'ReiserFS',
    ['ReIsErFs', 'ReIsEr2Fs', 'ReIsEr3Fs'].map((magic) => defineMagic(magic, 64 * KiB + 52)),
  ),
  defineUnsupportedFileSystem('nilfs2', 'NILFS2', [defineMagic([2, 0, 0, 0, 0, 0, 0x34, 0x34], KiB)]),
];
