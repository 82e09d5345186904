import { open, rename, rm, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { getErrorCode } from '@firmstack/model';
import { execa } from 'execa';

/** Calls fsync on a file or directory. A new directory entry is durable only after its directory is synced. */
export async function syncPath(path: string): Promise<void> {
  await using handle = await open(path, 'r');
  await handle.sync();
}

/**
 * Moves a file, across file systems if necessary. After a crash, at least one of the two paths has the complete file.
 */
export async function moveFile(sourcePath: string, targetPath: string): Promise<void> {
  try {
    await rename(sourcePath, targetPath);
  } catch (error) {
    if (getErrorCode(error) !== 'EXDEV') throw error;
    const partialPath = `${dirname(targetPath)}/.${crypto.randomUUID()}.partial`;
    try {
      // Node's `copyFile` would allocate the holes of a sparse image.
      await execa('cp', ['--sparse=always', '--', sourcePath, partialPath]);
      await syncPath(partialPath);
      await rename(partialPath, targetPath);
    } finally {
      await rm(partialPath, { force: true });
    }
  }
  await syncPath(dirname(targetPath));
  await rm(sourcePath, { force: true });
}

/** A rejection handler that returns undefined for ENOENT, and rethrows any other error. */
export function ignoreMissingFile(error: unknown): undefined {
  if (getErrorCode(error) !== 'ENOENT') throw error;
}

/** Writes `text` through `<path>.new`, so that a crash leaves either the old or the new contents. */
export async function replaceFile(path: string, text: string): Promise<void> {
  await writeFile(`${path}.new`, text, { mode: 0o600, flush: true });
  await rename(`${path}.new`, path);
  await syncPath(dirname(path));
}
