import { findDataExtents } from './bytes/blank-ranges.ts';
import type { ByteRange, ByteSource } from './bytes/source.ts';
import type { Container } from './container.ts';
import { toHex } from './metadata.ts';

/**
 * Adds the bytes of `source` that are outside `claimedRanges` and are not blank, as the files `data1`, `data2`…
 * `baseOffset` is the offset of `source` in the file, disk or partition that it is a slice of.
 */
export function addUnclaimedRanges(
  container: Container,
  source: ByteSource,
  claimedRanges: ByteRange[],
  baseOffset = 0,
): void {
  for (const range of invertRanges(claimedRanges, source.size)) {
    const rangeSource = source.slice(range.start, range.size);
    for (const { start, size } of findDataExtents(rangeSource, baseOffset + range.start)) {
      const node = container.addMember(container.root.createNumberedName('data'), {
        type: 'file',
        source: rangeSource.slice(start, size),
        isUnclaimed: true,
      });
      const offset = baseOffset + range.start + start;
      // No entry contains the preceding blank bytes, so only this field shows that data such as a boot loader has
      // moved.
      if (start > 0) container.addHeader('unclaimed', { offset: toHex(offset) }, node);
      // An unclaimed range at offset 0, such as a kernel's EFI stub, is only the beginning of a program, so it is not
      // marked as one.
      if (offset === 0) delete node.entry.program;
    }
  }
}

/** Yields the parts of `[0, totalSize)` outside `ranges`, which may overlap. An empty range only splits a part. */
function* invertRanges(ranges: ByteRange[], totalSize: number): Generator<ByteRange> {
  let offset = 0;
  for (const { start, size } of ranges.toSorted((a, b) => a.start - b.start)) {
    if (start > offset) yield { start: offset, size: start - offset };
    offset = Math.max(offset, start + size);
  }
  if (offset < totalSize) yield { start: offset, size: totalSize - offset };
}
