import { constants } from 'node:fs';
import { access, open, readdir, stat } from 'node:fs/promises';
import { basename, join, resolve } from 'node:path';
import { FirmstackError, getErrorCode, getErrorMessage } from '@firmstack/model/errors';
import { MiB } from '@firmstack/model/sizes';
import { createBadInputError, createNotFoundError } from './errors.ts';
import { ProgressDisplay } from './progress.ts';
import { printWarning } from './terminal.ts';

/** A file to upload. Its JSON is in the `UploadUrlStore` key, so renaming a field prevents resuming uploads. */
export interface LocalFile {
  path: string;
  name: string;
  size: number;
  modifiedMs: number;
}

const READ_CHUNK_BYTES = MiB;

/** Throws unless `path` is a readable, non-empty regular file. */
export async function statLocalFile(path: string): Promise<LocalFile> {
  const stats = await access(path, constants.R_OK)
    .then(() => stat(path))
    .catch((error) => {
      if (getErrorCode(error) === 'ENOENT') throw createNotFoundError(`There is no file "${path}".`);
      throw createBadInputError(`"${path}" cannot be read (${getErrorMessage(error)}).`);
    });
  if (!stats.isFile())
    throw createBadInputError(`"${path}" is not a regular file. Copy or archive it to a file first.`);
  if (stats.size === 0) throw createBadInputError(`"${path}" is empty.`);
  return { path: resolve(path), name: basename(path), size: stats.size, modifiedMs: stats.mtimeMs };
}

/** Validates `paths` and returns the distinct files, with directories expanded recursively. */
export async function listLocalFiles(paths: string[]): Promise<LocalFile[]> {
  const filesByPath = new Map<string, LocalFile>();
  for (const path of paths) {
    const isDirectory = (await stat(path).catch(() => undefined))?.isDirectory();
    const files = isDirectory ? await Array.fromAsync(walkDirectory(path)) : [await statLocalFile(path)];
    if (files.length === 0) throw createBadInputError(`The directory "${path}" contains no files to import.`);
    for (const file of files) filesByPath.set(file.path, file);
  }
  return [...filesByPath.values()];
}

const naturalOrderCollator = new Intl.Collator('en', { numeric: true });

async function* walkDirectory(directory: string): AsyncGenerator<LocalFile> {
  const entries = await readdir(directory, { withFileTypes: true });
  for (const entry of entries.sort((a, b) => naturalOrderCollator.compare(a.name, b.name))) {
    const path = join(directory, entry.name);
    if (entry.name.startsWith('.')) continue;
    if (entry.isDirectory()) yield* walkDirectory(path);
    else if (entry.isFile() && (await stat(path)).size > 0) yield statLocalFile(path);
    else printWarning(`Skipped "${path}", which is ${entry.isFile() ? 'empty' : 'not a regular file'}.`);
  }
}

/** Yields the file's content. Throws if the file was modified or truncated after `statLocalFile`. */
export async function* readUnmodifiedFile(
  { path, size, modifiedMs }: LocalFile,
  startOffset = 0,
): AsyncGenerator<Buffer> {
  await using handle = await open(path);
  for (let position = startOffset; position < size;) {
    const buffer = Buffer.allocUnsafe(Math.min(READ_CHUNK_BYTES, size - position));
    const { bytesRead } = await handle.read({ buffer, position });
    if (bytesRead === 0 || (await handle.stat()).mtimeMs !== modifiedMs) {
      throw new FirmstackError(
        'file_changed',
        `"${path}" changed while it was read. Retry after it is completely written.`,
      );
    }
    position += bytesRead;
    yield buffer.subarray(0, bytesRead);
  }
}

export async function hashFile(file: LocalFile): Promise<string> {
  const { Blake3Hasher } = await import('@firmstack/model/blake3');
  using progress = new ProgressDisplay();
  const hasher = new Blake3Hasher();
  let hashedBytes = 0;
  for await (const chunk of readUnmodifiedFile(file)) {
    hasher.update(chunk);
    hashedBytes += chunk.length;
    progress.showRows([{ name: file.name, status: 'Hashing', fraction: hashedBytes / file.size }]);
  }
  return hasher.digest('hex');
}
