// npm run bench -- governor [--only mixed,balanced,xz,bzip2]
// Compares governed with static scheduling in alternating runs. `mixed` requires root, to create a cgroup and a tmpfs.
import { mkdtempDisposable } from 'node:fs/promises';
import { cpus, tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { createCompressedTars, createProgramImages } from './governor/inputs.ts';
import { runMixedQueue } from './governor/mixed.ts';
import { getElapsedSeconds, getMedian } from './support/measurement.ts';
import { printResult, runParts } from './support/runner.ts';
import { clearArchive, runWithStack } from './support/stack.ts';

const ROUND_COUNT = 5;

const readHostCpuSeconds = () => cpus().reduce((sum, { times }) => sum + times.user + times.nice + times.sys, 0) / 1000;

/** Times the import of `files`. Task claims are paused during the uploads, so the duration excludes them. */
async function timeQueuedImports(stack, files, analyze) {
  const resumeTaskClaims = await stack.pauseTaskClaims();
  const ids = [];
  for (const file of files) ids.push(await stack.uploadFile(file, { analyze }));
  await resumeTaskClaims();
  const [startMs, initialCpuSeconds] = [performance.now(), readHostCpuSeconds()];
  await stack.waitUntilIdle({ timeoutMs: 1_800_000 });
  const seconds = getElapsedSeconds(startMs);
  const busyCores = (readHostCpuSeconds() - initialCpuSeconds) / seconds;
  for (const id of ids) await stack.waitForImport(id, 'completed');
  await clearArchive(stack);
  return { seconds, busyCores };
}

const withWarmStack = (scheduling, callback) =>
  runWithStack({ settings: { scheduling, warm_ghidra: true } }, async (stack) => {
    await stack.servicesByName.analysis.waitForLog('Ghidra is ready', 2);
    return callback(stack);
  });

/** Both stacks keep running across the rounds. The first round is reported separately and excluded from the medians. */
async function compareScheduling(files, analyze, targetSpeedup) {
  const runsByScheduling = { static: [], governed: [] };
  await withWarmStack('static', (staticStack) =>
    withWarmStack('governed', async (governedStack) => {
      for (let round = 0; round <= ROUND_COUNT; round++) {
        runsByScheduling.static.push(await timeQueuedImports(staticStack, files, analyze));
        runsByScheduling.governed.push(await timeQueuedImports(governedStack, files, analyze));
      }
    }),
  );
  const coldSpeedup = runsByScheduling.static.shift().seconds / runsByScheduling.governed.shift().seconds;
  for (const [scheduling, schedulingRuns] of Object.entries(runsByScheduling)) {
    const durations = schedulingRuns.map(({ seconds }) => seconds.toFixed(1)).join(', ');
    printResult(scheduling, `${durations} s, on ${getMedian(schedulingRuns, 'busyCores').toFixed(2)} cores`);
  }
  const speedup = getMedian(runsByScheduling.static, 'seconds') / getMedian(runsByScheduling.governed, 'seconds');
  printResult('result', `median ${speedup.toFixed(2)} times as fast (target ${targetSpeedup})`);
  printResult('first after a start', `${coldSpeedup.toFixed(2)} times as fast`);
}

const wrapWithTemporaryDir = (runPart) => async () => {
  await using dir = await mkdtempDisposable(join(tmpdir(), 'firmstack-bench-'));
  await runPart(dir.path);
};

await runParts(
  {
    mixed: wrapWithTemporaryDir(runMixedQueue),
    balanced: wrapWithTemporaryDir(async (dir) => compareScheduling(await createProgramImages(dir, 4), 'all', 1)),
    // With a slower decompressor, a single static slot spends more of its time on one core.
    xz: wrapWithTemporaryDir(async (dir) => compareScheduling(await createCompressedTars(dir, 24), 'none', 1.5)),
    bzip2: wrapWithTemporaryDir(async (dir) =>
      compareScheduling(await createCompressedTars(dir, 12, 'bz2'), 'none', 1.5),
    ),
  },
  parseArgs({ options: { only: { type: 'string' } } }).values.only,
);
