import { expect, test } from 'vitest';
import { getFunctionDetail, locateFunction } from '../../src/analyses/function-records.ts';
import { openComparisonFixture } from '../support/comparison-fixture.ts';
import { createFunctionRecord, createProgram } from '../support/comparison-programs.ts';

const fixture = await openComparisonFixture();
const { db } = fixture;

await fixture.addAnalysis(createProgram([createFunctionRecord('00002000', 'other_program')]));
const analysisId = await fixture.addAnalysis(
  createProgram([
    createFunctionRecord('0000', 'reset'),
    createFunctionRecord('001010ab', 'main', { code: 'reset();', callees: ['0000'] }),
    createFunctionRecord('0000000100003f50', 'start'),
    createFunctionRecord('ffffffff81000000', 'startup_64'),
  ]),
);

test.for([
  ['001010ab', '001010ab'],
  ['1010ab', '001010ab'],
  ['0x1010AB', '001010ab'],
  ['000000000000000000001010ab', '001010ab'],
  ['0', '0000'],
  ['100003f50', '0000000100003f50'],
  ['0x0ffffffff81000000', 'ffffffff81000000'],
])('address %s locates the function at %s', async ([address, expectedAddress]) => {
  expect((await locateFunction(db, analysisId, address)).address).toBe(expectedAddress);
});

test.for([
  ['inside a function', '1010ac'],
  ['of a function of another analysis', '2000'],
])('an address %s is not found', async ([, address]) => {
  await expect(locateFunction(db, analysisId, address)).rejects.toMatchObject({ code: 'not_found' });
});

test('a lookup in an unfinished analysis is not ready', async () => {
  const queuedId = await fixture.addAnalysis(createProgram(), { analysis: 'queued' });
  await expect(locateFunction(db, queuedId, '1000')).rejects.toMatchObject({ code: 'not_ready' });
});

test('the detail of a function has its archived record and its named callees', async () => {
  expect(await getFunctionDetail(fixture, analysisId, '1010ab')).toMatchObject({
    record: { name: 'main', code: 'reset();' },
    callees: [{ name: 'reset' }],
  });
});
