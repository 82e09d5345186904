import { createReadStream } from 'node:fs';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { diffCode } from '@firmstack/compare';
import { GhidraEngine, INVENTORY_FILE, locateToolchain, readInventory } from '@firmstack/ghidra';
import { GiB } from '@firmstack/model';
import { Sandbox } from '@firmstack/runtime/sandbox';
import { execa } from 'execa';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { compareRecords, getRecordSignature } from '../packages/compare/test/records.ts';

const FIXTURES_DIR = join(import.meta.dirname, 'fixtures/function-changes');
const ANALYSIS_LIMITS = { maxHeapBytes: GiB, maxCpu: 1, analysisTimeoutMs: 300_000, functionTimeoutMs: 60_000 };
const FIXED_ADDRESS_FLAGS = ['-fno-pie', '-no-pie'];

/**
 * `imageBase` is the address at which Ghidra loads a position-independent program, and 0 for a fixed-address one.
 * `mappedAddress` is an address inside the loaded program.
 */
const TARGETS = [
  { name: 'x86-64', triple: 'x86_64-linux-gnu', flags: [], imageBase: 0x100000, mappedAddress: 0x102000 },
  {
    name: 'x86-64 at a fixed address',
    triple: 'x86_64-linux-gnu',
    flags: FIXED_ADDRESS_FLAGS,
    imageBase: 0,
    mappedAddress: 0x401100,
  },
  { name: 'AArch64', triple: 'aarch64-linux-gnu', flags: [], imageBase: 0x100000, mappedAddress: 0x100900 },
  { name: 'Thumb', triple: 'arm-linux-gnueabihf', flags: [], imageBase: 0x10000, mappedAddress: 0x10700 },
  {
    name: 'Arm at a fixed address',
    triple: 'arm-linux-gnueabihf',
    flags: ['-marm', ...FIXED_ADDRESS_FLAGS],
    imageBase: 0,
    mappedAddress: 0x10700,
    // A documented limitation: `dispatch` addresses its table relative to a section anchor at the start of the edited
    // table, so it is reported as modified too.
    sharedAnchorFunctions: ['dispatch'],
  },
];

/** Returns, for each editable function of game.c, its macros with their `[original, edited]` values. */
const getMacroEdits = ({ mappedAddress }) => ({
  immediate: { IMMEDIATE: [41, 42] },
  literal: { LITERAL: [1.37, 1.38] },
  wide_constant: { WIDE_CONSTANT: ['0x9e3779b1', '0x9e3879b1'] },
  lookalike: { LOOKALIKE: [mappedAddress + 0x21, mappedAddress + 0x25] },
  string: { STRING: ['"%d points, %d lives"', '"%d points, %d livez"'] },
  callee: { CALLEE: ['twice', 'thrice'] },
  identical_callee: { IDENTICAL_CALLEE: ['get_credits', 'get_level'] },
  import: { IMPORT: ['puts', 'remove'] },
  global: { GLOBAL: ['credits', 'bonus'] },
  table: { TABLE: [1000, 1001] },
  loop_bound: { LOOP_BOUND: [61, 59] },
  jump_table: { CASE_A: [1, 2], CASE_B: [2, 1] },
});

let dir;
let engine;
let buildCount = 0;

beforeAll(async () => {
  dir = await mkdtemp(join(tmpdir(), 'firmstack-'));
  engine = new GhidraEngine({ toolchain: await locateToolchain(), sandbox: await Sandbox.create(), dir });
});

afterAll(async () => {
  await engine?.close();
  await rm(dir, { recursive: true, force: true });
});

async function analyzeProgram(file) {
  await engine.analyze({ programFile: file, outputDir: `${file}.out`, limits: ANALYSIS_LIMITS });
  return Array.fromAsync(readInventory(createReadStream(join(`${file}.out`, INVENTORY_FILE))));
}

/** Compiles, strips and analyzes game.c. The symbol names are read before stripping, to identify the functions. */
async function buildProgram(target, { isEdited = false, isRelinked = false, hiddenConstant = undefined }) {
  const file = join(dir, `game-${++buildCount}`);
  const macros = Object.values(getMacroEdits(target)).flatMap(Object.entries);
  await execa(`${target.triple}-gcc`, [
    // STEADY_LOOKALIKE is a constant that looks like a pointer into the program, and that no build edits.
    ...['-O2', ...target.flags, '-o', file, `-DSTEADY_LOOKALIKE=${target.mappedAddress + 0x13}`],
    ...macros.map(([macro, values]) => `-D${macro}=${values[isEdited ? 1 : 0]}`),
    ...(hiddenConstant
      ? [`-DHIDDEN=${hiddenConstant}`, '-fno-asynchronous-unwind-tables', join(FIXTURES_DIR, 'hidden.c')]
      : []),
    ...(isRelinked ? ['padding.c', 'game.c'] : ['game.c']).map((source) => join(FIXTURES_DIR, source)),
  ]);
  const { stdout } = await execa(`${target.triple}-nm`, [file]);
  const symbols = [...stdout.matchAll(/^(\w+) [tT] (\w+)$/gm)];
  const symbolNamesByAddress = new Map(
    symbols.map(([, value, name]) => [Number.parseInt(value, 16) + target.imageBase, name]),
  );
  await execa(`${target.triple}-strip`, [file]);
  const functions = await analyzeProgram(file);
  const getSymbolName = ({ address, name }) => symbolNamesByAddress.get(Number.parseInt(address, 16)) ?? name;
  return {
    functions,
    getSymbolName,
    findFunction: (name) => functions.find((record) => getSymbolName(record) === name),
  };
}

describe.each(TARGETS)('stripped $name', (target) => {
  let originalBuild;
  let relinkedBuild;
  let editedBuild;
  let editedPairs;

  const formatChanges = (pairs, newer) =>
    pairs
      .filter(({ change }) => change !== 'unchanged')
      .map(
        ({ change, from, to }) =>
          `${change} ${from && originalBuild.getSymbolName(from)} ${to && newer.getSymbolName(to)}`,
      );
  const getChangedRows = (newer, pairs, name) => {
    const pair = pairs?.find(({ from }) => from && originalBuild.getSymbolName(from) === name);
    return diffCode(originalBuild.findFunction(name), newer.findFunction(name), pair).rows.filter(
      ({ change }) => change !== 'same',
    );
  };

  beforeAll(async () => {
    originalBuild = await buildProgram(target, {});
    relinkedBuild = await buildProgram(target, { isRelinked: true });
    editedBuild = await buildProgram(target, { isEdited: true, isRelinked: true });
    editedPairs = await compareRecords(originalBuild.functions, editedBuild.functions);
  }, 600_000);

  test('a relink that moves every function changes no verdict, decompiled C or signature', async () => {
    const pairs = await compareRecords(originalBuild.functions, relinkedBuild.functions);
    expect(formatChanges(pairs, relinkedBuild)).toEqual([]);
    for (const name of [...Object.keys(getMacroEdits(target)), 'steady_lookalike', 'dispatch', 'sort_scores', 'main']) {
      expect(relinkedBuild.findFunction(name).address, name).not.toBe(originalBuild.findFunction(name).address);
      // No pair is passed, because an `unchanged` pair would mark every row as the same. The `lookalike` functions
      // are excluded: Ghidra renders a constant that resembles a pointer according to the data at that address.
      if (!name.endsWith('lookalike')) expect(getChangedRows(relinkedBuild, undefined, name), name).toEqual([]);
      expect(getRecordSignature(relinkedBuild.findFunction(name)).exact, name).toBe(
        getRecordSignature(originalBuild.findFunction(name)).exact,
      );
    }
  });

  test('exactly the edited functions are modified, with and without a relink', async () => {
    const expected = [...Object.keys(getMacroEdits(target)), ...(target.sharedAnchorFunctions ?? [])].sort();
    expect(formatChanges(editedPairs, editedBuild).sort()).toEqual(expected.map((name) => `modified ${name} ${name}`));
    const sameLayoutPairs = await compareRecords(relinkedBuild.functions, editedBuild.functions);
    const modifiedNames = sameLayoutPairs
      .filter(({ change }) => change !== 'unchanged')
      .map(({ to }) => editedBuild.getSymbolName(to));
    expect(modifiedNames.sort()).toEqual(expected);
  });

  test.each(['immediate', 'literal', 'wide_constant', 'string', 'callee', 'identical_callee', 'import', 'global'])(
    'the decompiled C of the edited function `%s` differs in one line',
    (name) => {
      const rows = getChangedRows(editedBuild, editedPairs, name);
      expect(rows).toMatchObject([{ change: 'changed' }]);
      expect(originalBuild.findFunction(name).code.split('\n')[rows[0].from.number - 1]).toBe(rows[0].from.text);
      expect(editedBuild.findFunction(name).code.split('\n')[rows[0].to.number - 1]).toBe(rows[0].to.text);
    },
  );
});

test('a change in code that belongs to no detected function is reported as unknown, not as unchanged', async () => {
  const thumbTarget = TARGETS.find(({ name }) => name === 'Thumb');
  const [older, newer] = [
    await buildProgram(thumbTarget, { hiddenConstant: 41 }),
    await buildProgram(thumbTarget, { hiddenConstant: 42, isRelinked: true }),
  ];
  expect(older.findFunction('hidden')).toBeUndefined();
  const pairs = await compareRecords(older.functions, newer.functions);
  const changedPairs = pairs.filter(({ change }) => change !== 'unchanged');
  expect(changedPairs).not.toEqual([]);
  for (const pair of changedPairs) {
    expect(pair).toMatchObject({ change: 'unknown', detail: expect.stringContaining('belongs to no function') });
  }
}, 600_000);

test('on x86, a different padding length before a loop is unchanged, and an instruction replaced by NOPs is modified', async () => {
  async function analyzeLoop(paddingBytes, loopInstruction) {
    const file = join(dir, `loop-${++buildCount}`);
    const input = `.globl _start; _start: mov $9, %ecx; .nops ${paddingBytes}; 1: ${loopInstruction}; dec %ecx; jnz 1b; ret\n`;
    await execa('x86_64-linux-gnu-gcc', ['-nostdlib', '-static', '-x', 'assembler', '-', '-o', file], { input });
    return analyzeProgram(file);
  }
  const baseFunctions = await analyzeLoop(3, 'add %ecx, %eax');
  expect(await compareRecords(baseFunctions, await analyzeLoop(27, 'add %ecx, %eax'))).toMatchObject([
    { change: 'unchanged' },
  ]);
  expect(await compareRecords(baseFunctions, await analyzeLoop(3, '.nops 2'))).toMatchObject([{ change: 'modified' }]);
});
