import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { encodeName } from '../src/index.ts';

test('ordinary names are unchanged', () => {
  for (const name of ['libc.so.6', 'résumé 日本語.txt', '100%', 'a%20b', 'system\\x2dfoo.slice']) {
    expect(encodeName(Buffer.from(name))).toBe(name);
  }
});

test('different byte sequences encode to different valid path components', async () => {
  const character = fc.constantFrom('%', 'F', 'E', '2', '5', '0', '\0', '/', '.', '\xff', '\xc3', '\xa9', 'a');
  const name = fc.array(character, { minLength: 1, maxLength: 7 }).map((characters) => characters.join(''));
  const rawNamesByEncoding = new Map();
  await fc.assert(
    fc.property(name, (rawName) => {
      const encoded = encodeName(Buffer.from(rawName, 'latin1'));
      expect(encoded).not.toMatch(/[\0/\ufffd]|^\.\.?$/);
      expect(rawNamesByEncoding.get(encoded) ?? rawName).toBe(rawName);
      rawNamesByEncoding.set(encoded, rawName);
    }),
    { seed: 1, numRuns: 20_000 },
  );
});
