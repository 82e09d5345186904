import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Database } from '@firmstack/database';
import { deleteArchiveReader, pruneArchiveReaders, renewArchiveReader } from '../queries/readers.ts';

const LEASE_MS = 30_000;
/** Reads that start within this interval share one lease, so that a burst of reads inserts one row. */
const SHARING_WINDOW_MS = 200;
const POLL_INTERVAL_MS = 50;

interface SharedLease {
  /** Resolves when the lease's row has been inserted. */
  rowInsertion: Promise<void>;
  /** Increments the reader count, and returns the function that decrements it. */
  addReader(): () => void;
}

/** Tells garbage collection on any host that this process may still use pack locations that it read from the index. */
export class ReaderLease {
  readonly #db: Database;
  #currentLease: SharedLease | undefined;

  constructor(db: Database) {
    this.#db = db;
  }

  /** Returns the function to call when the read has ended. */
  async acquire(): Promise<() => void> {
    this.#currentLease ??= this.#createLease();
    const { rowInsertion, addReader } = this.#currentLease;
    const releaseLease = addReader();
    await rowInsertion.catch((error) => {
      releaseLease();
      throw error;
    });
    return releaseLease;
  }

  #createLease(): SharedLease {
    const id = randomUUID();
    const renewLease = () => renewArchiveReader(this.#db, id, LEASE_MS);
    const rowInsertion = renewLease();
    // Errors are ignored, because a lease that cannot be renewed or deleted expires.
    const renewalTimer = setInterval(() => void renewLease().catch(() => {}), LEASE_MS / 3).unref();
    let readerCount = 0;
    const addReader = () => {
      readerCount++;
      return () => {
        if (--readerCount > 0) return;
        clearInterval(renewalTimer);
        deleteArchiveReader(this.#db, id).catch(() => {});
      };
    };
    const stopSharing = addReader();
    setTimeout(() => {
      this.#currentLease = undefined;
      stopSharing();
    }, SHARING_WINDOW_MS).unref();
    return { rowInsertion, addReader };
  }
}

/** Returns true once all currently registered readers have ended, or false after `timeoutMs`. */
export async function waitForReaders(db: Database, timeoutMs: number): Promise<boolean> {
  const deadline = Date.now() + timeoutMs;
  const earlierReaders = new Set(await pruneArchiveReaders(db));
  while ((await pruneArchiveReaders(db)).some((id) => earlierReaders.has(id))) {
    if (Date.now() >= deadline) return false;
    await sleep(POLL_INTERVAL_MS);
  }
  return true;
}
