import { readFileSync } from 'node:fs';
import { hashBlake3, KiB, MiB } from '@firmstack/model';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { createExtImage, createFatImage } from '../../../../test/support/images.ts';
import { createSquashfsScript, createUbifsScript, FILE_SYSTEM_SCRIPTS } from '../fixtures/device-images.ts';
import { createTree, extractInput } from '../support/extraction.ts';
import {
  buildImage,
  createThreeFileTree,
  EDGE_CASE_TREE,
  expectTree,
  getActualEntries,
  getExpectedEntries,
  getThreeFileStatuses,
  rootTreeArbitrary,
} from '../support/root-filesystem.ts';
import { generateCompressibleBytes, generateRandomBytes, listNonBlankOffsets } from '../support/sample-bytes.ts';

const THREE_FILES = createThreeFileTree(200_000);

/** Asserts that each entry with the status `ok` matches the member of `tree` at its path. */
function expectOkEntriesToMatch(result, tree, formatOptions) {
  const expected = getExpectedEntries(tree, formatOptions);
  for (const [path, entry] of Object.entries(getActualEntries(result))) {
    if (entry.status === 'ok' && expected[path]) expect(entry, path).toMatchObject(expected[path]);
  }
}

describe.for(Object.keys(FILE_SYSTEM_SCRIPTS))('%s', (format) => {
  const { scripts, ...options } = FILE_SYSTEM_SCRIPTS[format];

  test('preserves devices, FIFOs, links, owners and non-UTF-8 names in every variant', async () => {
    for (const script of scripts) {
      const result = await extractInput(await buildImage(EDGE_CASE_TREE, script));
      expect(result.getEntry('').format).toBe(format);
      expectTree(result, EDGE_CASE_TREE, options);
    }
  });

  test('round-trips random trees', async () => {
    const property = fc.asyncProperty(rootTreeArbitrary, fc.constantFrom(...scripts), async (tree, script) => {
      expectTree(await extractInput(await buildImage(tree, script)), tree, options);
    });
    await fc.assert(property, { seed: 4, numRuns: Number(process.env.FS_TEST_RUNS ?? 6), endOnFailure: true });
  });

  test('finds two consecutive images at an unaligned offset after a vendor header', async () => {
    const image = await buildImage(EDGE_CASE_TREE, scripts[0]);
    const result = await extractInput(Buffer.concat([generateRandomBytes(333), image, image]));
    const [firstPrefix, secondPrefix] = [1, 2].map(
      (matchNumber) => `${format}${/\d$/.test(format) ? '-' : ''}${matchNumber}/`,
    );
    const getExpectedEntriesUnder = (prefix) =>
      getExpectedEntries(EDGE_CASE_TREE, { ...options, prefix: prefix + (options.prefix ?? '') });
    expect(getActualEntries(result)).toMatchObject({
      ...getExpectedEntriesUnder(firstPrefix),
      ...getExpectedEntriesUnder(secondPrefix),
    });
  });

  test('marks a truncated image as truncated, and every ok entry is correct', async () => {
    const image = await buildImage(EDGE_CASE_TREE, scripts[0]);
    const lastDataOffset = image.findLastIndex((byte) => byte !== 0 && byte !== 0xff);
    for (const fraction of [0.3, 0.6, 0.9]) {
      const result = await extractInput(image.subarray(0, Math.max(40_000, Math.floor(lastDataOffset * fraction)) | 1));
      expect(result.getEntry('').status, `truncated at ${fraction} of the data`).toBe('truncated');
      expectOkEntriesToMatch(result, EDGE_CASE_TREE, options);
    }
  });

  test('terminates on random mutations, with a warning for every entry that is not ok', async () => {
    const image = await buildImage(
      {
        ...EDGE_CASE_TREE,
        'bin/busybox': { data: generateCompressibleBytes(9000) },
        'var/sparse': { data: generateRandomBytes(9) },
      },
      scripts[0],
    );
    const nonBlankOffsets = listNonBlankOffsets(image);
    const mutationsArbitrary = fc.array(fc.tuple(fc.nat(nonBlankOffsets.length - 1), fc.nat(255)), {
      minLength: 1,
      maxLength: 30,
      size: 'max',
    });
    const property = fc.asyncProperty(mutationsArbitrary, async (mutations) => {
      const damaged = Buffer.from(image);
      for (const [index, byte] of mutations) damaged[nonBlankOffsets[index]] = byte;
      const result = await extractInput(damaged, { limits: { maxExpandedBytes: 2 ** 24 } });
      for (const { path, status } of result.entries) {
        if (status !== 'ok') expect(result.warnings.map((warning) => warning.path)).toContain(path);
      }
    });
    await fc.assert(property, { seed: 4, numRuns: Number(process.env.FS_TEST_RUNS ?? 10), endOnFailure: true });
  });
});

test.for([
  ['squashfs', createSquashfsScript('-no-fragments')],
  ['cramfs', FILE_SYSTEM_SCRIPTS.cramfs.scripts[0]],
  ['jffs2', FILE_SYSTEM_SCRIPTS.jffs2.scripts[0]],
  ['ubifs', createUbifsScript('-x zlib')],
])('a corrupt %s data block marks only its own file as damaged', async ([, script]) => {
  const image = await buildImage(THREE_FILES, script);
  const damageOffset = Math.floor(image.length * (script.includes('ubifs') ? 0.7 : 0.5));
  const result = await extractInput(image.fill('damage', damageOffset, damageOffset + 30));
  expect(getThreeFileStatuses(result).sort()).toEqual(['damaged', 'ok', 'ok']);
  expectOkEntriesToMatch(result, THREE_FILES);
});

test.for(['cramfs', 'romfs', 'jffs2', 'iso'])(
  '%s truncated within a file keeps the preceding files',
  async (format) => {
    const image = await buildImage(THREE_FILES, FILE_SYSTEM_SCRIPTS[format].scripts[0]);
    const result = await extractInput(image.subarray(0, Math.floor(image.length * 0.85)));
    expect(getThreeFileStatuses(result).sort()).toEqual(['ok', 'ok', 'truncated']);
  },
);

describe.each([
  ['ext', createExtImage],
  ['FAT', createFatImage],
])('a truncated %s image', (_name, createImage) => {
  test('keeps the complete files, marks the truncated file, and has a warning', async () => {
    const files = { one: generateRandomBytes(200 * KiB, 1), two: generateRandomBytes(200 * KiB, 2) };
    const tree = await createTree(files);
    const image = readFileSync(createImage(`${tree}.img`, tree));
    const [firstName, lastName] = Object.keys(files).sort((a, b) => image.indexOf(files[a]) - image.indexOf(files[b]));

    const truncatedInFreeSpace = await extractInput(image.subarray(0, image.length - MiB));
    expect(truncatedInFreeSpace.warnings).toMatchObject([{ code: 'truncated', path: '' }]);
    expect(truncatedInFreeSpace.getEntry(lastName)).toMatchObject({
      status: 'ok',
      blake3: hashBlake3(files[lastName]),
    });

    const truncatedInFile = await extractInput(image.subarray(0, image.indexOf(files[lastName]) + 5000));
    expect(truncatedInFile.getEntry(firstName)).toMatchObject({ status: 'ok', blake3: hashBlake3(files[firstName]) });
    expect(truncatedInFile.getEntry(lastName)).toMatchObject({
      status: 'truncated',
      blake3: hashBlake3(files[lastName].subarray(0, 5000)),
    });
    expect(truncatedInFile.warnings.map(({ path }) => path)).toEqual(['', lastName]);
  });
});
