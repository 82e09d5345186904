import { afterAll, beforeAll, expect, test } from 'vitest';
import { createGates, createShellTool } from '../support/gates.ts';
import { createPictureUpload, createRandomUpload } from '../support/inputs.ts';
import { startStack } from '../support/stack.ts';
import { expectPolled, useBrowser } from './browser.ts';

// Setup: one import is completed, one occupies the only slot, and two are queued. The running import's ffprobe call
// blocks until `gates.open('media')`.

const openPage = useBrowser();
let stack;
let gates;
beforeAll(async () => {
  gates = await createGates();
  const tools = { broken: createShellTool('echo tool failed >&2; exit 3') };
  stack = await startStack({ services: ['gateway'], settings: { tools, preparation_workers: 1 } });
  await stack.startService('preparation', {}, { env: gates.env });
  await stack.importFile(createRandomUpload(100, 'done.bin'), { product: 'router', version: '1' });
  await stack.uploadFile(
    { ...createPictureUpload(), name: 'blocked.png' },
    { media: true, product: 'router', version: '2' },
  );
  await gates.waitUntilBlocked('media');
  await stack.uploadFile(createRandomUpload(100, 'first.bin'), { product: 'camera', version: '1' });
  await stack.uploadFile(createRandomUpload(100, 'second.bin'), { product: 'router', version: '3' });
});
afterAll(async () => {
  await gates?.open('media');
  await stack?.stop();
  await gates?.remove();
});

const getImportRows = (page) => page.getByRole('table', { name: 'Imports' }).locator('tbody tr');
const getImportRow = (page, name) => getImportRows(page).filter({ hasText: name });
const expectImportNames = (page) =>
  expectPolled(() => getImportRows(page).locator('td:first-child a').allTextContents());
const selectStatus = (page, name) => page.getByRole('radiogroup', { name: 'Status' }).getByText(name).click();

async function selectOption(page, label, value) {
  await page.getByRole('combobox', { name: label }).click();
  await page.getByRole('option', { name: value, exact: true }).click();
}

test('the Jobs page lists active imports by default, running first, with the wait reasons of queued imports', async () => {
  const page = await openPage(stack, '/jobs');
  await expectImportNames(page).toEqual(['blocked.png', 'second.bin', 'first.bin']);
  await page.getByRole('region', { name: 'Preparation slots' }).getByText('1 of 1 slot busy, 2 queued').waitFor();
  await page.getByRole('region', { name: 'Analysis slots' }).getByText('No consumer is running').waitFor();
  await page.getByRole('region', { name: 'Preparation slots' }).getByText('Limited by the number of workers').waitFor();
  await getImportRow(page, 'blocked.png').getByText('last progress').waitFor();
  await getImportRow(page, 'first.bin').getByText('Waiting for a free slot').waitFor();
});

test('the filters narrow the list and are stored in the URL', async () => {
  const page = await openPage(stack, '/jobs');
  await selectStatus(page, 'Queued');
  await expectImportNames(page).toEqual(['second.bin', 'first.bin']);
  await selectStatus(page, 'All');
  await selectOption(page, 'Product', 'router');
  await expectImportNames(page).toEqual(['blocked.png', 'second.bin', 'done.bin']);
  await selectOption(page, 'Version', '1');
  await expectImportNames(page).toEqual(['done.bin']);
  await page.goBack();
  await page.getByRole('searchbox', { name: 'Filter by name' }).fill('BLOCKED');
  await expectImportNames(page).toEqual(['blocked.png']);

  const runningStage = page.getByRole('img', { name: 'media running' });
  await runningStage.waitFor();
  await page.getByRole('switch', { name: 'Compact' }).click();
  await runningStage.waitFor({ state: 'detached' });
  await page.reload();
  await expectImportNames(page).toEqual(['blocked.png']);
  expect(await page.getByRole('switch', { name: 'Compact' }).isChecked()).toBe(true);
});

test('cancelling an import frees its slot, and Retry and Re-extract each run an import again', async () => {
  const page = await openPage(stack, '/jobs?status=all');
  const blockedRow = getImportRow(page, 'blocked.png');
  await blockedRow.getByRole('button', { name: 'Cancel' }).click();
  await blockedRow.getByText('Cancelled', { exact: true }).waitFor();
  await getImportRow(page, 'second.bin').getByText('Completed').waitFor();

  await blockedRow.getByRole('button', { name: 'Retry' }).click();
  await gates.waitUntilBlocked('media');
  await blockedRow.getByText('Preparing').waitFor();
  await gates.open('media');
  await blockedRow.getByText('Completed').waitFor();

  await page.getByRole('link', { name: 'done.bin' }).click();
  const completedAttempts = page.getByRole('region', { name: 'Attempts' }).getByText('Completed');
  await expectPolled(() => completedAttempts.count()).toBe(1);
  await page.getByRole('button', { name: 'More actions' }).click();
  await page.getByRole('menuitem', { name: 'Re-extract' }).click();
  await page.getByRole('dialog').getByRole('button', { name: 'Re-extract' }).click();
  await expectPolled(() => completedAttempts.count()).toBe(2);
});

test("a failed job shows its error and the tool's log", async () => {
  const page = await openPage(stack, '/jobs?status=all');
  await page.getByRole('button', { name: 'More actions for done.bin' }).click();
  await page.getByRole('menuitem', { name: 'Run broken' }).click();
  await selectStatus(page, 'Failed');
  const jobTable = page.getByRole('table', { name: 'Tool jobs' });
  await jobTable.getByText('Failed', { exact: true }).waitFor();
  await jobTable.getByRole('link', { name: 'broken' }).click();
  await page.getByText('Tool log').click();
  expect(await page.locator('details pre').innerText()).toContain('tool failed');
  await page.getByRole('button', { name: 'Retry' }).click();
  await expectPolled(() => page.getByText('Tool log').count()).toBe(2);
});

test('a lane is shown as paused and limited by disk space when the archive is full', async () => {
  await stack.servicesByName.preparation.stop();
  await stack.startService('preparation', { archive_reserve_bytes: 2 ** 52 });
  await stack.uploadFile(createRandomUpload(100, 'late.bin'));
  const page = await openPage(stack, '/jobs');
  const laneCard = page.getByRole('region', { name: 'Preparation slots' });
  await laneCard.getByText('Paused, 1 queued').waitFor();
  await laneCard.getByText("Limited by disk space: the archive's disk is nearly full").waitFor();
  await getImportRow(page, 'late.bin').getByText('Waiting for disk space').waitFor();
});
