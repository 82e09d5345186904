import { writeFileSync } from 'node:fs';
import { mkdir, symlink } from 'node:fs/promises';
import { join } from 'node:path';
import type { ListedEntry } from '@firmstack/api';
import type { EntryStatus } from '@firmstack/model/entries';
import { FirmstackError } from '@firmstack/model/errors';
import { getBaseName } from '@firmstack/model/paths';
import { KiB } from '@firmstack/model/sizes';
import pMap from 'p-map';
import type { Connection } from './connection.ts';
import { fetchFileBatch, readResponseBody, writeNewFile } from './download.ts';
import { EXIT_CODES } from './exit-codes.ts';
import { formatCount, printWarning } from './terminal.ts';

const REQUEST_CONCURRENCY = 4;
const MAX_SMALL_FILE_BYTES = 256 * KiB;
const MAX_FILES_PER_BATCH = 100;

type SmallFile = ListedEntry & { blake3: string };

const isSmallFile = (entry: ListedEntry): entry is SmallFile =>
  entry.blake3 !== null && entry.size <= MAX_SMALL_FILE_BYTES;

/** Returns the entry's mode without the setuid, setgid and sticky bits, and with owner read and write access. */
export const getOutputMode = (entry?: ListedEntry) => ((entry?.mode ?? 0o666) & 0o777) | 0o600;

/** Downloads entries of one import, and records the totals and the entries that were skipped or are incomplete. */
export class EntryDownloader {
  readonly #connection: Connection;
  readonly #importId: string;
  fileCount = 0;
  downloadedBytes = 0;
  /** The paths of devices, FIFOs and sockets, which are not created. */
  readonly skippedPaths: string[] = [];
  readonly incompleteEntries: { path: string; status: EntryStatus }[] = [];
  onProgress?: (downloadedBytes: number) => void;

  constructor(connection: Connection, importId: string) {
    this.#connection = connection;
    this.#importId = importId;
  }

  recordIfIncomplete({ path, status }: ListedEntry): void {
    if (status !== 'ok') this.incompleteEntries.push({ path, status });
  }

  /** Prints warnings for the skipped and incomplete entries, and sets the exit code if any entry is incomplete. */
  reportWarnings(): void {
    if (this.incompleteEntries.length > 0) process.exitCode = EXIT_CODES.incomplete;
    for (const { path, status } of this.incompleteEntries) printWarning(`"${path}" is ${status} in the import.`);
    if (this.skippedPaths.length > 0) {
      printWarning(`Skipped ${formatCount(this.skippedPaths.length, 'special file')}, such as devices.`);
    }
  }

  async fetchOriginal(blake3: string): Promise<AsyncGenerator<Buffer>> {
    return this.#streamVerifiedBody(await this.#connection.fetch('getOriginal', { id: this.#importId }), blake3);
  }

  async fetchBlob(blake3: string): Promise<AsyncGenerator<Buffer>> {
    return this.#streamVerifiedBody(await this.#connection.fetch('getBlob', { blake3 }), blake3);
  }

  /**
   * Downloads the entries under `entryPath` recursively. Nested containers are written as files. Each entry is created
   * exclusively, under a validated base name in a newly created directory, so no path traverses a symlink or escapes
   * `outputDirectory`.
   */
  async downloadDirectory(entryPath: string, outputDirectory: string): Promise<void> {
    await mkdir(outputDirectory);
    const entries = await this.#connection.listItems('listFiles', { id: this.#importId, dir: entryPath });
    for (const entry of entries) this.recordIfIncomplete(entry);
    const downloadTasks = entries
      .filter((entry) => !isSmallFile(entry))
      .map((entry) => () => this.#downloadEntry(entry, outputDirectory));
    const smallFiles = entries.filter(isSmallFile);
    for (let index = 0; index < smallFiles.length; index += MAX_FILES_PER_BATCH) {
      downloadTasks.push(() =>
        this.#downloadBatch(smallFiles.slice(index, index + MAX_FILES_PER_BATCH), outputDirectory),
      );
    }
    await pMap(downloadTasks, (startDownload) => startDownload(), { concurrency: REQUEST_CONCURRENCY });
    for (const entry of entries) {
      if (entry.type === 'directory') await this.downloadDirectory(entry.path, getOutputPath(entry, outputDirectory));
    }
  }

  async #downloadEntry(entry: ListedEntry, outputDirectory: string): Promise<void> {
    const outputPath = getOutputPath(entry, outputDirectory);
    if (entry.blake3) await writeNewFile(outputPath, await this.fetchBlob(entry.blake3), getOutputMode(entry));
    else if (entry.link_target) await symlink(entry.link_target, outputPath);
    else if (entry.type !== 'directory' && entry.status === 'ok') this.skippedPaths.push(entry.path);
  }

  async #downloadBatch(files: SmallFile[], outputDirectory: string): Promise<void> {
    for (const { file, bytes } of await fetchFileBatch(this.#connection, files)) {
      writeFileSync(getOutputPath(file, outputDirectory), bytes, { flag: 'wx', mode: getOutputMode(file) });
      this.fileCount++;
      this.#addDownloadedBytes(bytes.length);
    }
  }

  async *#streamVerifiedBody(response: Response, expectedHash: string): AsyncGenerator<Buffer> {
    this.fileCount++;
    for await (const chunk of readResponseBody(this.#connection, response, expectedHash)) {
      this.#addDownloadedBytes(chunk.length);
      yield chunk;
    }
  }

  #addDownloadedBytes(byteCount: number): void {
    this.downloadedBytes += byteCount;
    this.onProgress?.(this.downloadedBytes);
  }
}

function getOutputPath({ path }: ListedEntry, outputDirectory: string): string {
  const name = getBaseName(path);
  if (name !== '' && name !== '.' && name !== '..') return join(outputDirectory, name);
  throw new FirmstackError('bad_answer', `The server listed the path "${path}", which has no valid file name.`);
}
