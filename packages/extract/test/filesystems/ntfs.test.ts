import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { hashBlake3, KiB } from '@firmstack/model';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { runCommand } from '../../../../test/support/images.ts';
import { createScratchDir } from '../../../../test/support/scratch.ts';
import { createNtfsImage } from '../fixtures/disks-and-archives.ts';
import { extractInput } from '../support/extraction.ts';
import { contentSpecArbitrary, generateContent, portableNameArbitrary } from '../support/round-trip.ts';
import { generateRandomBytes } from '../support/sample-bytes.ts';

test.each([[[]], [['-C']], [['-c', '512']]])('round-trips random files with the mkntfs options %j', async (options) => {
  const membersArbitrary = fc.uniqueArray(fc.tuple(portableNameArbitrary, contentSpecArbitrary), {
    selector: ([name]) => name.toLowerCase(),
    minLength: 6,
  });
  const [sample] = await fc.sample(membersArbitrary, { seed: options.length, numRuns: 1 });
  const files = Object.fromEntries(sample.map(([name, contentSpec]) => [name, generateContent(contentSpec)]));
  files.text = readFileSync(import.meta.filename);
  const result = await extractInput(createNtfsImage(join(await createScratchDir(), 'image'), files, ...options));
  expect(result.warnings).toEqual([]);
  expect(result.paths).toEqual(Object.keys(files).sort());
  for (const [name, bytes] of Object.entries(files)) expect(result.getEntry(name).blake3).toBe(hashBlake3(bytes));
  expect(result.getContent('text').extents[0].file === result.request.file).toBe(!options.includes('-C'));
});

test('lists an alternate data stream as file:stream', async () => {
  const image = createNtfsImage(join(await createScratchDir(), 'image'), { file: 'main' });
  writeFileSync(`${image}.stream`, 'alternate');
  runCommand('ntfscp', ['-N', 'note', image, `${image}.stream`, 'file']);
  expect(['file', 'file:note'].map((await extractInput(image)).readText)).toEqual(['main', 'alternate']);
});

test('reads bytes after the valid data length as zeros', async () => {
  const data = generateRandomBytes(4096, 1);
  const expected = Buffer.concat([data.subarray(0, 1000)], data.length);
  const image = readFileSync(createNtfsImage(join(await createScratchDir(), 'image'), { file: data }));
  // The attribute header has three consecutive fields: allocated size, data size and valid data length.
  const sizes = Buffer.from(BigUint64Array.of(4096n, 4096n, 4096n).buffer);
  image.writeUInt32LE(1000, image.indexOf(sizes, image.indexOf('file', 16 * KiB + 64 * KiB, 'utf16le')) + 16);
  expect((await extractInput(image)).readBytes('file')).toEqual(expected);
});
