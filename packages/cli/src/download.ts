import { createWriteStream } from 'node:fs';
import { lstat, rename, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import { FirmstackError, getErrorCode } from '@firmstack/model/errors';
import type { Connection } from './connection.ts';
import { createBadInputError } from './errors.ts';
import { printToStdout, splitLines } from './terminal.ts';

/** Yields the body of `response`. Throws after the last chunk if `expectedHash` is set and the body's hash differs. */
export async function* readResponseBody(
  connection: Connection,
  response: Response,
  expectedHash?: string,
): AsyncGenerator<Buffer> {
  const { Blake3Hasher } = await import('@firmstack/model/blake3');
  const hasher = new Blake3Hasher();
  const reader = response.body?.getReader();
  try {
    for (;;) {
      const result = await reader?.read().catch((error) => Promise.reject(connection.translateError(error)));
      if (!result || result.done) break;
      const chunk = Buffer.from(result.value.buffer, result.value.byteOffset, result.value.length);
      if (expectedHash) hasher.update(chunk);
      yield chunk;
    }
  } finally {
    await reader?.cancel().catch(() => {});
  }
  if (expectedHash && hasher.digest('hex') !== expectedHash) throw createHashMismatchError(expectedHash);
}

/** Downloads `files` into memory in one request, and verifies the hash of each. */
export async function fetchFileBatch<File extends { blake3: string; size: number }>(
  connection: Connection,
  files: File[],
) {
  const { hashBlake3 } = await import('@firmstack/model/blake3');
  const response = await connection.fetch('getBlobs', { blake3: files.map((file) => file.blake3) });
  const body = Buffer.concat(await Array.fromAsync(readResponseBody(connection, response)));
  let endOffset = 0;
  return files.map((file) => {
    endOffset += file.size;
    const bytes = body.subarray(endOffset - file.size, endOffset);
    if (hashBlake3(bytes) !== file.blake3) throw createHashMismatchError(file.blake3);
    return { file, bytes };
  });
}

const createHashMismatchError = (expectedHash: string) =>
  new FirmstackError(
    'damaged_download',
    `The downloaded data does not match the hash ${expectedHash}. Run \`firmstack check\`.`,
  );

/** Creates `path` exclusively, so that an existing file is never overwritten and a symlink is never followed. */
export const writeNewFile = (path: string, chunks: AsyncIterable<Buffer>, mode?: number) =>
  pipeline(chunks, createWriteStream(path, { flags: 'wx', mode }));

/** Writes `chunks` to standard output: as escaped text if it is a terminal, and unmodified otherwise. */
export async function writeToStdout(chunks: AsyncIterable<Buffer>): Promise<void> {
  if (process.stdout.isTTY) printToStdout(splitLines(await text(chunks)));
  else await pipeline(chunks, process.stdout, { end: false });
}

/** Calls `writeOutput` to create a file or directory at a temporary path, and renames it to `targetPath` on success. */
export async function writeAtomically(
  targetPath: string,
  { force = false },
  writeOutput: (temporaryPath: string) => Promise<void>,
): Promise<void> {
  const targetStats = await lstat(targetPath).catch(() => undefined);
  if (targetStats && !(force && targetStats.isFile())) {
    const hint = targetStats.isFile() ? 'Use --force to replace it, or choose another name' : 'Choose another name';
    throw createBadInputError(`"${targetPath}" already exists. ${hint}.`);
  }
  const temporaryPath = join(dirname(targetPath), `firmstack-${crypto.randomUUID()}.partial`);
  try {
    await writeOutput(temporaryPath);
    await rename(temporaryPath, targetPath);
  } catch (error) {
    await rm(temporaryPath, { recursive: true, force: true });
    if (getErrorCode(error) !== 'ENOENT') throw error;
    throw createBadInputError(`The directory "${dirname(targetPath)}" does not exist.`);
  }
}
