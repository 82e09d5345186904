import { hashBlake3, KiB } from '@firmstack/model';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { runCommand } from '../../../../test/support/images.ts';
import { extractInput } from '../support/extraction.ts';
import { contentSpecArbitrary, generateContent } from '../support/round-trip.ts';
import { flipByte, generateRandomBytes } from '../support/sample-bytes.ts';

describe.each([['gzip'], ['xz', '-1'], ['zstd'], ['bzip2', '-1'], ['lz4', '-B4'], ['lzop'], ['lzip', '-0']])(
  '%s',
  (command, ...options) => {
    const compress = (input) => runCommand(command, ['-c', ...options], { input });
    const text = Buffer.from(generateRandomBytes(600 * KiB, 1).toString('hex'));

    test('round-trips random data in one or more concatenated streams', async () => {
      for (const contentSpecs of await fc.sample(fc.array(contentSpecArbitrary, { minLength: 1, maxLength: 3 }), {
        seed: 1,
        numRuns: 3,
      })) {
        const parts = contentSpecs.map(generateContent);
        const result = await extractInput(Buffer.concat(parts.map(compress)));
        expect(result.getEntry('content')).toMatchObject({ status: 'ok', blake3: hashBlake3(Buffer.concat(parts)) });
      }
    });

    test('detects the end of the stream, keeps the output of a truncated stream, and detects a flipped byte', async () => {
      const compressed = compress(text);
      const withTrailer = await extractInput(Buffer.concat([compressed, Buffer.from('signature')]));
      expect([withTrailer.getEntry('content').blake3, withTrailer.readText('trailer/data1')]).toEqual([
        hashBlake3(text),
        'signature',
      ]);
      const truncated = await extractInput(compressed.subarray(0, compressed.length >> 1));
      expect([truncated.getEntry('').status, truncated.getEntry('content').status]).toEqual(['truncated', 'truncated']);
      expect(truncated.getEntry('content').blake3).toBe(
        hashBlake3(text.subarray(0, Math.max(200 * KiB, truncated.getEntry('content').size))),
      );
      expect((await extractInput(flipByte(compressed, compressed.length >> 1))).getEntry('').status).not.toBe('ok');
    });
  },
);
