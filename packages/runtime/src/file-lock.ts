import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdir, open } from 'node:fs/promises';
import { dirname } from 'node:path';

/**
 * Acquires an `flock` lock, which the kernel releases when this process ends, so it is never stale. Returns undefined
 * if another process still holds it after `waitSeconds`.
 */
export async function acquireFileLock(path: string, waitSeconds = 0): Promise<AsyncDisposable | undefined> {
  await mkdir(dirname(path), { recursive: true, mode: 0o700 });
  const file = await open(path, 'a', 0o600);
  // The lock belongs to the open file, which this process keeps after `flock` has exited.
  const flock = spawn('flock', ['--wait', String(waitSeconds), '0'], { stdio: [file.fd, 'ignore', 'inherit'] });
  const [exitCode] = await once(flock, 'exit');
  if (exitCode === 0) return file;
  await file.close();
  return undefined;
}
