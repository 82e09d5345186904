import { randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';

const RECORD_DEFAULTS = {
  size: 16,
  signature: 'void f(void)',
  code: 'return;',
  disassembly: '',
  callers: [],
  callees: [],
  strings: [],
};

/** Returns a program with a unique content hash. `records` is what its analysis will contain. */
export const createProgram = (records = [createFunctionRecord('00001000', 'main')]) => ({
  content: randomUUID(),
  records,
});

/** Returns a function record. Two records have the same instructions if they have the same `seed`. */
export function createFunctionRecord(address, name, { seed = 1, ...fields } = {}) {
  const instructions = Array.from({ length: 12 }, (_, index) => `XOR EAX,0x${(seed * 100 + index).toString(16)}`);
  const identity = {
    version: 1,
    instructions: instructions.join('\n'),
    entry: 0,
    references: [],
    pieces: [],
    captions: [],
  };
  return { address, name, named: true, status: 'ok', ...RECORD_DEFAULTS, ...fields, identity };
}

/** Returns the function records of one of the matcher's recorded Ghidra inventories. */
export function readRecordedInventory(name) {
  const text = readFileSync(new URL(`../../../compare/test/golden/${name}.ndjson`, import.meta.url), 'utf8');
  return text
    .trimEnd()
    .split('\n')
    .map((line) => ({ ...RECORD_DEFAULTS, ...JSON.parse(line) }));
}

export const stripSymbols = (records) =>
  records.map((record) => ({ ...record, name: `FUN_${record.address}`, named: false }));
