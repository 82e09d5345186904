import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { MATCHER_VERSION } from '@firmstack/model';
import { test } from 'vitest';
import { expectGolden } from '../../../test/support/golden.ts';
import { compareRecords, getRecordSignature } from './records.ts';

const GOLDEN_DIRECTORY = join(import.meta.dirname, 'golden');

/** Each inventory contains the compared fields of Ghidra 10.3's output for a program in packages/ghidra/test/golden. */
function readRecords(name) {
  const inventoryText = readFileSync(join(GOLDEN_DIRECTORY, `${name}.ndjson`), 'utf8');
  return inventoryText
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line));
}

const stripSymbol = (record) => ({ ...record, name: `FUN_${record.address}`, named: false });

test("the matcher's output changes only with MATCHER_VERSION", async () => {
  const [x86Old, x86New, armOld, armNew] = ['x86-64-1', 'x86-64-2', 'arm-1', 'arm-2'].map(readRecords);
  const recordPairs = {
    'x86-64': [x86Old, x86New],
    'x86-64, stripped': [x86Old.map(stripSymbol), x86New.map(stripSymbol)],
    'x86-64, stripped to unstripped': [x86New.map(stripSymbol), x86Old],
    'arm, stripped': [armOld, armNew],
  };
  const outputs = {};
  for (const [name, [from, to]] of Object.entries(recordPairs)) {
    const [pairs, signatures] = [await compareRecords(from, to), to.map(getRecordSignature)];
    // One line for each value keeps the golden file's diff short.
    outputs[name] = [...pairs, ...signatures].map((value) => JSON.stringify(value).replaceAll('"', "'"));
  }
  expectGolden(join(GOLDEN_DIRECTORY, 'matcher.golden'), MATCHER_VERSION, outputs);
});
