import { open } from 'node:fs/promises';
import type { Database, Transaction } from '@firmstack/database';
import type { Entry } from '@firmstack/model';
import { writeSparse } from '@firmstack/runtime/zeros';
import { type Deployment, getOrCreateDeployment } from './format/deployment.ts';
import { type Root, type RootRef, toRoot } from './format/root.ts';
import { decodeSnapshot } from './format/snapshot.ts';
import { checkFormat, initializeFormat } from './format/version.ts';
import { type CheckOptions, type CheckReport, checkArchive, RootVerifier } from './maintenance/check.ts';
import { collectGarbage, type GarbageCollectionOptions, type GarbageCollectionReport } from './maintenance/collect.ts';
import { markLiveObjects } from './maintenance/reachability.ts';
import { rebuildIndex } from './maintenance/rebuild.ts';
import { classifyRecords } from './maintenance/records.ts';
import { lockArchiveEpochShared } from './queries/epoch.ts';
import { locateObjects } from './queries/objects.ts';
import { findRoot, type RootRow, removeRoots } from './queries/roots.ts';
import {
  type BlobRange,
  type ByteRange,
  locateBlob,
  readBlob,
  readConcatenated,
  readSparseBlob,
} from './read/blobs.ts';
import { ObjectReader } from './read/objects.ts';
import { type PackFile, readPack } from './read/packs.ts';
import type { FindObjects } from './read/range-reader.ts';
import { ReaderLease } from './read/reader-lease.ts';
import { type ArchiveSettings, openStorage } from './storage/open.ts';
import type { Storage } from './storage/storage.ts';
import { type ImmutableRootWriter, withImmutableRootWriter } from './write/immutable-root.ts';
import type { WriterOptions } from './write/staging.ts';
import { ArchiveWriter } from './write/writer.ts';

export async function openArchive(db: Database, settings: ArchiveSettings): Promise<Archive> {
  const storage = await openStorage(settings);
  await initializeFormat(storage);
  return new Archive(db, storage);
}

/** The content-addressed blob store. A read returns verified bytes or throws `blob_not_found` or `archive_damaged`. */
export class Archive {
  readonly #db: Database;
  readonly #storage: Storage;
  readonly #objectReader: ObjectReader;
  readonly #readerLease: ReaderLease;
  readonly #findObjects: FindObjects = (keys) => locateObjects(this.#db, keys);

  constructor(db: Database, storage: Storage) {
    this.#db = db;
    this.#storage = storage;
    this.#objectReader = new ObjectReader(storage);
    this.#readerLease = new ReaderLease(db);
  }

  /** Throws unless the storage is reachable and has the supported format. */
  ping(): Promise<void> {
    return checkFormat(this.#storage);
  }

  async getBlobSize(blake3: string): Promise<number | undefined> {
    return (await locateBlob(this.#findObjects, blake3))?.size;
  }

  read(blake3: string, range?: ByteRange): AsyncIterable<Buffer> {
    return this.#iterateWithLease(readBlob(this.#objectReader, this.#findObjects, blake3, range));
  }

  /** Reads the concatenation of `parts`, which are blobs or ranges of blobs. */
  readConcatenated(parts: BlobRange[]): AsyncIterable<Buffer> {
    return this.#iterateWithLease(readConcatenated(this.#objectReader, this.#findObjects, parts));
  }

  async readToBuffer(blake3: string): Promise<Buffer> {
    return Buffer.concat(await Array.fromAsync(this.read(blake3)));
  }

  /** Yields the snapshot's entries, sorted by path. */
  readSnapshot(blake3: string): AsyncIterable<Entry> {
    return decodeSnapshot(this.read(blake3));
  }

  /** Writes the blob to `file` as a sparse file. */
  async materialize(blake3: string, file: string, signal?: AbortSignal): Promise<void> {
    await using target = await open(file, 'w');
    const windows = readSparseBlob(this.#objectReader, this.#findObjects, blake3, { reuseBuffers: true });
    let position = 0;
    for await (const { bytes = Buffer.alloc(0), length } of this.#iterateWithLease(windows)) {
      signal?.throwIfAborted();
      await writeSparse(target, bytes, position);
      position += length;
    }
    await target.truncate(position);
  }

  createWriter(options: WriterOptions = {}): ArchiveWriter {
    return new ArchiveWriter(this.#db, this.#storage, options);
  }

  /** Runs `runTransaction`, whose transaction may add one root of `kind` that has a record and no blobs. */
  withImmutableRootWriter<T>(
    kind: RootRef['kind'],
    runTransaction: (writeRecord: ImmutableRootWriter<unknown>) => Promise<T>,
  ): Promise<T> {
    return withImmutableRootWriter(this.#db, this.#storage, kind, runTransaction);
  }

  async findRoot(kind: RootRef['kind'], id: string): Promise<Root | undefined> {
    const row = await findRoot(this.#db, { kind, id });
    return row && toRoot(row);
  }

  /** Returns the stored bytes that all commits of the root added. Pass a commit's transaction as `db` to include it. */
  async getAddedBytes(kind: RootRef['kind'], id: string, db: Database = this.#db): Promise<number | undefined> {
    return (await findRoot(db, { kind, id }))?.addedBytes;
  }

  /**
   * Deletes roots in the same transaction as `inTransaction`; garbage collection frees their space. The root records
   * are removed before the commit, so a rebuild never restores a root that was reported as deleted. After a crash
   * between the two steps the roots still exist, and the next check or garbage collection rewrites their records.
   */
  deleteRoots<T>(refs: RootRef[], inTransaction: (trx: Transaction) => Promise<T>): Promise<T> {
    return this.#db.transaction().execute(async (trx) => {
      await lockArchiveEpochShared(trx);
      const recordNames = await removeRoots(trx, refs);
      const result = await inTransaction(trx);
      await this.#storage.remove(recordNames);
      return result;
    });
  }

  /**
   * Returns true if the blobs, the snapshots and the blobs of the snapshots' entries all pass verification. Call it
   * before reusing a stored result. If it returns false, adding the contents again repairs the damage.
   */
  verifyContents(contents: Pick<Root, 'blobs' | 'snapshots'>, signal?: AbortSignal): Promise<boolean> {
    const verifier = new RootVerifier(this.#storage, this.#findObjects, { signal });
    return this.#withLease(async () => (await verifier.verifyRoot(contents)).size === 0);
  }

  /** Verifies every blob that a root references. It can run concurrently with any other operation. */
  check(options: CheckOptions = {}): Promise<CheckReport> {
    return this.#withLease(() => checkArchive(this.#db, this.#storage, options));
  }

  /** Throws `unknown_roots` or `archive_damaged` if it cannot determine which objects are unreachable. */
  collectGarbage(options: GarbageCollectionOptions = {}): Promise<GarbageCollectionReport> {
    return collectGarbage(this.#db, this.#storage, options);
  }

  /** Indexes the packs and root records that the database lacks. Returns all roots, ordered by their last commit. */
  rebuild(): Promise<Root[]> {
    return rebuildIndex(this.#db, this.#storage);
  }

  /** Returns the names of the root records in storage that are not registered in the database. */
  async listUnknownRecords(): Promise<string[]> {
    return (await classifyRecords(this.#db, this.#storage)).unknownRecords;
  }

  /** Returns the `rows` that reference an object missing from the index in `trx`. Call `pinPacks` first. */
  async listIncompleteRoots(trx: Transaction, rows: RootRow[]): Promise<RootRow[]> {
    const objectReader = new ObjectReader(this.#storage);
    const isComplete = async (roots: RootRow[]) =>
      (await markLiveObjects(objectReader, (keys) => locateObjects(trx, keys), roots.map(toRoot))) !== undefined;
    if (await isComplete(rows)) return [];
    const incompleteRows: RootRow[] = [];
    for (const row of rows) if (!(await isComplete([row]))) incompleteRows.push(row);
    return incompleteRows;
  }

  getDeployment(): Promise<Deployment> {
    return getOrCreateDeployment(this.#db, this.#storage);
  }

  /** Keeps garbage collection from removing any current or future indexed pack until the result is disposed. */
  async pinPacks(): Promise<Disposable> {
    return { [Symbol.dispose]: await this.#readerLease.acquire() };
  }

  readPack(name: string): Promise<PackFile | undefined> {
    return readPack(this.#db, this.#storage, name);
  }

  async #withLease<T>(read: () => Promise<T>): Promise<T> {
    const releaseLease = await this.#readerLease.acquire();
    return read().finally(releaseLease);
  }

  async *#iterateWithLease<T>(items: AsyncIterable<T>): AsyncIterable<T> {
    const releaseLease = await this.#readerLease.acquire();
    try {
      yield* items;
    } finally {
      releaseLease();
    }
  }
}
