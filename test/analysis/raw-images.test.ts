import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { openDatabase } from '@firmstack/database';
import { requestAnalysisUpgrades } from '@firmstack/domain/analyses';
import { hashBlake3 } from '@firmstack/model';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { runCommand, writeTree } from '../support/images.ts';
import { createTarUpload } from '../support/inputs.ts';
import { createScratchDir } from '../support/scratch.ts';
import { startStack } from '../support/stack.ts';

let stack;
beforeAll(async () => {
  stack = await startStack({ settings: { analysis_workers: 1 } });
});
afterAll(() => stack.stop());

const language = 'ARM:LE:32:v8T';
/** push {lr}; bl 0x08100000; pop {pc} */
const CALLER_CODE = Buffer.from('00b5fff0fdff00bd', 'hex');
/** movs r0, #42; bx lr */
const CALLEE_CODE = Buffer.from('2a207047', 'hex');

/** Encodes CALLER_CODE at 0x08000000 and CALLEE_CODE at 0x08100000. `format` is `-intel` or `-motorola`. */
async function encodeFirmware(format) {
  const cwd = writeTree(await createScratchDir(), { caller: CALLER_CODE, callee: CALLEE_CODE });
  const inputs = 'caller -binary -offset 0x08000000 callee -binary -offset 0x08100000'.split(' ');
  return runCommand('srec_cat', [...inputs, '-output', '-', format], { cwd });
}

async function wrapInZip(bytes) {
  const cwd = writeTree(await createScratchDir(), { 'release/firmware': bytes });
  runCommand('python3', ['-m', 'zipfile', '-c', 'out.zip', 'release'], { cwd });
  return readFileSync(join(cwd, 'out.zip'));
}

async function wrapInUImage(bytes) {
  const cwd = writeTree(await createScratchDir(), { payload: gzipSync(bytes) });
  runCommand('mkimage', ['-A', 'arm', '-T', 'kernel', '-C', 'gzip', '-d', 'payload', 'out'], { cwd });
  return readFileSync(join(cwd, 'out'));
}

/** Returns the import's only program, with the C of each function by address. */
async function getProgramWithCode(id) {
  const [program] = await stack.listItems('listPrograms', { id });
  const code = {};
  for (const { address } of await stack.listItems('listFunctions', { id: program.analysis_id })) {
    code[address] = (await stack.call('getFunction', { id: program.analysis_id, address })).code;
  }
  return { ...program, code };
}

const EXPECTED_CODE_BY_ADDRESS = {
  '08000000': expect.stringContaining('FUN_08100000()'),
  '08100000': expect.stringContaining('return 0x2a;'),
};

test.each([
  ['Intel HEX', () => encodeFirmware('-intel'), {}],
  ['Intel HEX with its own address as base_address', () => encodeFirmware('-intel'), { base_address: '0x08000000' }],
  ['S-records', () => encodeFirmware('-motorola'), {}],
  ['gzipped Intel HEX', async () => gzipSync(await encodeFirmware('-intel')), {}],
  ['Intel HEX alone in a zip', async () => wrapInZip(await encodeFirmware('-intel')), {}],
])('%s: every segment is analyzed at its own address', async (_name, createBytes, options) => {
  const bytes = await createBytes();
  const { id, warnings } = await stack.importFile({ name: 'firmware', bytes }, { language, ...options });
  expect(warnings).toEqual([]);
  const { path, blake3, code } = await getProgramWithCode(id);
  expect({ path, blake3, code }).toEqual({ path: '', blake3: hashBlake3(bytes), code: EXPECTED_CODE_BY_ADDRESS });
});

test.each([
  ['gzip', gzipSync],
  ['uImage', wrapInUImage],
])('the payload of a %s is decompressed and analyzed at base_address', async (_name, wrapPayload) => {
  const upload = { name: 'firmware', bytes: await wrapPayload(CALLEE_CODE) };
  const { id } = await stack.importFile(upload, { language, base_address: '0x4000' });
  expect((await getProgramWithCode(id)).code).toEqual({ '00004000': expect.stringContaining('return 0x2a;') });
});

test('a container with several files is rejected, and a HEX file in it can be chosen later', async () => {
  const hexFile = Buffer.concat([await encodeFirmware('-intel'), Buffer.from('\n')]);
  const upload = await createTarUpload({ 'app.hex': hexFile, 'notes.txt': 'text' });
  const { error } = await stack.waitForImport(await stack.uploadFile(upload, { language }), 'failed');
  expect(error).toMatchObject({ code: 'raw_image_is_container', message: expect.stringContaining('"app.hex"') });

  const { id } = await stack.importFile(upload);
  await stack.call('choosePrograms', { id, paths: ['app.hex'], language });
  await stack.waitForImport(id, 'completed');
  expect(await getProgramWithCode(id)).toMatchObject({
    path: 'app.hex',
    blake3: hashBlake3(hexFile),
    code: EXPECTED_CODE_BY_ADDRESS,
  });
});

test.each([
  ['raw_image_incomplete', (hexFile) => hexFile.subarray(0, -20), {}],
  ['bad_base_address', (hexFile) => hexFile, { base_address: '0x1000' }],
])('Intel HEX that cannot be loaded as requested fails with %s', async (code, modifyHexFile, options) => {
  const upload = { name: 'firmware', bytes: modifyHexFile(await encodeFirmware('-intel')) };
  const id = await stack.uploadFile(upload, { language, ...options });
  expect((await stack.waitForImport(id, 'failed')).error).toMatchObject({ code });
});

test('an upgrade from an older profile analyzes an S-record file as its decoded segments', async () => {
  const bytes = Buffer.concat([await encodeFirmware('-motorola'), Buffer.from('\n')]);
  const { id } = await stack.importFile({ name: 'firmware', bytes }, { language });
  const { analysis_id: olderAnalysisId } = await getProgramWithCode(id);
  await stack.query("update analyses set profile = 'an older profile' where id = $1", [olderAnalysisId]);
  await using db = openDatabase(stack.settings.database_url);
  await requestAnalysisUpgrades(db, [olderAnalysisId]);
  await stack.waitUntilIdle();
  const { analysis_id, code } = await getProgramWithCode(id);
  expect(analysis_id).not.toBe(olderAnalysisId);
  expect(code).toEqual(EXPECTED_CODE_BY_ADDRESS);
});
