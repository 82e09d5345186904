import { type FileHandle, mkdir, open, readdir, readFile, rm, stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Blake3Hasher, type ImportOptions, MiB, type Upload } from '@firmstack/model';
import { acquireFileLock } from '@firmstack/runtime/file-lock';
import { ignoreMissingFile, replaceFile, syncPath } from '@firmstack/runtime/files';
import { appendSparseFile, type HashedPrefix } from './sparse-writer.ts';
import { getSpoolFileName } from './spool.ts';

/** A resumable upload of `size` bytes, of which the first `offset` are synced to disk. */
export interface UnfinishedUpload {
  id: string;
  name: string;
  size: number;
  offset: number;
  options: ImportOptions;
  metadata: Record<string, string | null>;
}

/** The offset is persisted at this interval, which bounds the bytes that a client resends after a gateway crash. */
const OFFSET_SAVE_INTERVAL_BYTES = 256 * MiB;
const LOCK_TIMEOUT_SECONDS = 5;
const RETENTION_MS = 7 * 24 * 60 * 60_000;

/**
 * The incomplete resumable uploads, shared by all gateways. Each has a record, `<id>.json`, and a directory with the
 * layout of a spooled request, so that one rename moves it into the spool.
 */
export class UnfinishedUploads {
  readonly #dir: string;
  /** Hash states by upload id, which avoid rereading the file if the next part is sent to the same gateway. */
  readonly #hashedPrefixes = new Map<string, HashedPrefix>();

  constructor(dir: string) {
    this.#dir = dir;
  }

  getDirectory(id: string): string {
    return join(this.#dir, id);
  }

  lock(id: string): Promise<AsyncDisposable | undefined> {
    return acquireFileLock(`${this.getDirectory(id)}.lock`, LOCK_TIMEOUT_SECONDS);
  }

  async create(upload: UnfinishedUpload): Promise<void> {
    await mkdir(this.getDirectory(upload.id), { recursive: true, mode: 0o700 });
    await writeFile(this.#getFilePath(upload), '', { mode: 0o600 });
    await syncPath(this.getDirectory(upload.id));
    await this.#saveRecord(upload);
  }

  async find(id: string): Promise<UnfinishedUpload | undefined> {
    const text = await readFile(`${this.getDirectory(id)}.json`, 'utf8').catch(ignoreMissingFile);
    return text && JSON.parse(text);
  }

  /**
   * Appends `bytes`, and keeps the received part if the stream fails. Returns the upload if it is complete. The final
   * offset is never saved, so no client is told that an upload is complete before it is in the spool.
   */
  async append(upload: UnfinishedUpload, bytes: AsyncIterable<Buffer>): Promise<Upload | undefined> {
    await using file = await open(this.#getFilePath(upload), 'r+');
    await file.truncate(upload.offset);
    const prefix = await this.#restoreHashState(upload, file);
    const reader = new SegmentedReader(bytes);
    while (!reader.hasEnded) {
      await appendSparseFile(file, prefix, reader.readSegment(OFFSET_SAVE_INTERVAL_BYTES));
      if (prefix.size === upload.size) continue;
      upload.offset = prefix.size;
      await this.#saveRecord(upload);
    }
    if (prefix.size < upload.size) this.#hashedPrefixes.set(upload.id, prefix);
    if (reader.error) throw reader.error;
    const { id, name, size } = upload;
    return prefix.size === size ? { id, name, size, blake3: prefix.hasher.digest('hex') } : undefined;
  }

  async remove(id: string): Promise<void> {
    this.#hashedPrefixes.delete(id);
    for (const suffix of ['.json', '.json.new', '', '.lock']) {
      await rm(this.getDirectory(id) + suffix, { recursive: true, force: true });
    }
  }

  /** Removes the uploads that have not grown for a week. */
  async removeAbandoned(): Promise<void> {
    const names = (await readdir(this.#dir).catch(ignoreMissingFile)) ?? [];
    for (const [id, entryNames] of Map.groupBy(names, (name) => name.split('.')[0] ?? name)) {
      const stats = await Promise.all(entryNames.map((name) => stat(join(this.#dir, name)).catch(ignoreMissingFile)));
      if (stats.every((entryStats) => entryStats && entryStats.mtimeMs < Date.now() - RETENTION_MS))
        await this.remove(id);
    }
  }

  #getFilePath(upload: UnfinishedUpload): string {
    return join(this.getDirectory(upload.id), getSpoolFileName(upload));
  }

  async #saveRecord(upload: UnfinishedUpload): Promise<void> {
    await replaceFile(`${this.getDirectory(upload.id)}.json`, JSON.stringify(upload));
  }

  /** Returns the hash state of the first `offset` bytes, from the cache or by reading `file`. */
  async #restoreHashState({ id, offset }: UnfinishedUpload, file: FileHandle): Promise<HashedPrefix> {
    const cachedPrefix = this.#hashedPrefixes.get(id);
    this.#hashedPrefixes.delete(id);
    if (cachedPrefix?.size === offset) return cachedPrefix;
    const hasher = new Blake3Hasher();
    const buffer = Buffer.allocUnsafeSlow(Math.min(offset, MiB));
    for (let position = 0; position < offset;) {
      const { bytesRead } = await file.read({ buffer, position });
      hasher.update(buffer.subarray(0, bytesRead));
      position += bytesRead;
    }
    return { hasher, size: offset };
  }
}

/** Reads a stream in segments. A stream error ends the segment normally, and is stored in `error`. */
class SegmentedReader {
  readonly #chunks: AsyncIterator<Buffer>;
  hasEnded = false;
  error: unknown;

  constructor(bytes: AsyncIterable<Buffer>) {
    this.#chunks = bytes[Symbol.asyncIterator]();
  }

  /** Yields chunks until they total at least `minBytes` or the stream ends. */
  async *readSegment(minBytes: number): AsyncGenerator<Buffer> {
    for (let readBytes = 0; readBytes < minBytes;) {
      const next = await this.#chunks.next().catch((error) => {
        this.error = error;
      });
      this.hasEnded = !next || next.done === true;
      if (!next || next.done) return;
      readBytes += next.value.length;
      yield next.value;
    }
  }
}
