import { expect, test } from 'vitest';
import { createSquashfsScript } from '../fixtures/device-images.ts';
import { extractInput } from '../support/extraction.ts';
import { buildImage, createThreeFileTree, expectTree } from '../support/root-filesystem.ts';
import { generateRandomBytes } from '../support/sample-bytes.ts';

test('reports an image that is truncated before its tables and follows a vendor header', async () => {
  const image = await buildImage(createThreeFileTree(200_000), createSquashfsScript(''));
  const result = await extractInput(Buffer.concat([generateRandomBytes(100), image.subarray(0, 50_000)]));
  expect(result.getEntry('squashfs1').status).toBe('truncated');
});

test('reads an image with a vendor-specific magic and a directory of 1,200 files', async () => {
  const tree = Object.fromEntries(
    Array.from({ length: 1200 }, (_, index) => [`many/f${index}`, { data: Buffer.from(`${index}`) }]),
  );
  const image = await buildImage(tree, createSquashfsScript(''));
  expectTree(await extractInput(image.fill('shsq', 0, 4)), tree);
});
