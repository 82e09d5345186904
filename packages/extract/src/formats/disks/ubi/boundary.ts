import { type EraseBlock, isInitialVolumeTable, LAYOUT_VOLUME_ID } from './erase-blocks.ts';

// Reproducible builds give every image the same image sequence number, so adjacent images look like one. Within one
// image, the copies of a LEB differ in their sequence numbers, and no two blocks share a nonzero sequence number.

export interface UbiImage {
  blocks: EraseBlock[];
  /** Whether `blocks` belong to several images whose boundary cannot be determined. */
  isAmbiguous: boolean;
}

/** Returns the first image in `scannedBlocks`, which is consumed only until the end of that image is known. */
export function collectFirstImage(scannedBlocks: Iterable<EraseBlock>): UbiImage {
  const blocks: EraseBlock[] = [];
  const firstIndexByBlockKey = new Map<string, number>();
  let volumeTableCount = 0;
  let lastUsedIndex = -1;
  /**
   * Two blocks with the same key belong to different images. So the second image starts after `lastFirstImageIndex`,
   * the last block that is known to be in the first image, and no later than `firstDuplicateIndex`.
   */
  let [lastFirstImageIndex, firstDuplicateIndex] = [-1, Number.POSITIVE_INFINITY];
  for (const block of scannedBlocks) {
    const { vidHeader } = block;
    if (
      volumeTableCount > 2 &&
      isInitialVolumeTable(blocks.at(-1)?.vidHeader, 0) &&
      isInitialVolumeTable(vidHeader, 1)
    ) {
      blocks.pop();
      break;
    }
    const index = blocks.push(block) - 1;
    if (!vidHeader) continue;
    if (vidHeader.volumeId === LAYOUT_VOLUME_ID) volumeTableCount++;
    const blockKey =
      vidHeader.sequenceNumber > 0 ? `${vidHeader.sequenceNumber}` : `${vidHeader.volumeId}:${vidHeader.lebNumber}`;
    const earlierIndex = firstIndexByBlockKey.getOrInsert(blockKey, index);
    if (earlierIndex < Math.min(index, firstDuplicateIndex)) {
      firstDuplicateIndex = Math.min(firstDuplicateIndex, index);
      lastFirstImageIndex = Math.max(lastFirstImageIndex, earlierIndex);
      if (lastFirstImageIndex === lastUsedIndex)
        return { blocks: blocks.slice(0, firstDuplicateIndex), isAmbiguous: false };
    }
    if (index < firstDuplicateIndex) lastUsedIndex = index;
  }
  return { blocks, isAmbiguous: firstDuplicateIndex < blocks.length };
}
