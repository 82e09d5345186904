import { afterAll, beforeAll, expect, onTestFinished } from 'vitest';
import { launchChromium } from '../support/chromium.ts';

const PAGE_TIMEOUT_MS = 30_000;

/** Returns an `expect` that polls `getValue` until the matcher passes or `PAGE_TIMEOUT_MS` elapses. */
export const expectPolled = (getValue) => expect.poll(getValue, { timeout: PAGE_TIMEOUT_MS });

/**
 * Launches one Chromium for the test file and returns `openPage`, which opens `path` in a new browser context. When the
 * test finishes, it asserts that there was no cross-origin request, uncaught exception, dialog or content security
 * policy violation.
 */
export function useBrowser() {
  let browser;
  beforeAll(async () => {
    browser = await launchChromium();
  });
  afterAll(() => browser?.close());

  return async function openPage(stack, path, contextOptions = {}) {
    const context = await browser.newContext({
      baseURL: stack.url,
      viewport: { width: 1360, height: 900 },
      reducedMotion: 'reduce',
      ...contextOptions,
    });
    context.setDefaultTimeout(PAGE_TIMEOUT_MS);
    const violations = [];
    context.on('request', (request) => {
      const { origin, protocol } = new URL(request.url());
      if (origin !== stack.url && protocol !== 'data:') violations.push(`request to ${request.url()}`);
    });
    context.on('weberror', (webError) => violations.push(webError.error().message));
    context.on(
      'console',
      (message) => /Content.Security.Policy/i.test(message.text()) && violations.push(message.text()),
    );
    context.on('dialog', (dialog) => {
      if (dialog.type() !== 'beforeunload') violations.push(`dialog: ${dialog.message()}`);
      return dialog.accept();
    });
    onTestFinished(async () => {
      await context.close();
      expect(violations).toEqual([]);
    });
    const page = await context.newPage();
    await page.goto(path);
    return page;
  };
}

/** Simulates dragging the files at `paths` from the desktop and dropping them on the center of the page. */
export async function dropFiles(page, paths) {
  const cdpSession = await page.context().newCDPSession(page);
  const dispatchDragEvent = (type) =>
    cdpSession.send('Input.dispatchDragEvent', {
      type,
      x: 600,
      y: 400,
      data: { items: [], files: paths, dragOperationsMask: 1 },
    });
  await dispatchDragEvent('dragEnter');
  await page.waitForFunction(() => document.elementFromPoint(600, 400).textContent === 'Drop to upload');
  await dispatchDragEvent('dragOver');
  await dispatchDragEvent('drop');
}
