import { readFile, symlink } from 'node:fs/promises';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { writeTree } from '../../test/support/images.ts';
import { createScratchDir } from '../../test/support/scratch.ts';
import { formatTestSummary } from '../src/develop/test-summary.ts';
import { getDeployPath, ROOT_DIR } from '../src/paths.ts';

/** Runs vitest on `files` with the outcome reporter, and returns the summary. */
async function summarizeRun(files, args = []) {
  const dir = writeTree(await createScratchDir(), files);
  await symlink(join(ROOT_DIR, 'node_modules'), join(dir, 'node_modules'));
  const reportFile = join(dir, 'outcomes.json');
  const reporterArg = `--reporter=${getDeployPath('src/develop/outcome-reporter.ts')}`;
  await execa('vitest', ['run', '--globals', '--no-cache', '--pool=threads', reporterArg, ...args], {
    cwd: dir,
    env: { FS_TEST_REPORT_FILE: reportFile },
    preferLocal: true,
    reject: false,
  });
  return formatTestSummary(JSON.parse(await readFile(reportFile, 'utf8')));
}

test('the summary lists skip reasons, and counts a skip without a reason or a file that fails to load as failed', async () => {
  const { text, failedCount } = await summarizeRun({
    'broken.test.js': "throw new Error('load error');",
    'mixed.test.js': `
      test('passes', () => {});
      test('fails', () => expect.fail());
      test('explained', ({ skip }) => skip(true, 'Requires root.'));
      test.skipIf(true)('unexplained', () => {});
      describe('suite', () => {
        beforeEach(({ skip }) => skip(true, 'Requires samples.'));
        test('skipped by a hook', () => {});
      });
      test.todo('planned');`,
  });
  expect(text).toContain('Skipped: mixed.test.js > explained\n  Requires root.\n');
  expect(text).toContain('Skipped: mixed.test.js > suite > skipped by a hook\n  Requires samples.\n');
  expect(text).toContain('Failed: mixed.test.js > unexplained\n');
  expect(text).toMatch(/\n1 passed, 4 failed, 2 skipped\n$/);
  expect(failedCount).toBe(4);
});

test('a test that a name filter excludes counts as skipped and needs no reason', async () => {
  const files = { 'filtered.test.js': "test('first', () => {}); test('second', () => {});" };
  expect(await summarizeRun(files, ['-t', 'first'])).toEqual({
    text: '1 passed, 0 failed, 1 skipped\n',
    failedCount: 0,
  });
});
