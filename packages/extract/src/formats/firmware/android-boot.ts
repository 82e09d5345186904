import { KiB } from '@firmstack/model';
import { alignUp } from '../../bytes/binary-fields.ts';
import type { ByteRange } from '../../bytes/source.ts';
import { defineMagic, type Format } from '../../format.ts';
import { type HeaderFields, toHex } from '../../metadata.ts';
import { addUnclaimedRanges } from '../../unclaimed-ranges.ts';
import { setDeclaredLength } from '../shared/declared-length.ts';
import { readPaddedText } from '../shared/header-fields.ts';
import { addPart } from './parts.ts';

/** The layout of a boot image, from one of the header structures in AOSP's `bootimg.h`. */
interface BootLayout {
  pageBytes: number;
  /** The size of the header structure. The rest of its last page is padding. */
  headerBytes: number;
  /** The header offset of each part's size, in the order of the parts. Every part starts on a new page. */
  sizeOffsetsByPart: Record<string, number>;
  fields: HeaderFields;
}

/** `boot_img_hdr_v0` to `boot_img_hdr_v2`. */
const V0_OFFSETS = {
  kernelSize: 8,
  kernelAddress: 12,
  ramdiskSize: 16,
  ramdiskAddress: 20,
  secondSize: 24,
  secondAddress: 28,
  tagsAddress: 32,
  pageSize: 36,
  headerVersion: 40,
  osVersion: 44,
  name: 48,
  cmdline: 64,
  extraCmdline: 608,
  recoveryDtboSize: 1632,
  dtbSize: 1648,
  dtbAddress: 1652,
};
/** `boot_img_hdr_v3` and `boot_img_hdr_v4`. */
const V3_OFFSETS = { kernelSize: 8, ramdiskSize: 12, osVersion: 16, reserved: 24, cmdline: 44, signatureSize: 1580 };
/** `vendor_boot_img_hdr_v3` and `vendor_boot_img_hdr_v4`. */
const VENDOR_OFFSETS = {
  headerVersion: 8,
  pageSize: 12,
  kernelAddress: 16,
  ramdiskAddress: 20,
  ramdiskSize: 24,
  cmdline: 28,
  tagsAddress: 2076,
  name: 2080,
  dtbSize: 2100,
  dtbAddress: 2104,
  ramdiskTableSize: 2112,
  bootconfigSize: 2124,
};

const readAddress = (head: Buffer, offset: number) => toHex(head.readUInt32LE(offset));

/** One word holds the version, as three fields of 7 bits, then the patch level: years since 2000 and the month. */
function readOsVersion(head: Buffer, offset: number): HeaderFields {
  const versionWord = head.readUInt32LE(offset);
  if (versionWord === 0) return {};
  return {
    os_version: [25, 18, 11].map((shift) => (versionWord >>> shift) & 0x7f).join('.'),
    os_patch_level: `${2000 + ((versionWord >>> 4) & 0x7f)}-${String(versionWord & 0xf).padStart(2, '0')}`,
  };
}

function readBootLayout(head: Buffer): BootLayout {
  const versionField = head.readUInt32LE(V0_OFFSETS.headerVersion);
  if (versionField === 3 || versionField === 4) return readV3BootLayout(head, versionField);
  // Qualcomm's unversioned headers store the size of the device trees in the version field.
  const isQualcomm = versionField > 4;
  const version = isQualcomm ? 0 : versionField;
  return {
    pageBytes: head.readUInt32LE(V0_OFFSETS.pageSize),
    headerBytes: version === 0 ? 1632 : version === 1 ? 1648 : 1660,
    sizeOffsetsByPart: {
      kernel: V0_OFFSETS.kernelSize,
      ramdisk: V0_OFFSETS.ramdiskSize,
      second: V0_OFFSETS.secondSize,
      ...(isQualcomm && { dtb: V0_OFFSETS.headerVersion }),
      ...(version >= 1 && { recovery_dtbo: V0_OFFSETS.recoveryDtboSize }),
      ...(version === 2 && { dtb: V0_OFFSETS.dtbSize }),
    },
    fields: {
      header_version: version,
      name: readPaddedText(head, V0_OFFSETS.name, 16),
      cmdline: readPaddedText(head, V0_OFFSETS.cmdline, 512),
      extra_cmdline: readPaddedText(head, V0_OFFSETS.extraCmdline, 1024),
      ...readOsVersion(head, V0_OFFSETS.osVersion),
      kernel_address: readAddress(head, V0_OFFSETS.kernelAddress),
      ramdisk_address: readAddress(head, V0_OFFSETS.ramdiskAddress),
      second_address: readAddress(head, V0_OFFSETS.secondAddress),
      tags_address: readAddress(head, V0_OFFSETS.tagsAddress),
      dtb_address: version === 2 ? toHex(head.readBigUInt64LE(V0_OFFSETS.dtbAddress)) : undefined,
    },
  };
}

/** From version 3 on, the device-specific fields and parts are in `vendor_boot`. */
function readV3BootLayout(head: Buffer, version: number): BootLayout {
  return {
    pageBytes: 4 * KiB,
    headerBytes: version === 4 ? 1584 : 1580,
    sizeOffsetsByPart: {
      kernel: V3_OFFSETS.kernelSize,
      ramdisk: V3_OFFSETS.ramdiskSize,
      ...(version === 4 && { signature: V3_OFFSETS.signatureSize }),
    },
    fields: {
      header_version: version,
      cmdline: readPaddedText(head, V3_OFFSETS.cmdline, 1536),
      ...readOsVersion(head, V3_OFFSETS.osVersion),
      reserved: readPaddedText(head, V3_OFFSETS.reserved, 16),
    },
  };
}

function readVendorLayout(head: Buffer): BootLayout {
  const version = head.readUInt32LE(VENDOR_OFFSETS.headerVersion);
  return {
    pageBytes: head.readUInt32LE(VENDOR_OFFSETS.pageSize),
    headerBytes: version >= 4 ? 2128 : 2112,
    sizeOffsetsByPart: {
      ramdisk: VENDOR_OFFSETS.ramdiskSize,
      dtb: VENDOR_OFFSETS.dtbSize,
      ...(version >= 4 && {
        ramdisk_table: VENDOR_OFFSETS.ramdiskTableSize,
        bootconfig: VENDOR_OFFSETS.bootconfigSize,
      }),
    },
    fields: {
      header_version: version,
      name: readPaddedText(head, VENDOR_OFFSETS.name, 16),
      cmdline: readPaddedText(head, VENDOR_OFFSETS.cmdline, 2048),
      kernel_address: readAddress(head, VENDOR_OFFSETS.kernelAddress),
      ramdisk_address: readAddress(head, VENDOR_OFFSETS.ramdiskAddress),
      tags_address: readAddress(head, VENDOR_OFFSETS.tagsAddress),
      dtb_address: toHex(head.readBigUInt64LE(VENDOR_OFFSETS.dtbAddress)),
    },
  };
}

function createBootFormat(
  name: string,
  title: string,
  magic: string,
  readLayout: (head: Buffer) => BootLayout,
): Format {
  return {
    name,
    description: { title, category: 'firmware', supported: 'Each part that the header lists, as a file' },
    magics: [defineMagic(magic)],
    isScannable: true,
    probe: (_source, head) => [2, 4, 8, 16, 32, 64, 128].includes(readLayout(head).pageBytes / KiB),
    extract(source, container) {
      const head = source.read(0, 4 * KiB);
      const { pageBytes, headerBytes, sizeOffsetsByPart, fields } = readLayout(head);
      container.addHeader(name, { ...fields, page_bytes: pageBytes });
      const claimedRanges: ByteRange[] = [{ start: 0, size: headerBytes }];
      let endOffset = headerBytes;
      for (const [partName, sizeOffset] of Object.entries(sizeOffsetsByPart)) {
        const [start, size] = [alignUp(endOffset, pageBytes), head.readUInt32LE(sizeOffset)];
        if (size === 0) continue;
        claimedRanges.push(addPart(container, partName, source, start, size));
        endOffset = start + size;
      }
      setDeclaredLength(source, container, endOffset);
      addUnclaimedRanges(container, source.slice(0, endOffset), claimedRanges);
    },
  };
}

export const androidBootFormat = createBootFormat('android-boot', 'Android boot image', 'ANDROID!', readBootLayout);
export const androidVendorBootFormat = createBootFormat(
  'android-vendor-boot',
  'Android vendor_boot image',
  'VNDRBOOT',
  readVendorLayout,
);
