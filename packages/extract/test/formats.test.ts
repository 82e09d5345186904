import { hashBlake3 } from '@firmstack/model';
import { describe, expect, test } from 'vitest';
import { FORMATS } from '../src/registry.ts';
import { PASSPHRASE } from './fixtures/disks-and-archives.ts';
import { extractInput } from './support/extraction.ts';
import { buildFixture, FORMAT_FIXTURES, HELLO_TEXT } from './support/format-fixtures.ts';
import { generateRandomBytes } from './support/sample-bytes.ts';

describe.each(FORMATS.map((format) => [format.name, format]))('%s', (name, format) => {
  test('its fixture is extracted at offset 0 and after an unknown header, and data lost by truncation has a warning', async () => {
    expect(FORMAT_FIXTURES).toHaveProperty([name]);
    const { status } = FORMAT_FIXTURES[name];
    const image = await buildFixture(FORMAT_FIXTURES[name]);
    const extractWithKey = (bytes) => extractInput(bytes, { luksKeys: [PASSPHRASE] });
    const findHelloEntry = ({ entries }) => entries.find((entry) => entry.blake3 === hashBlake3(HELLO_TEXT));

    const complete = await extractWithKey(image);
    expect(complete.getEntry('').format).toBeDefined();
    if (status) return expect(complete.getEntry('').status).toBe(status);
    expect(findHelloEntry(complete)).toMatchObject({ status: 'ok' });
    expect(complete.warnings).toEqual([]);

    if (format.isScannable)
      expect(findHelloEntry(await extractWithKey(Buffer.concat([generateRandomBytes(333, 1), image])))).toMatchObject({
        status: 'ok',
      });

    const truncated = await extractWithKey(image.subarray(0, image.length >> 1));
    if (!findHelloEntry(truncated)) expect(truncated.warnings).not.toEqual([]);
  });
});
