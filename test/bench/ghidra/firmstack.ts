import { copyFile, mkdtemp } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { execa } from 'execa';
import { getElapsedSeconds } from '../support/measurement.ts';
import { runWithStack } from '../support/stack.ts';

const IMPORT_TIMEOUT_MS = 3_600_000;
const REQUEST_BATCH_SIZE = 50;

/** Runs `callback` against newly started services with an empty archive, after each slot's Ghidra has started. */
export function withFirmstack(workingDir, callback) {
  return runWithStack({ settings: { warm_ghidra: true } }, async (stack) => {
    const { analysis_workers } = await stack.call('getInfo');
    await stack.servicesByName.analysis.waitForLog('Ghidra is ready', analysis_workers);
    return callback({ timeAnalysis: (programs, options) => timeAnalysis(stack, workingDir, programs, options) });
  });
}

/** Times the import of a tar of `programs`, from the start of its upload until its functions are indexed. */
async function timeAnalysis(stack, workingDir, programs, { expectedReusedCount = 0 } = {}) {
  const releaseDir = await mkdtemp(join(workingDir, 'release-'));
  for (const { name, file } of programs) await copyFile(file, join(releaseDir, name));
  await execa('tar', ['-cf', `${releaseDir}.tar`, '-C', releaseDir, ...programs.map(({ name }) => name)]);

  const startMs = performance.now();
  const id = await stack.uploadFile(`${releaseDir}.tar`);
  await stack.waitForImport(id, 'completed', { timeoutMs: IMPORT_TIMEOUT_MS });
  const seconds = getElapsedSeconds(startMs);

  const results = await stack.listItems('listPrograms', { id });
  const completedCount = results.filter(({ state }) => state === 'completed').length;
  const reusedCount = results.filter(({ reused }) => reused).length;
  if (completedCount !== programs.length || reusedCount !== expectedReusedCount) {
    throw new Error(
      `Expected ${programs.length} completed analyses, ${expectedReusedCount} of them reused: ${JSON.stringify(results)}`,
    );
  }
  return {
    seconds,
    functionCount: results.reduce((sum, result) => sum + result.function_count, 0),
    readFunctions: (name) => fetchFunctions(stack, results.find(({ path }) => basename(path) === name).analysis_id),
  };
}

async function fetchFunctions(stack, id) {
  const pendingFunctions = await stack.listItems('listFunctions', { id });
  const functions = [];
  while (pendingFunctions.length > 0) {
    const batch = pendingFunctions
      .splice(0, REQUEST_BATCH_SIZE)
      .map(({ address }) => stack.call('getFunction', { id, address }));
    functions.push(...(await Promise.all(batch)));
  }
  return functions;
}
