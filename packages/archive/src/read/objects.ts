import { getErrorCode } from '@firmstack/model';
import { LRUCache } from 'lru-cache';
import pMap from 'p-map';
import { acquireBuffer, releaseBuffer } from '../buffer-pool.ts';
import { decodeFrame } from '../format/frame.ts';
import type { PackedObject } from '../queries/objects.ts';
import type { Storage } from '../storage/storage.ts';

export type ReadFailure = 'missing' | 'damaged';

interface CachedFrame {
  contents: Promise<Buffer | ReadFailure>;
  /** Includes the cache's own reference. */
  referenceCount: number;
}

const MAX_CACHED_FRAMES = 48;
const FRAME_CONCURRENCY = 6;

const getFrameKey = ({ pack, frameOffset }: PackedObject) => `${pack}@${frameOffset}`;

function releaseFrame(frame: CachedFrame): void {
  if (--frame.referenceCount > 0) return;
  frame.contents.then((contents) => typeof contents !== 'string' && releaseBuffer(contents)).catch(() => {});
}

/** Reads objects from their packs. Each instance has its own cache of decoded frames. */
export class ObjectReader {
  readonly #frames = new LRUCache<string, CachedFrame>({ max: MAX_CACHED_FRAMES, dispose: releaseFrame });
  readonly #storage: Storage;

  constructor(storage: Storage) {
    this.#storage = storage;
  }

  /**
   * Calls `visitObject` for each item in an unspecified order, and decodes each frame once. `bytes` is not verified,
   * and is valid only during the call.
   */
  async visitObjects<T extends { object: PackedObject }>(
    items: T[],
    visitObject: (item: T, bytes: Buffer | ReadFailure) => void,
  ) {
    const groupsByFrame = new Map<string, { firstObject: PackedObject; items: T[] }>();
    let group: { firstObject: PackedObject; items: T[] } | undefined;
    for (const item of items) {
      const { object } = item;
      if (group?.firstObject.frameOffset !== object.frameOffset || group.firstObject.pack !== object.pack) {
        group = groupsByFrame.get(getFrameKey(object)) ?? { firstObject: object, items: [] };
        groupsByFrame.set(getFrameKey(object), group);
      }
      group.items.push(item);
    }
    await pMap(
      groupsByFrame,
      ([frameKey, { firstObject, items }]) =>
        this.#withFrame(frameKey, firstObject, (contents) => {
          for (const item of items) {
            const { start, length } = item.object;
            visitObject(item, typeof contents === 'string' ? contents : contents.subarray(start, start + length));
          }
        }),
      { concurrency: FRAME_CONCURRENCY },
    );
  }

  /** Returns the buffers of the cached frames to the pool. */
  clearCache(): void {
    this.#frames.clear();
  }

  async #withFrame(
    frameKey: string,
    object: PackedObject,
    onContents: (contents: Buffer | ReadFailure) => void,
  ): Promise<void> {
    const frame = this.#frames.get(frameKey) ?? { contents: this.#readFrame(object), referenceCount: 1 };
    frame.referenceCount++;
    this.#frames.set(frameKey, frame);
    let contents: Buffer | ReadFailure | undefined;
    try {
      contents = await frame.contents;
      onContents(contents);
    } finally {
      // Do not cache a failure, because the pack may be readable on the next attempt.
      if (!Buffer.isBuffer(contents)) this.#frames.delete(frameKey);
      releaseFrame(frame);
    }
  }

  async #readFrame({ pack, frameOffset, frameLength }: PackedObject): Promise<Buffer | ReadFailure> {
    const target = acquireBuffer(frameLength);
    const frameBytes = await this.#storage.get(pack, { offset: frameOffset, target }).catch((error) => {
      // EIO indicates a bad sector, which counts as damage. Other errors do not mean that the pack is damaged.
      if (getErrorCode(error) === 'EIO') return Buffer.alloc(0);
      throw error;
    });
    const contents = frameBytes ? ((await decodeFrame(frameBytes)) ?? 'damaged') : 'missing';
    releaseBuffer(target);
    return contents;
  }
}
