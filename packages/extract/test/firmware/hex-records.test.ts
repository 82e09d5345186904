import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { extractInput } from '../support/extraction.ts';
import { expectParts } from '../support/firmware-parts.ts';
import { buildImage } from '../support/root-filesystem.ts';
import { generateRandomBytes } from '../support/sample-bytes.ts';

describe.for([
  ['intel-hex', '-intel'],
  ['srec', '-motorola'],
])('%s', ([format, formatFlag]) => {
  const buildRecordFile = (segments) =>
    buildImage(
      Object.fromEntries(segments.map(([, data], index) => [index, { data }])),
      `srec_cat ${segments.map(([address], index) => `root/${index} -binary -offset ${address}`).join(' ')} -o image ${formatFlag}`,
    );
  const DATA = generateRandomBytes(700);
  const buildRecordLines = async () => (await buildRecordFile([[0x8000000, DATA]])).toString().trimEnd().split('\n');

  test('round-trips data at a random address into a file named after the address', async () => {
    const property = fc.asyncProperty(
      fc.nat(0xfffe0000),
      fc.integer({ min: 1, max: 70_000 }),
      async (address, size) => {
        const result = await extractInput(await buildRecordFile([[address, generateRandomBytes(size)]]));
        const path = `0x${address.toString(16).padStart(8, '0')}`;
        expect([result.getEntry('').format, ...result.paths]).toEqual([format, path]);
        expectParts(result, { [path]: 'data' }, { data: { data: generateRandomBytes(size) } });
      },
    );
    await fc.assert(property, { seed: 4, numRuns: 8 });
  });

  test('fills a short unwritten range with 0xff, and starts a new file after a long one', async () => {
    const result = await extractInput(
      await buildRecordFile([
        [0, DATA],
        [3000, DATA],
        [0x1fff0000, DATA],
      ]),
    );
    expect(result.paths).toEqual(['0x00000000', '0x1fff0000']);
    expect(result.readBytes('0x00000000')).toEqual(Buffer.concat([DATA, Buffer.alloc(2300, 0xff), DATA]));
  });

  test('accepts variations in line endings, case, whitespace, encoding and comments', async () => {
    const lines = await buildRecordLines();
    const textsByVariant = {
      crlf: lines.join('\r\n'),
      cr: `${lines.join('\r')}\r`,
      'lower case': lines.join('\n').toLowerCase(),
      'blank lines and spaces': `\n\n  ${lines.join(' \t\n\n')}\n\n`,
      bom: `\ufeff${lines.join('\r\n')}\r\n`,
      'utf-16': Buffer.from(`\ufeff${lines.join('\r\n')}\r\n`, 'utf16le'),
      comments: `; built by hand\n# again\n${lines.join('\n')}\n`,
      'ctrl-z': `${lines.join('\r\n')}\r\n\x1a\x1a`,
      concatenated: [...lines, ...lines].join('\n'),
    };
    for (const [variant, text] of Object.entries(textsByVariant)) {
      const result = await extractInput(Buffer.from(text));
      expect([result.paths, result.warnings], variant).toEqual([['0x08000000'], []]);
      expect(result.readBytes('0x08000000'), variant).toEqual(DATA);
    }
  });

  test('reports the line number of a checksum mismatch, and marks a file without an end record as truncated', async () => {
    const lines = await buildRecordLines();
    const corruptLines = lines.with(
      4,
      lines[4].replace(/.(?=.{5}$)/, (digit) => (digit === '0' ? '1' : '0')),
    );
    const damaged = await extractInput(Buffer.from(corruptLines.join('\n')));
    expect(damaged.getEntry('0x08000000').status).toBe('damaged');
    expect(damaged.warnings[0].message).toContain('Line 5');
    expect((await extractInput(Buffer.from(lines.join('\n').slice(0, 900)))).getEntry('0x08000000').status).toBe(
      'truncated',
    );
  });
});
