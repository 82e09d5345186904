import { defineMagic, type Format } from '../../format.ts';
import { toHex } from '../../metadata.ts';
import { addUnclaimedRanges } from '../../unclaimed-ranges.ts';
import { computeCrc32 } from '../shared/crc32.ts';
import { setDeclaredLength } from '../shared/declared-length.ts';
import { createChecksumError } from '../shared/reader-errors.ts';
import { addPart } from './parts.ts';

const HEADER_OFFSETS = { length: 4, crc: 8, flags: 12, version: 14, partitionOffsets: 16 };
const V1_HEADER_BYTES = 28;
const V2_HEADER_BYTES = 32;

function parseHeader(head: Buffer) {
  const size = head.readUInt32LE(HEADER_OFFSETS.length);
  const version = head.readUInt16LE(HEADER_OFFSETS.version);
  const partitionOffsets = Array.from({ length: version === 2 ? 4 : 3 }, (_, index) =>
    head.readUInt32LE(HEADER_OFFSETS.partitionOffsets + 4 * index),
  );
  const [firstOffset = 0] = partitionOffsets;
  return {
    size,
    partitionOffsets: partitionOffsets.filter(Boolean),
    version,
    isValid: (version === 1 || version === 2) && firstOffset >= V1_HEADER_BYTES && firstOffset < size,
  };
}

/** Broadcom's router image: a loader, a kernel and a root file system, or some of them. */
export const trxFormat: Format = {
  name: 'trx',
  description: {
    title: 'Broadcom TRX',
    category: 'firmware',
    supported: 'Versions 1 and 2',
    unsupported: 'The checksum of version 2 is not verified',
  },
  magics: [defineMagic('HDR0')],
  isScannable: true,
  probe: (_source, head) => parseHeader(head).isValid,
  extract(source, container) {
    const header = source.read(0, V2_HEADER_BYTES);
    const { size, partitionOffsets, version } = parseHeader(header);
    const isComplete = setDeclaredLength(source, container, size);
    // The CRC of version 2 excludes flags that the device rewrites, and the excluded flags differ between vendors.
    if (isComplete && version === 1) {
      const checksummedData = source.slice(HEADER_OFFSETS.flags, size - HEADER_OFFSETS.flags);
      const [actualCrc, expectedCrc] = [~computeCrc32(checksummedData) >>> 0, header.readUInt32LE(HEADER_OFFSETS.crc)];
      if (actualCrc !== expectedCrc) container.recordError(createChecksumError(actualCrc, expectedCrc));
    }
    container.addHeader('trx', { version, flags: toHex(header.readUInt16LE(HEADER_OFFSETS.flags)) });
    const claimedRanges = [{ start: 0, size: version === 2 ? V2_HEADER_BYTES : V1_HEADER_BYTES }];
    for (const [index, offset] of partitionOffsets.entries()) {
      const end = Math.min(size, ...partitionOffsets.slice(index + 1).filter((laterOffset) => laterOffset >= offset));
      claimedRanges.push(addPart(container, `part${index + 1}`, source, offset, end - offset));
    }
    addUnclaimedRanges(container, source.slice(0, size), claimedRanges);
  },
};
