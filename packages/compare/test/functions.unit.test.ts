import { describe, expect, test } from 'vitest';
import { diffCode } from '../src/index.ts';
import { compareRecords, getRecordSignature } from './records.ts';

// test/function-change-detection.test.ts covers compiled programs. These tests use synthetic records for layouts and
// failures that are hard to produce with a compiler.

const toHex = (number) => number.toString(16);
const generateInstructions = (seed) =>
  Array.from({ length: 12 }, (_, index) => `XOR EAX,0x${toHex(seed * 100 + index)}`);
const createCallTarget = (address) => ({ kind: 'function', address: toHex(address), entry: toHex(address), offset: 0 });
const createGlobalTarget = (address) => ({ kind: 'global', address: toHex(address) });

function createRecord(address, lines, targets = [], fields = {}) {
  const instructions = [...targets.map((target) => `USE 0x${target.address}`), ...lines].join('\n');
  const references = targets.map((target, index) => ({ ...target, at: index }));
  const identity = { version: 1, instructions, entry: 0, references, pieces: [], captions: [] };
  return {
    address: toHex(address),
    name: `FUN_${toHex(address)}`,
    named: false,
    status: 'ok',
    code: '',
    identity,
    ...fields,
  };
}

const listChanges = async (from, to) => (await compareRecords(from, to)).map(({ change }) => change);
const createGlobalReferrers = (...globalAddresses) =>
  globalAddresses.map((address, index) =>
    createRecord(0x1000 + index, generateInstructions(index), [createGlobalTarget(address)]),
  );

describe('globals', () => {
  test('data inserted between globals changes no function', async () => {
    expect(
      await listChanges(createGlobalReferrers(0x8000, 0x8004, 0x8008), createGlobalReferrers(0x9000, 0x9044, 0x9048)),
    ).toEqual(Array(3).fill('unchanged'));
  });

  test('switching to a global that another function uses is a change', async () => {
    expect(
      await listChanges(createGlobalReferrers(0x8000, 0x8004, 0x8008), createGlobalReferrers(0x9000, 0x9008, 0x9008)),
    ).toEqual(['unchanged', 'modified', 'unchanged']);
  });

  test('switching to a global that no other function uses is a change', async () => {
    expect(
      await listChanges(createGlobalReferrers(0x8000, 0x8010, 0x8020), createGlobalReferrers(0x9000, 0x9014, 0x9020)),
    ).toEqual(['unchanged', 'modified', 'unchanged']);
  });

  test('the change is unknown if a global may have been either moved or replaced', async () => {
    expect(
      await listChanges(
        createGlobalReferrers(0x8000, 0x8010, 0x8010, 0x8020),
        createGlobalReferrers(0x9000, 0x9014, 0x9014, 0x9020),
      ),
    ).toEqual(['unchanged', 'unknown', 'unknown', 'unchanged']);
  });
});

test('a change in a callee does not change its caller', async () => {
  const createProgram = (lastInstruction) => [
    createRecord(0x1000, generateInstructions(1), [createCallTarget(0x2000)]),
    createRecord(0x2000, [...generateInstructions(2), lastInstruction]),
  ];
  expect(await listChanges(createProgram('INC EAX'), createProgram('DEC EAX'))).toEqual(['unchanged', 'modified']);
});

test('functions with equal code are matched through their callers when their addresses are swapped', async () => {
  const createProgram = (firstCallee, secondCallee) => [
    createRecord(0x1000, generateInstructions(1), [createCallTarget(firstCallee)]),
    createRecord(0x1100, generateInstructions(2), [createCallTarget(secondCallee)]),
    createRecord(0x2000, ['RET'], [createGlobalTarget(firstCallee === 0x2000 ? 0x8000 : 0x8004)]),
    createRecord(0x2100, ['RET'], [createGlobalTarget(firstCallee === 0x2000 ? 0x8004 : 0x8000)]),
    ...[0x8000, 0x8004].map((address, index) =>
      createRecord(0x3000 + index, generateInstructions(3 + index), [createGlobalTarget(address)]),
    ),
  ];
  const pairs = await compareRecords(createProgram(0x2000, 0x2100), createProgram(0x2100, 0x2000));
  expect(pairs.map(({ change }) => change)).toEqual(Array(6).fill('unchanged'));
  expect(pairs[2]).toMatchObject({ from: { address: '2000' }, to: { address: '2100' } });
});

test('unrelated functions are removed and added, even at the same address', async () => {
  const createProgram = (lines) => [
    createRecord(0x1000, generateInstructions(1)),
    createRecord(0x2000, lines),
    createRecord(0x3000, generateInstructions(3)),
  ];
  expect(await listChanges(createProgram(generateInstructions(2)), createProgram(Array(20).fill('FSQRT')))).toEqual([
    'unchanged',
    'removed',
    'unchanged',
    'added',
  ]);
});

test('an incompletely analyzed function is never unchanged', async () => {
  const complete = createRecord(0x1000, generateInstructions(1), [], { name: 'tick', named: true });
  expect(await listChanges([complete], [{ ...complete, status: 'timed_out', code: null }])).toEqual(['unknown']);
  expect(
    await listChanges([complete], [{ ...complete, identity: { ...complete.identity, incomplete: true } }]),
  ).toEqual(['unknown']);
  expect(await listChanges([{ ...complete, identity: null }], [{ ...complete, identity: null }])).toEqual(['unknown']);
});

test('changed orphan code makes only the adjacent function unknown', async () => {
  const createProgram = (...digestLists) =>
    digestLists.map((orphanCodeDigests, index) => {
      const baseRecord = createRecord(0x1000 + index, generateInstructions(index));
      return { ...baseRecord, identity: { ...baseRecord.identity, loose: orphanCodeDigests } };
    });
  expect(await listChanges(createProgram(['a'], ['b']), createProgram(['a'], ['c']))).toEqual(['unchanged', 'unknown']);
  expect(await listChanges(createProgram(['a'], []), createProgram(['a'], ['a']))).toEqual(['unchanged', 'unknown']);
  expect(await listChanges(createProgram(['a'], []), createProgram([], ['a']))).toEqual(['unchanged', 'unchanged']);
});

test('an analysis with another identity version is rejected as incompatible_analysis', async () => {
  const oldRecord = createRecord(0x1000, [], [], { identity: { version: 0 } });
  await expect(compareRecords([oldRecord], [])).rejects.toMatchObject({ code: 'incompatible_analysis' });
});

test('a changed constant changes the signature, and a tiny function is not distinctive', () => {
  const [firstSignature, secondSignature] = [1, 2].map((seed) =>
    getRecordSignature(createRecord(0x1000, generateInstructions(seed))),
  );
  expect(firstSignature.exact).not.toBe(secondSignature.exact);
  expect(firstSignature.distinctive).toBe(true);
  expect(getRecordSignature(createRecord(0x1000, ['RET'])).distinctive).toBe(false);
});

describe('diffCode', () => {
  const listRowChanges = (from, to, pair) =>
    diffCode(...[from, to].map((code) => code && { name: 'f', code, identity: null }), pair).rows.map(
      ({ change }) => change,
    );

  test('renumbered variables and labels are ignored, except inside string literals', () => {
    expect(
      listRowChanges(
        'iVar1 = local_28;\ngoto LAB_00101234;\nputs("iVar1");',
        'uVar3 = local_30;\ngoto LAB_00105678;\nputs("iVar2");',
      ),
    ).toEqual(['same', 'same', 'changed']);
  });

  test('swapped variables are a change', () => {
    expect(
      listRowChanges(
        'iVar1 = f();\niVar2 = g();\nreturn iVar1 - iVar2;',
        'iVar1 = f();\niVar2 = g();\nreturn iVar2 - iVar1;',
      ),
    ).toEqual(['same', 'same', 'changed']);
  });

  test('an inserted line and an added function have rows with one side', () => {
    expect(listRowChanges('a;\nc;', 'a;\nb;\nc;')).toEqual(['same', 'added', 'same']);
    expect(listRowChanges(null, 'a;\n\nb;')).toEqual(['added', 'added', 'added']);
  });
});
