import { expect, test } from 'vitest';
import { findAnswerFunction } from '../recovery/programs.ts';
import { compileTinyProgram, createTarUpload } from '../support/inputs.ts';
import { startTestStack } from '../support/stack.ts';
import { useBrowser } from './browser.ts';

const openPage = useBrowser();

test("saving a stale rename form preserves both a concurrent edit of the note and the form's text", async () => {
  const stack = await startTestStack({ settings: { analysis_workers: 1 } });
  const { id } = await stack.importFile(await createTarUpload({ app: await compileTinyProgram(1) }));
  const functionRef = await findAnswerFunction(stack, id);
  const page = await openPage(stack, `/code/${functionRef.id}?at=${functionRef.address}`);
  const dialog = page.getByRole('dialog');
  const getField = (name) => dialog.getByRole('textbox', { name });
  async function submitDialog(buttonName) {
    await dialog.getByRole('button', { name: buttonName }).click();
    await dialog.waitFor({ state: 'hidden' });
    return stack.call('getFunction', functionRef);
  }

  await page.getByRole('button', { name: 'Rename' }).click();
  await stack.call('nameFunction', { ...functionRef, note: 'Newer note' });
  await getField('Name').fill('get_score');
  expect(await submitDialog('Save')).toMatchObject({ name: 'get_score', note: 'Newer note' });

  await page.getByText('Newer note').waitFor();
  await page.getByRole('button', { name: 'Rename' }).click();
  const concurrentEdit = { name: 'read_score', note: 'Newest <b>note</b>' };
  await stack.call('nameFunction', { ...functionRef, ...concurrentEdit });
  await getField('Note').fill('My note');
  await dialog.getByRole('button', { name: 'Save' }).click();
  await dialog.getByRole('alert').getByText(concurrentEdit.note).waitFor();
  expect([await getField('Note').inputValue(), await stack.call('getFunction', functionRef)]).toMatchObject([
    'My note',
    concurrentEdit,
  ]);
  await dialog.getByRole('button', { name: 'Keep both' }).click();
  expect(await submitDialog('Save')).toMatchObject({ name: 'read_score', note: `${concurrentEdit.note}\n\nMy note` });
});
