import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { isAddress, normalizeAddress, parseAddress } from '../src/addresses.ts';

test.each([
  ['0x00401A2F', '401a2f'],
  ['0XFF', 'ff'],
  ['1000', '1000'],
  ['0x0', '0'],
  ['0000', '0'],
])('normalizeAddress(%s) is %s', (address, expected) => {
  expect(normalizeAddress(address)).toBe(expected);
});

test('every spelling of a 64-bit address normalizes to the same digits, which parse to its value', async () => {
  const values = fc.bigInt({ min: 0n, max: 2n ** 64n - 1n });
  const property = fc.property(values, fc.constantFrom('', '0x'), fc.nat(20), (value, prefix, width) => {
    const spelling = prefix + value.toString(16).toUpperCase().padStart(width, '0');
    expect(isAddress(spelling)).toBe(true);
    expect(normalizeAddress(spelling)).toBe(value.toString(16));
    expect(parseAddress(normalizeAddress(spelling))).toBe(value);
  });
  await fc.assert(property, { seed: 1, numRuns: 500 });
});

test.each(['', '0x', 'main', '-1', ' 10', '10\n', '0x0x1'])('isAddress rejects %j', (text) => {
  expect(isAddress(text)).toBe(false);
});
