import { randomBytes } from 'node:crypto';
import { mkdtemp, readFile, rm, stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { DATABASE_FILE, INVENTORY_FILE } from '@firmstack/ghidra';
import { startStack } from '../../support/stack.ts';
import { getElapsedSeconds, readCpuSeconds } from '../support/measurement.ts';
import { FUNCTION_COUNT, writeInventory } from './inventory.ts';

const IMPORT_TIMEOUT_MS = 900_000;

/** Starts the three services, with generated-engine.ts in place of Ghidra. */
export async function startScaleStack() {
  const stack = await startStack({ settings: { analysis_workers: 1 }, services: ['gateway', 'preparation'] });
  await stack.startService('analysis', {}, { nodeOptions: ['--import', import.meta.resolve('./generated-engine.ts')] });
  return Object.assign(stack, { [Symbol.asyncDispose]: stack.stop });
}

/**
 * Writes an analysis output to `generatedDir`, and returns it with the `bytes` of an ELF file whose last line tells
 * generated-engine.ts to use that output. The remaining options are those of `writeInventory`.
 */
export async function generateProgram(
  stack,
  templates,
  { gzfSizeBytes = 1, functionCount = FUNCTION_COUNT, ...inventoryOptions },
) {
  const generatedDir = await mkdtemp(join(stack.dataDir, 'generated-'));
  const inventoryFile = join(generatedDir, INVENTORY_FILE);
  const functionDigest = await writeInventory(inventoryFile, templates, { functionCount, ...inventoryOptions });
  await writeFile(join(generatedDir, DATABASE_FILE), randomBytes(gzfSizeBytes));
  const trailer = JSON.stringify({ generatedDir, functionDigest, functionCount, language: 'x86:LE:64:default' });
  return { generatedDir, bytes: Buffer.concat([await readFile('/bin/true'), Buffer.from(`\n${trailer}`)]) };
}

/** Generates a program, and times its import from the start of the upload until its functions are indexed. */
export async function importGeneratedProgram(stack, templates, { release = {}, ...programOptions }) {
  const { generatedDir, bytes } = await generateProgram(stack, templates, programOptions);
  const { size: inventoryBytes } = await stat(join(generatedDir, INVENTORY_FILE));
  const consumerPid = stack.servicesByName.analysis.pid;
  const initialCpuSeconds = readCpuSeconds(consumerPid);
  const startMs = performance.now();
  const id = await stack.uploadFile({ name: 'program', bytes }, release);
  await stack.waitForImport(id, 'completed', { timeoutMs: IMPORT_TIMEOUT_MS });
  const seconds = getElapsedSeconds(startMs);
  const [program] = await stack.listItems('listPrograms', { id });
  await rm(generatedDir, { recursive: true });
  const cpuSeconds = readCpuSeconds(consumerPid) - initialCpuSeconds;
  return { analysisId: program.analysis_id, inventoryBytes, seconds, cpuSeconds };
}
