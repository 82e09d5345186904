import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { extractInput } from '../support/extraction.ts';
import { buildImage, createThreeFileTree, getActualEntries, getExpectedEntries } from '../support/root-filesystem.ts';

const THREE_FILES = createThreeFileTree(100_000);

test('round-trips random files in the GNU and BSD formats', async () => {
  const treeArbitrary = fc.dictionary(
    fc.stringMatching(/^[a-z][a-z \xe9]{0,30}[a-z]$/),
    fc.uint8Array().map((bytes) => ({ data: Buffer.from(bytes) })),
    { minKeys: 1 },
  );
  const property = fc.asyncProperty(
    treeArbitrary,
    fc.constantFrom('ar rc', 'bsdtar --format arbsd -cf'),
    async (tree, archiveCommand) => {
      const result = await extractInput(await buildImage(tree, `cd root; ${archiveCommand} ../image *`));
      expect(result.paths).toHaveLength(Object.keys(tree).length);
      expect(getActualEntries(result)).toMatchObject(getExpectedEntries(tree));
    },
  );
  await fc.assert(property, { seed: 4, numRuns: 10 });
});

test('extracts the control and data archives of a Debian package', async () => {
  const control = 'Package: t\nVersion: 1\nArchitecture: all\nMaintainer: t\nDescription: t\n';
  const image = await buildImage(
    { ...THREE_FILES, 'DEBIAN/control': { data: Buffer.from(control) } },
    'chmod 755 root/DEBIAN; dpkg-deb -Zgzip -b root image',
  );
  const result = await extractInput(image);
  expect(result.getEntry('').format).toBe('deb');
  expect(result.readText('control.tar.gz/control')).toBe(control);
  expect(getActualEntries(result)).toMatchObject(getExpectedEntries(THREE_FILES, { prefix: 'data.tar.gz/' }));
});
