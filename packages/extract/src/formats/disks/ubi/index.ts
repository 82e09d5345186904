import { BlockSource } from '../../../bytes/block-source.ts';
import { MappedSource } from '../../../bytes/mapped-source.ts';
import { BufferSource, type ByteSource } from '../../../bytes/source.ts';
import { ExtractionError } from '../../../errors.ts';
import { defineMagic, type Format } from '../../../format.ts';
import { type HeaderFields, toHex } from '../../../metadata.ts';
import { NODE_MAGIC } from '../../filesystems/ubifs/nodes.ts';
import { computeCrc32 } from '../../shared/crc32.ts';
import { createAmbiguousBoundaryError } from '../../shared/reader-errors.ts';
import { collectFirstImage } from './boundary.ts';
import {
  EC_HEADER_MAGIC,
  type EraseBlock,
  findEndByEcHeaders,
  findGeometry,
  type Geometry,
  hasValidCrc,
  LAYOUT_VOLUME_ID,
  readHeader,
  scanEraseBlocks,
  VID_OFFSETS,
  type VidHeader,
} from './erase-blocks.ts';

const VOLUME_RECORD_BYTES = 172;
const RECORD_OFFSETS = {
  reservedBlockCount: 0,
  volumeType: 12,
  updateMarker: 13,
  nameLength: 14,
  name: 16,
  flags: 144,
};
const MAX_VOLUME_NAME_BYTES = 127;
const MAX_VOLUMES = 128;
const STATIC_VOLUME_TYPE = 2;
/** Far more LEBs than any flash chip has. */
const MAX_LEB_COUNT = 2 ** 20;

/** A logical erase block. */
interface Leb {
  sequenceNumber: number;
  data: ByteSource;
  /** The expected size of `data`, which is shorter if the image is truncated. */
  sizeBytes: number;
  /** The number of LEBs in the volume. Set only for a static volume. */
  lebCount?: number;
  isChecksumValid: boolean;
}

interface VolumeRecord {
  name: string;
  fields: HeaderFields;
  isUpdateInterrupted: boolean;
}

export const ubiFormat: Format = {
  name: 'ubi',
  description: {
    title: 'UBI',
    category: 'disk',
    supported: 'Static and dynamic volumes, each as a directory',
    unsupported: 'NAND dumps with spare bytes',
  },
  magics: [defineMagic('UBI#\x01')],
  isScannable: true,
  hasReliableProbe: true,
  probe: (source) => readHeader(source, 0, EC_HEADER_MAGIC) !== undefined,
  extract(source, container) {
    const geometry = findGeometry(source);
    const { blocks, isAmbiguous } = collectFirstImage(scanEraseBlocks(source, geometry));
    const endOffset = (blocks.at(-1)?.startOffset ?? 0) + geometry.blockBytes;
    container.setEndOffset(Math.min(endOffset, source.size));
    if (isAmbiguous) throw createAmbiguousBoundaryError('UBI');
    const lebsByVolumeId = indexLebsByVolume(source, geometry, blocks);
    const recordsByVolumeId = readVolumeTable(lebsByVolumeId.get(LAYOUT_VOLUME_ID));
    // In a NAND dump, spare (OOB) bytes follow each page. They shift the volume table, and make the erase block size
    // differ from a power of two.
    const { blockBytes } = geometry;
    if (recordsByVolumeId.size === 0 && blockBytes < source.size && !Number.isInteger(Math.log2(blockBytes))) {
      container.setEndOffset(findEndByEcHeaders(source, blockBytes));
      throw new ExtractionError(
        'unsupported',
        'This NAND dump includes the spare (OOB) bytes of each page. Dump it without them.',
      );
    }
    const blockAfterDamage = blocks.find(({ isAfterDamagedBlock }) => isAfterDamagedBlock);
    const damageError =
      blockAfterDamage &&
      new ExtractionError('damaged', `An erase block before byte ${blockAfterDamage.startOffset} is damaged.`);
    if (damageError) container.recordError(damageError);
    if (endOffset > source.size)
      container.recordError(new ExtractionError('truncated', 'The UBI image ends inside an erase block.'));
    if (recordsByVolumeId.size === 0)
      container.recordError(
        new ExtractionError('damaged', 'The UBI volume table is missing, so the volume names are unknown.'),
      );

    const volumeIds = new Set([
      ...recordsByVolumeId.keys(),
      ...[...lebsByVolumeId.keys()].filter((volumeId) => volumeId < MAX_VOLUMES),
    ]);
    const erasedLeb = new BufferSource(Buffer.alloc(geometry.blockBytes - geometry.dataOffset, 0xff));
    const usedNames = new Set<string>();
    for (const volumeId of volumeIds) {
      const record = recordsByVolumeId.get(volumeId);
      const name = record && !usedNames.has(record.name) ? record.name : `volume${volumeId}`;
      usedNames.add(name);
      const { volumeSource, error } = assembleVolume(lebsByVolumeId.get(volumeId) ?? new Map(), erasedLeb, damageError);
      const volume = container.addVolume(name, volumeSource, error);
      container.addHeader('ubi', { volume_id: volumeId, ...record?.fields }, volume);
      if (record?.isUpdateInterrupted)
        volume.recordError(new ExtractionError('damaged', 'An update of this volume was interrupted.'));
    }
  },
};

/** Returns the current copy of each LEB, by volume id and LEB number. */
function indexLebsByVolume(source: ByteSource, { blockBytes, dataOffset }: Geometry, blocks: EraseBlock[]) {
  const lebsByVolumeId = new Map<number, Map<number, Leb>>();
  for (const { startOffset, vidHeader } of blocks) {
    if (!vidHeader || vidHeader.lebNumber >= MAX_LEB_COUNT) continue;
    const leb = readLeb(vidHeader, source.slice(startOffset + dataOffset), blockBytes - dataOffset);
    const lebsByNumber = lebsByVolumeId.getOrInsertComputed(vidHeader.volumeId, () => new Map());
    const existingLeb = lebsByNumber.get(vidHeader.lebNumber);
    // A power failure during a block move leaves a newer copy with an invalid CRC. The older copy is then used.
    const isPreferred =
      !existingLeb ||
      (leb.isChecksumValid === existingLeb.isChecksumValid
        ? leb.sequenceNumber > existingLeb.sequenceNumber
        : leb.isChecksumValid);
    if (isPreferred) lebsByNumber.set(vidHeader.lebNumber, leb);
  }
  return lebsByVolumeId;
}

function readLeb({ bytes, sequenceNumber }: VidHeader, remainingData: ByteSource, capacityBytes: number): Leb {
  const [isStatic, isCopy] = [bytes[VID_OFFSETS.volumeType] === STATIC_VOLUME_TYPE, bytes[VID_OFFSETS.copyFlag] === 1];
  const usedBytes = Math.min(capacityBytes, bytes.readUInt32BE(VID_OFFSETS.dataSize));
  const sizeBytes = isStatic ? usedBytes : capacityBytes - bytes.readUInt32BE(VID_OFFSETS.dataPadding);
  const isChecksumValid =
    !(isStatic || isCopy) ||
    ~computeCrc32(remainingData.slice(0, usedBytes)) >>> 0 === bytes.readUInt32BE(VID_OFFSETS.dataCrc);
  const lebCount = isStatic ? bytes.readUInt32BE(VID_OFFSETS.usedLebCount) : undefined;
  return { sequenceNumber, data: remainingData.slice(0, sizeBytes), sizeBytes, lebCount, isChecksumValid };
}

/** Returns the records by volume id. Copy 0 of the table is written first, so it takes precedence. */
function readVolumeTable(layoutLebs: Map<number, Leb> | undefined): Map<number, VolumeRecord> {
  const recordsByVolumeId = new Map<number, VolumeRecord>();
  for (const tableCopy of [layoutLebs?.get(1), layoutLebs?.get(0)]) {
    for (let volumeId = 0; tableCopy && volumeId < MAX_VOLUMES; volumeId++) {
      const record = tableCopy.data.read(volumeId * VOLUME_RECORD_BYTES, VOLUME_RECORD_BYTES);
      if (!hasValidCrc(record) || record.readUInt32BE(RECORD_OFFSETS.reservedBlockCount) === 0) continue;
      const nameBytes = Math.min(MAX_VOLUME_NAME_BYTES, record.readUInt16BE(RECORD_OFFSETS.nameLength));
      recordsByVolumeId.set(volumeId, {
        name: record.toString('utf8', RECORD_OFFSETS.name, RECORD_OFFSETS.name + nameBytes).replace(/^\.?$|\//g, '_'),
        fields: {
          volume_type: record[RECORD_OFFSETS.volumeType] === STATIC_VOLUME_TYPE ? 'static' : 'dynamic',
          volume_flags: toHex(record.readUInt8(RECORD_OFFSETS.flags)),
        },
        isUpdateInterrupted: record[RECORD_OFFSETS.updateMarker] === 1,
      });
    }
  }
  return recordsByVolumeId;
}

function createUnreadableLeb(sizeBytes: number, damageError: ExtractionError): ByteSource {
  return new BlockSource(sizeBytes, sizeBytes, () => {
    throw damageError;
  });
}

/**
 * Concatenates the LEBs of a volume. An unmapped LEB of a dynamic volume reads as erased flash. If `damageError` is
 * set, the LEB may have been in a damaged block, so reading it throws. UBIFS is exempt: it always has unmapped LEBs,
 * and verifies its own checksums.
 */
function assembleVolume(
  lebs: Map<number, Leb>,
  erasedLeb: ByteSource,
  damageError?: ExtractionError,
): { volumeSource: ByteSource; error?: ExtractionError } {
  const [representativeLeb] = lebs.values();
  const lebCount =
    representativeLeb?.lebCount ?? [...lebs.keys()].reduce((max, lebNumber) => Math.max(max, lebNumber + 1), 0);
  const isUbifs = lebs.get(0)?.data.read(0, NODE_MAGIC.length).equals(NODE_MAGIC);
  const unmappedLeb = damageError && !isUbifs ? createUnreadableLeb(erasedLeb.size, damageError) : erasedLeb;
  const parts: ByteSource[] = [];
  let error: ExtractionError | undefined;
  for (let lebNumber = 0; lebNumber < lebCount; lebNumber++) {
    const leb = lebs.get(lebNumber);
    const isTruncated = leb ? leb.data.size < leb.sizeBytes : representativeLeb?.lebCount !== undefined;
    if (leb || !isTruncated) parts.push(leb?.data ?? unmappedLeb.slice(0, representativeLeb?.sizeBytes));
    if (isTruncated)
      return {
        volumeSource: MappedSource.concat(parts),
        error: new ExtractionError('truncated', `Logical erase block ${lebNumber} is missing or incomplete.`),
      };
    if (!leb) error ??= damageError;
    if (leb && !leb.isChecksumValid)
      error ??= new ExtractionError('damaged', `The checksum of logical erase block ${lebNumber} does not match.`);
  }
  return { volumeSource: MappedSource.concat(parts), error };
}
