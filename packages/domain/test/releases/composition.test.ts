import { randomUUID } from 'node:crypto';
import { beforeEach, describe, expect, test } from 'vitest';
import { listComposedReleases, resolveLayers } from '../../src/releases/composition.ts';
import { listReleases } from '../../src/releases/overview.ts';
import { createProductName, openComparisonFixture } from '../support/comparison-fixture.ts';

const fixture = await openComparisonFixture();
const { db } = fixture;
// Every test runs with another product that has the same versions.
await fixture.addImport({ product: 'other', version: '1.0' });
await fixture.addImport({ product: 'other', version: '1.1', partial: true });

let product;
beforeEach(() => {
  product = createProductName();
});

const addImport = async (version, options = {}) => (await fixture.addImport({ product, version, ...options })).id;
const resolveImportIds = async (reference) => (await resolveLayers(db, reference))?.map(({ id }) => id);
const resolveRelease = (version) => resolveImportIds(`${product}@${version}`);

describe('composition', () => {
  test('a full release does not inherit from the preceding release', async () => {
    await addImport('1.0');
    const fullId = await addImport('1.1');
    expect(await resolveRelease('1.1')).toEqual([fullId]);
  });

  test('full imports are ordered by name, not by upload order', async () => {
    const secondId = await addImport('1.0', { name: 'disk10.img' });
    const firstId = await addImport('1.0', { name: 'disk2.img' });
    expect(await resolveRelease('1.0')).toEqual([firstId, secondId]);
  });

  test('partial releases accumulate on the last full release', async () => {
    const ids = [
      await addImport('1.0'),
      await addImport('1.1', { partial: true }),
      await addImport('1.2', { partial: true }),
    ];
    expect(await resolveRelease('1.1')).toEqual(ids.slice(0, 2));
    expect(await resolveRelease('1.2')).toEqual(ids);
  });

  test('partial imports follow the full imports of their release, in upload order', async () => {
    const firstPartialId = await addImport('1.0', { name: 'z.tar', partial: true });
    const fullId = await addImport('1.0');
    const secondPartialId = await addImport('1.0', { name: 'a.tar', partial: true });
    expect(await resolveRelease('1.0')).toEqual([fullId, firstPartialId, secondPartialId]);
  });

  test('of duplicate uploads, only the extracted one is used', async () => {
    const content = randomUUID();
    await addImport('1.0', { content, unextractedState: 'failed' });
    const extractedId = await addImport('1.0', { content });
    await addImport('1.0', { content, unextractedState: 'queued' });
    expect(await resolveRelease('1.0')).toEqual([extractedId]);
  });

  test('releases are ordered by version number, and an import without a version is omitted', async () => {
    for (const version of ['1.10', null, '1.2', '1.9']) await addImport(version, { unextractedState: 'queued' });
    expect((await listComposedReleases(db, product)).map(({ version }) => version)).toEqual(['1.2', '1.9', '1.10']);
  });
});

describe('references', () => {
  test('the id of a full import resolves to that import alone', async () => {
    await addImport('1.0', { name: 'a.img' });
    const id = await addImport('1.0', { name: 'b.img' });
    expect(await resolveImportIds(id)).toEqual([id]);
  });

  test('the id of a partial import resolves to its release up to that import', async () => {
    const ids = [await addImport('1.0'), await addImport('1.1', { partial: true })];
    await addImport('1.1', { partial: true });
    expect(await resolveImportIds(ids[1])).toEqual(ids);
  });

  test('a product name may contain @', async () => {
    product = `${product}@home`;
    const id = await addImport('1.0');
    expect(await resolveRelease('1.0')).toEqual([id]);
  });

  test.for(['other@9.9', 'other', '00000000-0000-4000-8000-000000000000'])('%s is not found', async (reference) => {
    await expect(resolveLayers(db, reference)).rejects.toMatchObject({ code: 'not_found' });
  });

  test('a release is pending while an inherited import is being extracted', async () => {
    await addImport('1.0', { unextractedState: 'queued' });
    await addImport('1.1', { partial: true });
    expect(await resolveRelease('1.1')).toBeUndefined();
  });

  test('a release with a failed, unextracted import is not ready', async () => {
    await addImport('1.0');
    const failedId = await addImport('1.0', { unextractedState: 'failed' });
    await expect(resolveRelease('1.0')).rejects.toMatchObject({
      code: 'not_ready',
      message: expect.stringContaining(failedId),
    });
  });
});

test('the state of a listed release is derived from the extraction of its imports', async () => {
  await addImport('1.0');
  await addImport('1.1', { unextractedState: 'queued' });
  await addImport('1.2', { unextractedState: 'cancelled' });
  const { items } = await listReleases(db, { product, limit: 10 });
  expect(items.map(({ state }) => state)).toEqual(['ready', 'preparing', 'failed']);
});
