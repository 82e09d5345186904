import { createHash } from 'node:crypto';
import { KiB, MiB } from '@firmstack/model';
import { readUInt64BE, readUInt64LE } from '../../bytes/binary-fields.ts';
import { ExtractionError } from '../../errors.ts';
import { defineMagic, type Format } from '../../format.ts';

interface UnsupportedImage extends Pick<Format, 'name' | 'magics'> {
  title: string;
  /** The command that converts it to a raw image. */
  conversionCommand: string;
  /** Validates the header, to reject a magic that is only a constant in a program. */
  isValidHeader(head: Buffer): boolean;
}

const QEMU_IMG_COMMAND = 'qemu-img convert';
const LVM_LABEL_OFFSETS = [0, 512, 1024, 1536];
const LP_GEOMETRY_OFFSET = 4 * KiB;
const LP_GEOMETRY_BYTES = 52;
const LP_CHECKSUM_RANGE = [8, 40] as const;
const PAYLOAD_MANIFEST_SIZE_OFFSET = 12;
const PARTCLONE_VERSION_RANGE = [30, 34] as const;
const NTFSCLONE_CLUSTER_SIZE_OFFSET = 18;
const LVM_LABEL_FIELD_OFFSETS = { sectorNumber: 8, type: 24 };
const VDI_OFFSETS = { signature: 64, blockSize: 376 };
const VHDX_HEADER_OFFSET = 64 * KiB;
const QCOW_CLUSTER_BITS_OFFSET = 32;
const QED_OFFSETS = { clusterSize: 4, tableSize: 8 };
const PARALLELS_VERSION_OFFSET = 16;

const isValidBlockSize = (sizeBytes: number) =>
  sizeBytes >= 512 && sizeBytes <= 64 * MiB && Number.isInteger(Math.log2(sizeBytes));

/** `LpMetadataGeometry` holds its own SHA-256, which is computed with that field zeroed. */
function hasValidGeometry(head: Buffer): boolean {
  const geometry = head.subarray(LP_GEOMETRY_OFFSET, LP_GEOMETRY_OFFSET + LP_GEOMETRY_BYTES);
  return createHash('sha256')
    .update(Buffer.from(geometry).fill(0, ...LP_CHECKSUM_RANGE))
    .digest()
    .equals(geometry.subarray(...LP_CHECKSUM_RANGE));
}

const UNSUPPORTED_IMAGES: UnsupportedImage[] = [
  {
    name: 'android-super',
    title: 'Android super image',
    conversionCommand: 'lpunpack',
    magics: [defineMagic('gDla', LP_GEOMETRY_OFFSET)],
    isValidHeader: hasValidGeometry,
  },
  {
    name: 'android-payload',
    title: 'Android OTA payload',
    conversionCommand: 'ota_extractor',
    magics: [defineMagic('CrAU\0\0\0\0\0\0\0\x02')],
    isValidHeader: (head) =>
      readUInt64BE(head, PAYLOAD_MANIFEST_SIZE_OFFSET) > 0 &&
      readUInt64BE(head, PAYLOAD_MANIFEST_SIZE_OFFSET) <= 256 * MiB,
  },
  {
    name: 'partclone',
    title: 'partclone image',
    conversionCommand: 'partclone.restore',
    magics: [defineMagic('partclone-image')],
    isValidHeader: (head) => /^000[12]$/.test(head.toString('latin1', ...PARTCLONE_VERSION_RANGE)),
  },
  {
    name: 'ntfsclone',
    title: 'ntfsclone image',
    conversionCommand: 'ntfsclone --restore-image',
    magics: [defineMagic('\0ntfsclone-image')],
    isValidHeader: (head) => isValidBlockSize(head.readUInt32LE(NTFSCLONE_CLUSTER_SIZE_OFFSET)),
  },
  {
    name: 'lvm2',
    title: 'LVM physical volume',
    conversionCommand: 'dd if=/dev/GROUP/VOLUME',
    magics: LVM_LABEL_OFFSETS.map((offset) => defineMagic('LVM2 001', offset + LVM_LABEL_FIELD_OFFSETS.type)),
    isValidHeader: (head) =>
      LVM_LABEL_OFFSETS.some(
        (offset) =>
          head.toString('latin1', offset, offset + 8) === 'LABELONE' &&
          readUInt64LE(head, offset + LVM_LABEL_FIELD_OFFSETS.sectorNumber) === offset / 512,
      ),
  },
  {
    name: 'vdi',
    title: 'VirtualBox disk',
    conversionCommand: QEMU_IMG_COMMAND,
    magics: [defineMagic([0x7f, 0x10, 0xda, 0xbe, 1, 0, 1, 0], VDI_OFFSETS.signature)],
    isValidHeader: (head) => isValidBlockSize(head.readUInt32LE(VDI_OFFSETS.blockSize)),
  },
  {
    name: 'vhdx',
    title: 'VHDX disk',
    conversionCommand: QEMU_IMG_COMMAND,
    magics: [defineMagic('vhdxfile')],
    isValidHeader: (head) => head.toString('latin1', VHDX_HEADER_OFFSET, VHDX_HEADER_OFFSET + 4) === 'head',
  },
  {
    name: 'qcow',
    title: 'qcow version 1 disk',
    conversionCommand: QEMU_IMG_COMMAND,
    magics: [defineMagic('QFI\xfb\0\0\0\x01')],
    isValidHeader: (head) => isValidBlockSize(2 ** head.readUInt8(QCOW_CLUSTER_BITS_OFFSET)),
  },
  {
    name: 'qed',
    title: 'QED disk',
    conversionCommand: QEMU_IMG_COMMAND,
    magics: [defineMagic('QED\0')],
    isValidHeader: (head) =>
      isValidBlockSize(head.readUInt32LE(QED_OFFSETS.clusterSize)) &&
      [1, 2, 4, 8, 16].includes(head.readUInt32LE(QED_OFFSETS.tableSize)),
  },
  {
    name: 'parallels',
    title: 'Parallels disk',
    conversionCommand: QEMU_IMG_COMMAND,
    magics: [defineMagic('WithoutFreeSpace'), defineMagic('WithouFreSpacExt')],
    isValidHeader: (head) => head.readUInt32LE(PARALLELS_VERSION_OFFSET) === 2,
  },
];

/**
 * These images omit, reorder or interleave blocks. A scan would find the file system inside one and read its files from
 * the wrong offsets, so each is recognized at any offset and claims the rest of its source.
 */
export const UNSUPPORTED_DISK_FORMATS: Format[] = UNSUPPORTED_IMAGES.map(
  ({ name, magics, title, conversionCommand, isValidHeader }) => ({
    name,
    description: { title, category: 'disk', unsupported: `Convert it to raw with \`${conversionCommand}\`` },
    magics,
    isScannable: true,
    hasReliableProbe: true,
    probe: (_source, head) => isValidHeader(head),
    extract(source, container) {
      container.setEndOffset(source.size);
      const message = `This ${title} is not read. Convert it to raw with "${conversionCommand}" and upload the result.`;
      throw new ExtractionError('unsupported', message);
    },
  }),
);
