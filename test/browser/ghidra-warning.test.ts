import { openDatabase } from '@firmstack/database';
import { registerProfile } from '@firmstack/domain/analyses';
import { FALLBACK_GHIDRA_VERSION, PINNED_GHIDRA_VERSION } from '@firmstack/model';
import { expect, test } from 'vitest';
import { startTestStack } from '../support/stack.ts';
import { useBrowser } from './browser.ts';

const openPage = useBrowser();

test('the header shows a warning with a remedy for the fallback Ghidra version, and none for the pinned version', async () => {
  const stack = await startTestStack({ services: ['gateway'] });
  await using db = openDatabase(stack.settings.database_url);
  await registerProfile(db, { id: 'fallback', version: FALLBACK_GHIDRA_VERSION });
  const page = await openPage(stack, '/releases');
  const warningButton = page.getByRole('button', { name: 'Fallback Ghidra' });
  await warningButton.click();
  await page.getByRole('dialog').getByText(`unpack Ghidra ${PINNED_GHIDRA_VERSION} yourself`).waitFor();

  await registerProfile(db, { id: 'pinned', version: PINNED_GHIDRA_VERSION });
  await page.reload();
  await page.getByRole('navigation', { name: 'Views' }).waitFor();
  expect(await warningButton.count()).toBe(0);
});
