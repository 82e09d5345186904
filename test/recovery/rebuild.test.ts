import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createShellTool } from '../support/gates.ts';
import { compileTinyProgram, createRandomUpload, createTarUpload, listFilesRecursively } from '../support/inputs.ts';
import { startTestStack } from '../support/stack.ts';
import {
  findAnswerFunction,
  RAW_IMAGE,
  RAW_IMAGE_OPTIONS,
  readImportContents,
  setAnalysisProfile,
} from './programs.ts';
import { copyDatabase, createCli, startOnArchiveCopy, startServices, stopServices } from './stacks.ts';

const SERVICES_WITHOUT_ANALYSIS = ['gateway', 'preparation'];

async function expectGarbageCollectionRejected(stack) {
  const listArchiveFiles = () => listFilesRecursively(join(stack.dataDir, 'archive'));
  const filesBefore = await listArchiveFiles();
  await expect(stack.call('collectGarbage')).rejects.toMatchObject({ status: 409, code: 'unknown_roots' });
  expect(await listArchiveFiles()).toEqual(filesBefore);
}

async function rebuildAndCollectGarbage(stack) {
  expect(await stack.call('checkArchive', { rebuild: true })).toMatchObject({ ok: true });
  await stack.waitUntilIdle();
  await stack.call('collectGarbage');
  expect(await stack.call('checkArchive')).toMatchObject({ ok: true });
}

test('a rebuild restores programs, analyses of any profile and names into an outdated, empty or incomplete database', {
  timeout: 300_000,
}, async () => {
  const sourceStack = await startTestStack({
    services: SERVICES_WITHOUT_ANALYSIS,
    settings: { analysis_workers: 1, tools: { report: createShellTool('') } },
  });
  const otherImport = await sourceStack.importFile(createRandomUpload());
  await sourceStack.servicesByName.preparation.stop();
  const firstImportId = await sourceStack.uploadFile(await createTarUpload({ app: await compileTinyProgram(1) }), {
    product: 'cam',
    version: '1',
  });
  await stopServices(sourceStack);
  const outdatedDatabaseUrl = await copyDatabase(sourceStack);

  await startServices(sourceStack);
  const files = { app: await compileTinyProgram(2), extra: await compileTinyProgram(3), 'boot.bin': RAW_IMAGE };
  const { id: secondImportId } = await sourceStack.importFile(await createTarUpload(files), {
    product: 'cam',
    version: '2',
    analyze: 'app',
  });
  await sourceStack.waitForImport(firstImportId, 'completed');
  await sourceStack.call('choosePrograms', { id: secondImportId, paths: ['extra'] });
  await sourceStack.call('choosePrograms', { id: secondImportId, paths: ['boot.bin'], ...RAW_IMAGE_OPTIONS });
  const job = await sourceStack.waitForJob(
    (await sourceStack.call('submitJob', { tool: 'report', input: firstImportId })).id,
  );
  await sourceStack.waitForImport(secondImportId, 'completed');
  await sourceStack.call('nameFunction', {
    ...(await findAnswerFunction(sourceStack, firstImportId)),
    name: 'get_score',
    note: 'Checked',
  });
  const inferredFunctionKey = await findAnswerFunction(sourceStack, secondImportId);
  await expect
    .poll(() => sourceStack.call('getFunction', inferredFunctionKey), { timeout: 60_000 })
    .toMatchObject({ name: 'get_score' });
  await setAnalysisProfile(sourceStack, (await findAnswerFunction(sourceStack, secondImportId, 'extra')).id, 'older');
  await sourceStack.waitUntilIdle();
  const readImports = (stack) =>
    Promise.all([otherImport.id, firstImportId, secondImportId].map((id) => readImportContents(stack, id)));
  const expected = await readImports(sourceStack);
  expect(expected[2].programs.map(({ state }) => state)).toEqual(['completed', 'completed', 'completed']);
  await stopServices(sourceStack);

  for (const database_url of [outdatedDatabaseUrl, undefined]) {
    const stack = await startOnArchiveCopy(sourceStack, database_url && { database_url });
    await stack.waitUntilIdle();
    expect(await stack.call('checkArchive')).toMatchObject({ ok: false });
    await expectGarbageCollectionRejected(stack);
    await rebuildAndCollectGarbage(stack);
    await expect.poll(() => readImports(stack), { timeout: 30_000 }).toEqual(expected);
    expect(await stack.call('getJob', { id: job.id })).toMatchObject({ state: 'completed', output: job.output });
    if (database_url) expect(await stack.call('getImport', { id: otherImport.id })).toEqual(otherImport);
    await stopServices(stack);
  }

  // In these cases the database lists every root record, and lacks only rows that are derived from the records.
  await startServices(sourceStack, SERVICES_WITHOUT_ANALYSIS);
  for (const [statement, expectedReport] of [
    [
      `delete from programs where import_id = '${secondImportId}'`,
      { outdated_roots: [{ kind: 'import', id: secondImportId }] },
    ],
    [
      `delete from stages where import_id = '${firstImportId}'`,
      { outdated_roots: [{ kind: 'import', id: firstImportId }] },
    ],
    ['delete from jobs', { outdated_roots: [{ kind: 'job', id: job.id }] }],
    ["update function_names set note = 'Older'", { outdated_names: 1 }],
    [
      `with raw as (delete from programs where format = 'raw' returning analysis_id)
      delete from analyses where id in (select analysis_id from raw)`,
      { outdated_roots: [{ kind: 'analysis' }] },
    ],
  ]) {
    await sourceStack.query(statement);
    expect(await sourceStack.call('checkArchive'), statement).toMatchObject({
      ok: false,
      unknown_roots: 0,
      ...expectedReport,
    });
    await expectGarbageCollectionRejected(sourceStack);
    await rebuildAndCollectGarbage(sourceStack);
    expect(await readImports(sourceStack), statement).toEqual(expected);
  }
});

test('check accepts stages that a cancelled re-extraction deleted, and reports the missing stages of a later retry', async () => {
  const sourceStack = await startTestStack({ services: SERVICES_WITHOUT_ANALYSIS });
  const otherImport = await sourceStack.importFile(createRandomUpload());
  const { id } = await sourceStack.importFile(await createTarUpload({ file: 'contents' }));
  await sourceStack.servicesByName.preparation.stop();
  await sourceStack.call('reextractImport', { id });
  expect(await sourceStack.call('checkArchive')).toMatchObject({ ok: true });
  await sourceStack.call('cancelImport', { id });
  await rebuildAndCollectGarbage(sourceStack);
  expect(await sourceStack.call('getImport', { id })).toMatchObject({ state: 'cancelled' });

  await stopServices(sourceStack);
  const database_url = await copyDatabase(sourceStack);
  await startServices(sourceStack, SERVICES_WITHOUT_ANALYSIS);
  await sourceStack.call('retryImport', { id });
  await sourceStack.waitForImport(id, 'completed');

  const stack = await startOnArchiveCopy(sourceStack, { database_url }, SERVICES_WITHOUT_ANALYSIS);
  expect(await createCli(stack)('check')).toMatchObject({
    exitCode: 1,
    stdout: expect.stringContaining('check --rebuild'),
  });
  await rebuildAndCollectGarbage(stack);
  expect(await readImportContents(stack, id)).toEqual(await readImportContents(sourceStack, id));
  expect(await stack.call('getImport', { id: otherImport.id })).toEqual(otherImport);
});
