import { expect, test } from 'vitest';
import { createSevenZipScript } from '../fixtures/device-images.ts';
import { extractInput } from '../support/extraction.ts';
import {
  buildImage,
  createThreeFileTree,
  getActualEntries,
  getExpectedEntries,
  getThreeFileStatuses,
} from '../support/root-filesystem.ts';
import { generateCompressibleBytes, generateRandomBytes } from '../support/sample-bytes.ts';

const THREE_FILES = createThreeFileTree(100_000);

test('preserves modes, link targets and names that differ only in case', async () => {
  const tree = {
    'bin/tool': { data: generateCompressibleBytes(500), mode: 0o4750, uid: 0, gid: 0 },
    'a.png': { data: generateRandomBytes(9) },
    'A.png': { data: generateRandomBytes(10) },
    'caf\xc3\xa9 = x': { data: Buffer.alloc(0) },
    absolute: { target: '/etc/passwd' },
    dangling: { target: '../../nowhere' },
  };
  const result = await extractInput(await buildImage(tree, createSevenZipScript('')));
  expect(getActualEntries(result)).toMatchObject(getExpectedEntries(tree, { hasModeAndOwner: false }));
  expect(result.getEntry('bin/tool').mode).toBe(0o4750);
});

test('marks an encrypted member as locked and a corrupt member as damaged, and extracts the others', async () => {
  const partlyEncryptedScript = [
    createSevenZipScript('', 'a'),
    createSevenZipScript('-psecret', 'b'),
    createSevenZipScript('', 'c'),
  ].join('\n');
  expect(getThreeFileStatuses(await extractInput(await buildImage(THREE_FILES, partlyEncryptedScript)))).toEqual([
    'ok',
    'locked',
    'ok',
  ]);
  expect(
    (await extractInput(await buildImage(THREE_FILES, createSevenZipScript('-psecret -mhe')))).getEntry('').status,
  ).toBe('locked');

  const image = await buildImage(THREE_FILES, createSevenZipScript('-ms=off -mx1'));
  const result = await extractInput(image.fill('damage', image.length >> 1, (image.length >> 1) + 20));
  expect(getThreeFileStatuses(result)).toEqual(['ok', 'damaged', 'ok']);
  expect(result.readBytes('c').equals(THREE_FILES.c.data)).toBe(true);
});
