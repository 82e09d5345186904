import { expect, test } from 'vitest';
import { getFunctionHistory } from '../../src/comparisons/function-history.ts';
import { createProductName, openComparisonFixture } from '../support/comparison-fixture.ts';
import { createFunctionRecord, createProgram } from '../support/comparison-programs.ts';

const fixture = await openComparisonFixture();

const MAIN_FUNCTION = createFunctionRecord('0100', 'main', { seed: 9 });
const TRACED_ADDRESS = '1000';
const MAX_REQUESTS = 10;

/** Returns import options for a distinct program with the traced function. Equal seeds mean equal code. */
const createReleaseWithFunction = (seed = 1, address = TRACED_ADDRESS) => ({
  files: { app: createProgram([MAIN_FUNCTION, createFunctionRecord(address, 'login', { seed })]) },
});
const createReleaseWithoutFunction = () => ({ files: { app: createProgram([MAIN_FUNCTION]) } });
const createReleaseWithoutProgram = () => ({ files: { 'readme.txt': 'text' } });

/** Adds versions 1, 2, ... of a new product, and returns the analysis id of `app` in each. */
async function addReleases(releases, product = createProductName()) {
  const analysisIds = [];
  for (const [index, options] of releases.entries()) {
    analysisIds.push((await fixture.addImport({ product, version: `${index + 1}`, ...options })).analysisIds?.app);
  }
  return analysisIds;
}

const requestHistory = (analysisId, options = {}) =>
  getFunctionHistory(fixture.db, { analysisId, address: TRACED_ADDRESS, retry: false, ...options });

/** Repeats the request, and runs the comparisons that it queues, until the history is complete. */
async function computeSteps(analysisId, options) {
  for (let requestCount = 0; requestCount < MAX_REQUESTS; requestCount++) {
    const { steps } = await requestHistory(analysisId, options);
    if (steps) return steps;
    await fixture.runQueuedComparisons();
  }
  throw new Error(`The history is still pending after ${MAX_REQUESTS} requests.`);
}

const formatSteps = (steps) => steps.map(({ version, change }) => `${version} ${change}`);

// Every test runs with another product that has the same versions, path and function name.
await addReleases([createReleaseWithFunction(7), createReleaseWithFunction(8)], 'other');

test('the history is pending until its comparisons are computed', async () => {
  const product = createProductName();
  const [analysisId] = await addReleases([createReleaseWithFunction(), createReleaseWithFunction()], product);
  expect(await requestHistory(analysisId)).toEqual({ product, steps: undefined });
  await fixture.runQueuedComparisons();
  expect(formatSteps((await requestHistory(analysisId)).steps)).toEqual(['1 present', '2 unchanged']);
});

test('the history is the same from every release of the function', async () => {
  const addresses = ['1000', '2000', '3000'];
  const releases = [
    createReleaseWithFunction(1, '1000'),
    createReleaseWithFunction(2, '2000'),
    createReleaseWithFunction(2, '3000'),
  ];
  const analysisIds = await addReleases(releases);
  for (const [index, analysisId] of analysisIds.entries()) {
    expect(await computeSteps(analysisId, { address: addresses[index] })).toMatchObject([
      { version: '1', change: 'present', path: 'app', function: { address: '1000' }, previous: null },
      { version: '2', change: 'modified', path: 'app', previous: { analysis_id: analysisIds[0], address: '1000' } },
      { version: '3', change: 'unchanged', path: 'app', previous: { analysis_id: analysisIds[1], address: '2000' } },
    ]);
  }
});

test('a function of an identical program is unchanged with full confidence', async () => {
  const release = createReleaseWithFunction();
  const [analysisId] = await addReleases([release, release]);
  expect((await computeSteps(analysisId))[1]).toMatchObject({
    change: 'unchanged',
    confidence: 1,
    analysis_id: analysisId,
  });
});

test('the history starts at the release that added the function', async () => {
  const analysisIds = await addReleases([
    createReleaseWithoutFunction(),
    createReleaseWithFunction(),
    createReleaseWithFunction(),
  ]);
  expect(formatSteps(await computeSteps(analysisIds[2]))).toEqual(['2 added', '3 unchanged']);
});

test('the history ends at the release that removed the function', async () => {
  const [analysisId] = await addReleases([
    createReleaseWithFunction(),
    createReleaseWithoutFunction(),
    createReleaseWithFunction(),
  ]);
  expect(formatSteps(await computeSteps(analysisId))).toEqual(['1 present', '2 removed']);
});

test('a function is added and removed with its program', async () => {
  const [, analysisId] = await addReleases([
    createReleaseWithoutProgram(),
    createReleaseWithFunction(),
    createReleaseWithoutProgram(),
  ]);
  expect(await computeSteps(analysisId)).toMatchObject([
    { version: '2', change: 'added', detail: 'with its program' },
    { version: '3', change: 'removed', detail: 'with its program', function: null },
  ]);
});

test.for([
  ['is not analyzed', { analysis: 'skipped' }],
  ['is not extracted', { unextractedState: 'failed' }],
])('a release that %s is unknown, and its neighbors are compared with each other', async ([reason, options]) => {
  const analysisIds = await addReleases([
    createReleaseWithFunction(1),
    { ...createReleaseWithFunction(2), ...options },
    createReleaseWithFunction(1),
  ]);
  for (const analysisId of [analysisIds[0], analysisIds[2]]) {
    expect(await computeSteps(analysisId)).toMatchObject([
      { version: '1', change: 'present' },
      { version: '2', change: 'unknown', function: null, detail: expect.stringContaining(reason) },
      { version: '3', change: 'unchanged', previous: { version: '1' } },
    ]);
  }
});

test('a release with another profile is unknown while the upgrade is pending', async () => {
  const product = createProductName();
  const [analysisId] = await addReleases([createReleaseWithFunction()], product);
  await fixture.registerNewProfile();
  await fixture.addImport({ product, version: '2', ...createReleaseWithFunction() });
  expect((await computeSteps(analysisId))[1]).toMatchObject({
    change: 'unknown',
    detail: expect.stringContaining('being upgraded'),
  });
});

test('the product parameter is required if several products contain the program', async () => {
  const [release, product] = [createReleaseWithFunction(), createProductName()];
  const [analysisId] = await addReleases([release, createReleaseWithFunction()]);
  await addReleases([release], product);
  await expect(requestHistory(analysisId)).rejects.toMatchObject({ code: 'bad_request' });
  expect(formatSteps(await computeSteps(analysisId, { product }))).toEqual(['1 present']);
});

test('a program outside any release has an empty history', async () => {
  const { analysisIds } = await fixture.addImport(createReleaseWithFunction());
  expect(await requestHistory(analysisIds.app)).toEqual({ product: null, steps: [] });
});
