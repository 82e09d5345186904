import { randomBytes } from 'node:crypto';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { hashBlake3, MiB } from '@firmstack/model';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { runCommand } from '../support/images.ts';
import { createTarUpload } from '../support/inputs.ts';
import { createScratchDir } from '../support/scratch.ts';
import { startStack } from '../support/stack.ts';
import { expectPolled, useBrowser } from './browser.ts';
import { generateMedia } from './fixtures.ts';

const HTML_MARKUP = '<img src=x onerror=alert(1)>';

const openPage = useBrowser();
let stack;
beforeAll(async () => {
  stack = await startStack({ services: ['gateway', 'preparation'] });
});
afterAll(() => stack?.stop());

const getTreeItem = (page, name) => page.getByRole('treeitem').filter({ hasText: name });

test('HTML in names is escaped, and scripts in an uploaded HTML or SVG file never run', async () => {
  const files = {
    [`${HTML_MARKUP}.html`]: '<!doctype html><script>alert(2)</script>',
    'logo.svg': '<svg xmlns="http://www.w3.org/2000/svg" onload="alert(3)"/>',
    'invoice\u202etxt.exe': 'x',
  };
  const { id } = await stack.importFile(await createTarUpload(files, `${HTML_MARKUP}.tar`), {
    product: HTML_MARKUP,
    version: '"><b>1',
  });
  const page = await openPage(stack, '/releases');
  await page.getByRole('heading', { name: HTML_MARKUP }).waitFor();
  await page.getByRole('link', { name: `${HTML_MARKUP}.tar` }).click();
  await getTreeItem(page, 'invoice\\u202etxt.exe').waitFor();

  for (const path of [`${HTML_MARKUP}.html`, 'logo.svg']) {
    await getTreeItem(page, path).click();
    await expectPolled(() => page.getByRole('region', { name: 'Text' }).textContent()).toContain(files[path]);
    const href = await page.getByRole('link', { name: 'Download' }).getAttribute('href');
    // Navigating to the download URL must also download the file instead of rendering it.
    await Promise.all([page.waitForEvent('download'), page.evaluate((url) => location.assign(url), href)]);
  }
  expect(page.url()).toContain(`/imports/${id}/files`);

  await page.goto('/search?q=onerror');
  await page.getByRole('link', { name: `${HTML_MARKUP}.html` }).waitFor();
  expect(await page.locator('main img').count()).toBe(0);
});

test('audio and video previews load, and the hex view scrolls to the entered offset', async () => {
  const largeFile = Buffer.alloc(3 * MiB);
  largeFile.write('needle', 0x280010);
  const files = {
    'beep.wav': generateMedia('sine=duration=1', '-f', 'wav'),
    'intro.avi': generateMedia('testsrc2=size=64x48:duration=1', '-f', 'avi'),
    'large.bin': largeFile,
  };
  const { id } = await stack.importFile(await createTarUpload(files), { media: true });
  const page = await openPage(stack, `/imports/${id}/files?path=beep.wav`);
  await expectPolled(() => page.locator('audio').evaluate((audio) => audio.duration)).toBeCloseTo(1, 0);
  await getTreeItem(page, 'intro.avi').click();
  await expectPolled(() => page.locator('video').evaluate((video) => video.videoWidth)).toBe(64);
  await getTreeItem(page, 'large.bin').click();
  await page.getByRole('region', { name: 'Hex' }).waitFor();
  await page.getByPlaceholder('Go to offset').fill('0x280010');
  await expectPolled(() => page.locator('[data-highlighted]').textContent()).toMatch(
    /^002800106e 65 65 64 6c 65 00.*needle/,
  );
});

test('a directory of 100,000 entries supports keyboard navigation and renders only the visible rows', async () => {
  const mtreeEntries = Array.from(
    { length: 100_000 },
    (_, index) => `flat/${String(index).padStart(6, '0')} type=fifo\n`,
  ).join('');
  const bytes = runCommand('bsdtar', ['-czf', '-', '@-'], { input: `#mtree\n${mtreeEntries}` });
  const { id } = await stack.importFile({ name: 'many.tar.gz', bytes });
  const page = await openPage(stack, `/imports/${id}/files`);
  await getTreeItem(page, '000000').waitFor();
  await page.getByText('Listing,').waitFor({ state: 'detached', timeout: 90_000 });

  await page.getByRole('tree').press('End');
  await page.getByRole('heading', { name: 'flat/099999' }).waitFor();
  await getTreeItem(page, '099999').waitFor();
  expect(await page.getByRole('treeitem').count()).toBeLessThan(100);
  await page.keyboard.press('ArrowLeft');
  await page.getByRole('heading', { name: 'flat', exact: true }).waitFor();
  await page.keyboard.press('ArrowLeft');
  await expectPolled(() => page.getByRole('treeitem').count()).toBe(1);

  await page.getByPlaceholder('Filter by path').fill('05432');
  await expectPolled(() => page.getByRole('option').count()).toBe(11);
});

test('an upload interrupted by a reload resumes from its last offset', async () => {
  const bytes = randomBytes(8 * MiB);
  const uploadPath = join(await createScratchDir(), 'camera_v2.0.bin');
  await writeFile(uploadPath, bytes);
  const page = await openPage(stack, '/upload');
  const cdpSession = await page.context().newCDPSession(page);
  // `uploadThroughput` is in bytes per second. -1 disables throttling.
  const throttleUpload = (uploadThroughput) =>
    cdpSession.send('Network.emulateNetworkConditions', {
      offline: false,
      latency: 0,
      downloadThroughput: -1,
      uploadThroughput,
    });
  async function uploadFile() {
    await page.getByLabel('Files to upload').setInputFiles(uploadPath);
    await page.getByRole('button', { name: 'Upload 1 file' }).click();
  }

  await throttleUpload(MiB);
  await uploadFile();
  await expectPolled(async () =>
    Number(await page.getByRole('progressbar').getAttribute('aria-valuenow')),
  ).toBeGreaterThan(10);
  await page.reload();
  await throttleUpload(-1);
  const [patchRequest] = await Promise.all([
    page.waitForRequest((request) => request.method() === 'PATCH'),
    uploadFile(),
  ]);
  expect(Number(patchRequest.headers()['upload-offset'])).toBeGreaterThan(0);
  await page.getByText('Completed').waitFor();
  expect(await stack.listItems('listImports', { product: 'camera' })).toMatchObject([
    { version: '2.0', blake3: hashBlake3(bytes) },
  ]);
});

test('the theme follows the system color scheme until the user switches it', async () => {
  const page = await openPage(stack, '/jobs', { colorScheme: 'dark' });
  const getColorScheme = () => page.evaluate(() => getComputedStyle(document.documentElement).colorScheme);
  await page.getByRole('button', { name: 'Use the light theme' }).waitFor();
  expect(await getColorScheme()).toBe('dark');
  await page.getByRole('button', { name: 'Use the light theme' }).click();
  await page.reload();
  await expectPolled(getColorScheme).toBe('light');
});
