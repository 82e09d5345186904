import { expect, test } from 'vitest';
import { createRar5 } from '../fixtures/synthetic-images.ts';
import { extractInput } from '../support/extraction.ts';
import {
  buildImage,
  createThreeFileTree,
  getActualEntries,
  getExpectedEntries,
  getThreeFileStatuses,
} from '../support/root-filesystem.ts';
import { generateRandomBytes } from '../support/sample-bytes.ts';

const THREE_FILES = createThreeFileTree(100_000);

test('an encrypted, corrupt or truncated member does not affect the other members', async () => {
  const image = createRar5(THREE_FILES);
  const bsdtarOutput = await buildImage({ 't.rar': { data: image } }, 'bsdtar -xOf root/t.rar b > image');
  expect(bsdtarOutput.equals(THREE_FILES.b.data)).toBe(true);
  expect(getActualEntries(await extractInput(Buffer.concat([generateRandomBytes(9), image])))).toMatchObject(
    getExpectedEntries(THREE_FILES, { prefix: 'rar1/' }),
  );
  expect(
    getThreeFileStatuses(
      await extractInput(createRar5({ ...THREE_FILES, b: { ...THREE_FILES.b, isEncrypted: true } })),
    ),
  ).toEqual(['ok', 'locked', 'ok']);
  expect(getThreeFileStatuses(await extractInput(image.subarray(0, 250_000)))).toEqual(['ok', 'ok', 'truncated']);
  expect(getThreeFileStatuses(await extractInput(image.fill(0, 150_000, 150_010)))).toEqual(['ok', 'damaged', 'ok']);
});
