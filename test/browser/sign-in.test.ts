import { afterAll, beforeAll, expect, test } from 'vitest';
import { compileTinyProgram, createRandomUpload, createTarUpload } from '../support/inputs.ts';
import { startStack } from '../support/stack.ts';
import { expectPolled, useBrowser } from './browser.ts';

const FULL_TOKEN = 'full-token-0123456789';
const READ_TOKEN = 'read-token-0123456789';

const openPage = useBrowser();
let stack;
beforeAll(async () => {
  stack = await startStack({
    services: ['gateway', 'preparation'],
    settings: { token: FULL_TOKEN, read_token: READ_TOKEN },
  });
});
afterAll(() => stack?.stop());

async function signIn(page, token) {
  await page.getByLabel('Token', { exact: true }).fill(token);
  await page.keyboard.press('Enter');
}

test('signing in preserves the URL and hides the token from scripts, and signing out ends the session', async () => {
  const page = await openPage(stack, '/jobs?status=failed');
  await signIn(page, 'wrong');
  await page.getByText('That token is not valid here.').waitFor();
  await signIn(page, FULL_TOKEN);
  await page.getByRole('heading', { name: 'Jobs' }).waitFor();
  await page.reload();
  expect(await page.getByRole('radio', { name: 'Failed' }).isChecked()).toBe(true);
  expect(await page.evaluate(() => JSON.stringify([document.cookie, localStorage, sessionStorage]))).toBe('["",{},{}]');

  await page.getByRole('link', { name: 'Upload' }).click();
  await page.getByLabel('Files to upload').setInputFiles({ name: 'a.bin', mimeType: '', buffer: Buffer.from('a') });
  await page.getByRole('button', { name: 'Upload 1 file' }).click();
  await page.getByText('Completed').waitFor();

  await page.getByRole('button', { name: 'Sign out' }).click();
  await page.getByRole('button', { name: 'Sign in' }).waitFor();
  expect((await page.request.get('/api/imports')).status()).toBe(401);
});

test('the sign-in form reappears when the session cookie is lost', async () => {
  const page = await openPage(stack, '/releases');
  await signIn(page, FULL_TOKEN);
  await page.getByRole('heading', { name: 'Releases' }).waitFor();
  await page.getByRole('link', { name: 'Jobs' }).click();
  await page.getByRole('heading', { name: 'Jobs' }).waitFor();
  await page.context().clearCookies();
  // The upload emits an event, so the page refetches without a session cookie and receives 401.
  await stack.uploadFile(createRandomUpload(100, 'trigger.bin'));
  await signIn(page, FULL_TOKEN);
  await page.getByRole('heading', { name: 'Jobs' }).waitFor();
});

test('the read-only token hides the write controls that the full-access token shows', async () => {
  const { id } = await stack.importFile(await createTarUpload({ program: await compileTinyProgram(1) }), {
    analyze: 'none',
  });
  const [fullAccessPage, readOnlyPage] = [
    await openPage(stack, `/imports/${id}/programs`),
    await openPage(stack, `/imports/${id}/programs`),
  ];
  await signIn(fullAccessPage, FULL_TOKEN);
  await signIn(readOnlyPage, READ_TOKEN);

  await fullAccessPage.getByRole('checkbox', { name: 'Choose program' }).check();
  await readOnlyPage.getByText('Not chosen').waitFor();
  expect(await readOnlyPage.getByRole('checkbox').count()).toBe(0);
  await readOnlyPage.getByRole('link', { name: 'program', exact: true }).click();
  await readOnlyPage.getByRole('link', { name: 'Download' }).waitFor();
  await readOnlyPage.getByText('Not chosen').waitFor();
  expect(await readOnlyPage.getByRole('button', { name: 'Analyze' }).count()).toBe(0);

  await fullAccessPage.getByRole('button', { name: 'Analyze 1 program' }).click();
  await fullAccessPage.getByRole('button', { name: 'Cancel' }).waitFor();
  await readOnlyPage.getByText('Waiting for code analysis').waitFor();
  expect(await readOnlyPage.getByRole('button', { name: 'Cancel' }).count()).toBe(0);
  await readOnlyPage.getByRole('button', { name: 'More actions' }).click();
  await expectPolled(() => readOnlyPage.getByRole('menuitem').allTextContents()).toEqual(['Download the original']);
  expect(await readOnlyPage.getByRole('link', { name: 'Upload' }).count()).toBe(0);
  await readOnlyPage.goto('/upload');
  await readOnlyPage.getByText('This token can only read').waitFor();
});
