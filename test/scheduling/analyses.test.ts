import { appendFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { findPidsByCommandLine } from '../support/gates.ts';
import { compileTinyProgram, createRandomUpload, createTarUpload, listFilesRecursively } from '../support/inputs.ts';
import { startStack, waitUntil } from '../support/stack.ts';

// These tests run the real Ghidra. They block an analysis by sending SIGSTOP to its JVM.

let stack;
let checkpointDir;
beforeAll(async () => {
  stack = await startStack({
    services: ['gateway', 'preparation'],
    settings: { analysis_workers: 1, warm_ghidra: true },
  });
  checkpointDir = stack.settings.checkpoint_dir = join(stack.dataDir, 'checkpoints');
});
afterAll(() => stack.stop());

const findJvmPids = () => findPidsByCommandLine(`^\\S*/bin/java .*${stack.dataDir}`);
const signalJvm = async (signal) => process.kill((await findJvmPids())[0], signal);
const listPrograms = (id) => stack.listItems('listPrograms', { id });
const listCompletedAttempts = (analysisId) =>
  stack.query("select from attempts where subject = $1 and outcome = 'completed'", [analysisId]);
const createProgramUpload = async (returnValue) => ({ name: 'program', bytes: await compileTinyProgram(returnValue) });

test('an import that waits for analysis frees its preparation slot, and releases run round-robin, system programs last', async () => {
  const [applicationProgram, systemProgram, largerSystemProgram] = [
    await compileTinyProgram(1),
    await compileTinyProgram(2),
    await compileTinyProgram(3, 'char pad[9000] = {1};'),
  ];
  const firstImportId = await stack.uploadFile(
    await createTarUpload({
      'usr/bin/a': systemProgram,
      'usr/bin/copy': systemProgram,
      'usr/lib/b': largerSystemProgram,
      'game/main': applicationProgram,
    }),
  );
  expect(await stack.waitForImport(firstImportId, 'waiting_for_analysis')).toMatchObject({
    label: 'Waiting for code analysis',
  });
  const secondImportId = await stack.uploadFile(await createTarUpload({ 'bin/c': await compileTinyProgram(4) }));
  await stack.waitForImport(secondImportId, 'waiting_for_analysis');
  expect((await stack.call('getActivity')).execution).toMatchObject({
    preparation: { occupied: 0 },
    analysis: { occupied: 0, queued: 4 },
  });

  await stack.startService('analysis', { processing_enabled: false });
  await stack.waitForImport(firstImportId, 'completed');
  await stack.waitForImport(secondImportId, 'completed');
  const executionOrder = await stack.query(
    'select min(path) from attempts join programs on analysis_id = subject group by started_at order by started_at',
  );
  expect(executionOrder.map(({ min }) => min)).toEqual(['game/main', 'bin/c', 'usr/lib/b', 'usr/bin/a']);
});

test('a program is analyzed once across imports, and choosePrograms queues only the missing analyses', async () => {
  const upload = await createTarUpload({
    old: await compileTinyProgram(1),
    'sub/new': await compileTinyProgram(5),
    text: 'words',
  });
  const { id, warnings } = await stack.importFile(upload, { analyze: 'old,nothing*' });
  expect(warnings).toMatchObject([{ code: 'glob_unmatched' }]);
  expect(await listPrograms(id)).toMatchObject([
    { state: 'completed', reused: true },
    { state: 'skipped', analysis_id: null },
  ]);

  await expect(stack.call('choosePrograms', { id, paths: ['text'] })).rejects.toThrow('"text" is not an ELF');
  await stack.call('choosePrograms', { id, paths: ['old', 'sub/new'] });
  await stack.waitForImport(id, 'completed');
  await stack.call('reextractImport', { id });
  await stack.waitForImport(id, 'completed');
  for (const { state, analysis_id } of await listPrograms(id))
    expect([state, (await listCompletedAttempts(analysis_id)).length]).toEqual(['completed', 1]);
});

test('a raw image is analyzed with the specified language and base_address', async () => {
  const thumbCode = Buffer.from('2a207047', 'hex');
  const { id } = await stack.importFile(
    { name: 'boot.bin', bytes: thumbCode },
    { language: 'ARM:LE:32:v8T', base_address: '0x08000000' },
  );
  const [{ analysis_id, format }] = await listPrograms(id);
  expect(format).toBe('raw');
  expect((await stack.call('getFunction', { id: analysis_id, address: '0x8000000' })).code).toContain('return 0x2a;');
});

test('a corrupt program fails without affecting the others, and retryImport analyzes it again', async () => {
  const corruptProgram = (await compileTinyProgram(6)).subarray(0, 200).fill(0xee, 18, 20);
  const { id, warnings } = await stack.importFile(
    await createTarUpload({ bad: corruptProgram, good: await compileTinyProgram(1) }),
  );
  expect(warnings).toMatchObject([{ path: 'bad' }]);
  expect(await listPrograms(id)).toMatchObject([
    { state: 'failed', error: { message: warnings[0].message } },
    { state: 'completed' },
  ]);
  await stack.call('retryImport', { id });
  await stack.waitForImport(id, 'completed');
  expect((await stack.listItems('listImportAttempts', { id })).filter(({ path }) => path === 'bad')).toHaveLength(2);
});

test('imports proceed during an analysis, and cancelling one import does not stop an analysis that another shares', async () => {
  await signalJvm('SIGSTOP');
  const upload = await createProgramUpload(7);
  const [firstImportId, secondImportId] = [await stack.uploadFile(upload), await stack.uploadFile(upload)];
  await Promise.all([
    stack.waitForImport(firstImportId, 'analyzing'),
    stack.waitForImport(secondImportId, 'analyzing'),
  ]);
  await stack.importFile(createRandomUpload());
  await expect(stack.call('collectGarbage')).rejects.toMatchObject({ status: 409 });
  await stack.call('cancelImport', { id: firstImportId });
  await signalJvm('SIGCONT');
  await stack.waitForImport(secondImportId, 'completed');
  expect((await stack.call('getImport', { id: firstImportId })).state).toBe('cancelled');
  await stack.call('retryImport', { id: firstImportId });
  await stack.waitForImport(firstImportId, 'completed');
  const [{ analysis_id }] = await listPrograms(firstImportId);
  expect(await stack.query('select from attempts where subject = $1', [analysis_id])).toHaveLength(1);
});

test('a valid checkpoint is reused with its receipt, and a corrupt one causes a new analysis', async () => {
  await rm(checkpointDir, { recursive: true });
  const upload = await createProgramUpload(8);
  async function importAndListOutputPaths() {
    const { id } = await stack.importFile(upload);
    const [{ output }] = await stack.query('select output from inventories order by id desc limit 1');
    const [{ document }] = await stack.query('select document from archive_roots where id = $1', [
      (await listPrograms(id))[0].analysis_id,
    ]);
    expect(JSON.parse(document).snapshots).toEqual([output]);
    const paths = (await Array.fromAsync((await stack.openArchive()).readSnapshot(output))).map(({ path }) => path);
    await stack.call('deleteImport', { id });
    return paths;
  }
  expect(await importAndListOutputPaths()).not.toContain('source-receipt.json');
  expect(await importAndListOutputPaths()).toContain('source-receipt.json');
  await appendFile(
    join(
      checkpointDir,
      (await listFilesRecursively(checkpointDir)).find((path) => path.endsWith('.gzf')),
    ),
    'x',
  );
  expect(await importAndListOutputPaths()).not.toContain('source-receipt.json');
});

test('an analysis under another profile is not reused', async () => {
  await stack.query("update analyses set profile = 'an older Ghidra'");
  const { id } = await stack.importFile(await createProgramUpload(1));
  expect(await listPrograms(id)).toMatchObject([{ state: 'completed', reused: false }]);
});

test('cancelling the only import of a running analysis terminates Ghidra within 2 s', async () => {
  await signalJvm('SIGSTOP');
  const id = await stack.uploadFile(await createProgramUpload(9));
  await waitUntil(
    async () =>
      (await stack.call('getImport', { id })).progress.phase === 'analyzing' &&
      (await stack.query('select from tasks where progress is not null')).length > 0,
  );
  await stack.call('cancelImport', { id });
  await expect.poll(findJvmPids, { timeout: 2000 }).toEqual([]);
  await stack.waitUntilIdle();
  expect(await listPrograms(id)).toMatchObject([{ state: 'cancelled' }]);
});
