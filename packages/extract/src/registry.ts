import type { Format } from './format.ts';
import { arFormat } from './formats/archives/ar.ts';
import { cpioFormat } from './formats/archives/cpio.ts';
import { rarFormat } from './formats/archives/rar/index.ts';
import { rpmFormat } from './formats/archives/rpm/index.ts';
import { cabFormat, sevenZipFormat } from './formats/archives/seven-zip.ts';
import { tarFormat, tarV7Format } from './formats/archives/tar/index.ts';
import { zipFormat } from './formats/archives/zip/index.ts';
import { bzip2Format } from './formats/compressors/bzip2.ts';
import { compressFormat } from './formats/compressors/compress.ts';
import { gzipFormat } from './formats/compressors/gzip.ts';
import { lz4Format, lz4LegacyFormat } from './formats/compressors/lz4.ts';
import { lzipFormat, lzmaFormat, xzFormat } from './formats/compressors/lzma.ts';
import { lzopFormat } from './formats/compressors/lzop.ts';
import { zstdFormat } from './formats/compressors/zstd.ts';
import { androidSparseFormat } from './formats/disks/android-sparse.ts';
import { gptFormat } from './formats/disks/gpt.ts';
import { imageUsbFormat } from './formats/disks/imageusb.ts';
import { luksFormat } from './formats/disks/luks.ts';
import { mbrFormat } from './formats/disks/mbr.ts';
import { qcow2Format } from './formats/disks/qcow2.ts';
import { ubiFormat } from './formats/disks/ubi/index.ts';
import { UNSUPPORTED_DISK_FORMATS } from './formats/disks/unsupported.ts';
import { vhdFormat } from './formats/disks/vhd.ts';
import { vmdkFormat } from './formats/disks/vmdk.ts';
import { cramfsFormat } from './formats/filesystems/cramfs.ts';
import { erofsFormat } from './formats/filesystems/erofs/index.ts';
import { extFormat } from './formats/filesystems/ext/index.ts';
import { exfatFormat } from './formats/filesystems/fat/exfat.ts';
import { fatFormat } from './formats/filesystems/fat/fat.ts';
import { isoFormat, udfFormat } from './formats/filesystems/iso/index.ts';
import { jffs2Format } from './formats/filesystems/jffs2/index.ts';
import { ntfsFormat } from './formats/filesystems/ntfs/index.ts';
import { romfsFormat } from './formats/filesystems/romfs.ts';
import { squashfsFormat } from './formats/filesystems/squashfs/index.ts';
import { ubifsFormat } from './formats/filesystems/ubifs/index.ts';
import { UNSUPPORTED_FILE_SYSTEM_FORMATS } from './formats/filesystems/unsupported.ts';
import { yaffs2Format } from './formats/filesystems/yaffs2.ts';
import { androidBootFormat, androidVendorBootFormat } from './formats/firmware/android-boot.ts';
import { fitFormat } from './formats/firmware/fit.ts';
import { intelHexFormat, srecFormat } from './formats/firmware/hex-records.ts';
import { bzImageFormat, zbootFormat, zImageFormat } from './formats/firmware/kernels.ts';
import { trxFormat } from './formats/firmware/trx.ts';
import { uefiFormat } from './formats/firmware/uefi.ts';
import { uImageFormat } from './formats/firmware/uimage.ts';

/**
 * The first matching format reads a source, so the order matters. A magic at offset 0 precedes a magic at a later
 * offset, which could belong to a member. A bootable ISO precedes the partition tables that it contains. Formats
 * without a magic come last.
 */
export const FORMATS: Format[] = [
  imageUsbFormat,
  androidSparseFormat,
  qcow2Format,
  vmdkFormat,
  vhdFormat,
  luksFormat,
  ...UNSUPPORTED_DISK_FORMATS,
  tarFormat,
  cpioFormat,
  zipFormat,
  gzipFormat,
  xzFormat,
  zstdFormat,
  bzip2Format,
  lz4Format,
  lz4LegacyFormat,
  lzopFormat,
  lzipFormat,
  lzmaFormat,
  compressFormat,
  squashfsFormat,
  cramfsFormat,
  romfsFormat,
  erofsFormat,
  ubiFormat,
  ubifsFormat,
  jffs2Format,
  yaffs2Format,
  ...UNSUPPORTED_FILE_SYSTEM_FORMATS,
  sevenZipFormat,
  rarFormat,
  cabFormat,
  arFormat,
  rpmFormat,
  isoFormat,
  udfFormat,
  gptFormat,
  mbrFormat,
  fatFormat,
  exfatFormat,
  ntfsFormat,
  extFormat,
  uImageFormat,
  fitFormat,
  trxFormat,
  androidBootFormat,
  androidVendorBootFormat,
  zImageFormat,
  bzImageFormat,
  zbootFormat,
  uefiFormat,
  intelHexFormat,
  srecFormat,
  tarV7Format,
];
