import { chmod, mkdir, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { onTestFinished, vi } from 'vitest';
import { createScratchDir } from '../../../../test/support/scratch.ts';

export async function createFile(path, text, mode = 0o644) {
  await mkdir(dirname(path), { recursive: true });
  await writeFile(path, text);
  await chmod(path, mode);
  return path;
}

/** Creates a HOME with mode 0700 that contains a scratch directory and a world-readable file with fake credentials. */
export async function createHome() {
  const home = await createScratchDir();
  vi.stubEnv('HOME', home);
  onTestFinished(() => vi.unstubAllEnvs());
  const cwd = join(home, 'data dir/scratch');
  await mkdir(cwd, { recursive: true, mode: 0o700 });
  return { home, cwd, credentialsFile: await createFile(join(home, '.aws/credentials'), 'fake-secret') };
}
