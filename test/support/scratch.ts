import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';

/** Creates a temporary directory that is removed when the current test finishes. */
export async function createScratchDir() {
  const dir = await mkdtemp(join(tmpdir(), 'firmstack-'));
  onTestFinished(() => rm(dir, { recursive: true, force: true }));
  return dir;
}
