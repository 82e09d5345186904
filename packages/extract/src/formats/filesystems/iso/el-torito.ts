import type { ByteSource } from '../../../bytes/source.ts';
import type { Container } from '../../../container.ts';
import { toHex } from '../../../metadata.ts';
import { SECTOR_BYTES } from './records.ts';

const CATALOG_ENTRY_BYTES = 32;
/** The boot indicator of an entry that describes a bootable image. */
const BOOTABLE_INDICATOR = 0x88;
/** The ids of the validation entry and the section headers, which specify the platform of the entries after them. */
const HEADER_IDS = [0x01, 0x90, 0x91];
const PLATFORMS: Record<number, string> = { 0: 'x86', 1: 'PowerPC', 2: 'Mac', 239: 'EFI' };
const EMULATIONS = ['none', '1.2M diskette', '1.44M diskette', '2.88M diskette', 'hard disk'];

/**
 * Adds the boot images that no directory lists. The sector count in the catalog is usually wrong, so each image extends
 * to the start of the next file, directory, boot image or boot catalog.
 */
export function addBootImages(
  source: ByteSource,
  catalogOffset: number,
  listedOffsets: Set<number>,
  container: Container,
): void {
  const catalog = source.readExactly(catalogOffset, SECTOR_BYTES);
  const entries = Array.from({ length: SECTOR_BYTES / CATALOG_ENTRY_BYTES }, (_, index) =>
    catalog.subarray(CATALOG_ENTRY_BYTES * index),
  );
  addCatalogFields(entries, container);
  const imageOffsets = new Set(
    entries.filter((entry) => entry[0] === BOOTABLE_INDICATOR).map((entry) => entry.readUInt32LE(8) * SECTOR_BYTES),
  );
  const unlistedOffsets = [...imageOffsets].filter((offset) => !listedOffsets.has(offset) && offset < source.size);
  for (const [index, startOffset] of unlistedOffsets.entries()) {
    const endOffset = [...listedOffsets, ...unlistedOffsets, catalogOffset].reduce(
      (nearestOffset, offset) => (offset > startOffset && offset < nearestOffset ? offset : nearestOffset),
      source.size,
    );
    container.addMember(`[boot]/image${index + 1}`, {
      type: 'file',
      source: source.slice(startOffset, endOffset - startOffset),
    });
  }
}

function addCatalogFields(entries: Buffer[], container: Container): void {
  let [platformId, entryCount] = [0, 0];
  for (const entry of entries) {
    // The second byte is the platform id in a header, and the media type in a boot entry.
    const [indicator, platformOrMediaType] = [entry.readUInt8(0), entry.readUInt8(1)];
    if (HEADER_IDS.includes(indicator)) platformId = platformOrMediaType;
    if (indicator !== BOOTABLE_INDICATOR) continue;
    container.addHeader(`iso.boot${++entryCount}`, {
      platform: PLATFORMS[platformId] ?? toHex(platformId),
      emulation: EMULATIONS[platformOrMediaType] ?? toHex(platformOrMediaType),
      load_segment: toHex(entry.readUInt16LE(2)),
      load_sectors: entry.readUInt16LE(6),
    });
  }
}
