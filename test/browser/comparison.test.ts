import { mkdtemp, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { runCommand, writeTree } from '../support/images.ts';
import { startStack } from '../support/stack.ts';
import { dropFiles, expectPolled, useBrowser } from './browser.ts';
import { createPinballDiskImage } from './fixtures.ts';

// The first test uploads the two releases that the later tests depend on.

const openPage = useBrowser();
let stack;
let scratchDirectory;
beforeAll(async () => {
  scratchDirectory = await mkdtemp(join(tmpdir(), 'firmstack-'));
  stack = await startStack({ settings: { analysis_workers: 1 } });
});
afterAll(async () => {
  await stack?.stop();
  await rm(scratchDirectory, { recursive: true, force: true });
});

const getHighlightedTokens = (page, side) => page.locator(`[data-side=${side}] mark`).allTextContents();
const getListOptions = (page, listName) =>
  page.getByRole('listbox', { name: listName, exact: true }).getByRole('option');
const getSegmentButton = (page, name) => page.getByRole('radiogroup').getByText(name, { exact: true });

test('uploading and comparing two dropped releases shows the changed function', { timeout: 300_000 }, async () => {
  const page = await openPage(stack, '/');
  await page.getByRole('button', { name: 'Choose files' }).waitFor();
  await dropFiles(page, [createPinballDiskImage(scratchDirectory, 2), createPinballDiskImage(scratchDirectory, 1)]);
  await page.getByRole('button', { name: 'Upload 2 files' }).click();
  await page.getByRole('link', { name: 'Compare with 1.1' }).click();

  await page.getByRole('region', { name: 'Differences' }).waitFor({ timeout: 240_000 });
  await expectPolled(() => getListOptions(page, 'Changed functions').allTextContents()).toEqual([
    expect.stringContaining('award_jackpot'),
  ]);
  expect(await getHighlightedTokens(page, 'removed')).toEqual(['10000', 'jackpot']);
  expect(await getHighlightedTokens(page, 'added')).toEqual(['25000', 'super_jackpot']);
  await page.locator('[data-side=added]').getByRole('link', { name: 'award_extra_ball' }).waitFor();
  await page.keyboard.press('n');
  await page.getByText('Change 2 of 2').waitFor();
});

test('changed text and image files are shown side by side, each with its own URL', async () => {
  const page = await openPage(stack, '/releases');
  await page.getByRole('link', { name: 'Compare with 1.1' }).click();
  await expectPolled(() => getListOptions(page, 'Changed files').count()).toBe(3);
  await page.getByRole('listbox', { name: 'Changed files' }).press('ArrowDown');
  await expectPolled(() => getHighlightedTokens(page, 'added')).toEqual(['10000000']);

  await page.keyboard.press('ArrowDown');
  await page.waitForURL(/attract/);
  await page.reload();
  const getImageWidths = () =>
    page.getByAltText('Preview').evaluateAll((images) => images.map((image) => image.naturalWidth));
  await expectPolled(getImageWidths).toEqual([320, 320]);
});

test('a search result links to the code, where calls are links and HTML in strings is escaped', async () => {
  const page = await openPage(stack, '/releases');
  await page.getByRole('heading', { name: 'pinball' }).waitFor();
  await page.keyboard.press('/');
  await page.keyboard.type('onerror\n');
  await page.getByRole('link', { name: 'start_multiball' }).first().click();
  const codeRegion = page.getByRole('region', { name: 'Decompiled C' });
  await expectPolled(() => codeRegion.textContent()).toContain('"MULTIBALL <img src=x onerror=alert(1)>"');

  await codeRegion.getByRole('link', { name: 'fire_coil' }).click();
  await page.getByRole('heading', { name: 'fire_coil' }).waitFor();
  await page.getByRole('region', { name: 'Callers' }).getByRole('link', { name: 'award_jackpot' }).click();
  await getSegmentButton(page, 'Disassembly').click();
  await page.getByRole('region', { name: 'Disassembly' }).getByRole('link', { name: 'add_score' }).first().waitFor();
  await getSegmentButton(page, 'History').click();
  await expectPolled(() => getHighlightedTokens(page, 'added')).toEqual(['25000', 'super_jackpot']);

  const [download] = await Promise.all([
    page.waitForEvent('download'),
    page.getByRole('link', { name: 'Ghidra GZF' }).click(),
  ]);
  const analysisId = new URL(page.url()).pathname.split('/').at(-1);
  expect(download.suggestedFilename()).toBe('pinball.gzf');
  expect((await readFile(await download.path())).equals(await stack.downloadBytes('getGzf', { id: analysisId }))).toBe(
    true,
  );
});

test('a renamed function has its new name at its call sites', async () => {
  const page = await openPage(stack, '/compare');
  await page.locator('[data-side=added]').getByRole('link', { name: 'award_extra_ball' }).click();
  await page.getByRole('heading', { name: 'award_extra_ball' }).waitFor();
  await page.keyboard.press('l');
  await page.getByRole('textbox', { name: 'Name' }).fill('<b>one_more</b>');
  await page.keyboard.press('Enter');
  await page.getByRole('heading', { name: '<b>one_more</b>' }).waitFor();
  await page.goBack();
  await page.locator('[data-side=added]').getByRole('link', { name: '<b>one_more</b>' }).waitFor();
});

test('a changed header field is shown with both values, and HTML in a value is escaped', async () => {
  const importLabeledTar = async (label) => {
    const bytes = runCommand('tar', [
      '-c',
      '--label',
      label,
      '-C',
      writeTree(join(scratchDirectory, 'labeled'), { a: 'a' }),
      'a',
    ]);
    return (await stack.importFile({ name: 'labeled.tar', bytes })).id;
  };
  const page = await openPage(
    stack,
    `/compare?from=${await importLabeledTar('one')}&to=${await importLabeledTar('<b>two')}`,
  );
  const cells = page.getByRole('table', { name: 'Changed fields' }).getByRole('cell');
  await expectPolled(() => cells.allTextContents()).toEqual(['tar.label', 'one', '<b>two']);
});
