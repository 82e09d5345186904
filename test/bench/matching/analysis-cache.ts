import { createReadStream, existsSync } from 'node:fs';
import { copyFile, mkdir, mkdtemp, readFile, rename, rm } from 'node:fs/promises';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import {
  GhidraEngine,
  getAnalysisProfile,
  getCacheDir,
  INVENTORY_FILE,
  locateToolchain,
  readInventory,
} from '@firmstack/ghidra';
import { GiB, hashBlake3 } from '@firmstack/model';
import { Sandbox } from '@firmstack/runtime/sandbox';

export const CACHE_DIR = join(getCacheDir(), 'matching');

const ANALYSIS_LIMITS = {
  maxHeapBytes: 2 * GiB,
  maxCpu: availableParallelism(),
  analysisTimeoutMs: 3_600_000,
  functionTimeoutMs: 120_000,
};

/** Opens a persistent cache of Ghidra's output, keyed by program hash and analysis profile. */
export async function openAnalysisCache() {
  const toolchain = await locateToolchain();
  await mkdir(CACHE_DIR, { recursive: true });
  const workingDir = await mkdtemp(join(CACHE_DIR, 'engine-'));
  const engine = new GhidraEngine({ toolchain, sandbox: await Sandbox.create(), dir: workingDir });
  return {
    toolchain,
    async getAnalysis(file) {
      const hash = hashBlake3(await readFile(file)).slice(0, 16);
      const outputDir = join(CACHE_DIR, `${hash}-${getAnalysisProfile(toolchain).id.slice(0, 16)}`);
      if (!existsSync(outputDir)) {
        await copyFile(file, join(workingDir, hash));
        await engine.analyze({
          programFile: join(workingDir, hash),
          outputDir: join(workingDir, 'output'),
          limits: ANALYSIS_LIMITS,
        });
        await rename(join(workingDir, 'output'), outputDir);
      }
      const functions = await Array.fromAsync(readInventory(createReadStream(join(outputDir, INVENTORY_FILE))));
      return { file, hash, outputDir, functions };
    },
    async [Symbol.asyncDispose]() {
      await engine.close();
      await rm(workingDir, { recursive: true, force: true });
    },
  };
}
