import { copyFile, readdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { execa } from 'execa';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { fetchDebianPackage } from '../../../test/support/debian.ts';
import { startEngineHarness } from './harness.ts';
import {
  compileOverlayProgram,
  compileProgram,
  GREETER_SOURCE,
  UNDECOMPILABLE_SOURCE,
  write6502Rom,
  writeMachO,
} from './programs.ts';

let harness;
let greeterAnalysis;
const reportedPhases = new Set();

beforeAll(async () => {
  harness = await startEngineHarness();
  const programFile = await compileProgram(harness.resolvePath('greeter'), GREETER_SOURCE);
  await execa('strip', ['--strip-symbol=hidden', programFile]);
  greeterAnalysis = await harness.analyze({ programFile, onProgress: ({ phase }) => reportedPhases.add(phase) });
});
afterAll(() => harness.close());

test('an analysis writes exactly the inventory, the database and the receipt', async () => {
  const { outputDir, receipt, functions } = greeterAnalysis;
  expect((await readdir(outputDir)).sort()).toEqual(['functions.ndjson', 'program.gzf', 'receipt.json']);
  expect(JSON.parse(await readFile(join(outputDir, 'receipt.json'), 'utf8'))).toEqual(receipt);
  expect(receipt).toMatchObject({ functionCount: functions.length, gaps: { timed_out: 0, failed: 0 } });
  expect([...reportedPhases]).toEqual(['analyzing', 'decompiling', 'saving', 'verifying']);
});

test('a function has its demangled name, C, disassembly, strings, callers and callees', () => {
  const [greet, sector] = [greeterAnalysis.findFunction('greet'), greeterAnalysis.findFunction('Disk::sector')];
  const strippedFunction = greeterAnalysis.functions.find((record) => record.address === greet.callees[0]);
  expect(sector).toMatchObject({ named: true, status: 'ok', callers: [strippedFunction.address], callees: [] });
  expect(sector.code).toContain('* 0x1337 + 7');
  expect(sector.signature).toMatch(/^int Disk::sector\(int \w+\)$/);
  expect(sector.disassembly).toMatch(new RegExp(`^${sector.address}  [^]*0x1337[^]*ret\\s*$`, 'i'));
  expect(strippedFunction).toMatchObject({
    name: `FUN_${strippedFunction.address}`,
    named: false,
    callers: [greet.address],
  });
  expect(strippedFunction.strings).toEqual(['hello, sector %d\n']);
  expect(strippedFunction.callees).toEqual([greeterAnalysis.findFunction('printf').address, sector.address]);
});

test("the result depends neither on the file's name nor on earlier analyses", async () => {
  await harness.analyze(await write6502Rom(harness.resolvePath('other-program')));
  const programFile = harness.resolvePath('-lib "ö".so.dll');
  await copyFile(harness.resolvePath('greeter'), programFile);
  const secondResult = await harness.analyze({ programFile });
  expect(secondResult.functions).toEqual(greeterAnalysis.functions);
  expect(secondResult.receipt.symbolDigest).toBe(greeterAnalysis.receipt.symbolDigest);
});

test('a function that fails or times out is marked, and the other functions are decompiled', async () => {
  // A relocatable object file, like a kernel module.
  const programFile = await compileProgram(harness.resolvePath('undecompilable.ko'), UNDECOMPILABLE_SOURCE, ['-c']);
  const { receipt, findFunction } = await harness.analyze({ programFile, limits: { functionTimeoutMs: 1000 } });
  expect(findFunction('slow_to_decompile')).toMatchObject({
    status: 'timed_out',
    code: null,
    error: expect.stringContaining('function_timeout'),
  });
  expect(findFunction('slow_to_decompile').callees).toEqual([findFunction('use').address]);
  expect(findFunction('too_long').code).toBeNull();
  expect(findFunction('before').code).toContain('+ 1');
  expect(findFunction('after').code).toContain('+ 2');
  expect(receipt.gaps.timed_out + receipt.gaps.failed).toBe(2);
});

test('functions at one offset of different overlays get different addresses', async () => {
  const { findFunction } = await harness.analyze({
    programFile: await compileOverlayProgram(harness.resolvePath('banks')),
  });
  const [first, second] = [findFunction('first_bank'), findFunction('second_bank')];
  expect(first.code).toContain('0x1111');
  expect(second.code).toContain('0x2222');
  expect([first.address, second.address].sort((a, b) => a.length - b.length)).toEqual([
    '00020000',
    expect.stringMatching(/^[0-9a-f]+0000000000020000$/),
  ]);
});

test('a PE file is recognized and analyzed', async () => {
  const programFile = harness.resolvePath('library');
  await copyFile(join(await fetchDebianPackage('libz-mingw-w64'), 'usr/x86_64-w64-mingw32/lib/zlib1.dll'), programFile);
  const { receipt, findFunction } = await harness.analyze({ programFile });
  expect(receipt).toMatchObject({ format: 'Portable Executable (PE)', language: 'x86:LE:64:default' });
  expect(findFunction('zlibVersion').strings).toEqual([expect.stringMatching(/^1\.\d+\.\d+$/)]);
});

test('a Mach-O file is recognized and analyzed', async () => {
  const { receipt, functions } = await harness.analyze({
    programFile: await writeMachO(harness.resolvePath('answer')),
  });
  expect(receipt.format).toBe('Mac OS X Mach-O');
  expect(functions).toMatchObject([{ address: '100000200', code: expect.stringContaining('return 0x2a;') }]);
});

test('a raw image is loaded with its language at its base address', async () => {
  const { receipt, functions } = await harness.analyze(await write6502Rom(harness.resolvePath('rom')));
  expect(receipt.language).toBe('6502:LE:16:default');
  expect(receipt.profileId).not.toBe(greeterAnalysis.receipt.profileId);
  expect(functions).toMatchObject([{ address: '0000ff00', code: expect.stringContaining('1234 = 0x2a;') }]);
});

test.each([
  // An AVR addresses its code in 16-bit words, and a segment's address is in bytes.
  ['avr8:LE:16:default', '8ae20895', '00000080'],
  ['PIC-18:LE:24:PIC-18', '2a0c', '00000100'],
])('a segment is loaded at its byte address in %s', async (language, machineCodeHex, functionAddress) => {
  const file = harness.resolvePath('segment');
  await writeFile(file, machineCodeHex, 'hex');
  const { functions } = await harness.analyze({
    segments: [{ file, address: '100' }],
    raw: { language, baseAddress: '0' },
  });
  expect(functions).toMatchObject([{ address: functionAddress, disassembly: expect.stringContaining('0x2a') }]);
});

test('invalid input is rejected with a specific error code and does not restart the JVM', async () => {
  const { programFile, raw } = await write6502Rom(harness.resolvePath('invalid'));
  const expectRejection = (request, code) =>
    expect(harness.analyze({ programFile, ...request })).rejects.toMatchObject({ code });
  await expectRejection({}, 'unloadable');
  await expectRejection({ raw: { ...raw, language: 'Z1:LE:22:relay' } }, 'unknown_language');
  await expectRejection({ raw: { ...raw, baseAddress: 'ff01' } }, 'bad_base_address');
  await expectRejection({ raw: { ...raw, baseAddress: 'top' } }, 'bad_base_address');
  await expectRejection({ raw, segments: [{ file: programFile, address: '10000' }] }, 'bad_segment_address');
  await writeFile(programFile, (await readFile(harness.resolvePath('greeter'))).subarray(0, 40));
  await expectRejection({}, 'unloadable');
  await writeFile(programFile, '');
  await expectRejection({}, 'unloadable');
  expect(harness.jvmProcesses).toHaveLength(1);
});

test('verification reopens the database and detects symbols that differ from the receipt', async () => {
  const { outputDir, receipt } = await harness.analyze(await write6502Rom(harness.resolvePath('verified')));
  expect(await harness.engine.verify(outputDir)).toEqual(receipt);

  const files = { ...receipt.files, 'program.gzf': greeterAnalysis.receipt.files['program.gzf'] };
  await copyFile(join(greeterAnalysis.outputDir, 'program.gzf'), join(outputDir, 'program.gzf'));
  await expect(harness.engine.verify(outputDir)).rejects.toThrow(/program.gzf does not match its hash/);
  await writeFile(join(outputDir, 'receipt.json'), JSON.stringify({ ...receipt, files }));
  await expect(harness.engine.verify(outputDir)).rejects.toThrow(/does not contain the symbols/);
});
