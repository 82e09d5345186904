import { randomUUID } from 'node:crypto';
import { KiB, MiB } from '@firmstack/model';
import { acquireBuffer, GrowableBuffer, releaseBuffer, SLAB_BYTES } from '../buffer-pool.ts';
import { encodeFrame } from '../format/frame.ts';
import { encodeDirectory, ObjectKind } from '../format/pack.ts';
import type { NewObject } from '../format/recipe.ts';
import type { PackedObject, PackListing } from '../queries/objects.ts';
import type { Storage } from '../storage/storage.ts';

/**
 * Larger frames compress better, and smaller frames make a single small blob faster to read. A frame of this size plus
 * one more chunk fits in `SLAB_BYTES`.
 */
const FRAME_BYTES = 512 * KiB;
const PACK_BYTES = 16 * MiB;
const MAX_PACK_OBJECTS = 50_000;
const MAX_PENDING_FRAMES = 16;

interface OpenFrame {
  objects: PackedObject[];
  contents: Buffer;
  length: number;
}

const createEmptyPack = (): PackListing => ({ name: `packs/${randomUUID()}`, sizeBytes: 0, objects: [] });

/** Groups objects into frames and frames into packs, and compresses and writes them in the background. */
export class Packer {
  /** The packs whose write has started. */
  readonly packs: PackListing[] = [];
  readonly #storage: Storage;
  // Recipes and pages have separate frames, so that traversing them decompresses no data objects.
  readonly #openFrames = new Map<'data' | 'lists', OpenFrame>();
  readonly #pendingFrames: { objects: PackedObject[]; frame: Promise<Buffer> }[] = [];
  #pack = createEmptyPack();
  #packBuffer = new GrowableBuffer();
  #inFlightBuffer = new GrowableBuffer();
  #pendingWrite: Promise<void> = Promise.resolve();

  constructor(storage: Storage) {
    this.#storage = storage;
  }

  /** Adds a copy of the object. Returns true if too many frames are pending: await `drain` before the next call. */
  add({ key, kind, size, bytes }: NewObject): boolean {
    const frameType = kind === ObjectKind.data ? 'data' : 'lists';
    const frame = this.#openFrames.get(frameType) ?? { objects: [], contents: acquireBuffer(SLAB_BYTES), length: 0 };
    this.#openFrames.set(frameType, frame);
    const start = frame.length;
    frame.objects.push({ key, kind, size, pack: '', frameOffset: 0, frameLength: 0, start, length: bytes.length });
    frame.contents.set(bytes, start);
    frame.length += bytes.length;
    if (frame.length < FRAME_BYTES && frame.objects.length < MAX_PACK_OBJECTS) return false;
    this.#openFrames.delete(frameType);
    this.#startCompression(frame);
    return this.#pendingFrames.length > MAX_PENDING_FRAMES;
  }

  /** Appends compressed frames to the current pack until only `remainingCount` are pending. */
  async drain(remainingCount = MAX_PENDING_FRAMES / 2): Promise<void> {
    for (const { objects, frame } of this.#pendingFrames.splice(0, this.#pendingFrames.length - remainingCount)) {
      const bytes = await frame;
      const pack = this.#pack;
      for (const object of objects) {
        object.pack = pack.name;
        object.frameOffset = this.#packBuffer.length;
        object.frameLength = bytes.length;
        pack.objects.push(object);
      }
      this.#packBuffer.append(bytes);
      releaseBuffer(bytes);
      if (this.#packBuffer.length >= PACK_BYTES || pack.objects.length >= MAX_PACK_OBJECTS) await this.#writePack();
    }
  }

  /** Writes all added objects durably. */
  async flush(): Promise<void> {
    for (const frame of this.#openFrames.values()) this.#startCompression(frame);
    this.#openFrames.clear();
    await this.drain(0);
    if (this.#packBuffer.length > 0) await this.#writePack();
    await this.#pendingWrite;
    this.#inFlightBuffer.clear();
  }

  /** Removes the written packs from storage. They must not have been indexed. */
  async discard(): Promise<void> {
    await this.#pendingWrite.catch(() => {});
    await this.#storage.remove(this.packs.splice(0).map(({ name }) => name));
  }

  #startCompression({ objects, contents, length }: OpenFrame): void {
    const frame = encodeFrame(contents.subarray(0, length)).finally(() => releaseBuffer(contents));
    this.#pendingFrames.push({ objects, frame: suppressUnhandledRejection(frame) });
  }

  async #writePack(): Promise<void> {
    const pack = this.#pack;
    this.#packBuffer.append(await encodeDirectory(pack.objects));
    pack.sizeBytes = this.#packBuffer.length;
    await this.#pendingWrite;
    [this.#packBuffer, this.#inFlightBuffer] = [this.#inFlightBuffer, this.#packBuffer];
    this.#packBuffer.clear();
    this.#pack = createEmptyPack();
    this.packs.push(pack);
    this.#pendingWrite = suppressUnhandledRejection(this.#storage.put(pack.name, this.#inFlightBuffer.bytes));
  }
}

/** Suppresses `unhandledRejection` for a promise that is awaited later. */
function suppressUnhandledRejection<T>(promise: Promise<T>): Promise<T> {
  promise.catch(() => {});
  return promise;
}
