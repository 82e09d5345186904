import { randomUUID } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { readFile, rename, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { Blake3Hasher, FirmstackError, MiB } from '@firmstack/model';
import { ignoreMissingFile } from '@firmstack/runtime/files';
import { writeSparseFile } from '../../../imports/intake/sparse-writer.ts';
import {
  type FileDigest,
  FORMAT_FILE,
  FORMAT_MARKER,
  MANIFEST_FILE,
  type Manifest,
  parseManifest,
} from '../manifest.ts';

export const readFileChunks = (path: string): AsyncIterable<Buffer> => createReadStream(path, { highWaterMark: MiB });

export async function computeDigest(path: string): Promise<FileDigest> {
  const hasher = new Blake3Hasher();
  let size = 0;
  for await (const chunk of readFileChunks(path)) {
    hasher.update(chunk);
    size += chunk.length;
  }
  return { size, blake3: hasher.digest('hex') };
}

/**
 * Writes `contents` in `temporaryDirectory`, reads it back, and renames it to `path`. Returns false, and leaves `path`
 * as it was, if the hash is not `blake3`. The caller syncs the directory of `path`.
 */
export async function writeVerifiedFile(
  path: string,
  { blake3, contents }: { blake3: string; contents: AsyncIterable<Buffer> },
  temporaryDirectory: string,
): Promise<boolean> {
  const temporaryPath = join(temporaryDirectory, randomUUID());
  try {
    if ((await writeSparseFile(temporaryPath, contents)).blake3 !== blake3) return false;
    if ((await computeDigest(temporaryPath)).blake3 !== blake3) throw createReadBackError(path);
    await rename(temporaryPath, path);
    return true;
  } finally {
    await rm(temporaryPath, { force: true });
  }
}

export const createReadBackError = (path: string) =>
  new FirmstackError(
    'archive_unreliable',
    `Reading ${path} back returned different bytes than were written. Check the storage.`,
  );

/** Returns false if `directory` has no `format` file, and throws if that file differs from `FORMAT_MARKER`. */
export async function hasBackupFormat(directory: string): Promise<boolean> {
  const format = await readFile(join(directory, FORMAT_FILE), 'utf8').catch(ignoreMissingFile);
  if (format === undefined || format === FORMAT_MARKER) return format !== undefined;
  const message = `${directory} is not a backup that this version can read: its format is ${JSON.stringify(format.slice(0, 80).trim())}, not "${FORMAT_MARKER.trim()}".`;
  throw new FirmstackError('bad_request', message);
}

export async function readManifest(directory: string): Promise<Manifest | undefined> {
  const path = join(directory, MANIFEST_FILE);
  const text = await readFile(path, 'utf8').catch(ignoreMissingFile);
  return text === undefined ? undefined : parseManifest(text, path);
}
