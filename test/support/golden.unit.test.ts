import { mkdtempDisposableSync, readFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterEach, expect, onTestFinished, test, vi } from 'vitest';
import { expectGolden } from './golden.ts';

const setUpdateMode = (isEnabled) => vi.stubEnv('FS_UPDATE_GOLDEN', isEnabled ? '1' : '');
afterEach(() => vi.unstubAllEnvs());

function createGoldenFile() {
  const directory = mkdtempDisposableSync(join(tmpdir(), 'golden-'));
  onTestFinished(() => directory.remove());
  const file = join(directory.path, 'example.golden');
  setUpdateMode(true);
  expectGolden(file, 2, { first: [1] });
  return file;
}

test.each([false, true])('rejects a changed output without a version increment (update mode: %s)', (isUpdateMode) => {
  const file = createGoldenFile();
  const recorded = readFileSync(file, 'utf8');
  setUpdateMode(isUpdateMode);
  expect(() => expectGolden(file, 2, { first: [2] })).toThrow('The output for first changed under version 2');
  expect(() => expectGolden(file, 1, { first: [2] })).toThrow('records a higher version');
  expect(readFileSync(file, 'utf8')).toBe(recorded);
});

test.each([
  ['a higher version', 3, { first: [2] }],
  ['an added input', 2, { first: [1], second: [2] }],
])('records %s only in update mode', (_name, version, outputs) => {
  const file = createGoldenFile();
  setUpdateMode(false);
  expect(() => expectGolden(file, version, outputs)).toThrow('records another version or other inputs');
  setUpdateMode(true);
  expectGolden(file, version, outputs);
  setUpdateMode(false);
  expect(() => expectGolden(file, version, outputs)).not.toThrow();
});
