import { gzipSync } from 'node:zlib';
import { hashBlake3 } from '@firmstack/model';
import { expect, test } from 'vitest';
import { createTar } from './fixtures/disks-and-archives.ts';
import { createTree, extractInput } from './support/extraction.ts';
import { generateRandomBytes } from './support/sample-bytes.ts';

const splitIntoParts = (bytes) =>
  Object.fromEntries(
    [0, 1, 2].map((index) => [`update.tgz.00${index + 1}`, bytes.subarray(index * 4000, (index + 1) * 4000)]),
  );

test('numbered parts are joined, and a warning names a missing part', async () => {
  const parts = splitIntoParts(gzipSync(createTar(await createTree({ file: generateRandomBytes(10_000, 1) }))));
  const joined = await extractInput(createTar(await createTree(parts)));
  expect([joined.getEntry('update.tgz.joined/file').blake3, joined.warnings]).toEqual([
    hashBlake3(generateRandomBytes(10_000, 1)),
    [],
  ]);
  delete parts['update.tgz.002'];
  const { warnings } = await extractInput(createTar(await createTree(parts)));
  expect(warnings[0]).toMatchObject({ path: 'update.tgz.joined', message: 'Part 2 is missing.' });
});

test('numbered files that are each a complete stream are not joined', async () => {
  const tree = await createTree({ 'log.1': gzipSync('one'), 'log.2': gzipSync('two') });
  expect((await extractInput(createTar(tree))).paths.filter((path) => path.includes('joined'))).toEqual([]);
});
