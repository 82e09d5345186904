import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { compileTinyProgram, createTarUpload, listFilesRecursively } from '../support/inputs.ts';
import { startStack } from '../support/stack.ts';
import { findAnswerFunction, listFunctionNames } from './programs.ts';
import { startOnArchiveCopy } from './stacks.ts';

// The first test imports the program that the later tests use. A test clears the name and note of the function
// `answer` before the next test starts.

let sourceStack;
let importId;
let answerFunctionKey;
beforeAll(async () => {
  sourceStack = await startStack({ settings: { analysis_workers: 1 } });
});
afterAll(() => sourceStack?.stop());

const editFunction = (fields) => sourceStack.call('nameFunction', { ...answerFunctionKey, ...fields });
const listRootRecords = () => listFilesRecursively(join(sourceStack.dataDir, 'archive/roots'));

async function rebuildFromArchive() {
  const stack = await startOnArchiveCopy(sourceStack, {}, ['gateway']);
  expect(await stack.call('checkArchive', { rebuild: true })).toMatchObject({ ok: true });
  return stack;
}

test('an edit of a concurrently modified field is a conflict, and an edit of the other field is not', async () => {
  const upload = await createTarUpload({ app: await compileTinyProgram(1) });
  importId = (await sourceStack.importFile(upload)).id;
  answerFunctionKey = await findAnswerFunction(sourceStack, importId);
  await editFunction({ note: 'Newer', expected_note: null });
  expect(await editFunction({ name: 'get_score', expected_name: '' })).toMatchObject({
    name: 'get_score',
    note: 'Newer',
  });

  const records = await listRootRecords();
  const staleEdit = { name: 'other', expected_name: 'get_score', note: 'Stale', expected_note: '' };
  await expect(editFunction(staleEdit)).rejects.toMatchObject({
    status: 409,
    code: 'edit_conflict',
    message: expect.stringContaining('The note of'),
  });
  // Repeating a request whose response was lost is not a conflict.
  expect(await editFunction({ note: 'Newer', expected_note: null })).toMatchObject({
    name: 'get_score',
    note: 'Newer',
  });
  expect(await listRootRecords()).toEqual(records);
  expect(await editFunction({ name: null, note: '' })).toMatchObject({ name: 'answer', note: null });
});

test('a NUL character in a names file returns 400 with the line or item number', async () => {
  const filesByErrorLocation = {
    'Line 2': `first 0x10 f\nsec\0ond 0x${answerFunctionKey.address} f`,
    'Item 1': JSON.stringify([{ name: 'a\0', entry: answerFunctionKey.address }]),
  };
  for (const [location, file] of Object.entries(filesByErrorLocation)) {
    await expect(sourceStack.call('importNames', { id: answerFunctionKey.id, file })).rejects.toMatchObject({
      status: 400,
      message: expect.stringContaining(location),
    });
  }
});

test('a rebuild replays name edits, name imports and name removals in order', async () => {
  const otherFunction = (await sourceStack.listItems('listFunctions', { id: answerFunctionKey.id })).find(
    ({ name }) => name !== 'answer',
  );
  await editFunction({ name: 'first', note: 'Kept' });
  await editFunction({ address: otherFunction.address, name: 'removed' });
  await sourceStack.call('importNames', {
    id: answerFunctionKey.id,
    file: `second 0x${answerFunctionKey.address} f`,
    overwrite: true,
  });
  await editFunction({ address: otherFunction.address, name: null });
  expect(await listFunctionNames(await rebuildFromArchive())).toMatchObject([
    { address: answerFunctionKey.address, name: 'second', note: 'Kept' },
  ]);
  await editFunction({ name: null, note: null });
});

test('names that only the database has are archived at the next start, and an edit writes only its own change', async () => {
  const [{ blake3: program }] = await sourceStack.listItems('listPrograms', { id: importId });
  // Recreate the migrated state of a database from a version that did not store names in root records.
  await sourceStack.query(
    "insert into function_names select $1, to_hex(n), 'name_' || n, 'Note' from generate_series(1, 30000) n",
    [program],
  );
  await sourceStack.query('insert into unarchived_names values ($1)', [program]);
  await sourceStack.servicesByName.gateway.stop();
  await sourceStack.startService('gateway');

  const recordsBefore = await listRootRecords();
  await editFunction({ name: 'get_score' });
  const addedRecords = (await listRootRecords()).filter((name) => !recordsBefore.includes(name));
  expect(addedRecords).toHaveLength(1);
  expect((await readFile(join(sourceStack.dataDir, 'archive/roots', addedRecords[0]))).length).toBeLessThan(1000);
  const names = await listFunctionNames(await rebuildFromArchive());
  expect([names.length, JSON.stringify(names)]).toEqual([30_001, JSON.stringify(await listFunctionNames(sourceStack))]);
  await editFunction({ name: null });
});

test('names survive the deletion of their import, garbage collection and the loss of the database', async () => {
  await editFunction({ name: 'get_score', note: 'Checked' });
  await sourceStack.waitUntilIdle();
  await sourceStack.call('deleteImport', { id: importId });
  await sourceStack.call('collectGarbage');
  const stack = await rebuildFromArchive();
  expect(await listFunctionNames(stack)).toContainEqual(
    expect.objectContaining({ name: 'get_score', note: 'Checked' }),
  );
});
