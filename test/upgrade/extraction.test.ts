import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import {
  createLuksImage,
  createSmallExtImage,
  PASSPHRASE,
} from '../../packages/extract/test/fixtures/disks-and-archives.ts';
import { formatFileChanges, waitForComputedResult } from '../comparison/results.ts';
import { createCliRunner } from '../support/cli.ts';
import { writeTree } from '../support/images.ts';
import { createTarUpload } from '../support/inputs.ts';
import { createScratchDir } from '../support/scratch.ts';
import { startTestStack } from '../support/stack.ts';

/** Marks an import's tree as the output of extractor version 1, and deletes all derivations so that none is reused. */
async function markExtractionOutdated(stack, { id }) {
  await stack.query('delete from derivations');
  await stack.query("update stages set version = 1 where import_id = $1 and name = 'extract'", [id]);
}

test('a comparison waits for the upgrade of an outdated tree, the import stays readable, and retryImport replaces the upgrade task', async () => {
  const stack = await startTestStack();
  const [from, to] = [
    await stack.importFile(await createTarUpload({ a: '1' })),
    await stack.importFile(await createTarUpload({ a: '2' })),
  ];
  const resumeTaskClaims = await stack.pauseTaskClaims();
  await markExtractionOutdated(stack, from);
  const sides = { from: from.id, to: to.id };
  expect(await stack.call('compareFiles', sides)).toMatchObject({ state: 'pending' });
  expect((await stack.call('getActivity')).tasks).toMatchObject([{ kind: 'extraction_upgrade', import_id: from.id }]);
  expect(await stack.call('getImport', { id: from.id })).toEqual(from);

  await stack.call('retryImport', { id: from.id });
  expect((await stack.call('getActivity')).tasks).toMatchObject([{ kind: 'preparation', import_id: from.id }]);
  await resumeTaskClaims();
  expect(formatFileChanges(await waitForComputedResult(stack, 'compareFiles', sides))).toEqual(['modified a']);
  expect(await stack.query('select from stages where version = 1')).toEqual([]);
  expect(await stack.call('getImport', { id: to.id })).toEqual(to);
});

test('a tree whose LUKS key is no longer configured is kept, and its comparisons report it as outdated', async () => {
  const directory = await createScratchDir();
  const keyFile = join(directory, 'key');
  await writeFile(keyFile, PASSPHRASE);
  const volume = await readFile(
    createLuksImage(createSmallExtImage(writeTree(join(directory, 'tree'), { secret: 'kept' }))),
  );
  const stack = await startTestStack({ services: ['gateway', 'analysis'] });
  await stack.startService('preparation', { luks_key_files: keyFile });
  const encryptedImport = await stack.importFile({ name: 'card.img', bytes: volume });
  const files = await stack.listItems('listFiles', { id: encryptedImport.id });
  await stack.servicesByName.preparation.stop();
  await markExtractionOutdated(stack, encryptedImport);
  await stack.startService('preparation');

  const cli = createCliRunner(directory, { FS_URL: stack.url });
  expect(await cli('diff', encryptedImport.id, encryptedImport.id, '--exit-code')).toMatchObject({
    exitCode: 7,
    stdout: expect.stringMatching(/^\? card.img: .*older extractor.*luks_key_files/m),
  });
  expect(await stack.listItems('listFiles', { id: encryptedImport.id })).toEqual(files);
  expect(files).toContainEqual(expect.objectContaining({ path: 'secret', status: 'ok' }));
  const { state, warnings } = await stack.call('getImport', { id: encryptedImport.id });
  expect({ state, warnings }).toMatchObject({ state: 'completed', warnings: [{ code: 'outdated_extraction' }] });
});

test('a queued upgrade blocks neither the deletion of its import nor that of another', async () => {
  const stack = await startTestStack({ services: ['gateway', 'preparation'] });
  const [outdatedImport, otherImport] = [
    await stack.importFile(await createTarUpload({ a: '1' })),
    await stack.importFile(await createTarUpload({ a: '2' })),
  ];
  await stack.servicesByName.preparation.stop();
  await markExtractionOutdated(stack, outdatedImport);
  await stack.call('compareFiles', { from: outdatedImport.id, to: otherImport.id });
  expect((await stack.call('getActivity')).tasks).toMatchObject([{ kind: 'extraction_upgrade' }]);
  for (const { id } of [otherImport, outdatedImport]) await stack.call('deleteImport', { id });
  expect((await stack.call('getActivity')).tasks).toEqual([]);
});
