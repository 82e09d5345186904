import { existsSync } from 'node:fs';
import { copyFile } from 'node:fs/promises';
import { join } from 'node:path';
import { hashBlake3 } from '@firmstack/model';
import { onTestFinished, test } from 'vitest';
import { expectGolden, isGoldenUpdate } from '../../../test/support/golden.ts';
import { ADAPTER_VERSION, findGhidra } from '../src/index.ts';
import { startEngineHarness } from './harness.ts';

const GOLDEN_DIRECTORY = join(import.meta.dirname, 'golden');
const RAW_IMAGE_BY_INPUT = {
  'x86-64-1.elf': undefined,
  'x86-64-2.elf': undefined,
  'arm-1.elf': undefined,
  'arm-2.elf': undefined,
  'cortex-m.bin': { language: 'ARM:LE:32:Cortex', baseAddress: '8000000' },
};

const hashJson = (value) => hashBlake3(JSON.stringify(value)).slice(0, 12);

/** The decompiler's statement order and variable numbering can differ between runs. Its set of tokens is stable. */
const listTokens = (code) => [...new Set(code?.replace(/Var\d+/g, 'Var').match(/\w+|\S/g))].sort();

function summarizeFunction({ code, identity, ...record }) {
  const hashes = `record ${hashJson(record)} identity ${hashJson(identity)} code ${hashJson(listTokens(code))}`;
  return `${record.address} ${record.name}: ${hashes}`;
}

test("the adapter's output changes only with ADAPTER_VERSION", async (context) => {
  const { version } = findGhidra();
  const goldenFile = join(GOLDEN_DIRECTORY, `ghidra-${version}.golden`);
  context.skip(!existsSync(goldenFile) && !isGoldenUpdate(), `No golden output is recorded for Ghidra ${version}.`);
  const harness = await startEngineHarness();
  onTestFinished(() => harness.close());

  const outputs = {};
  for (const [name, raw] of Object.entries(RAW_IMAGE_BY_INPUT)) {
    await copyFile(join(GOLDEN_DIRECTORY, name), harness.resolvePath(name));
    const { receipt, functions } = await harness.analyze({ programFile: harness.resolvePath(name), raw });
    // `files` varies with the timestamps in the database. `profileId` and `sourceDigest` identify the build, not its
    // output.
    const { files: _files, profileId: _profileId, sourceDigest: _sourceDigest, ...summary } = receipt;
    outputs[name] = { ...summary, functions: functions.map(summarizeFunction) };
  }
  expectGolden(goldenFile, ADAPTER_VERSION, outputs);
});
