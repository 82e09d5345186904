import { cp, mkdir, readdir, symlink } from 'node:fs/promises';
import { basename, delimiter, join } from 'node:path';
import { getCacheDir, locateToolchain } from '@firmstack/ghidra';
import { execa } from 'execa';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { useBrowser } from '../browser/browser.ts';
import { createCliRunner } from '../support/cli.ts';
import { compileTinyProgram, createTarUpload } from '../support/inputs.ts';
import { startStack } from '../support/stack.ts';

const openPage = useBrowser();
let stack;

/** Creates a cache directory whose compiled adapter also contains EmbeddedMediaAnalyzer.java. */
async function createCacheWithFaultyAnalyzer(cacheHome) {
  const { adapterDir, ghidra, jdk } = await locateToolchain();
  const [cacheDir, classesDir] = [join(cacheHome, 'firmstack'), join(cacheHome, 'classes')];
  const adapterCopyDir = join(cacheDir, 'adapter', basename(adapterDir));
  await mkdir(cacheDir, { recursive: true });
  for (const name of ['ghidra', 'jdk']) await symlink(join(getCacheDir(), name), join(cacheDir, name));
  await cp(adapterDir, adapterCopyDir, { recursive: true });
  const sourceFile = join(import.meta.dirname, 'EmbeddedMediaAnalyzer.java');
  const classPath = ghidra.classPath.join(delimiter);
  await execa(join(jdk.home, 'bin/javac'), ['-proc:none', '-cp', classPath, '-d', classesDir, sourceFile]);
  await execa(join(jdk.home, 'bin/jar'), ['-uf', join(adapterCopyDir, 'adapter.jar'), '-C', classesDir, '.']);
  return cacheHome;
}

beforeAll(async () => {
  stack = await startStack({ services: ['gateway', 'preparation'], settings: { analysis_workers: 1 } });
  const env = { XDG_CACHE_HOME: await createCacheWithFaultyAnalyzer(join(stack.dataDir, 'cache')) };
  await stack.startService('analysis', { checkpoint_dir: join(stack.dataDir, 'checkpoints') }, { env });
});
afterAll(() => stack.stop());

const createProgram = (symbol) => compileTinyProgram(1, `void ${symbol}(void) {}`);
const countCheckpoints = async () => (await readdir(join(stack.dataDir, 'checkpoints'))).length;

let loggedCrashImport;

test('a crash that an analyzer logs is reported as an analyzer failure, and a logged error about malformed input is not', async () => {
  const files = { crash: await createProgram('log_crash'), malformed: await createProgram('log_bad_input') };
  loggedCrashImport = await stack.importFile(await createTarUpload(files));
  expect(loggedCrashImport.warnings).toMatchObject([{ code: 'analyzer_failed', path: 'crash' }]);
  expect(await stack.listItems('listPrograms', { id: loggedCrashImport.id })).toMatchObject([
    { analyzer_failures: [{ analyzer: 'Faulty', error: 'java.lang.ArithmeticException: in a worker' }] },
    { analyzer_failures: [] },
  ]);
  expect(await countCheckpoints()).toBe(1);
});

test('an analyzer that throws is reported by the API, the CLI and the UI, and retry runs it again', async () => {
  const failures = [{ analyzer: 'Faulty', error: 'java.lang.IllegalStateException: <b>index\u2400 7</b>' }];
  const { id, warnings } = await stack.importFile({ name: 'program', bytes: await createProgram('throw_once') });
  expect(warnings).toMatchObject([{ code: 'analyzer_failed', message: expect.stringContaining('"Faulty"') }]);
  expect((await createCliRunner(stack.dataDir, { FS_URL: stack.url })('status', id, '--wait')).exitCode).toBe(7);
  const [program] = await stack.listItems('listPrograms', { id });
  expect(program).toMatchObject({ state: 'completed', gap_count: 0, analyzer_failures: failures });
  expect(await stack.call('getAnalysis', { id: program.analysis_id })).toMatchObject({ analyzer_failures: failures });
  const page = await openPage(stack, `/imports/${id}/programs`);
  await page.getByRole('table', { name: 'Programs' }).getByText(failures[0].error).waitFor();
  expect(await countCheckpoints()).toBe(1);

  await stack.call('retryImport', { id });
  expect((await stack.waitForImport(id, 'completed')).warnings).toEqual([]);
  expect(await stack.listItems('listPrograms', { id })).toMatchObject([{ state: 'completed', analyzer_failures: [] }]);
  expect(await countCheckpoints()).toBe(2);
  expect((await stack.call('getImport', { id: loggedCrashImport.id })).warnings).toEqual(loggedCrashImport.warnings);
});
