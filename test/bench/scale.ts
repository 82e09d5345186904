// npm run bench -- scale
// Stores, compares and synchronizes two generated programs of 125,000 functions through the running services.
import { readFile } from 'node:fs/promises';
import { formatSize, MiB } from '@firmstack/model';
import { readPeakRssBytes } from '../support/inputs.ts';
import { waitUntil } from '../support/stack.ts';
import { importGeneratedProgram, startScaleStack } from './scale/generated-programs.ts';
import { EDIT_INTERVAL, FUNCTION_COUNT, loadFunctionTemplates } from './scale/inventory.ts';
import { getElapsedSeconds, readCpuSeconds } from './support/measurement.ts';

const GZF_BYTES = 100 * MiB;

const templates = await loadFunctionTemplates();
await using stack = await startScaleStack();
const consumerPid = stack.servicesByName.analysis.pid;

/** No JVM runs in this benchmark, so the consumer's only child is its comparison process. */
const listComparisonPids = async () =>
  (await readFile(`/proc/${consumerPid}/task/${consumerPid}/children`, 'utf8')).split(' ').filter(Boolean);

/**
 * Polls `getResult` until it returns a result, and prints the duration and the comparison process's resource usage. It
 * first waits for the previous comparison process to exit, so that the usage is that of this operation only.
 */
async function measureOperation(label, getResult) {
  await waitUntil(async () => (await listComparisonPids()).length === 0);
  const startMs = performance.now();
  const result = await waitUntil(getResult, { timeoutMs: 600_000 });
  const seconds = getElapsedSeconds(startMs);
  const [pid] = await listComparisonPids();
  const peakRss = formatSize(await readPeakRssBytes(pid));
  console.log(
    `${label}: ${seconds.toFixed(1)} s (comparison process: ${readCpuSeconds(pid).toFixed(1)} s CPU, peak RSS ${peakRss})`,
  );
  return result;
}

/** Imports a generated program, prints the measurements, and returns its analysis id. */
async function measureImport(inventoryOptions) {
  const { analysisId, inventoryBytes, seconds, cpuSeconds } = await importGeneratedProgram(stack, templates, {
    gzfSizeBytes: GZF_BYTES,
    ...inventoryOptions,
  });
  console.log(
    `Verify, store and index ${FUNCTION_COUNT} functions (${formatSize(inventoryBytes)}): ${seconds.toFixed(1)} s ` +
      `(consumer: ${cpuSeconds.toFixed(1)} s CPU, peak RSS ${formatSize(await readPeakRssBytes(consumerPid))})`,
  );
  return analysisId;
}

const sides = { from: await measureImport({}), to: await measureImport({ addressShift: 0x1230, isEdited: true }) };

const { counts } = await measureOperation('Compare', async () => {
  const response = await stack.call('compareFunctions', { ...sides, limit: 1 });
  return response.state === 'completed' && response;
});
console.log(`  ${FUNCTION_COUNT / EDIT_INTERVAL} functions were edited and all relocated: ${JSON.stringify(counts)}`);

const coverage = await measureOperation('Synchronize both', async () => {
  const response = await stack.call('syncSignatures');
  return response.state === 'idle' && response;
});
console.log(`  ${coverage.indexed_functions} functions indexed, ${coverage.matched_functions} matched`);
