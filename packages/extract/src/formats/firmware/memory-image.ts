import { formatSize, KiB, MiB } from '@firmstack/model';
import { createLimitError } from '../../limits.ts';

const PAGE_BYTES = KiB;
const MAX_IMAGE_BYTES = 512 * MiB;
/** Pages that are at most this far apart belong to one segment. */
const MAX_PAGE_DISTANCE_BYTES = 64 * KiB;
const ERASED_BYTE = 0xff;

interface Page {
  bytes: Buffer;
  /** The addresses of the first byte written and of the byte after the last. */
  startAddress: number;
  endAddress: number;
}

/** A sparse image of flash memory. Unwritten bytes have the erased value. */
export class MemoryImage {
  /** Whether a write changed a byte that an earlier write had set. */
  hasConflictingWrites = false;
  readonly #pages = new Map<number, Page>();

  write(address: number, data: Buffer): void {
    for (let writtenBytes = 0; writtenBytes < data.length;) {
      const writeAddress = address + writtenBytes;
      const offsetInPage = writeAddress % PAGE_BYTES;
      const page = this.#getOrCreatePage(writeAddress);
      const byteCount = Math.min(data.length - writtenBytes, PAGE_BYTES - offsetInPage);
      for (let index = 0; writeAddress < page.endAddress && index < byteCount; index++) {
        const previousByte = page.bytes[offsetInPage + index];
        this.hasConflictingWrites ||= previousByte !== ERASED_BYTE && previousByte !== data[writtenBytes + index];
      }
      data.copy(page.bytes, offsetInPage, writtenBytes, writtenBytes + byteCount);
      page.startAddress = Math.min(page.startAddress, writeAddress);
      page.endAddress = Math.max(page.endAddress, writeAddress + byteCount);
      writtenBytes += byteCount;
    }
  }

  /** Returns the segments in order of address. */
  listSegments(): { address: number; chunks: Iterable<Buffer> }[] {
    const pageGroups: Page[][] = [];
    let previousEndAddress = Number.NEGATIVE_INFINITY;
    for (const page of [...this.#pages.values()].sort((a, b) => a.startAddress - b.startAddress)) {
      if (page.startAddress - previousEndAddress > MAX_PAGE_DISTANCE_BYTES) pageGroups.push([]);
      pageGroups.at(-1)?.push(page);
      previousEndAddress = page.endAddress;
    }
    return pageGroups.map((pages) => ({ address: pages[0]?.startAddress ?? 0, chunks: generateSegmentChunks(pages) }));
  }

  #getOrCreatePage(address: number): Page {
    const pageNumber = Math.floor(address / PAGE_BYTES);
    let page = this.#pages.get(pageNumber);
    if (!page) {
      if (this.#pages.size * PAGE_BYTES >= MAX_IMAGE_BYTES)
        throw createLimitError(`${formatSize(MAX_IMAGE_BYTES)} of records`);
      page = { bytes: Buffer.allocUnsafe(PAGE_BYTES).fill(ERASED_BYTE), startAddress: address, endAddress: address };
      this.#pages.set(pageNumber, page);
    }
    return page;
  }
}

function* generateSegmentChunks(pages: Page[]): Generator<Buffer> {
  for (const [index, { bytes, startAddress, endAddress }] of pages.entries()) {
    const unwrittenByteCount = startAddress - (pages[index - 1]?.endAddress ?? startAddress);
    if (unwrittenByteCount > 0) yield Buffer.alloc(unwrittenByteCount, ERASED_BYTE);
    yield bytes.subarray(startAddress % PAGE_BYTES, (startAddress % PAGE_BYTES) + endAddress - startAddress);
  }
}
