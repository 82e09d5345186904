import { createHash } from 'node:crypto';
import { createReadStream, createWriteStream, existsSync } from 'node:fs';
import { mkdir, readdir, rename, rm } from 'node:fs/promises';
import { setGlobalProxyFromEnv } from 'node:http';
import { basename, dirname, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { getCacheDir } from '@firmstack/ghidra';
import { FirmstackError, getErrorMessage } from '@firmstack/model';
import { execa } from 'execa';
import pTimeout from 'p-timeout';

interface PinnedFile {
  url: string;
  sha256: string;
}

/** Applies until the response headers arrive. The body has no timeout. */
const RESPONSE_TIMEOUT_MS = 15_000;

export const getDownloadsDir = () => join(getCacheDir(), 'downloads');

/** Deletes `file` and throws if its SHA-256 is not `expectedSha256`. `sourceName` appears in the error. */
export async function verifyChecksum(file: string, expectedSha256: string, sourceName: string): Promise<void> {
  const hash = createHash('sha256');
  await pipeline(createReadStream(file), hash);
  const actualSha256 = hash.digest('hex');
  if (actualSha256 === expectedSha256) return;
  await rm(file);
  throw new FirmstackError(
    'bad_checksum',
    `${sourceName} has the SHA-256 ${actualSha256}, expected ${expectedSha256}.`,
  );
}

/** Downloads `url` into the cache unless it is already there, verifies `sha256`, and returns the cached path. */
export async function downloadFile({ url, sha256 }: PinnedFile, signal?: AbortSignal): Promise<string> {
  const file = join(getDownloadsDir(), basename(url));
  if (existsSync(file)) return file;
  await mkdir(getDownloadsDir(), { recursive: true });
  const partialFile = `${file}.partial`;

  const restoreProxy = setGlobalProxyFromEnv();
  const requestController = new AbortController();
  try {
    const response = await pTimeout(
      fetch(url, { signal: AbortSignal.any([requestController.signal, ...(signal ? [signal] : [])]) }),
      {
        milliseconds: RESPONSE_TIMEOUT_MS,
        message: `no response within ${RESPONSE_TIMEOUT_MS} ms`,
      },
    );
    if (!response.ok || !response.body) throw new Error(`HTTP ${response.status}`);
    await pipeline(response.body, createWriteStream(partialFile, { flush: true }));
  } catch (cause) {
    requestController.abort();
    await rm(partialFile, { force: true });
    const reason = getErrorMessage(cause instanceof Error && cause.cause ? cause.cause : cause);
    throw new FirmstackError('download_failed', `${url} could not be downloaded (${reason}).`, { cause });
  } finally {
    restoreProxy();
  }
  await verifyChecksum(partialFile, sha256, url);
  await rename(partialFile, file);
  return file;
}

/** Installs the single top-level directory of `archiveFile` atomically as `targetDir`, and deletes `archiveFile`. */
export async function unpackArchive(archiveFile: string, targetDir: string): Promise<void> {
  const stagingDir = `${archiveFile}.unpacking`;
  await rm(stagingDir, { recursive: true, force: true });
  await mkdir(stagingDir);
  if (archiveFile.endsWith('.zip')) await execa('unzip', ['-q', archiveFile, '-d', stagingDir]);
  else await execa('tar', ['--no-same-owner', '-xf', archiveFile, '-C', stagingDir]);
  const [topLevelName = ''] = await readdir(stagingDir);
  await installDirectory(join(stagingDir, topLevelName), targetDir);
  await Promise.all([rm(stagingDir, { recursive: true }), rm(archiveFile)]);
}

/** Syncs `sourceDir` before renaming it, because an existing `targetDir` counts as complete after a power failure. */
export async function installDirectory(sourceDir: string, targetDir: string): Promise<void> {
  await execa('sync', ['--file-system', sourceDir]);
  await rm(targetDir, { recursive: true, force: true });
  await mkdir(dirname(targetDir), { recursive: true });
  await rename(sourceDir, targetDir);
}
