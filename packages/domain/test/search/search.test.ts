import { sql } from 'kysely';
import { describe, expect, test } from 'vitest';
import { editFunctionName } from '../../src/annotations/editing.ts';
import { findHits } from '../../src/search/hits.ts';
import { searchCatalog } from '../../src/search/search.ts';
import { openComparisonFixture } from '../support/comparison-fixture.ts';
import { createFunctionRecord, createProgram } from '../support/comparison-programs.ts';

const fixture = await openComparisonFixture();
const { db } = fixture;

const serverProgram = createProgram([
  createFunctionRecord('1000', 'check_token'),
  createFunctionRecord('2000', 'log_error', { strings: ['usage', 'Invalid TOKEN (expired)'] }),
  createFunctionRecord('3000', 'parse', { code: 'int parse(void) {\n  return token + 1;\n}' }),
  createFunctionRecord('4000', 'FUN_4000', { named: false }),
]);
const { analysisIds } = await fixture.addImport({
  product: 'router',
  version: '1',
  files: { server: serverProgram, 'token.pem': 'key' },
});
await fixture.addImport({ product: 'router', version: '2', files: { httpd: serverProgram } });
await fixture.addAnalysis(createProgram(), { product: 'router', version: '3' });
await editFunctionName(fixture, analysisIds.server, { address: '4000', values: { name: 'renew_token' }, expected: {} });

// More functions than fit in one index block.
const cameraRecords = Array.from({ length: 70 }, (_, index) =>
  createFunctionRecord(String(5000 + index), `camera_${index}`, { code: 'token = 0;' }),
);
await fixture.addAnalysis(createProgram(cameraRecords), { product: 'camera', version: '1' });
await fixture.addAnalysis(createProgram(), { product: 'camera', version: '1', analysis: 'skipped' });

const runSearch = (q, options = {}) =>
  searchCatalog(db, { q, mode: 'substring', product: 'router', limit: 100, ...options });
const formatHit = ({ kind, subject }) => `${kind} ${subject}`;
const listHits = async (q, options) => (await runSearch(q, options)).items.map(formatHit);

const SUBSTRING_HITS = ['symbol 4000', 'path token.pem', 'symbol 1000', 'string 2000', 'code 3000'];

describe('modes', () => {
  test('substring mode ignores case, and lists user names, then paths, then functions', async () => {
    expect(await listHits('Token')).toEqual(SUBSTRING_HITS);
  });

  test('substring mode treats metacharacters literally', async () => {
    expect(await listHits('token + 1')).toEqual(['code 3000']);
  });

  test('identifier mode matches only complete words in the same case, and omits paths by default', async () => {
    expect(await listHits('token', { mode: 'identifier' })).toEqual(['code 3000']);
  });

  test('regex mode treats \\b as a word boundary', async () => {
    expect(await listHits(String.raw`\btoken\b`, { mode: 'regex' })).toEqual(['path token.pem', 'code 3000']);
  });

  test('regex mode anchors at each line', async () => {
    expect(await listHits('(?i)^invalid', { mode: 'regex' })).toEqual(['string 2000']);
  });
});

describe('results', () => {
  test.for(['symbol', 'path', 'string', 'code'])('kinds=[%s] returns only hits of that kind', async (kind) => {
    expect(await listHits('token', { kinds: [kind] })).toEqual(SUBSTRING_HITS.filter((hit) => hit.startsWith(kind)));
  });

  test('a code hit has its line number and an excerpt of that line', async () => {
    const { items } = await runSearch('token', { kinds: ['code'] });
    expect(items).toMatchObject([
      { line: 2, before: 'return ', match: 'token', after: ' + 1;', named: { name: 'parse' } },
    ]);
  });

  test('a program of several releases is one hit, with its newest location first', async () => {
    const locations = [
      { version: '2', path: 'httpd' },
      { version: '1', path: 'server' },
    ];
    expect((await runSearch('check_token')).items).toMatchObject([{ locations }]);
  });
});

describe('scope', () => {
  test('a search without a product covers all products', async () => {
    expect(await listHits('token', { product: undefined })).toHaveLength(SUBSTRING_HITS.length + cameraRecords.length);
  });

  test('a version restricts both the hits and their locations', async () => {
    const { items } = await runSearch('token', { version: '2' });
    expect(items.map(formatHit)).toEqual(SUBSTRING_HITS.filter((hit) => !hit.startsWith('path')));
    for (const { locations } of items) expect(locations).toMatchObject([{ version: '2' }]);
  });

  test('a version excludes the programs of other releases', async () => {
    expect(await listHits('token', { version: '3' })).toEqual([]);
  });

  test('programs without an analysis are counted only if they are in scope', async () => {
    expect((await runSearch('token', { product: 'camera' })).notIndexed.programs_not_analysed).toBe(1);
    expect((await runSearch('token')).notIndexed.programs_not_analysed).toBe(0);
  });
});

test.for([
  ['router', 1],
  ['camera', 25],
])('the hits of %s in pages of %i equal those of a single page', async ([product, limit]) => {
  const hits = [];
  let cursor;
  do {
    const page = await runSearch('token', { product, limit, cursor });
    expect(page.items.length).toBeLessThanOrEqual(limit);
    hits.push(...page.items.map(formatHit));
    cursor = page.next;
  } while (cursor !== null);
  expect(hits).toEqual(await listHits('token', { product }));
});

describe('errors', () => {
  test('an invalid regular expression is a bad request, even if the scope is empty', async () => {
    await expect(runSearch('(', { mode: 'regex', product: 'missing' })).rejects.toMatchObject({ code: 'bad_request' });
  });

  test('an identifier without a word character is a bad request', async () => {
    await expect(runSearch('++', { mode: 'identifier' })).rejects.toMatchObject({ code: 'bad_request' });
  });

  test('a statement that exceeds the time limit causes search_timed_out', async () => {
    await db.transaction().execute(async (trx) => {
      await sql`lock table function_names`.execute(trx);
      const request = { q: 'token', mode: 'substring', kinds: ['symbol'], limit: 1, timeLimitMs: 50 };
      await expect(findHits(db, request)).rejects.toMatchObject({ code: 'search_timed_out' });
    });
  });
});
