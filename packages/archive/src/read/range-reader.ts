import { LRUCache } from 'lru-cache';
import { acquireBuffer, releaseBuffer } from '../buffer-pool.ts';
import { ObjectKind } from '../format/pack.ts';
import { decodeSegments, HOLE_KEY, isIntact, type Segment } from '../format/recipe.ts';
import type { PackedObject } from '../queries/objects.ts';
import type { ObjectReader, ReadFailure } from './objects.ts';

export type FindObjects = (keys: string[]) => Promise<Map<string, PackedObject>>;

/** A range of an object, and its offset in a read window. */
export interface Slice extends Segment {
  windowOffset: number;
  /** The slice of the recipe or page that references this one. */
  parent?: Slice | undefined;
}

export interface LocatedSlice {
  slice: Slice;
  object: PackedObject;
}

/** A size-limited part of a read, which is fetched into one buffer. */
interface ReadWindow {
  /** Undefined if the window consists of holes only. */
  bytes: Buffer | undefined;
  /** The slices of recipes and data objects that were read successfully. */
  resolvedSlices: LocatedSlice[];
  failures: { slice: Slice; failure: ReadFailure }[];
}

const MAX_CACHED_SEGMENTS = 50_000;

/** Resolves ranges of blobs to verified bytes, with one index query for each level of recipes. */
export class RangeReader {
  readonly #objectReader: ObjectReader;
  readonly #findObjects: FindObjects;
  readonly #verifiedKeys: Pick<Set<string>, 'has'> | undefined;
  readonly #segmentLists = new LRUCache<string, { object: PackedObject; segments: Segment[] }>({
    maxSize: MAX_CACHED_SEGMENTS,
    sizeCalculation: ({ segments }) => segments.length + 1,
  });

  /** Data objects whose key is in `verifiedKeys` are not hashed again. */
  constructor(objectReader: ObjectReader, findObjects: FindObjects, verifiedKeys?: Pick<Set<string>, 'has'>) {
    this.#objectReader = objectReader;
    this.#findObjects = findObjects;
    this.#verifiedKeys = verifiedKeys;
  }

  /** Reads `slices` into the result of `getZeroedBuffer`, which is not called if they are all holes. */
  async readWindow(slices: Slice[], getZeroedBuffer: () => Buffer): Promise<ReadWindow> {
    const window: ReadWindow = { bytes: undefined, resolvedSlices: [], failures: [] };
    const dataSlices: LocatedSlice[] = [];
    for (let levelSlices = slices; levelSlices.length > 0;)
      levelSlices = await this.#resolveLevel(levelSlices, window, dataSlices);
    if (dataSlices.length === 0) return window;

    const target = getZeroedBuffer();
    const intactKeys = new Set<string>();
    await this.#objectReader.visitObjects(dataSlices, (locatedSlice, result) => {
      const { slice, object } = locatedSlice;
      if (typeof result === 'string') return window.failures.push({ slice, failure: result });
      const bytes = result;
      if (!this.#verifiedKeys?.has(slice.key) && !intactKeys.has(slice.key)) {
        if (!isIntact(object, bytes)) return window.failures.push({ slice, failure: 'damaged' });
        intactKeys.add(slice.key);
      }
      bytes.copy(target, slice.windowOffset, slice.offset, slice.offset + slice.length);
      return window.resolvedSlices.push(locatedSlice);
    });
    window.bytes = target;
    return window;
  }

  /** Appends the level's data slices to `dataSlices`, and returns the slices that its recipes and pages reference. */
  async #resolveLevel(levelSlices: Slice[], window: ReadWindow, dataSlices: LocatedSlice[]): Promise<Slice[]> {
    const nextLevelSlices: Slice[] = [];
    const expandSegmentList = (locatedSlice: LocatedSlice, segments: Segment[]) => {
      if (locatedSlice.object.kind === ObjectKind.recipe) window.resolvedSlices.push(locatedSlice);
      appendChildSlices(locatedSlice.slice, segments, nextLevelSlices);
    };
    const uncachedSlices = levelSlices.filter((slice) => {
      const cachedList = this.#segmentLists.get(slice.key);
      if (cachedList) expandSegmentList({ slice, object: cachedList.object }, cachedList.segments);
      return !cachedList;
    });
    if (uncachedSlices.length === 0) return nextLevelSlices;

    const objects = await this.#findObjects([...new Set(uncachedSlices.map(({ key }) => key))]);
    const segmentListSlices: LocatedSlice[] = [];
    for (const slice of uncachedSlices) {
      const object = objects.get(slice.key);
      if (!object) window.failures.push({ slice, failure: 'missing' });
      else if (slice.offset + slice.length > object.size) window.failures.push({ slice, failure: 'damaged' });
      else (object.kind === ObjectKind.data ? dataSlices : segmentListSlices).push({ slice, object });
    }
    await this.#objectReader.visitObjects(segmentListSlices, (locatedSlice, result) => {
      const { slice, object } = locatedSlice;
      if (typeof result === 'string') return window.failures.push({ slice, failure: result });
      const bytes = result;
      if (!isIntact(object, bytes)) return window.failures.push({ slice, failure: 'damaged' });
      const segments = decodeSegments(object.kind, bytes);
      this.#segmentLists.set(slice.key, { object, segments });
      return expandSegmentList(locatedSlice, segments);
    });
    return nextLevelSlices;
  }
}

/** Appends to `slices` the parts of `segments` that `parent` covers, except for holes. */
function appendChildSlices(parent: Slice, segments: Segment[], slices: Slice[]): void {
  const parentEnd = parent.offset + parent.length;
  let position = 0;
  for (const { key, offset, length } of segments) {
    const start = Math.max(position, parent.offset);
    const end = Math.min(position + length, parentEnd);
    if (start < end && key !== HOLE_KEY) {
      slices.push({
        key,
        offset: offset + start - position,
        length: end - start,
        windowOffset: parent.windowOffset + start - parent.offset,
        parent,
      });
    }
    position += length;
    if (position >= parentEnd) return;
  }
}

/**
 * Yields the concatenation of `ranges` in windows, and prefetches one window. With `reuseBuffers`, a window's bytes are
 * valid only until the next window is requested.
 */
export async function* readWindows(
  rangeReader: RangeReader,
  ranges: Iterable<Segment>,
  windowBytes: number,
  reuseBuffers: boolean,
) {
  let nextWindow: Promise<ReadWindow & { length: number }> | undefined;
  const buffers: Buffer[] = [];
  let windowCount = 0;
  for (const { slices, length } of splitIntoWindows(ranges, windowBytes)) {
    const bufferIndex = windowCount++ % 2;
    const getZeroedBuffer = () => {
      if (!reuseBuffers) return Buffer.alloc(length);
      if (buffers[bufferIndex]) releaseBuffer(buffers[bufferIndex]);
      buffers[bufferIndex] = acquireBuffer(length);
      return buffers[bufferIndex].fill(0);
    };
    const currentWindow = nextWindow;
    nextWindow = rangeReader.readWindow(slices, getZeroedBuffer).then((window) => ({ ...window, length }));
    // Suppress `unhandledRejection`. The error is thrown when this prefetched window is awaited.
    nextWindow.catch(() => {});
    if (currentWindow) yield await currentWindow;
  }
  if (nextWindow) yield await nextWindow;
  buffers.forEach(releaseBuffer);
}

const MAX_SLICES_PER_WINDOW = 10_000;

function* splitIntoWindows(ranges: Iterable<Segment>, windowBytes: number) {
  let window = { slices: [] as Slice[], length: 0 };
  for (const range of ranges) {
    let consumedBytes = 0;
    do {
      const length = Math.min(range.length - consumedBytes, windowBytes - window.length);
      window.slices.push({
        key: range.key,
        offset: range.offset + consumedBytes,
        length,
        windowOffset: window.length,
        parent: undefined,
      });
      window.length += length;
      consumedBytes += length;
      if (window.length < windowBytes && window.slices.length < MAX_SLICES_PER_WINDOW) continue;
      yield window;
      window = { slices: [], length: 0 };
    } while (consumedBytes < range.length);
  }
  if (window.slices.length > 0) yield window;
}
