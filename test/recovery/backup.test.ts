import { randomBytes } from 'node:crypto';
import { readFile, rm, stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { updateBackup } from '@firmstack/domain/maintenance/backup';
import { hashBlake3, MiB } from '@firmstack/model';
import { expect, onTestFinished, test, vi } from 'vitest';
import { flipBit } from '../../packages/archive/test/support/fixture.ts';
import { startS3 } from '../../packages/archive/test/support/s3.ts';
import { createShellTool } from '../support/gates.ts';
import {
  compileTinyProgram,
  createPictureUpload,
  createRandomUpload,
  createTarUpload,
  listFilesRecursively,
} from '../support/inputs.ts';
import { createScratchDir } from '../support/scratch.ts';
import { startTestStack, waitUntil } from '../support/stack.ts';
import {
  findAnswerFunction,
  RAW_IMAGE,
  RAW_IMAGE_OPTIONS,
  readImportContents,
  setAnalysisProfile,
} from './programs.ts';
import { ALL_SERVICES, createCli, startOnArchiveCopy, startServices, stopServices } from './stacks.ts';

const services = ['gateway', 'preparation'];

async function restoreAndStart(backupDirectory, { settings = {}, serviceNames = ['gateway'] } = {}) {
  const stack = await startTestStack({ services: [], settings });
  await createCli(stack).runJson('restore', backupDirectory);
  await startServices(stack, serviceNames);
  return stack;
}

const listImportIds = async (stack) => (await stack.listItems('listImports')).map(({ id }) => id).sort();
const listPacks = (parentDir) => listFilesRecursively(join(parentDir, 'archive/packs'));
const expectFailure = async (result, exitCode, message) =>
  expect(await result).toMatchObject({ exitCode, stderr: expect.stringContaining(message) });

/** Runs a backup in this process, and calls `onStarted` once the gateway has begun to send it. */
function backUpWithHook(stack, backupDirectory, onStarted, transformBody = (body) => body) {
  async function requestBackup(request) {
    const response = await stack.client.fetch('exportBackup', request);
    await onStarted();
    return transformBody(response.body);
  }
  return updateBackup(backupDirectory, { requestBackup, verify: false, onProgress() {} });
}

test('a backup made during uploads and analyses restores everything into an empty directory', {
  timeout: 300_000,
}, async () => {
  const settings = { analysis_workers: 1, tools: { report: createShellTool('') } };
  const sourceStack = await startTestStack({ settings });
  const picture = createPictureUpload().bytes;
  const files = { app: await compileTinyProgram(1), 'logo.png': picture, 'boot.bin': RAW_IMAGE };
  const firstImport = await sourceStack.importFile(await createTarUpload(files), {
    product: 'cam',
    version: '1',
    media: true,
  });
  const secondImport = await sourceStack.importFile(await createTarUpload({ app: await compileTinyProgram(2) }), {
    analyze: 'none',
  });
  await sourceStack.call('choosePrograms', { id: firstImport.id, paths: ['boot.bin'], ...RAW_IMAGE_OPTIONS });
  await sourceStack.call('choosePrograms', { id: secondImport.id, paths: ['app'] });
  const job = await sourceStack.waitForJob(
    (await sourceStack.call('submitJob', { tool: 'report', input: firstImport.id })).id,
  );
  const deletedImport = await sourceStack.importFile(createRandomUpload());
  await sourceStack.waitUntilIdle();
  await sourceStack.call('deleteImport', { id: deletedImport.id });

  // The name propagates to the second import only through this explicit comparison. The import belongs to no release,
  // so a restore would not plan the comparison again.
  const [namedFunctionKey, inferredFunctionKey] = [
    await findAnswerFunction(sourceStack, firstImport.id),
    await findAnswerFunction(sourceStack, secondImport.id),
  ];
  await sourceStack.call('nameFunction', { ...namedFunctionKey, name: 'get_score', note: 'Checked twice' });
  await waitUntil(
    async () =>
      (await sourceStack.call('compareFunctions', { from: namedFunctionKey.id, to: inferredFunctionKey.id })).state ===
      'completed',
  );
  expect(await sourceStack.call('getFunction', inferredFunctionKey)).toMatchObject({
    name: 'get_score',
    note: 'Checked twice',
  });
  const rawProgram = (await sourceStack.listItems('listPrograms', { id: firstImport.id })).find(
    ({ path }) => path === 'boot.bin',
  );
  await setAnalysisProfile(sourceStack, rawProgram.analysis_id, 'older');
  const readImports = (stack) =>
    Promise.all(
      [firstImport, secondImport].flatMap(({ id }) => [stack.call('getImport', { id }), readImportContents(stack, id)]),
    );
  const expected = await readImports(sourceStack);

  // When the backup starts, one analysis is running, and several uploads and a job are queued.
  const analyzingImportId = await sourceStack.uploadFile(await createTarUpload({ app: await compileTinyProgram(3) }));
  await waitUntil(
    async () => (await sourceStack.query("select from tasks where kind = 'analysis' and state = 'running'")).length,
  );
  sourceStack.servicesByName.analysis.sendSignal('SIGSTOP');
  await sourceStack.servicesByName.preparation.stop();
  const queuedJob = await sourceStack.call('submitJob', { tool: 'report', input: secondImport.id });
  const [cancelledUpload, failedUpload] = [createRandomUpload(), createRandomUpload()];
  const [cancelledImportId, failedImportId] = [
    await sourceStack.uploadFile(cancelledUpload),
    await sourceStack.uploadFile(failedUpload),
  ];
  await sourceStack.call('cancelImport', { id: cancelledImportId });
  const error = { code: 'disk_full', message: 'The disk is full.' };
  await sourceStack.query('delete from tasks where subject = $1', [failedImportId]);
  await sourceStack.query("update imports set state = 'failed', error = $2 where id = $1", [failedImportId, error]);
  const acceptedHashesById = new Map();
  async function uploadRandomFile() {
    const upload = createRandomUpload(100_000);
    acceptedHashesById.set(await sourceStack.uploadFile(upload), hashBlake3(upload.bytes));
  }
  for (let index = 0; index < 3; index++) await uploadRandomFile();
  const idsAcceptedBeforeBackup = [...acceptedHashesById.keys()];

  const backupDirectory = join(await createScratchDir(), 'backup');
  let isBackingUp = true;
  const backup = createCli(sourceStack)
    .runJson('backup', backupDirectory)
    .finally(() => (isBackingUp = false));
  await sourceStack.startService('preparation');
  while (isBackingUp && acceptedHashesById.size < 20) await uploadRandomFile();
  expect(await backup).toMatchObject({ damaged_files: [] });
  await stopServices(sourceStack, 'SIGKILL');

  const stack = await restoreAndStart(backupDirectory, { settings, serviceNames: ALL_SERVICES });
  await stack.waitUntilIdle();
  expect(await readImports(stack)).toEqual(expected);
  const thumbnail = await stack.client.fetch('getRendition', {
    id: firstImport.id,
    blake3: hashBlake3(picture),
    rendition: 'thumbnail',
  });
  expect(thumbnail.headers.get('content-type')).toBe('image/webp');
  expect(await stack.call('getJob', { id: job.id })).toEqual(job);
  expect(await stack.listItems('listJobFiles', { id: job.id })).toMatchObject([{ path: 'result' }]);
  expect(await stack.call('getJob', { id: queuedJob.id })).toMatchObject({ state: 'completed' });
  expect((await stack.call('search', { q: 'get_score' })).items).not.toEqual([]);
  expect((await readImportContents(stack, analyzingImportId)).programs[0].analysis.source).toContain('return 3;');

  const importsById = new Map((await stack.listItems('listImports')).map((item) => [item.id, item]));
  expect([...importsById.keys()]).toEqual(expect.arrayContaining(idsAcceptedBeforeBackup));
  for (const [id, hash] of acceptedHashesById.entries().filter(([id]) => importsById.has(id))) {
    expect([importsById.get(id).state, hashBlake3(await stack.downloadBytes('getOriginal', { id }))]).toEqual([
      'completed',
      hash,
    ]);
  }
  expect([
    importsById.get(cancelledImportId),
    importsById.get(failedImportId),
    importsById.get(deletedImport.id),
  ]).toMatchObject([{ state: 'cancelled' }, { state: 'failed', error }, undefined]);
  for (const [id, { bytes }] of [
    [cancelledImportId, cancelledUpload],
    [failedImportId, failedUpload],
  ]) {
    await stack.call('retryImport', { id });
    await stack.waitForImport(id, 'completed');
    expect(await stack.downloadBytes('getOriginal', { id })).toEqual(bytes);
  }
  await stack.importFile(createRandomUpload());
  await stack.call('collectGarbage');
  expect([await stack.call('checkArchive'), await readImports(stack)]).toMatchObject([{ ok: true }, expected]);
});

test('a backup copies only new files, and an interrupted backup leaves the previous one restorable', async () => {
  const sourceStack = await startTestStack({ services });
  const cli = createCli(sourceStack);
  const backupDirectory = await createScratchDir();
  const [retainedImport, deletedImport] = [
    await sourceStack.importFile(createRandomUpload(4 * MiB)),
    await sourceStack.importFile(createRandomUpload(4 * MiB)),
  ];
  expect((await cli.runJson('backup', backupDirectory)).copied_bytes).toBeGreaterThan(8 * MiB);
  expect(await cli.runJson('backup', backupDirectory)).toMatchObject({ imports: 2, copied_files: 0 });

  await sourceStack.call('deleteImport', { id: deletedImport.id });
  await sourceStack.call('collectGarbage');
  const addedImports = [
    await sourceStack.importFile(createRandomUpload(MiB)),
    await sourceStack.importFile(createRandomUpload(MiB)),
  ];
  async function* interruptStream(body) {
    let byteCount = 0;
    for await (const chunk of body) {
      byteCount += chunk.length;
      if (byteCount > 1.9 * MiB) throw new Error('interrupted');
      yield chunk;
    }
  }
  await expect(backUpWithHook(sourceStack, backupDirectory, () => {}, interruptStream)).rejects.toThrow('interrupted');
  const previousBackupStack = await restoreAndStart(backupDirectory);
  expect(await listImportIds(previousBackupStack)).toEqual([retainedImport.id, deletedImport.id].sort());
  expect(await previousBackupStack.call('checkArchive')).toMatchObject({ ok: true, blobs: 4 });

  const report = await cli.runJson('backup', backupDirectory);
  expect([report.copied_bytes / MiB, report.size / MiB]).toEqual([expect.closeTo(1, 1), expect.closeTo(6, 1)]);
  expect(await listPacks(backupDirectory)).toEqual(await listPacks(sourceStack.dataDir));
  const latestBackupStack = await restoreAndStart(backupDirectory);
  expect(await latestBackupStack.call('checkArchive', { rebuild: true })).toMatchObject({
    ok: true,
    restored_imports: 0,
  });
  expect(await listImportIds(latestBackupStack)).toEqual([retainedImport, ...addedImports].map(({ id }) => id).sort());

  // Another deployment may back up to the directory only if it was restored from the directory's current backup.
  await expectFailure(createCli(previousBackupStack)('backup', backupDirectory), 2, 'another deployment');
  expect((await createCli(latestBackupStack).runJson('backup', backupDirectory)).copied_bytes).toBeLessThan(MiB / 4);
  await expectFailure(cli('backup', backupDirectory), 2, 'another deployment');
});

test('archiving, deletion and garbage collection during a backup do not damage it', async () => {
  const sourceStack = await startTestStack({ services });
  const garbageCollectedImport = await sourceStack.importFile(createRandomUpload(MiB));
  await sourceStack.servicesByName.preparation.stop();
  // The first upload exceeds the socket buffers, so the gateway reads nothing after it until the hook returns.
  const uploads = [createRandomUpload(48 * MiB), createRandomUpload(), createRandomUpload()];
  const ids = [];
  for (const upload of uploads) ids.push(await sourceStack.uploadFile(upload));
  const deletedId = ids.pop();

  const backupDirectory = await createScratchDir();
  const report = await backUpWithHook(sourceStack, backupDirectory, async () => {
    await sourceStack.call('cancelImport', { id: deletedId });
    await sourceStack.startService('preparation');
    await sourceStack.waitUntilIdle();
    for (const id of [deletedId, garbageCollectedImport.id]) await sourceStack.call('deleteImport', { id });
    const { deferredPacks } = await (await sourceStack.openArchive()).collectGarbage({ readerWaitMs: 500 });
    expect(deferredPacks).toBe(1);
  });
  expect(report).toMatchObject({ imports: 3, damaged_files: [] });

  const stack = await restoreAndStart(backupDirectory, { serviceNames: services });
  await stack.waitUntilIdle();
  expect(await stack.listItems('listImports')).toMatchObject(Array(3).fill({ state: 'completed' }));
  expect(hashBlake3(await stack.downloadBytes('getOriginal', { id: ids[1] }))).toBe(hashBlake3(uploads[1].bytes));
  expect(await stack.call('checkArchive')).toMatchObject({ ok: true });
});

test('a backup rejects an unrelated directory and an empty database, and a restore rejects existing data', async () => {
  const sourceStack = await startTestStack({ services });
  const cli = createCli(sourceStack);
  const { id } = await sourceStack.importFile(createRandomUpload());
  const [backupDirectory, unrelatedDirectory] = [await createScratchDir(), await createScratchDir()];
  await writeFile(join(unrelatedDirectory, 'notes.txt'), 'mine');
  await expectFailure(cli('backup', unrelatedDirectory), 2, 'is not a Firmstack backup');
  await expectFailure(cli('restore', unrelatedDirectory), 2, 'no complete Firmstack backup');
  expect(await listFilesRecursively(unrelatedDirectory)).toEqual(['notes.txt']);

  await cli.runJson('backup', backupDirectory);
  const backupFiles = await listFilesRecursively(backupDirectory);
  const emptyDatabaseStack = await startOnArchiveCopy(sourceStack, {}, ['gateway']);
  await expectFailure(createCli(emptyDatabaseStack)('backup', backupDirectory), 1, 'check --rebuild');
  expect(await listFilesRecursively(backupDirectory)).toEqual(backupFiles);

  await expectFailure(cli('restore', backupDirectory), 2, 'empty data_dir');
  const FS_DATA_DIR = await createScratchDir();
  await expectFailure(createCli(sourceStack, { FS_DATA_DIR })('restore', backupDirectory), 2, 'empty database');
  // Without database_url, as under Compose, the CLI cannot check that the database is empty, so the gateway does.
  await createCli(sourceStack, { FS_DATA_DIR, FS_DATABASE_URL: '' }).runJson('restore', backupDirectory);
  await expect(sourceStack.startService('gateway', { data_dir: FS_DATA_DIR })).rejects.toThrow('empty database');
  expect(await sourceStack.call('getImport', { id })).toMatchObject({ state: 'completed' });
});

test('a damaged pack in the deployment or in the backup is reported, and affects only the imports that use it', async () => {
  const sourceStack = await startTestStack({ services });
  const cli = createCli(sourceStack);
  const backupDirectory = await createScratchDir();
  const affectedImport = await sourceStack.importFile(createRandomUpload(MiB));
  const [packName] = await listPacks(sourceStack.dataDir);
  const packPath = `archive/packs/${packName}`;
  const otherImport = await sourceStack.importFile(await createTarUpload({ file: randomBytes(1000) }));
  const flipPackBit = (parentDir) => flipBit(join(parentDir, packPath), MiB / 2);
  const expectDamageReport = async (runCli, ...args) => {
    const { exitCode, stdout } = await runCli(...args, backupDirectory, '--json');
    expect([exitCode, JSON.parse(stdout).damaged_files]).toEqual([1, [packPath]]);
  };

  await flipPackBit(sourceStack.dataDir);
  await expectDamageReport(cli, 'backup');
  await flipPackBit(sourceStack.dataDir);
  expect(await cli.runJson('backup', backupDirectory)).toMatchObject({ copied_files: 1 });

  await writeFile(join(backupDirectory, packPath), '');
  const stack = await startTestStack({ services: [] });
  await expectDamageReport(createCli(stack), 'restore');
  await stack.startService('gateway');
  expect(await stack.call('getImport', affectedImport)).toMatchObject({
    state: 'failed',
    error: { code: 'archive_damaged' },
  });
  expect(await stack.call('checkArchive')).toMatchObject({ ok: false, affected_imports: [{ id: affectedImport.id }] });
  expect(await readImportContents(stack, otherImport.id)).toEqual(
    await readImportContents(sourceStack, otherImport.id),
  );

  expect(await cli.runJson('backup', backupDirectory)).toMatchObject({ copied_files: 1 });
  await flipPackBit(backupDirectory);
  expect(await cli.runJson('backup', backupDirectory, '--verify')).toMatchObject({ copied_files: 1 });
  expect(hashBlake3(await readFile(join(backupDirectory, packPath)))).toBe(
    hashBlake3(await readFile(join(sourceStack.dataDir, packPath))),
  );

  const [catalogBatchName] = await listFilesRecursively(join(backupDirectory, 'catalog'));
  await rm(join(backupDirectory, 'catalog', catalogBatchName));
  const FS_DATA_DIR = await createScratchDir();
  await expectFailure(
    createCli(sourceStack, { FS_DATA_DIR, FS_DATABASE_URL: '' })('restore', backupDirectory),
    1,
    'nothing was restored',
  );
  expect(await listFilesRecursively(FS_DATA_DIR)).toEqual([]);
});

test('a pack that is missing from the deployment stays in the backup, also after a rebuild, and is restored', async () => {
  const sourceStack = await startTestStack({ services });
  const cli = createCli(sourceStack);
  const backupDirectory = await createScratchDir();
  const upload = createRandomUpload(MiB);
  const { id } = await sourceStack.importFile(upload);
  const [lostPack] = await listPacks(sourceStack.dataDir);
  await sourceStack.importFile(createRandomUpload());
  await cli.runJson('backup', backupDirectory);

  await rm(join(sourceStack.dataDir, 'archive/packs', lostPack));
  expect(await sourceStack.call('checkArchive', { rebuild: true })).toMatchObject({ ok: false });
  expect((await cli('backup', backupDirectory)).exitCode).toBe(1);
  expect(await listPacks(backupDirectory)).toContain(lostPack);

  const stack = await startTestStack({ services: [] });
  await createCli(stack)('restore', backupDirectory);
  await stack.startService('gateway');
  expect(hashBlake3(await stack.downloadBytes('getOriginal', { id }))).toBe(hashBlake3(upload.bytes));
});

test('choosing programs after a cancelled retry leaves a catalog that can be backed up', async () => {
  const sourceStack = await startTestStack({ services });
  const files = { app: await compileTinyProgram(1), 'broken.png': createPictureUpload().bytes.subarray(0, 40) };
  const { id, warnings } = await sourceStack.importFile(await createTarUpload(files), { media: true, analyze: 'none' });
  expect(warnings).toMatchObject([{ path: 'broken.png' }]);
  const resumeTaskClaims = await sourceStack.pauseTaskClaims();
  await sourceStack.call('retryImport', { id });
  await sourceStack.call('cancelImport', { id });
  await resumeTaskClaims();
  await sourceStack.call('choosePrograms', { id, paths: ['app'] });
  expect(await sourceStack.waitForImport(id, 'waiting_for_analysis')).toMatchObject({
    warnings,
    programs: { selected: 1 },
  });
  expect(await createCli(sourceStack).runJson('backup', await createScratchDir())).toMatchObject({ damaged_files: [] });
});

test('an upload that is damaged or missing in the spool is reported, and the others are backed up', async () => {
  const sourceStack = await startTestStack({ services: ['gateway'] });
  const uploads = ['flipped', 'truncated', 'missing', 'intact'].map((name) => createRandomUpload(4096, name));
  for (const upload of uploads) await sourceStack.uploadFile(upload);
  const spoolFiles = await listFilesRecursively(join(sourceStack.dataDir, 'spool'));
  const findSpoolFile = (name) =>
    join(
      sourceStack.dataDir,
      'spool',
      spoolFiles.find((path) => path.endsWith(name)),
    );
  await flipBit(findSpoolFile('flipped'), 0);
  await writeFile(findSpoolFile('truncated'), 'short');
  await rm(findSpoolFile('missing'));

  const backupDirectory = await createScratchDir();
  const { damaged_files } = await backUpWithHook(sourceStack, backupDirectory, () => {});
  const [flippedHash, truncatedHash, missingHash, intactHash] = uploads.map(({ bytes }) => hashBlake3(bytes));
  expect(damaged_files).toEqual([truncatedHash, missingHash, flippedHash].map((hash) => `uploads/${hash}`));
  expect(await listFilesRecursively(join(backupDirectory, 'uploads'))).toEqual([intactHash]);
});

test('the gateway does not start until an interrupted restore is repeated, and the generated token is restored', async () => {
  const sourceStack = await startTestStack({ services: [], settings: { read_token: 'reader' } });
  await startServices(sourceStack, services);
  const token = (await readFile(join(sourceStack.dataDir, 'token'), 'utf8')).trim();
  sourceStack.client.headers.authorization = `Bearer ${token}`;
  const { id } = await sourceStack.importFile(createRandomUpload());
  const backupDirectory = await createScratchDir();
  await expectFailure(createCli(sourceStack, { FS_TOKEN: 'reader' })('backup', backupDirectory), 6, 'can only read');
  await createCli(sourceStack, { FS_TOKEN: token }).runJson('backup', backupDirectory);

  const stack = await startTestStack({ services: [], settings: { read_token: 'reader' } });
  const unwritableDirectory = join(backupDirectory, 'format', 'spool');
  expect((await createCli(stack, { FS_DONE_DIR: unwritableDirectory })('restore', backupDirectory)).exitCode).toBe(1);
  await expect(stack.startService('gateway')).rejects.toThrow('has not finished');
  await createCli(stack).runJson('restore', backupDirectory);
  await stack.startService('gateway');
  stack.client.headers.authorization = `Bearer ${token}`;
  expect(await stack.call('retryImport', { id })).toMatchObject({ id });
  expect((await stat(join(stack.dataDir, 'token'))).mode & 0o777).toBe(0o600);
});

test('an archive in S3 is backed up, and restored to an empty prefix only', async () => {
  const s3 = await startS3();
  onTestFinished(s3.stop);
  onTestFinished(() => void vi.unstubAllEnvs());
  for (const [name, value] of Object.entries(s3.env)) vi.stubEnv(name, value);
  const sourceStack = await startTestStack({ services, settings: { archive_url: `${s3.url}/source` } });
  const { id } = await sourceStack.importFile(await createTarUpload({ file: randomBytes(MiB) }));
  const backupDirectory = await createScratchDir();
  await createCli(sourceStack).runJson('backup', backupDirectory);

  const nonEmptyArchiveCli = createCli(sourceStack, { FS_DATA_DIR: await createScratchDir(), FS_DATABASE_URL: '' });
  await expectFailure(nonEmptyArchiveCli('restore', backupDirectory), 2, 'empty archive_url');
  const stack = await restoreAndStart(backupDirectory, { settings: { archive_url: `${s3.url}/restored` } });
  expect(await readImportContents(stack, id)).toEqual(await readImportContents(sourceStack, id));
  expect([await stack.call('checkArchive'), await listPacks(stack.dataDir)]).toMatchObject([{ ok: true }, []]);
});
