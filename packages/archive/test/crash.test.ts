import { readdir, writeFile } from 'node:fs/promises';
import { hashBlake3, KiB } from '@firmstack/model';
import { expect, test } from 'vitest';
import { Archive } from '../src/index.ts';
import { openDirectoryStorage } from '../src/storage/directory.ts';
import { createRoot, generateRandomBytes, noop, useArchives } from './support/fixture.ts';

const createFixture = useArchives();
const CRASH_ERROR = new Error('crash');

/**
 * Creates an archive that simulates a process crash after `remainingSteps` steps. A step is a query, or the moment
 * before or after a storage change. Every later operation throws, including cleanup, and the transaction rolls back.
 */
async function createCrashingArchive(remainingSteps, { db, settings }) {
  const storage = await openDirectoryStorage(settings.archive_dir);
  const countStep = () => {
    if (--remainingSteps < 0) throw CRASH_ERROR;
  };
  const addCrashPoints =
    (changeStorage) =>
    async (...parameters) => {
      countStep();
      await changeStorage(...parameters);
      countStep();
    };
  const plugin = { transformQuery: ({ node }) => countStep() ?? node, transformResult: async ({ result }) => result };
  const archive = new Archive(db.withPlugin(plugin), {
    ...storage,
    put: addCrashPoints(storage.put),
    remove: addCrashPoints(storage.remove),
  });
  return { archive, hasCrashed: () => remainingSteps < 0 };
}

/** Runs `act` once with a crash at each step, and finally without a crash. Returns the number of steps. */
async function testCrashAtEachStep({ arrange, act, assert }) {
  const fixture = await createFixture();
  const { archive, getPath } = fixture;
  for (let stepCount = 0; ; stepCount++) {
    await arrange(fixture);
    const crashing = await createCrashingArchive(stepCount, fixture);
    const hasFinished = await act(crashing.archive).then(
      () => true,
      (error) => expect(error).toBe(CRASH_ERROR) && false,
    );

    const rebuilt = await fixture.openWithEmptyIndex();
    const rebuiltRoots = await rebuilt.archive.rebuild();
    expect(await rebuilt.archive.check()).toMatchObject({ ok: true });
    await rebuilt.close();
    expect(await archive.check()).toMatchObject({ ok: true });
    await assert({ hasFinished, rebuiltRoots, root: await archive.findRoot('import', 'a') });

    // Garbage collection succeeds after the crash, and removes everything that the crash left behind.
    await fixture.db.deleteFrom('archive_readers').execute();
    await writeFile(getPath('tmp/torn'), 'half a pack');
    await archive.deleteRoots([{ kind: 'import', id: 'a' }], noop);
    await archive.collectGarbage();
    expect(await Promise.all(['packs', 'roots', 'tmp'].map((name) => readdir(getPath(name))))).toEqual([[], [], []]);
    if (!crashing.hasCrashed()) return stepCount;
  }
}

const [oldBytes, newBytes] = [generateRandomBytes('old', 300 * KiB), generateRandomBytes('new', 300 * KiB)];
const [oldRoot, newRoot] = [oldBytes, newBytes].map((bytes) => createRoot('a', [hashBlake3(bytes)]));

test('a crash at any step of a commit leaves the old root or the new one', async () => {
  const stepCount = await testCrashAtEachStep({
    arrange: ({ storeBlobs }) => storeBlobs('a', oldBytes),
    async act(archive) {
      const writer = archive.createWriter();
      await writer.addBytes(newBytes);
      await writer.commit(newRoot, noop);
    },
    assert({ hasFinished, root, rebuiltRoots }) {
      expect(root).toEqual(hasFinished ? newRoot : oldRoot);
      expect(hasFinished ? [[newRoot]] : [[oldRoot], [newRoot]]).toContainEqual(rebuiltRoots);
    },
  });
  expect(stepCount).toBeGreaterThan(10);
});

test('a crash at any step of a deletion leaves the root either intact or permanently deleted', async () => {
  const stepCount = await testCrashAtEachStep({
    arrange: ({ storeBlobs }) => storeBlobs('a', oldBytes),
    act: (archive) => archive.deleteRoots([oldRoot], noop),
    assert({ hasFinished, root, rebuiltRoots }) {
      expect(root).toEqual(hasFinished ? undefined : oldRoot);
      if (hasFinished) expect(rebuiltRoots).toEqual([]);
    },
  });
  expect(stepCount).toBeGreaterThan(3);
});

test('a crash at any step of a garbage collection loses no data', async () => {
  const stepCount = await testCrashAtEachStep({
    async arrange({ storeBlobs }) {
      await storeBlobs('a', Buffer.from('a pack that is all garbage'));
      await storeBlobs('a', oldBytes, newBytes);
      await storeBlobs('a', newBytes);
    },
    act: (archive) => archive.collectGarbage(),
    assert: ({ root, rebuiltRoots }) => expect([root, rebuiltRoots]).toEqual([newRoot, [newRoot]]),
  });
  expect(stepCount).toBeGreaterThan(30);
});
