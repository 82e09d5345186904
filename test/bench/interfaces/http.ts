import { waitUntil } from '../../support/stack.ts';

const RELEASE_SIDES = { from: 'game@1', to: 'game@2' };
const WAIT_OPTIONS = { timeoutMs: 600_000 };

/**
 * Times the requests that lead from two releases to one changed function. Returns that function's import id,
 * analysis id, address and name.
 */
export async function timeHttp(stack, timer) {
  const fetchJson = async (route, input = {}) => (await stack.client.fetch(route, input)).json();
  const timeRequest = (label, route, input = {}) =>
    timer.timeRepeatedly(`HTTP ${label}`, () => fetchJson(route, input));
  const timeDownload = (label, route, input = {}) =>
    timer.timeRepeatedly(`HTTP ${label}`, () => stack.downloadBytes(route, input));
  const waitForResult = (route, input) =>
    waitUntil(() => fetchJson(route, input).then((response) => response.state !== 'pending' && response), WAIT_OPTIONS);
  async function timeComparison(label, route, input = {}) {
    await timer.timeOnce(`HTTP ${label}, first time`, () => waitForResult(route, input));
    return timeRequest(label, route, input);
  }

  await timeRequest('activity', 'getActivity');
  await timeRequest('releases', 'listReleases');
  await timer.timeRepeatedly('HTTP metrics', () => stack.downloadBytes('getMetrics'));
  const [{ id }] = (await timeRequest('imports', 'listImports')).items;
  await timeRequest('one directory', 'listFiles', { id, dir: 'assets' });
  await timeRequest('files by name', 'listFiles', { id, q: 'scene-9999.' });
  await timer.timeRepeatedly('HTTP every file', () => stack.listItems('listFiles', { id }));
  await timeRequest('programs', 'listPrograms', { id });
  await timeDownload('original', 'getOriginal', { id });

  const changedFiles = await timeComparison('changed files', 'compareFiles', { ...RELEASE_SIDES, q: 'table.conf' });
  const [{ from, to }] = changedFiles.items;
  await timeDownload('one file', 'getBlob', { blake3: to.blake3 });
  await timeRequest('text diff', 'compareText', { from: from.blake3, to: to.blake3 });
  const [program] = (await timeComparison('changed programs', 'comparePrograms', RELEASE_SIDES)).items;
  const analysisSides = { from: program.from.analysis_id, to: program.to.analysis_id };
  const changedFunctions = await timeComparison('changed functions', 'compareFunctions', {
    ...analysisSides,
    change: ['modified'],
  });
  const { address, name } = changedFunctions.items.at(-1).to;
  const functionKey = { id: analysisSides.to, address };
  await timeRequest('C diff', 'compareCode', { ...analysisSides, to_address: address });
  await timeRequest('functions', 'listFunctions', { id: functionKey.id });
  await timeRequest('functions by name', 'listFunctions', { id: functionKey.id, q: name });
  await timeRequest('one function', 'getFunction', functionKey);
  await timeDownload('full C source', 'getSource', { id: functionKey.id });
  await timeComparison('history', 'getFunctionHistory', functionKey);
  await timer.timeOnce('HTTP signature sync', () =>
    waitUntil(async () => (await fetchJson('syncSignatures')).state === 'idle', WAIT_OPTIONS),
  );
  await timeRequest('function matches', 'listFunctionMatches', functionKey);
  await timer.timeOnce('HTTP rename', () => fetchJson('nameFunction', { ...functionKey, note: 'looked at' }));
  await stack.waitUntilIdle(WAIT_OPTIONS);
  await timeDownload('names for Ghidra', 'exportNames', { id: functionKey.id });
  await timeRequest('search, identifier', 'search', { q: name, mode: 'identifier' });
  await timeRequest('search, substring', 'search', { q: 'stack overflow' });
  await timeRequest('search, absent', 'search', { q: 'no such text' });
  return { importId: id, analysisId: functionKey.id, address, functionName: name };
}
