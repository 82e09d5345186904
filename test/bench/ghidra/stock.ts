import { createReadStream, existsSync } from 'node:fs';
import { copyFile, cp, mkdir, mkdtemp } from 'node:fs/promises';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { INVENTORY_FILE, readInventory } from '@firmstack/ghidra';
import { analyzeHeadless } from '../../support/headless.ts';
import { getElapsedSeconds } from '../support/measurement.ts';

const ADAPTER_SOURCE_DIR = join(import.meta.dirname, '../../../packages/ghidra/java');
/** The adapter's files that start, patch and tune Ghidra. The stock runs do not use them. */
const EXCLUDED_SOURCE_PATTERN =
  /\/((Adapter|AutoAnalysis|NativeLaunchers|Startup|PerformanceSettings)\.java|patches|MANIFEST\.MF)$/;

// A strategy's `groupPrograms` returns the programs of each analyzeHeadless process. The processes run sequentially
// unless `isConcurrent` is true.
export const PER_PROGRAM_STRATEGY = {
  label: 'analyzeHeadless for each program',
  groupPrograms: (programs) => programs.map((program) => [program]),
};
export const RECURSIVE_STRATEGY = {
  label: 'analyzeHeadless, one -recursive run',
  groupPrograms: (programs) => [programs],
};
export const PER_CORE_STRATEGY = {
  label: 'analyzeHeadless, one -recursive run for each core',
  isConcurrent: true,
  groupPrograms: (programs) => Object.values(Object.groupBy(programs, (_, index) => index % availableParallelism())),
};

/** Sets up unmodified analyzeHeadless on Firmstack's JDK, with its scripts and settings under `workingDir`. */
export async function prepareStockGhidra(toolchain, workingDir) {
  const scriptDir = join(workingDir, 'scripts');
  await cp(ADAPTER_SOURCE_DIR, scriptDir, { recursive: true, filter: (path) => !EXCLUDED_SOURCE_PATTERN.test(path) });
  await copyFile(join(import.meta.dirname, 'ExportProgram.java'), join(scriptDir, 'ExportProgram.java'));
  await copyFile(join(import.meta.dirname, 'StockExport.java'), join(scriptDir, 'firmstack/StockExport.java'));

  async function runHeadless(programs, outputDir, workerIndex) {
    const projectDir = await mkdtemp(join(workingDir, 'project-'));
    const inputDir = join(projectDir, 'inputs');
    await mkdir(inputDir);
    for (const { name, file } of programs) await copyFile(file, join(inputDir, name));
    // Concurrent processes need separate home directories, because Ghidra writes the compiled script there.
    const homeDir = join(workingDir, `home-${workerIndex}`);
    await mkdir(homeDir, { recursive: true });
    const scriptArgs = ['-scriptPath', scriptDir, '-postScript', 'ExportProgram.java', outputDir];
    const args = [projectDir, 'bench', '-import', inputDir, '-recursive', '-readOnly', ...scriptArgs];
    const output = await analyzeHeadless(toolchain, homeDir, args);
    // The export script writes the marker file `verified` after it has exported a program and reopened its GZF.
    const failedProgram = programs.find(({ name }) => !existsSync(join(outputDir, name, 'verified')));
    if (failedProgram) throw new Error(`analyzeHeadless did not export ${failedProgram.name}:\n${output.slice(-4000)}`);
  }

  return {
    /** Compiles the script and populates Ghidra's caches in each home directory, so that timed runs exclude both. */
    async warmCaches(program) {
      const workerIndexes = Array.from({ length: availableParallelism() }, (_, workerIndex) => workerIndex);
      await Promise.all(
        workerIndexes.map(async (workerIndex) =>
          runHeadless([program], await mkdtemp(join(workingDir, 'warm-up-')), workerIndex),
        ),
      );
    },

    async timeAnalysis({ groupPrograms, isConcurrent }, programs) {
      const outputDir = await mkdtemp(join(workingDir, 'output-'));
      const startMs = performance.now();
      if (isConcurrent)
        await Promise.all(
          groupPrograms(programs).map((group, workerIndex) => runHeadless(group, outputDir, workerIndex)),
        );
      else for (const group of groupPrograms(programs)) await runHeadless(group, outputDir, 0);
      return {
        seconds: getElapsedSeconds(startMs),
        readFunctions: (name) =>
          Array.fromAsync(readInventory(createReadStream(join(outputDir, name, INVENTORY_FILE)))),
      };
    },
  };
}
