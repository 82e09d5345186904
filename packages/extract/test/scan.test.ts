import { readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { MiB } from '@firmstack/model';
import { expect, test } from 'vitest';
import { createCpio, createSmallExtImage, createTar, createZipFile } from './fixtures/disks-and-archives.ts';
import { createTree, extractInput } from './support/extraction.ts';
import { generateRandomBytes } from './support/sample-bytes.ts';

test('an unrecognized upload has a warning, and an unrecognized archive member has none', async () => {
  const unknown = generateRandomBytes(4 * MiB, 1);
  expect(await extractInput(unknown)).toMatchObject({ paths: [], warnings: [{ code: 'unrecognised', path: '' }] });
  expect(await extractInput(createTar(await createTree({ unknown })))).toMatchObject({
    paths: ['unknown'],
    warnings: [],
  });
});

test('the path of a scan match in an archive member does not depend on its offset, even at a chunk boundary', async () => {
  const [kernel, rootFileSystem] = [
    gzipSync('kernel'),
    readFileSync(createSmallExtImage(await createTree({ 'etc/motd.gz': gzipSync('hi') }))),
  ];
  for (const headerBytes of [77, MiB - 1]) {
    const firmware = Buffer.concat([
      generateRandomBytes(headerBytes, 1),
      kernel,
      generateRandomBytes(13, 2),
      rootFileSystem,
    ]);
    const result = await extractInput(createTar(await createTree({ firmware })));
    expect(['firmware/gzip1/content', 'firmware/ext2-1/etc/motd.gz/content'].map(result.readText)).toEqual([
      'kernel',
      'hi',
    ]);
    expect(result.paths.filter((path) => path.split('/').length === 2)).toEqual(
      ['data1', 'data2', 'ext2-1', 'gzip1'].map((name) => `firmware/${name}`),
    );
  }
});

test.each([createTar, createCpio, (tree) => readFileSync(createZipFile(tree))])(
  'a truncated archive is one scan match, not one match per member (%#)',
  async (createArchive) => {
    const archive = createArchive(
      await createTree(
        Object.fromEntries([1, 2, 3, 4, 5].map((seed) => [`f${seed}`, generateRandomBytes(5000, seed)])),
      ),
    );
    const result = await extractInput(Buffer.concat([generateRandomBytes(100, 9), archive.subarray(0, 20_000)]));
    expect(result.entries.filter(({ format }) => format)).toMatchObject([{ status: 'truncated' }]);
  },
);
