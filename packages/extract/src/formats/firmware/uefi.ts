import type { EntryType } from '@firmstack/model';
import { readUInt64LE } from '../../bytes/binary-fields.ts';
import type { ByteSource } from '../../bytes/source.ts';
import { defineMagic, type Format } from '../../format.ts';
import { type HeaderFields, toHex } from '../../metadata.ts';
import { readWith7zz } from '../archives/seven-zip.ts';
import { setDeclaredLength } from '../shared/declared-length.ts';
import { readGuid, readPaddedText } from '../shared/header-fields.ts';

const FIXED_HEADER_BYTES = 56;
const MIN_VOLUME_BYTES = 64;
/** Fields of `EFI_FIRMWARE_VOLUME_HEADER`. */
const HEADER_OFFSETS = {
  zeroVector: 0,
  fileSystemGuid: 16,
  volumeLength: 32,
  signature: 40,
  attributes: 44,
  headerLength: 48,
  extendedHeaderOffset: 52,
  revision: 55,
};
/** The three versions of the firmware file system. Volumes with other GUIDs, such as variable stores, hold no files. */
const FILE_SYSTEM_GUIDS = [
  'd954937a68044a4481ce0bf617d890df',
  '78e58c8c3d8a1c4f9935896185c32dd3',
  '7ac07354cb3dca4dbd6f1e9689e7349a',
];

function isFirmwareVolume(head: Buffer): boolean {
  const { signature, fileSystemGuid, headerLength, volumeLength } = HEADER_OFFSETS;
  if (head.toString('latin1', signature, signature + 4) !== '_FVH') return false;
  if (!FILE_SYSTEM_GUIDS.includes(head.toString('hex', fileSystemGuid, fileSystemGuid + 16))) return false;
  let sum = 0;
  for (let offset = 0; offset < Math.min(head.length - 1, head.readUInt16LE(headerLength)); offset += 2)
    sum += head.readUInt16LE(offset);
  return sum % 0x10000 === 0 && readUInt64LE(head, volumeLength) >= MIN_VOLUME_BYTES;
}

export const uefiFormat: Format = {
  name: 'uefi',
  description: {
    title: 'UEFI firmware volume',
    category: 'firmware',
    supported: 'Consecutive volumes with versions 1 to 3 of the firmware file system, through 7-Zip',
    unsupported: 'Other volumes, such as variable stores',
  },
  magics: [defineMagic('_FVH', HEADER_OFFSETS.signature)],
  isScannable: true,
  hasReliableProbe: true,
  probe: (_source, head) => isFirmwareVolume(head),
  async extract(source, container) {
    // 7-Zip reads only the first volume of its input, so it runs once for each volume.
    for (let [offset, volumeNumber] = [0, 1]; isFirmwareVolume(source.read(offset, 4096)); volumeNumber++) {
      const header = source.readExactly(offset, FIXED_HEADER_BYTES);
      const sizeBytes = readUInt64LE(header, HEADER_OFFSETS.volumeLength);
      setDeclaredLength(source, container, offset + sizeBytes);
      const volume = container.addMember(`volume${volumeNumber}`, { type: 'directory' });
      container.addHeader('uefi', readVolumeFields(source.slice(offset), header), volume);
      await readWith7zz('uefif', source.slice(offset, sizeBytes), container, createPathMapper(`volume${volumeNumber}`));
      offset += sizeBytes;
    }
  },
};

function readVolumeFields(volume: ByteSource, header: Buffer): HeaderFields {
  const extendedHeaderOffset = header.readUInt16LE(HEADER_OFFSETS.extendedHeaderOffset);
  return {
    name: extendedHeaderOffset === 0 ? undefined : readGuid(volume.readExactly(extendedHeaderOffset, 16), 0),
    file_system: readGuid(header, HEADER_OFFSETS.fileSystemGuid),
    attributes: toHex(header.readUInt32LE(HEADER_OFFSETS.attributes)),
    revision: header.readUInt8(HEADER_OFFSETS.revision),
    // On ARM, the zero vector contains the first instruction that the processor executes.
    zero_vector: readPaddedText(header, HEADER_OFFSETS.zeroVector, 16),
  };
}

/** Prefixes paths with `directory` and numbers duplicate files. Modules are identified by GUID, so names may repeat. */
function createPathMapper(directory: string) {
  const countsByPath = new Map<string, number>();
  return (path: string, type: EntryType) => {
    const occurrenceCount = (countsByPath.get(path) ?? 0) + 1;
    countsByPath.set(path, occurrenceCount);
    return `${directory}/${path}${occurrenceCount > 1 && type === 'file' ? `~${occurrenceCount}` : ''}`;
  };
}
