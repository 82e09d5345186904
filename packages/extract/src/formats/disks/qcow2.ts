import { constants, inflateRawSync, zstdDecompressSync } from 'node:zlib';
import { readUInt64BE } from '../../bytes/binary-fields.ts';
import { BlockSource } from '../../bytes/block-source.ts';
import { sliceZstdFrame } from '../../codecs/stream-decoders.ts';
import { ExtractionError } from '../../errors.ts';
import { defineMagic } from '../../format.ts';
import { createBackingFileError, defineVirtualDisk, mapDisk } from './virtual-disk.ts';

const HEADER_BYTES = 104;
const HEADER_OFFSETS = {
  version: 4,
  backingFileOffset: 8,
  clusterBits: 20,
  size: 24,
  cryptMethod: 32,
  l1Size: 36,
  l1TableOffset: 40,
  snapshotCount: 60,
  incompatibleFeatures: 76,
};
const INCOMPATIBLE_FEATURES = { externalData: 0x4, zstd: 0x8, knownMask: 0xf };
const L2_COMPRESSED_FLAG = 1n << 62n;
const L2_ZERO_FLAG = 1n;
const getHostOffset = (l2Entry: bigint) => Number(l2Entry & 0x00ff_ffff_ffff_fe00n);

export const qcow2Format = defineVirtualDisk({
  name: 'qcow2',
  description: {
    title: 'qcow2',
    category: 'disk',
    supported: 'Versions 2 and 3, with zlib or zstd',
    unsupported: 'Subclusters, encryption and backing files. Snapshots are ignored',
  },
  magics: [defineMagic('QFI\xfb\0\0\0\x02'), defineMagic('QFI\xfb\0\0\0\x03')],
  probe: (_source, head) =>
    head.readUInt32BE(HEADER_OFFSETS.clusterBits) >= 9 && head.readUInt32BE(HEADER_OFFSETS.clusterBits) <= 21,
  readDisk(source, container) {
    const header = source.readExactly(0, HEADER_BYTES);
    const incompatibleFeatures =
      header.readUInt32BE(HEADER_OFFSETS.version) === 3 ? header.readUInt32BE(HEADER_OFFSETS.incompatibleFeatures) : 0;
    if (
      readUInt64BE(header, HEADER_OFFSETS.backingFileOffset) !== 0 ||
      incompatibleFeatures & INCOMPATIBLE_FEATURES.externalData
    )
      throw createBackingFileError();
    if (header.readUInt32BE(HEADER_OFFSETS.cryptMethod) !== 0)
      throw new ExtractionError('locked', 'The qcow2 disk is encrypted.');
    if (incompatibleFeatures & ~INCOMPATIBLE_FEATURES.knownMask) {
      throw new ExtractionError(
        'unsupported',
        'The qcow2 disk uses subclusters or another unsupported feature. Convert it with "qemu-img convert".',
      );
    }
    const [clusterBits, sizeBytes] = [
      header.readUInt32BE(HEADER_OFFSETS.clusterBits),
      readUInt64BE(header, HEADER_OFFSETS.size),
    ];
    container.addHeader('qcow2', {
      disk_bytes: sizeBytes,
      snapshot_count: header.readUInt32BE(HEADER_OFFSETS.snapshotCount),
    });
    const clusterBytes = 2 ** clusterBits;
    const l2EntryCount = clusterBytes / 8;
    const l1Table = source.readExactly(
      readUInt64BE(header, HEADER_OFFSETS.l1TableOffset),
      header.readUInt32BE(HEADER_OFFSETS.l1Size) * 8,
    );
    const getL2TableOffset = (l1Index: number) => getHostOffset(l1Table.readBigUInt64BE(8 * l1Index));

    // A compressed cluster descriptor has the host offset in its low bits, then the number of additional 512-byte
    // sectors.
    const offsetBits = 62 - (clusterBits - 8);
    const getCompressedRange = (l2Entry: bigint) => {
      const hostOffset = Number(BigInt.asUintN(offsetBits, l2Entry));
      const sectorCount = Number(BigInt.asUintN(clusterBits - 8, l2Entry >> BigInt(offsetBits))) + 1;
      return [hostOffset, sectorCount * 512 - (hostOffset % 512)] as const;
    };
    const decompressedClusters = new BlockSource(sizeBytes, clusterBytes, (clusterIndex) => {
      const l2EntryBuffer = source.readExactly(
        getL2TableOffset(Math.floor(clusterIndex / l2EntryCount)) + 8 * (clusterIndex % l2EntryCount),
        8,
      );
      const compressedData = source.read(...getCompressedRange(l2EntryBuffer.readBigUInt64BE(0)));
      const options = { maxOutputLength: clusterBytes };
      const bytes =
        incompatibleFeatures & INCOMPATIBLE_FEATURES.zstd
          ? zstdDecompressSync(sliceZstdFrame(compressedData), options)
          : inflateRawSync(compressedData, { ...options, finishFlush: constants.Z_SYNC_FLUSH });
      if (bytes.length < clusterBytes)
        throw new ExtractionError(
          'damaged',
          `Cluster ${clusterIndex} decompresses to ${bytes.length} bytes instead of ${clusterBytes}.`,
        );
      return bytes;
    });

    return mapDisk(container, sizeBytes, (disk) => {
      for (let l1Index = 0; l1Index < l1Table.length / 8; l1Index++) {
        if (getL2TableOffset(l1Index) === 0) continue;
        const l2Table = source.readExactly(getL2TableOffset(l1Index), clusterBytes);
        for (let l2Index = 0; l2Index < l2EntryCount; l2Index++) {
          const [l2Entry, guestOffset] = [
            l2Table.readBigUInt64BE(8 * l2Index),
            (l1Index * l2EntryCount + l2Index) * clusterBytes,
          ];
          if (l2Entry & L2_COMPRESSED_FLAG) {
            if (getCompressedRange(l2Entry)[0] >= source.size) disk.truncateAt(guestOffset);
            disk.mapRange(guestOffset, decompressedClusters, guestOffset, clusterBytes);
          } else if (!(l2Entry & L2_ZERO_FLAG) && getHostOffset(l2Entry) !== 0) {
            disk.mapRange(guestOffset, source, getHostOffset(l2Entry), clusterBytes);
          }
        }
      }
    });
  },
});
