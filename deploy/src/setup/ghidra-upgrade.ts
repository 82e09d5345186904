import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { findGhidra, getCacheDir } from '@firmstack/ghidra';
import { getErrorMessage } from '@firmstack/model';
import { acquireFileLock } from '@firmstack/runtime/file-lock';
import { printStatus } from '../terminal.ts';
import { downloadFile, unpackArchive } from './download.ts';
import { GHIDRA_RELEASE, getGhidraDir } from './ghidra.ts';

interface GhidraUpgrade extends AsyncDisposable {
  /** Resolves when the installation has succeeded, failed or been skipped. It never rejects. */
  finished: Promise<void>;
}

/**
 * Installs `release` in the background if the fallback jar is in use, so a slow or missing network never delays the
 * start. The next start uses `release`. Disposing of the result aborts the download.
 */
export function startGhidraUpgrade(release = GHIDRA_RELEASE): GhidraUpgrade {
  const abortController = new AbortController();
  const finished = installRelease(release, abortController.signal).catch((error) => {
    if (abortController.signal.aborted) return;
    printStatus(
      `Ghidra ${release.version} was not installed: ${getErrorMessage(error)} The download is retried at the next start.`,
    );
  });
  return {
    finished,
    async [Symbol.asyncDispose]() {
      abortController.abort();
      await finished;
    },
  };
}

async function installRelease(release: typeof GHIDRA_RELEASE, signal: AbortSignal): Promise<void> {
  const currentGhidra = findGhidra();
  if (currentGhidra?.kind !== 'jar') return;
  // The setup lock is not used here, because it would block the start of the user's other stacks during the download.
  await using lock = await acquireFileLock(join(getCacheDir(), 'ghidra-upgrade.lock'));
  const installDir = getGhidraDir(release.version);
  if (!lock || existsSync(installDir)) return;
  printStatus(
    `Analysis runs on the fallback Ghidra ${currentGhidra.version}. Downloading ${release.version} in the background.`,
  );
  await unpackArchive(await downloadFile(release, signal), installDir);
  printStatus(`Ghidra ${release.version} is installed. Restart Firmstack to use it.`);
}
