import { setImmediate } from 'node:timers/promises';
import type { Database } from '@firmstack/database';
import { MiB } from '@firmstack/model';
import { acquireBuffer, GrowableBuffer, releaseBuffer } from '../buffer-pool.ts';
import { ObjectKind, readDirectory } from '../format/pack.ts';
import type { NewObject } from '../format/recipe.ts';
import { locateObjects, type PackedObject, type PackListing } from '../queries/objects.ts';
import { BlobVerifier } from '../read/verifier.ts';
import { createUnreliableStorageError, type Storage } from '../storage/storage.ts';
import { MAX_CHUNK_BYTES } from './chunker.ts';
import { ContentLayout, sortByFilePosition } from './layout.ts';
import { Packer } from './packer.ts';
import { assertValidContent, createContentMismatchError, type Source, SourceReader } from './sources.ts';
import { splitBlob } from './splitter.ts';

interface WriteProgress {
  phase: 'saving' | 'verifying' | 'waiting_for_writer';
  /** `done` and `total` count distinct contents. */
  done: number;
  total: number;
  bytes?: number;
}

export interface WriterOptions {
  signal?: AbortSignal | undefined;
  onProgress?: ((progress: WriteProgress) => void) | undefined;
}

/** The total size of the chunks that one index query looks up. */
const LOOKUP_BATCH_BYTES = 8 * MiB;
const BYTES_PER_YIELD = MiB;
const EMPTY_LAYOUT = new ContentLayout([]);

/** The objects that a writer has added since its last commit, either in unindexed packs or already in the index. */
export class Staging {
  readonly #db: Database;
  readonly #storage: Storage;
  readonly #options: WriterOptions;
  readonly #packer: Packer;
  readonly #sourceReader = new SourceReader();
  /** Retained so that sources which fail verification can be written again. */
  readonly #batches: { sources: Source[]; layout: ContentLayout }[] = [];
  /** The pack location that this writer uses for each object key. Null until a new object is written to a pack. */
  readonly #packedObjectsByKey = new Map<string, PackedObject | null>();
  /** Data chunks and recipe pages (pieces of a long segment list) that have not been looked up in the index yet. */
  readonly #pendingLookups = new Map<string, NewObject>();
  readonly #pendingLookupBuffer = new GrowableBuffer();
  #flushedPackCount = 0;
  /** The verifier of the last verification that failed. It is set while the failed sources are written again. */
  #failedVerifier: BlobVerifier | undefined;

  constructor(db: Database, storage: Storage, options: WriterOptions) {
    this.#db = db;
    this.#storage = storage;
    this.#options = options;
    this.#packer = new Packer(storage);
  }

  async addSources(contents: Source[], { skipProgress = false } = {}): Promise<void> {
    for (const content of contents) assertValidContent(content);
    const sourcesByHash = new Map<string, Source>();
    for (const source of sortByFilePosition(contents)) {
      const existingSource = sourcesByHash.get(source.blake3);
      if (!existingSource) sourcesByHash.set(source.blake3, source);
      else if (existingSource.size !== source.size)
        throw createContentMismatchError(
          source,
          `it was added with two different sizes, ${existingSource.size} and ${source.size} bytes`,
        );
    }
    const sources = [...sourcesByHash.values()];
    const layout = sources.some(({ size }) => size > MAX_CHUNK_BYTES) ? new ContentLayout(contents) : EMPTY_LAYOUT;
    this.#batches.push({ sources, layout });
    await this.#writeSources(sources, layout, skipProgress ? undefined : this.#options.onProgress);
  }

  /** Returns the `keys` that are neither staged nor indexed. */
  async listMissingKeys(keys: Iterable<string>): Promise<string[]> {
    const unstagedKeys = [...keys].filter((key) => !this.#packedObjectsByKey.has(key));
    const indexedObjects = await locateObjects(this.#db, unstagedKeys);
    return unstagedKeys.filter((key) => !indexedObjects.has(key));
  }

  /** Writes all added objects, verifies them, and rewrites those that fail. Returns the packs to index. */
  async flushAndVerify(): Promise<PackListing[]> {
    // The first rewrite references the blobs that a container embeds. The second chunks the container's own bytes, in
    // case an embedded blob differs from them.
    for (const rewriteMode of ['referenceEmbeddedBlobs', 'chunksOnly', undefined]) {
      await this.#flushPacks();
      const verifier = await this.#verifySources();
      const { failures } = verifier;
      if (failures.size === 0) break;
      if (!rewriteMode) throw createUnreliableStorageError();
      this.#failedVerifier = verifier;
      for (const key of failures.keys()) this.#packedObjectsByKey.delete(key);
      for (const { sources, layout } of this.#batches) {
        const failedSources = sources.filter(({ blake3 }) => failures.has(blake3));
        await this.#withSourceFiles(async () => {
          for (const source of failedSources) {
            const actualHash = await this.#sourceReader.computeHash(source, this.#options.signal);
            if (actualHash !== source.blake3)
              throw createContentMismatchError(source, `its bytes have the hash ${actualHash}`);
          }
        });
        await this.#writeSources(
          failedSources,
          rewriteMode === 'chunksOnly' ? EMPTY_LAYOUT : layout,
          this.#options.onProgress,
        );
      }
    }
    return this.#packer.packs.map((pack) => ({
      ...pack,
      objects: pack.objects.filter((object) => this.#packedObjectsByKey.get(object.key) === object),
    }));
  }

  discard(): Promise<void> {
    return this.#packer.discard();
  }

  #withSourceFiles(readSources: () => Promise<void>): Promise<void> {
    return readSources().finally(() => this.#sourceReader.close());
  }

  async #writeSources(
    sources: Source[],
    layout: ContentLayout,
    onProgress: WriterOptions['onProgress'],
  ): Promise<void> {
    const { signal } = this.#options;
    await this.#loadIndexedCopies(sources.map(({ blake3 }) => blake3));
    const newSources = sources.filter((source) => {
      const copy = this.#packedObjectsByKey.get(source.blake3);
      if (copy && copy.size !== source.size)
        throw createContentMismatchError(
          source,
          `the archive contains it with a size of ${copy.size} bytes, not ${source.size}`,
        );
      return !this.#hasObject(source.blake3);
    });
    const progress = { phase: 'saving', done: 0, total: newSources.length, bytes: 0 } satisfies WriteProgress;
    let bytesSinceYield = 0;
    const reportAndYield = () => {
      progress.bytes += bytesSinceYield;
      bytesSinceYield = 0;
      onProgress?.({ ...progress });
      return setImmediate(undefined, { signal });
    };

    const readBuffer = acquireBuffer(MAX_CHUNK_BYTES);
    await this.#withSourceFiles(async () => {
      for (const source of newSources) {
        const { blake3: key, size } = source;
        if (size > MAX_CHUNK_BYTES) {
          for (const objectOrByteCount of splitBlob(source, layout, this.#sourceReader)) {
            if (typeof objectOrByteCount === 'number') {
              bytesSinceYield += objectOrByteCount;
              if (bytesSinceYield >= BYTES_PER_YIELD) await reportAndYield();
            } else if (objectOrByteCount.kind === ObjectKind.recipe) await this.#packObject(objectOrByteCount);
            else if (this.#queueLookup(objectOrByteCount)) await this.#lookUpAndPackObjects();
          }
        } else if (!this.#hasObject(key)) {
          // The declared hash is verified when the blob is read back, so it is not computed here.
          const bytes = readBuffer.subarray(0, size);
          this.#sourceReader.readRange(source, 0, bytes);
          bytesSinceYield += size;
          await this.#packObject({ key, kind: ObjectKind.data, size, bytes });
        }
        progress.done++;
        if (bytesSinceYield >= BYTES_PER_YIELD) await reportAndYield();
      }
      await this.#lookUpAndPackObjects();
    });
    releaseBuffer(readBuffer);
    onProgress?.(progress);
  }

  /**
   * Returns true if `key` need not be written. During a rewrite, that is so only for verified and newly packed objects:
   * verification cannot reach the objects that a damaged recipe references, so they are rewritten too.
   */
  #hasObject(key: string): boolean {
    const copy = this.#packedObjectsByKey.get(key);
    return this.#failedVerifier ? copy === null || this.#failedVerifier.isVerified(key) : copy !== undefined;
  }

  async #loadIndexedCopies(keys: string[]): Promise<void> {
    if (this.#failedVerifier) return;
    const unstagedKeys = keys.filter((key) => !this.#packedObjectsByKey.has(key));
    for (const [key, object] of await locateObjects(this.#db, unstagedKeys)) this.#packedObjectsByKey.set(key, object);
  }

  /** Queues `object` for an index lookup. Returns true once the queued objects total `LOOKUP_BATCH_BYTES`. */
  #queueLookup(object: NewObject): boolean {
    if (this.#hasObject(object.key) || this.#pendingLookups.has(object.key)) return false;
    this.#pendingLookups.set(object.key, { ...object, bytes: this.#pendingLookupBuffer.append(object.bytes) });
    return this.#pendingLookupBuffer.length >= LOOKUP_BATCH_BYTES;
  }

  async #lookUpAndPackObjects(): Promise<void> {
    await this.#loadIndexedCopies([...this.#pendingLookups.keys()]);
    for (const object of this.#pendingLookups.values())
      if (!this.#hasObject(object.key)) await this.#packObject(object);
    this.#pendingLookups.clear();
    this.#pendingLookupBuffer.clear();
  }

  #packObject(object: NewObject): Promise<void> | undefined {
    this.#packedObjectsByKey.set(object.key, null);
    return this.#packer.add(object) ? this.#packer.drain() : undefined;
  }

  async #flushPacks(): Promise<void> {
    await this.#packer.flush();
    for (const pack of this.#packer.packs.slice(this.#flushedPackCount)) {
      // A rebuild cannot index a pack with a damaged directory. Dropping its objects makes verification rewrite them.
      const hasValidDirectory = (await readDirectory(this.#storage, pack))?.length === pack.objects.length;
      for (const object of pack.objects) {
        if (hasValidDirectory) this.#packedObjectsByKey.set(object.key, object);
        else this.#packedObjectsByKey.delete(object.key);
      }
    }
    this.#flushedPackCount = this.#packer.packs.length;
  }

  async #verifySources() {
    const { signal, onProgress } = this.#options;
    const verifier = new BlobVerifier(this.#storage, async (keys) => {
      const objects = await locateObjects(
        this.#db,
        keys.filter((key) => !this.#packedObjectsByKey.has(key)),
      );
      for (const key of keys) {
        const copy = this.#packedObjectsByKey.get(key);
        if (copy) objects.set(key, copy);
      }
      return objects;
    });
    // Later batches include the containers of earlier ones, and verifying a container also verifies its parts.
    const sources = this.#batches.toReversed().flatMap((batch) => batch.sources);
    const unverifiedKeys = new Set(sources.map(({ blake3 }) => blake3));
    const total = unverifiedKeys.size;
    await verifier.verifyBlobs(sources, {
      signal,
      onVerified: (key) => unverifiedKeys.delete(key),
      onBytesProcessed: (bytes) =>
        onProgress?.({ phase: 'verifying', done: total - unverifiedKeys.size, total, bytes }),
    });
    return verifier;
  }
}
