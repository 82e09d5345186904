import { launchChromium } from '../../support/chromium.ts';

/** Times each view from navigation until its main content is visible. The views share one page and its HTTP cache. */
export async function timeWeb(stack, timer, { importId, analysisId, address, functionName }) {
  await using browser = await launchChromium();
  const page = await browser.newPage({ baseURL: stack.url });
  const locateRegion = (label) => page.getByRole('region', { name: label, exact: true });
  const comparePath = '/compare?from=game@1&to=game@2';
  const views = {
    Jobs: ['/jobs?status=all', page.getByRole('link', { name: 'game-2.tar' })],
    Releases: ['/releases', page.getByRole('link', { name: 'Compare with 1' })],
    Files: [`/imports/${importId}/files`, page.getByRole('treeitem')],
    'Files, text file': [`/imports/${importId}/files?path=etc/table.conf`, locateRegion('Text')],
    'Files, filtered': [`/imports/${importId}/files?q=scene-9999.`, page.getByRole('option')],
    Code: [`/code/${analysisId}?at=${address}`, locateRegion('Decompiled C')],
    'Code, history': [
      `/code/${analysisId}?at=${address}&view=history`,
      page.getByRole('listbox', { name: 'Releases' }),
    ],
    'Compare, text file': [`${comparePath}&path=etc/table.conf`, locateRegion('Differences')],
    'Compare, functions': [`${comparePath}&path=opt/game`, page.getByRole('listbox', { name: 'Changed functions' })],
    Search: [`/search?q=${functionName}&mode=identifier`, page.getByRole('list', { name: 'Results' })],
  };
  for (const [label, [path, contentLocator]] of Object.entries(views)) {
    await timer.timeRepeatedly(`UI ${label}`, async () => {
      await page.goto(path);
      await contentLocator.first().waitFor();
    });
  }
}
