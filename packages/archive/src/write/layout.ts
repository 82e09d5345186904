import type { Content, Extent } from '@firmstack/model';
import { HOLE_KEY, type Segment } from '../format/recipe.ts';

/**
 * A part is a content whose bytes lie inside a larger content, its container. A shorter part is stored again instead of
 * referenced, because a recipe segment would take about as much space.
 */
const MIN_PART_BYTES = 128;

interface ContentExtent {
  content: Content;
  extent: Extent;
}

/** The file positions of the contents of one `addContents` call, which determine which content encloses which. */
export class ContentLayout {
  readonly #extentsByFile: Map<string, ContentExtent[]>;

  constructor(contents: Content[]) {
    const extents: ContentExtent[] = [];
    for (const content of contents) {
      for (const extent of content.extents) if (extent.length >= MIN_PART_BYTES) extents.push({ content, extent });
    }
    extents.sort((a, b) => a.extent.fileOffset - b.extent.fileOffset || b.content.size - a.content.size);
    this.#extentsByFile = Map.groupBy(extents, ({ extent }) => extent.file);
  }

  /** Yields `container` in order, as holes, segments of its outermost parts, and the extents that must be chunked. */
  *divideContent(container: Content): Iterable<Segment | Extent> {
    let position = 0;
    for (const extent of container.extents) {
      if (extent.offset > position) yield { key: HOLE_KEY, offset: 0, length: extent.offset - position };
      yield* this.#divideExtent(container, extent);
      position = extent.offset + extent.length;
    }
    if (container.size > position) yield { key: HOLE_KEY, offset: 0, length: container.size - position };
  }

  *#divideExtent(container: Content, { offset, length, file, fileOffset }: Extent): Iterable<Segment | Extent> {
    const extents = this.#extentsByFile.get(file) ?? [];
    const end = fileOffset + length;
    let position = fileOffset;
    const getUncoveredExtent = (endOffset: number) => ({
      offset: offset + position - fileOffset,
      length: endOffset - position,
      file,
      fileOffset: position,
    });
    for (let index = findFirstIndex(extents, position); ;) {
      const part = extents[index++];
      if (!part || part.extent.fileOffset >= end) break;
      // A recipe references only smaller blobs, so recipes cannot form a cycle, even across separate commits.
      if (part.content.size >= container.size) continue;
      const start = part.extent.fileOffset;
      if (start > position) yield getUncoveredExtent(start);
      position = Math.min(start + part.extent.length, end);
      yield { key: part.content.blake3, offset: part.extent.offset, length: position - start };
      index = findFirstIndex(extents, position);
    }
    if (end > position) yield getUncoveredExtent(end);
  }
}

/** Returns the index of the first extent that starts at or after `fileOffset`. */
function findFirstIndex(extents: ContentExtent[], fileOffset: number): number {
  let low = 0;
  for (let high = extents.length; low < high;) {
    const middle = (low + high) >>> 1;
    if ((extents[middle]?.extent.fileOffset ?? Infinity) < fileOffset) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** Sorts by file offset, containers before their parts, so that reads are sequential and neighbors share frames. */
export function sortByFilePosition<T extends Content>(contents: T[]): T[] {
  const getStartOffset = (content: Content) => content.extents[0]?.fileOffset ?? 0;
  const contentsByFile = Map.groupBy(contents, ({ extents }) => extents[0]?.file);
  return [...contentsByFile.values()].flatMap((group) =>
    group.sort((a, b) => getStartOffset(a) - getStartOffset(b) || b.size - a.size),
  );
}
