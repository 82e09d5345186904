import { randomUUID } from 'node:crypto';
import type { Database, Transaction } from '@firmstack/database';
import { type Content, type Entry, FirmstackError, hashBlake3 } from '@firmstack/model';
import { encodeRootDocument, type Root } from '../format/root.ts';
import { encodeSnapshot } from '../format/snapshot.ts';
import { lockArchiveEpochShared, readArchiveEpoch } from '../queries/epoch.ts';
import { indexPack } from '../queries/objects.ts';
import { registerRootRecord, unregisterRootRecords, upsertRoot } from '../queries/roots.ts';
import { createBlobNotFoundError, isHash } from '../read/blobs.ts';
import type { Storage } from '../storage/storage.ts';
import { publishRecord } from './records.ts';
import { createContentFromFile, type Source } from './sources.ts';
import { Staging, type WriterOptions } from './staging.ts';

/** A writer's state between two commits. */
interface WriteSession {
  epoch: number;
  staging: Staging;
  /** The blobs that the entries of the added snapshots reference. */
  snapshotBlobs: Set<string>;
  /** Set before the commit is sent. After that, the packs may be indexed even if the commit reports an error. */
  mayBeCommitted: boolean;
}

/**
 * Adds blobs to the archive. Calls run serially, in order. Added files and buffers must not change until the next
 * commit has ended, because blobs that fail verification are written again from them. After a call fails, every later
 * call except `abort` fails with the same error.
 */
export class ArchiveWriter {
  readonly #db: Database;
  readonly #storage: Storage;
  readonly #options: WriterOptions;
  #session: WriteSession | undefined;
  readonly #backgroundContents: Content[] = [];
  #lastOperation: Promise<unknown> = Promise.resolve();

  constructor(db: Database, storage: Storage, options: WriterOptions) {
    this.#db = db;
    this.#storage = storage;
    this.#options = options;
  }

  /**
   * Adds `contents`. One that encloses others in `contents`, at any depth, is stored as references to those plus its
   * remaining bytes, so pass an original together with the contents extracted from it. `commit` rejects incorrect
   * hashes.
   */
  addContents(contents: Content[]): Promise<void> {
    return this.#runSerially(({ staging }) => staging.addSources(contents));
  }

  /**
   * Adds leaf contents, which enclose no others, in the background and without progress reports. A later `addContents`
   * may pass them again with their containers, and does not write them twice. An error here fails the next call.
   */
  addInBackground(contents: Content[]): void {
    for (const content of contents) this.#backgroundContents.push(content);
    // Each operation takes all queued contents, so if writing falls behind, more of them are sorted by file offset
    // together.
    this.#runSerially(({ staging }) =>
      staging.addSources(this.#backgroundContents.splice(0), { skipProgress: true }),
    ).catch(() => {});
  }

  addFile(file: string): Promise<{ blake3: string; size: number }> {
    return this.#runSerially(async ({ staging }) => {
      const content = await createContentFromFile(file, this.#options.signal);
      await staging.addSources([content]);
      return { blake3: content.blake3, size: content.size };
    });
  }

  addBytes(bytes: Buffer): Promise<string> {
    return this.#runSerially(({ staging }) => addBuffer(staging, bytes));
  }

  /** Adds a snapshot and returns its hash. The entries' blobs must be in the archive or be added before the commit. */
  addSnapshot(entries: Entry[]): Promise<string> {
    return this.#runSerially(({ staging, snapshotBlobs }) => {
      for (const entry of entries) if (entry.blake3 !== undefined) snapshotBlobs.add(entry.blake3);
      return addBuffer(staging, encodeSnapshot(entries));
    });
  }

  /**
   * Verifies the added blobs and saves `root` in the same transaction as `inTransaction`. If that throws, nothing
   * changes. Blobs that `root` references but this writer did not add must be in the archive, and are not verified.
   */
  commit<T>(root: Root, inTransaction: (trx: Transaction) => Promise<T>): Promise<T> {
    return this.#runSerially(async (session) => {
      const { signal, onProgress } = this.#options;
      const packs = await session.staging.flushAndVerify().catch((error) => this.#throwCommitError(session, error));
      const referencedBlobs = [...root.blobs, ...root.snapshots, ...session.snapshotBlobs];
      const missingBlob =
        referencedBlobs.find((hash) => !isHash(hash)) ?? (await session.staging.listMissingKeys(referencedBlobs))[0];
      if (missingBlob !== undefined) await this.#throwCommitError(session, createBlobNotFoundError(missingBlob));

      // Register the record first, so that garbage collection can distinguish the record of a crashed commit from
      // a record that the database lost.
      const recordName = `roots/${randomUUID()}`;
      await registerRootRecord(this.#db, recordName, root);
      signal?.throwIfAborted();
      onProgress?.({ phase: 'waiting_for_writer', done: 0, total: 0 });
      const { result, replacedRecordName } = await this.#db.transaction().execute(async (trx) => {
        if ((await lockArchiveEpochShared(trx)) !== session.epoch) throw createEpochChangedError();
        for (const pack of packs) await indexPack(trx, pack);
        const addedBytes = packs.reduce((sum, { sizeBytes }) => sum + sizeBytes, 0);
        const { kind, id } = root;
        const row = await upsertRoot(trx, { kind, id, recordName, addedBytes, document: encodeRootDocument(root) });
        const result = await inTransaction(trx);
        // `inTransaction` has confirmed that this writer owns its task, so a stale writer never publishes a record.
        session.mayBeCommitted = true;
        await publishRecord(this.#storage, row);
        return { result, replacedRecordName: row.replacedRecordName };
      });
      this.#session = undefined;
      // An error here does not affect the commit: the old record has a lower version, and garbage collection removes
      // it.
      if (replacedRecordName) await this.#removeRecord(replacedRecordName).catch(() => {});
      return result;
    });
  }

  /** Discards everything added since the last commit. It never throws: garbage collection removes any leftovers. */
  async abort(): Promise<void> {
    this.#backgroundContents.length = 0;
    const cleanup = this.#lastOperation
      .catch(() => {})
      .then(async () => {
        const session = this.#session;
        this.#session = undefined;
        if (session && !session.mayBeCommitted) await session.staging.discard().catch(() => {});
      });
    this.#lastOperation = cleanup;
    await cleanup;
  }

  #runSerially<T>(operation: (session: WriteSession) => Promise<T>): Promise<T> {
    const result = this.#lastOperation.then(async () => {
      this.#options.signal?.throwIfAborted();
      this.#session ??= {
        epoch: await readArchiveEpoch(this.#db),
        staging: new Staging(this.#db, this.#storage, this.#options),
        snapshotBlobs: new Set(),
        mayBeCommitted: false,
      };
      return operation(this.#session).catch((error) => {
        // Node's APIs wrap the abort reason in an AbortError, and the caller expects the original reason.
        this.#options.signal?.throwIfAborted();
        throw error;
      });
    });
    this.#lastOperation = result;
    return result;
  }

  /** Throws `error`, or the retryable `archive_collected` if a garbage collection may have caused it. */
  async #throwCommitError(session: WriteSession, error: unknown): Promise<never> {
    throw (await readArchiveEpoch(this.#db)) === session.epoch ? error : createEpochChangedError();
  }

  async #removeRecord(recordName: string): Promise<void> {
    await this.#storage.remove([recordName]);
    await unregisterRootRecords(this.#db, [recordName]);
  }
}

async function addBuffer(staging: Staging, bytes: Buffer): Promise<string> {
  const extents = [{ offset: 0, length: bytes.length, file: '', fileOffset: 0 }];
  const source: Source = { blake3: hashBlake3(bytes), size: bytes.length, extents, bytes };
  await staging.addSources([source]);
  return source.blake3;
}

function createEpochChangedError(): FirmstackError {
  const message = 'A garbage collection or rebuild of the archive ran during this write. No data was lost; retry.';
  return new FirmstackError('archive_collected', message, { kind: 'retryable' });
}
