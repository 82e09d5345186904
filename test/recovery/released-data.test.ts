import { hashBlake3 } from '@firmstack/model';
import { expect, test } from 'vitest';
import { createScratchDir } from '../support/scratch.ts';
import { startTestStack } from '../support/stack.ts';
import { loadFixture, NOTE_TOOL } from '../upgrade/fixture.ts';
import { listFunctionNames } from './programs.ts';
import { createCli, startOnArchiveCopy } from './stacks.ts';

// No consumer runs in this test, so every served analysis was restored, not recomputed.
test('data from the released version survives a restore, and its names and analyses survive the loss of the database', async () => {
  const settings = { tools: { note: NOTE_TOOL } };
  const sourceStack = await startTestStack({ services: [], settings });
  const [fixtureDirectory, backupDirectory] = [await createScratchDir(), await createScratchDir()];
  const { downloads } = await loadFixture(sourceStack, '7464d13', fixtureDirectory);
  await sourceStack.startService('gateway');
  const listAnalyzedPrograms = (stack) =>
    stack.query("select import_id, path, analysis_id from programs where state = 'completed' order by 1, 2");
  const expected = { names: await listFunctionNames(sourceStack), programs: await listAnalyzedPrograms(sourceStack) };
  expect(Math.min(expected.names.length, expected.programs.length, downloads.length)).toBeGreaterThan(0);

  await createCli(sourceStack).runJson('backup', backupDirectory);
  const restoredStack = await startTestStack({ services: [], settings });
  await createCli(restoredStack).runJson('restore', backupDirectory);
  await restoredStack.startService('gateway');
  expect({
    names: await listFunctionNames(restoredStack),
    programs: await listAnalyzedPrograms(restoredStack),
  }).toEqual(expected);
  for (const { route, input, blake3: expectedHash } of downloads.filter(({ route }) => route !== 'exportNames')) {
    expect(hashBlake3(await restoredStack.downloadBytes(route, input)), route).toBe(expectedHash);
  }

  const rebuiltStack = await startOnArchiveCopy(sourceStack, settings, ['gateway']);
  expect(await rebuiltStack.call('checkArchive', { rebuild: true })).toMatchObject({ ok: true });
  expect(await listFunctionNames(rebuiltStack)).toEqual(expected.names);
  expect(await listAnalyzedPrograms(rebuiltStack)).toEqual(expect.arrayContaining(expected.programs));
});
