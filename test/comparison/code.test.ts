import { mkdtemp, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { openDatabase } from '@firmstack/database';
import { findHits } from '@firmstack/domain/search';
import { execa } from 'execa';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { runCommand, writeTree } from '../support/images.ts';
import { startStack, waitUntil } from '../support/stack.ts';
import { waitForComputedResult } from './results.ts';

const SOURCE_FILE = join(import.meta.dirname, '../fixtures/pinball.c');
const PIE_IMAGE_BASE = 0x100000;

let stack;
let dir;
/** By build number: the `stripped` and `unstripped` program, its `analysisId`, and its function `addresses` by name. */
const builds = {};

async function compileBuild(buildNumber) {
  const file = join(dir, `build-${buildNumber}`);
  await execa('gcc', ['-O1', `-DBUILD=${buildNumber}`, SOURCE_FILE, '-o', file]);
  await execa('strip', [file, '-o', `${file}.stripped`]);
  const symbols = (await execa('nm', [file])).stdout.matchAll(/^(\w+) T (\w+)$/gm);
  const toGhidraAddress = (value) => (Number.parseInt(value, 16) + PIE_IMAGE_BASE).toString(16).padStart(8, '0');
  const addresses = Object.fromEntries(Array.from(symbols, ([, value, name]) => [name, toGhidraAddress(value)]));
  builds[buildNumber] = { addresses, unstripped: await readFile(file), stripped: await readFile(`${file}.stripped`) };
}

function importRelease(version, files, options = {}) {
  const bytes = runCommand('tar', ['-c', '-C', writeTree(join(dir, version), files), 'opt']);
  return stack.importFile({ name: `${version}.tar`, bytes }, { product: 'pinball', version, ...options });
}

const getAnalysisId = async ({ id }) => (await stack.listItems('listPrograms', { id }))[0].analysis_id;
const getFunctionKey = (buildNumber, name) => ({
  id: builds[buildNumber].analysisId,
  address: builds[buildNumber].addresses[name],
});
const getFunction = (buildNumber, name) => stack.call('getFunction', getFunctionKey(buildNumber, name));
const searchCatalog = (q, options = {}) => stack.call('search', { q, ...options });

beforeAll(async () => {
  dir = await mkdtemp(join(tmpdir(), 'firmstack-'));
  stack = await startStack({ settings: { analysis_workers: 1 } });
  for (const buildNumber of [1, 2, 3, 4]) await compileBuild(buildNumber);
  const createProgramFiles = (buildNumber, version) => ({ [`opt/pinball-${version}`]: builds[buildNumber].stripped });
  builds[1].analysisId = await getAnalysisId(
    await importRelease('1.9', { ...createProgramFiles(1, '1.9'), 'opt/rules': 'easy' }),
  );
  builds[2].analysisId = await getAnalysisId(
    await importRelease('1.10', { ...createProgramFiles(2, '1.10'), 'opt/rules': 'easy' }),
  );
  await importRelease('1.11', { 'opt/rules': 'hard' }, { partial: true });
  builds[4].analysisId = await getAnalysisId(
    await importRelease('2.0', { ...createProgramFiles(4, '2.0'), 'opt/rules': 'hard' }),
  );
  await waitUntil(async () => (await stack.query('select from planned_imports')).length === 4);
  await stack.waitUntilIdle();
}, 300_000);

afterAll(async () => {
  await stack?.stop();
  await rm(dir, { recursive: true, force: true });
});

describe('functions', () => {
  test('a changed program is paired despite the version in its file name, and compared automatically', async () => {
    const { items } = await stack.call('comparePrograms', { from: 'pinball@1.9', to: 'pinball@1.10' });
    expect(items).toMatchObject([
      {
        change: 'modified',
        state: 'compared',
        from: { path: 'opt/pinball-1.9', analysis_id: builds[1].analysisId },
        to: { path: 'opt/pinball-1.10', analysis_id: builds[2].analysisId },
        functions: { modified: 2, added: 1, removed: 0, unknown: 0 },
      },
    ]);
  });

  test('exactly the edited functions of stripped programs differ, and a changed constant is one line of the C diff', async () => {
    const sides = { from: builds[1].analysisId, to: builds[2].analysisId };
    const { items } = await stack.call('compareFunctions', { ...sides, change: 'modified,added,removed,unknown' });
    expect(items).toMatchObject([
      { change: 'modified', from: { address: builds[1].addresses.score }, to: { address: builds[2].addresses.score } },
      { change: 'modified', from: { address: builds[1].addresses.main }, to: { address: builds[2].addresses.main } },
      { change: 'added', from: null, to: { address: builds[2].addresses.multiball }, reason: 'unmatched' },
    ]);
    const { rows } = await stack.call('compareCode', {
      ...sides,
      to_address: `0x${builds[2].addresses.score.slice(2)}`,
    });
    expect(rows.filter(({ change }) => change !== 'same')).toMatchObject([
      { from: { text: expect.stringMatching(/5000|0x1388/) }, to: { text: expect.stringMatching(/7500|0x1d4c/) } },
    ]);
    const itemsWithCode = await stack.listItems('compareFunctions', {
      ...sides,
      change: 'modified,added',
      code: true,
      limit: 2,
    });
    expect(itemsWithCode).toMatchObject([{ ...items[0], rows, coarse: false }, items[1], items[2]]);
    expect(new Set(itemsWithCode[2].rows.map(({ change }) => change))).toEqual(new Set(['added']));
    const unpairedAddresses = {
      ...sides,
      from_address: builds[1].addresses.score,
      to_address: builds[2].addresses.main,
    };
    await expect(stack.call('compareCode', unpairedAddresses)).rejects.toMatchObject({ status: 400 });
  });
});

describe('history', () => {
  async function getHistory(buildNumber, name) {
    const { items } = await waitForComputedResult(stack, 'getFunctionHistory', getFunctionKey(buildNumber, name));
    return items.map(({ version, change, previous }) => [version, change, previous?.version].join(' ').trim());
  }

  test('the history lists the releases that added, modified and removed a function, whichever release is queried', async () => {
    const expectedHistory = ['1.9 present', '1.10 modified 1.9', '1.11 unchanged 1.10', '2.0 unchanged 1.11'];
    for (const buildNumber of [1, 2, 4]) expect(await getHistory(buildNumber, 'score')).toEqual(expectedHistory);
    expect(await getHistory(4, 'multiball')).toEqual(['1.10 added', '1.11 unchanged 1.10', '2.0 modified 1.11']);
    expect((await getHistory(1, 'tilt')).at(-1)).toBe('2.0 removed 1.11');
  });

  test('an unanalyzed release is unknown, and the history continues after it', async () => {
    await importRelease('1.12', { 'opt/pinball-1.12': builds[3].stripped }, { analyze: 'none' });
    for (const buildNumber of [1, 4]) {
      expect((await getHistory(buildNumber, 'banner')).slice(-2)).toEqual(['1.12 unknown 1.11', '2.0 modified 1.11']);
    }
  });
});

describe('names', () => {
  test('a name and a note propagate to every match as inferred, and never replace a user-assigned name', async () => {
    await stack.call('nameFunction', { ...getFunctionKey(4, 'score'), name: 'own_name' });
    await stack.call('nameFunction', { ...getFunctionKey(1, 'score'), name: 'add_points', note: 'Jackpot <b>' });
    const origin = { analysis_id: builds[1].analysisId, address: builds[1].addresses.score, origin: 'user' };
    expect(await getFunction(4, 'score')).toMatchObject({ name: 'own_name', name_source: 'user', note_from: origin });
    await stack.call('nameFunction', { ...getFunctionKey(4, 'score'), name: null });
    const inferredFields = { name: 'add_points', name_source: 'inferred', name_from: origin, note: 'Jackpot <b>' };
    for (const buildNumber of [2, 4]) expect(await getFunction(buildNumber, 'score')).toMatchObject(inferredFields);
    expect((await getFunction(4, 'main')).callees.map(({ name }) => name)).toContain('add_points');
    expect(await stack.listItems('listFunctions', { id: builds[4].analysisId, q: 'ADD_po' })).toMatchObject([
      inferredFields,
    ]);
  });

  test('names can be exported and imported, and a reimported inferred name does not become a user name', async () => {
    const { analysisId: id, addresses } = builds[2];
    const exportedNames = String(await stack.downloadBytes('exportNames', { id }));
    expect(exportedNames).toBe(`add_points 0x${addresses.score} f\n`);
    expect(String(await stack.downloadBytes('exportNames', { id, inferred: false }))).toBe('');
    expect(await stack.call('importNames', { id, file: exportedNames })).toMatchObject({ imported: 0, unchanged: 1 });

    const createNamesJson = (name) =>
      JSON.stringify([
        { name, entry: addresses.banner },
        { name: 'nowhere', entry: '00000004' },
      ]);
    expect(await stack.call('importNames', { id, file: createNamesJson('greet') })).toMatchObject({
      imported: 1,
      unmatched: 1,
    });
    expect(await stack.call('importNames', { id, file: createNamesJson('other') })).toMatchObject({
      imported: 0,
      kept: 1,
    });
    expect(await getFunction(1, 'banner')).toMatchObject({ name: 'greet', name_source: 'inferred' });
    const expectedError = { status: 400, code: 'invalid_names' };
    await expect(stack.call('importNames', { id, file: 'greet nowhere f' })).rejects.toMatchObject(expectedError);
  });
});

describe('signature sync', () => {
  const waitForSync = () =>
    waitUntil(() => stack.call('getSignatureCoverage').then((coverage) => coverage.state === 'idle' && coverage));

  test('a sync survives a killed consumer, indexes the stored analyses, and starts no analysis regardless of its options', async () => {
    await stack.waitUntilIdle();
    await stack.servicesByName.analysis.stop();
    const body = { include_missing: true, include_system: true };
    expect(await stack.call('syncSignatures', body)).toMatchObject({ state: 'syncing', indexed_analyses: 0 });
    await stack.startService('analysis');
    await waitUntil(async () => (await stack.call('getSignatureCoverage')).indexed_analyses > 0);
    await stack.servicesByName.analysis.stop('SIGKILL');
    await stack.query("update tasks set lease_expires_at = now() where state = 'running'");
    await stack.startService('analysis');

    const coverage = await waitForSync();
    expect(coverage).toMatchObject({ analyses: 3, indexed_analyses: 3, programs_not_analysed: 1, failures: [] });
    expect(coverage.indexed_functions).toBe(coverage.functions);
    expect(coverage.matched_functions).toBeGreaterThanOrEqual(24);
    expect(await stack.query('select from analyses')).toHaveLength(3);
  });

  test("a function's matches are found across the archive, and its name is inferred from an unstripped build outside the product", async () => {
    const unstrippedImport = await stack.importFile({ name: 'debug-build', bytes: builds[2].unstripped });
    const { items } = await waitForComputedResult(stack, 'listFunctionMatches', getFunctionKey(1, 'mixer_5'));
    expect(
      items.map(({ used_by, function: matchedFunction }) => [used_by[0].import_name, matchedFunction.address]),
    ).toEqual([
      ['1.10.tar', builds[2].addresses.mixer_5],
      ['2.0.tar', builds[4].addresses.mixer_5],
      ['debug-build', builds[2].addresses.mixer_5],
    ]);
    await stack.waitUntilIdle();
    const name_from = { analysis_id: await getAnalysisId(unstrippedImport), origin: 'symbol' };
    expect(await getFunction(1, 'mixer_5')).toMatchObject({ name: 'mixer_5', name_source: 'inferred', name_from });
    expect(await getFunction(4, 'score')).toMatchObject({ name: 'add_points' });
  });
});

describe('search', () => {
  const formatHits = ({ items }) => items.map(({ kind, used_by }) => `${kind} ${used_by[0].version}`);

  test('a search finds paths, names, strings and code, in a product or one release', async () => {
    const product = 'pinball';
    expect(formatHits(await searchCatalog('PINBALL-2'))).toEqual(['path 2.0']);
    expect(formatHits(await searchCatalog('insert coin', { product }))).toEqual(['string 1.9', 'string 1.10']);
    expect(formatHits(await searchCatalog('add_points', { mode: 'identifier', version: '2.0' }))).toEqual([
      'symbol 2.0',
    ]);
    expect(formatHits(await searchCatalog('add_point', { mode: 'identifier' }))).toEqual([]);
    expect(formatHits(await searchCatalog('insert', { product: 'other' }))).toEqual([]);

    const { items } = await searchCatalog('strtol', { mode: 'identifier', kind: 'code', version: '2.0' });
    const [hit, ...otherHits] = items.filter((item) => item.function.name !== 'strtol');
    expect([hit.function.address, otherHits]).toEqual([builds[4].addresses.main, []]);
    const { before, match, after } = hit.excerpt;
    expect((await getFunction(4, 'main')).code.split('\n')[hit.line - 1].trim()).toBe(before + match + after);
  });

  test('a search accepts a regular expression, and rejects an invalid one', async () => {
    const { items } = await searchCatalog(String.raw`\bInsert (token|note)\b`, { mode: 'regex' });
    expect(items).toMatchObject([{ excerpt: { match: 'Insert token' }, analysis_id: builds[4].analysisId }]);
    await expect(searchCatalog('(', { mode: 'regex' })).rejects.toMatchObject({ status: 400 });
  });

  test('a page that times out can be continued, and a search that makes no progress fails with search_timed_out', async () => {
    const db = openDatabase(stack.settings.database_url);
    onTestFinished(() => db.destroy());
    const searchWithTimeLimit = (timeLimitMs, q, cursor = undefined) =>
      findHits(db, { q, mode: 'regex', kinds: ['path', 'code'], cursor, limit: 1000, timeLimitMs });
    // Postgres treats a statement timeout of 0 as unlimited, so each page completes one query and then times out.
    const pages = [await searchWithTimeLimit(0, 'pinball|strtol')];
    while (pages.at(-1).next) pages.push(await searchWithTimeLimit(0, 'pinball|strtol', pages.at(-1).next));
    expect(pages[0].timedOut).toBe(true);
    expect(pages.flatMap(({ items }) => items)).toEqual((await searchWithTimeLimit(60_000, 'pinball|strtol')).items);

    const backtrackingPattern = String.raw`^([\w\W]+)([\w\W]+)([\w\W]+)([\w\W]+)\4\3\2\1\4\3\2\1`;
    // Under load, a page can reach its time limit before the slow statement starts. It then returns a cursor.
    async function readAllPages() {
      let page = await searchWithTimeLimit(200, backtrackingPattern);
      while (page.next) page = await searchWithTimeLimit(200, backtrackingPattern, page.next);
    }
    await expect(readAllPages()).rejects.toMatchObject({ code: 'search_timed_out' });
  });

  test('pagination returns every hit once, and the response counts the unindexed programs', async () => {
    const singlePage = await searchCatalog('in', { limit: 1000 });
    expect(singlePage.items.length).toBeGreaterThan(40);
    expect(await stack.listItems('search', { q: 'in', limit: 7 })).toEqual(singlePage.items);
    expect(singlePage.not_indexed).toMatchObject({ programs_not_analysed: 1, programs_pending: 0, imports: 0 });
  });
});

test('deleting every import removes all derived rows and keeps user-assigned names', async () => {
  for (const { id } of await stack.listItems('listImports')) await stack.call('deleteImport', { id });
  await stack.call('collectGarbage');
  await stack.waitUntilIdle();
  const tables = `comparisons file_changes program_pairs function_pairs planned_imports signed_inventories signatures
    inferred_names function_words function_trigrams functions inventories`.split(/\s+/);
  for (const table of tables) expect(await stack.query(`select from ${table}`), table).toEqual([]);
  expect(await stack.query('select name from function_names order by 1')).toEqual([
    { name: 'add_points' },
    { name: 'greet' },
  ]);
});
