import { hashBlake3, KiB, MiB } from '@firmstack/model';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { createContent, createImage, createRoot, generateRandomBytes, noop, useArchives } from './support/fixture.ts';

const createFixture = useArchives();

test('overlapping, repeated, nested and sparse contents are all read back without a rewrite', async () => {
  const fixture = await createFixture();
  const length = fc.oneof(fc.nat(200), fc.nat(20 * KiB), fc.nat(600 * KiB));
  const rangeArbitrary = fc.record({
    start: fc.oneof(fc.nat(MiB), fc.constantFrom(0, 4096)),
    length,
    holeLength: fc.constantFrom(0, 0, 9, 300_000),
  });
  const layoutsArbitrary = fc.array(fc.array(rangeArbitrary, { maxLength: 4 }), { maxLength: 10 });
  let runCount = 0;
  await fc.assert(
    fc.asyncProperty(layoutsArbitrary, async (layouts) => {
      const bytes = generateRandomBytes(runCount++, 2 * MiB).fill(0, 500_000, 520_000);
      const file = await fixture.createFile(bytes);
      const parts = layouts.map((ranges) => {
        const buffers = ranges.flatMap(({ start, length, holeLength }) => [
          bytes.subarray(start, start + length),
          Buffer.alloc(holeLength),
        ]);
        let size = 0;
        const extents = ranges.map(({ start, length, holeLength }) => {
          size += length + holeLength;
          return { offset: size - length - holeLength, length, file, fileOffset: start };
        });
        return { blake3: hashBlake3(Buffer.concat(buffers)), size, extents };
      });
      const contents = [createContent(file, bytes), ...parts, ...parts.slice(0, 2)];
      await fixture.storeImage(String(runCount), contents);
      for (const { blake3: hash } of contents) expect(hashBlake3(await fixture.archive.readToBuffer(hash))).toBe(hash);
    }),
    { seed: 3, numRuns: 25 },
  );
  // Verification would silently repair an incorrect recipe, but the repair writes a second pack.
  expect(await fixture.db.selectFrom('archive_packs').select('id').execute()).toHaveLength(runCount);
});

test('a container adds few bytes beyond its files, at any depth', async () => {
  const fixture = await createFixture();
  const innerImage = await createImage(fixture, [
    generateRandomBytes('a', MiB),
    generateRandomBytes('b', 100 * KiB),
    generateRandomBytes('c', 5),
  ]);
  const outerImage = await createImage(fixture, [generateRandomBytes('d', 200 * KiB), innerImage.bytes]);
  const innerOffset = outerImage.contents[2].extents[0].fileOffset;
  const nestedContents = innerImage.contents.map(({ size, extents }) =>
    createContent(outerImage.path, outerImage.bytes, innerOffset + extents[0].fileOffset, size),
  );
  await fixture.storeImage('nested', [...outerImage.contents, ...nestedContents]);
  expect(await fixture.archive.getAddedBytes('import', 'nested')).toBeLessThan(MiB + 310 * KiB);
  expect(hashBlake3(await fixture.archive.readToBuffer(outerImage.hash))).toBe(outerImage.hash);
});

test('files added before their container are stored once, without progress reports', async () => {
  const fixture = await createFixture();
  const image = await createImage(fixture, [
    generateRandomBytes('a', MiB),
    generateRandomBytes('b', 100 * KiB),
    generateRandomBytes('c', 600 * KiB),
  ]);
  const reportedTotals = [];
  const writer = fixture.archive.createWriter({
    onProgress: ({ phase, total }) => phase === 'saving' && reportedTotals.push(total),
  });
  for (const content of image.contents.slice(1).reverse()) writer.addInBackground([content]);
  await writer.addContents(image.contents);
  await writer.commit(createRoot('background', [image.hash]), noop);
  expect(new Set(reportedTotals)).toEqual(new Set([1]));
  expect(await fixture.archive.getAddedBytes('import', 'background')).toBeLessThan(MiB + 710 * KiB);
  expect(hashBlake3(await fixture.archive.readToBuffer(image.hash))).toBe(image.hash);
});

test('contents added in the background are verified, unless the writer aborts', async () => {
  const fixture = await createFixture();
  const bytes = generateRandomBytes('true', KiB);
  const validContent = createContent(await fixture.createFile(bytes), bytes);
  const writer = fixture.archive.createWriter();
  const commitValidContent = async () => {
    await writer.addContents([validContent]);
    await writer.commit(createRoot('background', [validContent.blake3]), noop);
  };
  writer.addInBackground([{ ...validContent, blake3: hashBlake3('false') }]);
  await expect(commitValidContent()).rejects.toMatchObject({ code: 'content_mismatch' });
  writer.addInBackground([{ ...validContent, blake3: hashBlake3('false') }]);
  await writer.abort();
  await commitValidContent();
  expect(await fixture.archive.getBlobSize(hashBlake3('false'))).toBeUndefined();
});

test('a second release adds its changed files and only a small part of its recipe and snapshot', async () => {
  const fixture = await createFixture();
  const files = Array.from({ length: 10_000 }, (_, index) => generateRandomBytes(index, 200));
  const [firstReleaseFiles, secondReleaseFiles] = [files, files.with(7000, generateRandomBytes('changed', 3000))];
  await fixture.storeImage('1', (await createImage(fixture, firstReleaseFiles)).contents);
  const image = await createImage(fixture, secondReleaseFiles);
  await fixture.storeImage('2', image.contents);
  // Without deduplication, the hashes in the recipe and the snapshot alone would take 640,000 bytes.
  expect(await fixture.archive.getAddedBytes('import', '2')).toBeLessThan(120 * KiB);
  const range = { start: 5 * MiB + 1, end: 9 * MiB + 77 };
  const rangeBytes = Buffer.concat(await Array.fromAsync(fixture.archive.read(image.hash, range)));
  expect(rangeBytes.equals(image.bytes.subarray(range.start, range.end))).toBe(true);
});

test('a recipe that does not reproduce its hash is replaced with plain chunks', async () => {
  const fixture = await createFixture();
  const [storedHash] = await fixture.storeBlobs('stored', generateRandomBytes('stored', 10 * KiB));
  const image = await createImage(fixture, [
    generateRandomBytes('a', MiB),
    generateRandomBytes('different bytes', 10 * KiB),
  ]);
  await fixture.storeImage('image', image.contents.with(2, { ...image.contents[2], blake3: storedHash }));
  expect(hashBlake3(await fixture.archive.readToBuffer(image.hash))).toBe(image.hash);
});

test('garbage collection keeps the parts that a recipe references', async () => {
  const fixture = await createFixture();
  const { archive } = fixture;
  const image = await createImage(fixture, [generateRandomBytes('a', MiB), generateRandomBytes('b', 10 * KiB)]);
  const snapshot = await fixture.storeImage('extracted', image.contents);
  await fixture.storeBlobs('original only', image.bytes);
  await archive.deleteRoots([{ kind: 'import', id: 'extracted' }], noop);
  await archive.collectGarbage();
  expect(await archive.getBlobSize(snapshot)).toBeUndefined();
  expect(hashBlake3(await archive.readToBuffer(image.hash))).toBe(image.hash);
});
