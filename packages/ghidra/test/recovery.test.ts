import { readdir } from 'node:fs/promises';
import { MiB } from '@firmstack/model';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { LIMITS, startEngineHarness } from './harness.ts';
import { compileProgram, GREETER_SOURCE, write6502Rom } from './programs.ts';

let harness;
let programFile;

// The tests share an engine, so each test that follows a killed JVM also verifies that the JVM is replaced.
beforeAll(async () => {
  harness = await startEngineHarness({ programsPerJvm: 2 });
  programFile = await compileProgram(harness.resolvePath('greeter'), GREETER_SOURCE);
});
afterAll(() => harness.close());

test('an analysis that times out exports nothing, and its error names analysis_timeout', async () => {
  const outputDir = harness.resolvePath('timed-out');
  const analysis = harness.analyze({ programFile, outputDir, limits: { analysisTimeoutMs: 50 } });
  await expect(analysis).rejects.toMatchObject({
    code: 'analysis_timeout',
    message: expect.stringContaining('Raise analysis_timeout'),
  });
  expect(await readdir(outputDir)).toEqual([]);
});

test('an abort cancels the analysis and kills the JVM', async () => {
  const controller = new AbortController();
  const phases = new Set();
  const onProgress = ({ phase }) => {
    phases.add(phase);
    setImmediate(() => controller.abort());
  };
  await expect(harness.analyze({ programFile, signal: controller.signal, onProgress })).rejects.toMatchObject({
    kind: 'cancelled',
  });
  expect([...phases]).toEqual(['analyzing']);
  expect(harness.jvmProcesses.at(-1).nodeChildProcess.signalCode).toBe('SIGKILL');
});

test('an analysis that is aborted during warm-up neither waits for the JVM nor stops it', async () => {
  const warmUp = harness.engine.warmUp(LIMITS).then(() => 'warm');
  const analysis = harness.analyze({ programFile, signal: AbortSignal.abort() }).catch((error) => error.kind);
  expect(await Promise.race([warmUp, analysis])).toBe('cancelled');
  await warmUp;
});

test('a JVM that is killed fails its analysis with a retryable error', async () => {
  const analysis = harness.analyze({ programFile, onProgress: () => harness.jvmProcesses.at(-1).kill('SIGKILL') });
  await expect(analysis).rejects.toMatchObject({ code: 'ghidra_died', kind: 'retryable' });
});

test('an out-of-memory error names the heap size and max_heap', async () => {
  const analysis = harness.analyze({ programFile, limits: { maxHeapBytes: 32 * MiB } });
  await expect(analysis).rejects.toMatchObject({
    code: 'out_of_memory',
    message: expect.stringMatching(/32 MiB.*max_heap/),
  });
});

test('a JVM is reused until it reaches programsPerJvm or another heap size is requested', async () => {
  const image = await write6502Rom(harness.resolvePath('rom'));
  const initialJvmCount = harness.jvmProcesses.length;
  await harness.engine.warmUp(LIMITS);
  const startedJvmCounts = [];
  for (const maxHeapBytes of [1024 * MiB, 1024 * MiB, 1024 * MiB, 1100 * MiB]) {
    expect((await harness.analyze({ ...image, limits: { maxHeapBytes } })).functions).toHaveLength(1);
    startedJvmCounts.push(harness.jvmProcesses.length - initialJvmCount);
  }
  expect(startedJvmCounts).toEqual([1, 1, 2, 3]);
});

test('native programs that do not work fail the self-test, before any analysis', async () => {
  const brokenHarness = await startEngineHarness({}, (launch) => ({
    ...launch,
    env: { FIRMSTACK_LAUNCHER: 'exec false' },
  }));
  onTestFinished(() => brokenHarness.close());
  await expect(brokenHarness.engine.warmUp(LIMITS)).rejects.toMatchObject({ code: 'ghidra_self_test_failed' });
});

test("a crashing JVM's report on standard output is included in the error", async () => {
  const crashingLaunch = { command: '/bin/sh', args: ['-c', 'echo "# SIGSEGV in libjvm.so"; exit 134'] };
  const crashingHarness = await startEngineHarness({}, (launch) => ({ ...launch, ...crashingLaunch }));
  onTestFinished(() => crashingHarness.close());
  await expect(crashingHarness.engine.warmUp(LIMITS)).rejects.toMatchObject({
    code: 'ghidra_died',
    kind: 'retryable',
    message: expect.stringMatching(/exited with code 134.*# SIGSEGV in libjvm\.so/s),
  });
});
