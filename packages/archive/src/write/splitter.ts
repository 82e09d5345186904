import { type Extent, hashBlake3 } from '@firmstack/model';
import { HOLE_BLOCK_BYTES, skipZeros } from '@firmstack/runtime/zeros';
import { acquireBuffer, releaseBuffer, SLAB_BYTES } from '../buffer-pool.ts';
import { ObjectKind } from '../format/pack.ts';
import { encodeRecipe, HOLE_KEY, type NewObject, type Segment } from '../format/recipe.ts';
import { findChunkBoundary, MAX_CHUNK_BYTES } from './chunker.ts';
import type { ContentLayout } from './layout.ts';
import type { Source, SourceReader } from './sources.ts';

/**
 * Yields the objects of a large blob, with its recipe last. The bytes that no part covers are chunked as one stream, so
 * that the short headers between a container's files share chunks. A yielded number is a count of bytes read, at which
 * the caller can yield to the event loop. An object's bytes are valid until the next item is requested.
 */
export function* splitBlob(source: Source, layout: ContentLayout, reader: SourceReader): Iterable<NewObject | number> {
  /** The blob's segments in order. A number is a placeholder for that many bytes of the chunked stream. */
  const segmentPlan: (Segment | number)[] = [];
  const streamChunks: Segment[] = [];
  const buffer = acquireBuffer(SLAB_BYTES);
  let bufferedBytes = 0;
  const addHole = (length: number) => length > 0 && segmentPlan.push({ key: HOLE_KEY, offset: 0, length });

  /** Chunks the buffer until at most `maxRemainingBytes` remain in it. */
  function* emitChunks(maxRemainingBytes: number): Iterable<NewObject> {
    const bytes = buffer.subarray(0, bufferedBytes);
    let start = 0;
    while (bufferedBytes - start > maxRemainingBytes) {
      let end = skipZeros(bytes, start);
      let key = HOLE_KEY;
      if (end - start < HOLE_BLOCK_BYTES && streamChunks.at(-1)?.key !== HOLE_KEY) end = start;
      if (end === start) {
        end = findChunkBoundary(bytes, start);
        const chunk = bytes.subarray(start, end);
        key = hashBlake3(chunk);
        yield { key, kind: ObjectKind.data, size: chunk.length, bytes: chunk };
      }
      appendSegment(streamChunks, { key, offset: 0, length: end - start });
      start = end;
    }
    bufferedBytes = bytes.copy(buffer, 0, start);
  }

  function* appendExtent(extent: Extent): Iterable<NewObject | number> {
    for (let bytesRead = 0; bytesRead < extent.length;) {
      const target = buffer.subarray(bufferedBytes, bufferedBytes + extent.length - bytesRead);
      reader.readExtent(source, extent, extent.fileOffset + bytesRead, target);
      // An extent of only zeros, such as padding between two parts, becomes a hole.
      if (target.length === extent.length && skipZeros(target, 0) === target.length) {
        addHole(extent.length);
        return yield extent.length;
      }
      bufferedBytes += target.length;
      bytesRead += target.length;
      if (bufferedBytes === buffer.length) yield* emitChunks(MAX_CHUNK_BYTES);
      yield target.length;
    }
    segmentPlan.push(extent.length);
  }

  for (const range of layout.divideContent(source)) {
    if ('key' in range) {
      segmentPlan.push(range);
      continue;
    }
    let position = range.offset;
    for (const extent of reader.listAllocatedExtents(source, range)) {
      addHole(extent.offset - position);
      yield* appendExtent(extent);
      position = extent.offset + extent.length;
    }
    addHole(range.offset + range.length - position);
  }
  yield* emitChunks(0);
  releaseBuffer(buffer);
  yield* encodeRecipe(source.blake3, resolveSegmentPlan(segmentPlan, streamChunks));
}

/** Appends `segment`, and merges it with the last one if they are contiguous. */
function appendSegment(segments: Segment[], segment: Segment): void {
  const last = segments.at(-1);
  if (last?.key === segment.key && (last.key === HOLE_KEY || last.offset + last.length === segment.offset)) {
    last.length += segment.length;
  } else segments.push(segment);
}

/** Replaces each byte count in `segmentPlan` with the corresponding segments of `streamChunks`. */
function resolveSegmentPlan(segmentPlan: (Segment | number)[], streamChunks: Segment[]): Segment[] {
  const segments: Segment[] = [];
  let chunkIndex = 0;
  let chunkOffset = 0;
  for (const planItem of segmentPlan) {
    if (typeof planItem !== 'number') {
      appendSegment(segments, planItem);
      continue;
    }
    for (
      let remainingBytes = planItem, chunk = streamChunks[chunkIndex];
      remainingBytes > 0 && chunk;
      chunk = streamChunks[chunkIndex]
    ) {
      const length = Math.min(remainingBytes, chunk.length - chunkOffset);
      appendSegment(segments, { key: chunk.key, offset: chunk.key === HOLE_KEY ? 0 : chunkOffset, length });
      remainingBytes -= length;
      chunkOffset = (chunkOffset + length) % chunk.length;
      if (chunkOffset === 0) chunkIndex++;
    }
  }
  return segments;
}
