import { summarizeFunction } from '@firmstack/compare';
import { hashBlake3 } from '@firmstack/model';
import { expect, test } from 'vitest';
import { readSummaries } from '../../src/comparisons/execution/summaries/read.ts';
import { openComparisonFixture } from '../support/comparison-fixture.ts';
import { createFunctionRecord } from '../support/comparison-programs.ts';

const fixture = await openComparisonFixture();

/** One more than the shared thread pool accepts, and not a multiple of the batch size. */
const LARGE_FUNCTION_COUNT = 25_001;

const readAllSummaries = (blake3, functionCount) =>
  Array.fromAsync(readSummaries(fixture.settings, { blake3, function_count: functionCount }));

test('a dedicated thread yields every summary of a large inventory in order', async () => {
  const records = Array.from({ length: LARGE_FUNCTION_COUNT }, (_, index) =>
    createFunctionRecord((0x100000 + index).toString(16), `function_${index}`, { seed: index }),
  );
  const blake3 = await fixture.saveInventoryBlob(records.map((record) => JSON.stringify(record)));
  const summaries = await readAllSummaries(blake3, LARGE_FUNCTION_COUNT);
  expect(summaries.map(({ address }) => address)).toEqual(records.map(({ address }) => address));
  for (const index of [1, -1]) expect(summaries.at(index)).toEqual(summarizeFunction(records.at(index)));
});

test.for([
  ['shared', 1],
  ['dedicated', LARGE_FUNCTION_COUNT],
])('the error of a missing blob keeps its code when it is passed from a %s thread', async ([, functionCount]) => {
  await expect(readAllSummaries(hashBlake3('missing'), functionCount)).rejects.toMatchObject({
    code: 'blob_not_found',
  });
});
