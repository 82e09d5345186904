import { FirmstackError } from '@firmstack/model';

export type StorageDirectory = 'packs' | 'roots';

export interface StoredFile {
  /** Such as `packs/<uuid>`. */
  name: string;
  sizeBytes: number;
}

/** A store of immutable files. */
export interface Storage {
  /** Writes a file atomically. It is durable when the promise resolves. */
  put(name: string, bytes: Buffer): Promise<void>;
  /** Returns the complete file, or the part of `target` that was filled from `offset`. Undefined if it is missing. */
  get(name: string, range?: { offset: number; target: Buffer }): Promise<Buffer | undefined>;
  list(directory: StorageDirectory): Promise<StoredFile[]>;
  /** Removes files durably, and ignores missing ones. */
  remove(names: string[]): Promise<void>;
  /** Removes the temporary files of interrupted puts. A concurrent put may fail as a result. */
  removeTemporaryFiles(): Promise<void>;
}

/** Lists `directory` without foreign files, such as a file manager's metadata or another archive nested in this one. */
export async function listArchiveFiles(storage: Storage, directory: StorageDirectory): Promise<StoredFile[]> {
  return (await storage.list(directory)).filter(({ name }) => /^\w+\/[0-9a-f-]{36}$/.test(name));
}

export function createUnreliableStorageError(): FirmstackError {
  const message =
    'Data read back from the archive differs from what was written. Check its disk or bucket, then retry.';
  return new FirmstackError('archive_unreliable', message, { kind: 'retryable' });
}
