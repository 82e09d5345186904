import assert from 'node:assert/strict';
import { readFileSync, statfsSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { formatSize, GiB, hashBlake3, MiB } from '@firmstack/model';
import { execa } from 'execa';
import { listFilesRecursively } from '../../support/inputs.ts';
import { waitUntil } from '../../support/stack.ts';
import { getElapsedSeconds } from '../support/measurement.ts';
import { printResult } from '../support/runner.ts';
import { runWithStack } from '../support/stack.ts';
import { createCompressedTars, createLogTar, createProgramImages } from './inputs.ts';
import { createMemoryCgroup, mountTmpfs } from './resource-limits.ts';

const MEMORY_LIMIT_BYTES = 2.5 * GiB;
const WORKSPACE_BYTES = GiB;
const WAIT_OPTIONS = { timeoutMs: 1_800_000 };
/** An oscillation is a decrease of a lane's slot count that is followed by an increase within this time. */
const OSCILLATION_WINDOW_MS = 4000;

const listSlotChanges = (logs) => logs.filter(({ msg }) => msg === 'slots changed');

/** Counts the oscillations in one process's `logs`. Ignores a decrease that a full archive disk caused. */
function countOscillations(logs) {
  const changesByLane = Object.groupBy(listSlotChanges(logs), ({ lane }) => lane);
  const isOscillation = (change, index, changes) =>
    index >= 2 &&
    changes[index - 1].slots < Math.min(changes[index - 2].slots, change.slots) &&
    changes[index - 1].limited_by !== 'archive' &&
    new Date(change.time) - new Date(changes[index - 1].time) < OSCILLATION_WINDOW_MS;
  return Object.values(changesByLane).flatMap((changes) => changes.filter(isOscillation)).length;
}

/**
 * Imports 14 images with too little memory, scratch and archive space to process them concurrently. During the run it
 * cancels and retries two imports, requests garbage collection and kills the preparation consumer.
 */
export async function runMixedQueue(dir) {
  const logTars = [1, 2].map((number) => createLogTar(join(dir, `logs-${number}.tar.gz`), 640 * MiB));
  const [compressedTars, programImageFiles] = [await createCompressedTars(dir, 8), await createProgramImages(dir, 4)];
  const uploadFiles = [
    programImageFiles[0],
    logTars[0],
    ...compressedTars.slice(0, 4),
    ...programImageFiles.slice(1),
    logTars[1],
    ...compressedTars.slice(4),
  ];

  const staticSettings = { scheduling: 'static', workspace_bytes: WORKSPACE_BYTES };
  await runWithStack({ services: ['gateway', 'preparation'], settings: staticSettings }, async (stack) => {
    const { error } = await stack.waitForImport(await stack.uploadFile(logTars[0]));
    assert.equal(error?.code, 'scratch_exceeded', 'A log tar must exceed the scratch quota of a static slot');
  });

  await using archiveDisk = await mountTmpfs(join(dir, 'archive'), GiB);
  await using cgroup = await createMemoryCgroup(MEMORY_LIMIT_BYTES);
  const settings = { workspace_bytes: WORKSPACE_BYTES, archive_dir: archiveDisk.dir, warm_ghidra: true };
  await runWithStack({ services: ['gateway'], settings }, async (stack) => {
    const startInCgroup = (name) => stack.startService(name, {}, { wrapper: cgroup.wrapper });
    await Promise.all(['preparation', 'analysis'].map(startInCgroup));
    const { bavail, bsize } = statfsSync(archiveDisk.dir);
    const fillerFile = join(archiveDisk.dir, 'filler');
    await execa('fallocate', ['-l', String(bavail * bsize - 90 * MiB), fillerFile]);

    const startMs = performance.now();
    const ids = [];
    for (const file of uploadFiles)
      ids.push(await stack.uploadFile(file, { analyze: programImageFiles.includes(file) ? 'all' : 'none' }));
    const limitingResources = new Set();
    /** Returns the status of each lane, and records the resources that limit them. */
    const fetchLaneStatus = async () => {
      const { execution } = await stack.call('getActivity');
      for (const { limited_by } of Object.values(execution)) if (limited_by) limitingResources.add(limited_by);
      return execution;
    };

    const cancelledIds = [ids[0], ids.at(-1)];
    await stack.waitForImport(cancelledIds[0], 'analyzing', WAIT_OPTIONS);
    for (const id of cancelledIds) await stack.call('cancelImport', { id });
    await assert.rejects(stack.call('collectGarbage'), { status: 409 });
    await waitUntil(async () => (await fetchLaneStatus()).preparation.occupied > 0);
    await stack.servicesByName.preparation.stop('SIGKILL');
    await startInCgroup('preparation');
    await waitUntil(
      async () => (await fetchLaneStatus()).preparation.slots === 0 && limitingResources.has('archive'),
      WAIT_OPTIONS,
    );
    await rm(fillerFile);
    await waitUntil(
      async () => Object.values(await fetchLaneStatus()).every(({ occupied, queued }) => occupied + queued === 0),
      WAIT_OPTIONS,
    );
    for (const id of cancelledIds) {
      assert.equal((await stack.call('getImport', { id })).state, 'cancelled');
      await stack.call('retryImport', { id });
    }

    for (const [index, id] of ids.entries()) {
      const { warnings } = await stack.waitForImport(id, 'completed', WAIT_OPTIONS);
      assert.deepEqual(warnings, []);
      assert.equal(
        hashBlake3(await stack.downloadBytes('getOriginal', { id })),
        hashBlake3(readFileSync(uploadFiles[index])),
      );
    }
    const seconds = getElapsedSeconds(startMs);
    assert((await stack.call('checkArchive')).ok);
    assert.deepEqual(await listFilesRecursively(join(stack.dataDir, 'spool')), []);
    const attemptCounts = await stack.query(
      "select coalesce(error->>'code', outcome) || (case when subject in (select id from imports) then ' imports' else ' analyses and comparisons' end) as category, count(*) from attempts group by 1",
    );
    const changeCount = stack.processes.flatMap(({ logs }) => listSlotChanges(logs)).length;
    const oscillationCount = stack.processes.reduce((sum, { logs }) => sum + countOscillations(logs), 0);
    const oomKillCount = await cgroup.readOomKillCount();

    printResult(`${uploadFiles.length} images`, `all completed and restored byte for byte in ${seconds.toFixed(0)} s`);
    printResult('attempts', attemptCounts.map(({ category, count }) => `${count} ${category}`).join(', '));
    printResult(
      'memory',
      `peak ${formatSize(await cgroup.readPeakBytes())} of ${formatSize(MEMORY_LIMIT_BYTES)} including page cache, ${oomKillCount} OOM kills`,
    );
    printResult(
      'slots',
      `changed ${changeCount} times, ${oscillationCount} oscillations; limited by ${[...limitingResources].join(', ')}`,
    );
    assert.deepEqual({ oomKillCount, oscillationCount }, { oomKillCount: 0, oscillationCount: 0 });
  });
}
