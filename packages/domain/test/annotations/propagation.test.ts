import { describe, expect, test } from 'vitest';
import { getFunctionDetail } from '../../src/analyses/function-records.ts';
import { editFunctionName } from '../../src/annotations/editing.ts';
import { exportNameFile, importNameFile } from '../../src/annotations/name-files.ts';
import { openComparisonFixture } from '../support/comparison-fixture.ts';
import { createProgram, readRecordedInventory, stripSymbols } from '../support/comparison-programs.ts';

const fixture = await openComparisonFixture();

/** Two builds of one program, with the address of `compute_crc` in each. */
const OLD_BUILD = { records: readRecordedInventory('x86-64-1'), address: '00100800' };
const NEW_BUILD = { records: readRecordedInventory('x86-64-2'), address: '00100810' };

/** Adds a distinct program with the code of `build`, and returns a reference to its `compute_crc`. */
async function addFunction({ records, address }, { hasSymbols = false } = {}) {
  return {
    analysisId: await fixture.addAnalysis(createProgram(hasSymbols ? records : stripSymbols(records))),
    address,
  };
}

const compareBuilds = (from, to, mapPair) => fixture.compareAnalyses(from.analysisId, to.analysisId, mapPair);
const getNamedFunction = async ({ analysisId, address }) =>
  (await getFunctionDetail(fixture, analysisId, address)).named;
const editFunction = ({ analysisId, address }, values, expected = {}) =>
  editFunctionName(fixture, analysisId, { address, values, expected });

async function addComparedFunctions({ olderHasSymbols = false, newerHasSymbols = false, mapPair } = {}) {
  const older = await addFunction(OLD_BUILD, { hasSymbols: olderHasSymbols });
  const newer = await addFunction(NEW_BUILD, { hasSymbols: newerHasSymbols });
  await compareBuilds(older, newer, mapPair);
  return [older, newer];
}

describe('propagation', () => {
  test('a name and a note propagate to the newer build', async () => {
    const [older, newer] = await addComparedFunctions();
    await editFunction(older, { name: 'checksum', note: 'CRC-32' });
    expect(await getNamedFunction(newer)).toMatchObject({
      name: 'checksum',
      note: 'CRC-32',
      name_source: 'inferred',
      name_from: { analysis_id: older.analysisId, address: older.address, origin: 'user' },
    });
  });

  test('a name propagates to the older build', async () => {
    const [older, newer] = await addComparedFunctions();
    await editFunction(newer, { name: 'checksum' });
    expect(await getNamedFunction(older)).toMatchObject({ name: 'checksum', name_source: 'inferred' });
  });

  test('a name does not reach an identical function of a program that was not compared', async () => {
    const [older] = await addComparedFunctions();
    const [unrelated] = await addComparedFunctions();
    await editFunction(older, { name: 'checksum' });
    expect(await getNamedFunction(unrelated)).toMatchObject({ name_source: 'generated' });
  });

  test('a new comparison propagates an existing name over several hops, with the lowest confidence', async () => {
    const first = await addFunction(NEW_BUILD);
    const [second, third] = await addComparedFunctions();
    await editFunction(first, { name: 'checksum' });
    await compareBuilds(first, second, (pair) => ({ ...pair, confidence: 0.75 }));
    expect(await getNamedFunction(third)).toMatchObject({ name: 'checksum', name_from: { confidence: 0.75 } });
  });

  test.for([
    [0.59, 'generated'],
    [0.6, 'inferred'],
  ])('across a pair with confidence %s the name source is %s', async ([confidence, nameSource]) => {
    const [older, newer] = await addComparedFunctions({ mapPair: (pair) => ({ ...pair, confidence }) });
    await editFunction(older, { name: 'checksum' });
    expect((await getNamedFunction(newer)).name_source).toBe(nameSource);
  });

  test('removing a name removes the names that were inferred from it', async () => {
    const [older, newer] = await addComparedFunctions();
    await editFunction(older, { name: 'checksum' });
    await editFunction(older, { name: null });
    expect(await getNamedFunction(newer)).toMatchObject({ name: `FUN_${newer.address}`, name_source: 'generated' });
  });
});

describe('precedence', () => {
  test('a symbol propagates to a stripped build', async () => {
    const [, newer] = await addComparedFunctions({ olderHasSymbols: true });
    expect(await getNamedFunction(newer)).toMatchObject({ name: 'compute_crc', name_from: { origin: 'symbol' } });
  });

  test('an inferred user name overrides an inferred symbol', async () => {
    const [older, newer] = await addComparedFunctions({ olderHasSymbols: true });
    await editFunction(older, { name: 'verify_image' });
    expect(await getNamedFunction(newer)).toMatchObject({ name: 'verify_image', name_from: { origin: 'user' } });
  });

  test("an inferred user name overrides the function's own symbol", async () => {
    const [older, newer] = await addComparedFunctions({ newerHasSymbols: true });
    await editFunction(older, { name: 'checksum' });
    expect(await getNamedFunction(newer)).toMatchObject({ name: 'checksum', original_name: 'compute_crc' });
  });

  test("the function's own user name overrides an inferred one", async () => {
    const [older, newer] = await addComparedFunctions();
    await editFunction(newer, { name: 'verify_image' });
    await editFunction(older, { name: 'checksum' });
    expect(await getNamedFunction(newer)).toMatchObject({ name: 'verify_image', name_source: 'user' });
  });

  test('importing an exported inferred name does not make it a user name', async () => {
    const [older, newer] = await addComparedFunctions();
    await editFunction(older, { name: 'checksum' });
    const text = await exportNameFile(fixture.db, newer.analysisId, true);
    expect(await importNameFile(fixture, newer.analysisId, text, true)).toMatchObject({ imported: 0, unchanged: 1 });
  });
});

describe('concurrent edits', () => {
  async function addNamedFunction() {
    const reference = await addFunction(OLD_BUILD);
    await editFunction(reference, { name: 'checksum' });
    return reference;
  }

  test('an edit based on an outdated name is a conflict and saves no field', async () => {
    const reference = await addNamedFunction();
    const edit = editFunction(reference, { name: 'hash', note: 'CRC-32' }, { name: null, note: null });
    await expect(edit).rejects.toMatchObject({ code: 'edit_conflict' });
    expect(await getNamedFunction(reference)).toMatchObject({ name: 'checksum', note: null });
  });

  test('an edit to the value that is already saved is not a conflict', async () => {
    const named = await editFunction(await addNamedFunction(), { name: 'checksum' }, { name: null });
    expect(named.name).toBe('checksum');
  });

  test('an edit of the note does not conflict with a changed name', async () => {
    const named = await editFunction(await addNamedFunction(), { note: 'CRC-32' }, { name: null, note: null });
    expect(named).toMatchObject({ name: 'checksum', note: 'CRC-32' });
  });
});
