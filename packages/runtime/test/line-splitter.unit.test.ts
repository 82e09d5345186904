import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { LineSplitter } from '../src/line-splitter.ts';

test('lines end only at line feeds, wherever the chunk boundaries are', async () => {
  const textArbitrary = fc.string({ unit: fc.constantFrom('a', 'é', '\n', '\r', '\u2028', '\u2029'), maxLength: 40 });
  const property = fc.property(textArbitrary, fc.integer({ min: 1, max: 9 }), (input, chunkBytes) => {
    const bytes = Buffer.from(input);
    const splitter = new LineSplitter();
    const lines = [];
    for (let offset = 0; offset < bytes.length; offset += chunkBytes) {
      lines.push(...splitter.splitChunk(bytes.subarray(offset, offset + chunkBytes)));
    }
    expect([...lines, splitter.remainder].map(String)).toEqual(input.split('\n'));
  });
  await fc.assert(property, { seed: 1, numRuns: 300 });
});
