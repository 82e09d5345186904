import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { createGates } from '../support/gates.ts';
import { createPictureUpload, createRandomUpload, createTarUpload } from '../support/inputs.ts';
import { startTestStack, waitUntil } from '../support/stack.ts';

test("an image that exceeds a static slot's scratch fails with an error naming workspace_bytes, and completes under the governor", async () => {
  const files = Array.from({ length: 5 }, (_, index) => [`${index}.log`, Buffer.alloc(8 << 20, `line ${index}\n`)]);
  const image = { name: 'logs.tar.gz', bytes: gzipSync((await createTarUpload(Object.fromEntries(files))).bytes) };
  const stack = await startTestStack({ services: ['gateway'], settings: { workspace_bytes: '64MiB' } });

  const staticConsumer = await stack.startService('preparation', { scheduling: 'static' });
  const { id, error } = await stack.waitForImport(await stack.uploadFile(image));
  expect(error).toMatchObject({ code: 'scratch_exceeded', message: expect.stringContaining('workspace_bytes') });
  await staticConsumer.stop();

  await stack.startService('preparation');
  await stack.call('retryImport', { id });
  expect(await stack.waitForImport(id)).toMatchObject({ state: 'completed', warnings: [] });
});

test('the governor pauses preparation at archive_reserve_bytes and reports the reason, and garbage collection still runs', async () => {
  const stack = await startTestStack({
    services: ['gateway', 'preparation'],
    settings: { archive_reserve_bytes: '1000TiB' },
  });
  const id = await stack.uploadFile(createRandomUpload());
  const { execution, tasks } = await stack.call('getActivity');
  expect(execution.preparation).toEqual({ slots: 0, occupied: 0, queued: 1, limited_by: 'archive' });
  expect(tasks).toMatchObject([{ id, waiting_for: 'disk_space' }]);
  expect(await stack.call('collectGarbage')).toMatchObject({ freed_bytes: 0 });

  await stack.startService('preparation', { archive_reserve_bytes: '1MiB' });
  await stack.waitForImport(id, 'completed');
});

test("consumers on one host share its scratch space, so a task waits for another consumer's task and reports the reason", async () => {
  const gates = await createGates();
  const settings = { preparation_workers: 1, workspace_bytes: '64MiB' };
  const stack = await startTestStack({ services: ['gateway'], settings });
  await Promise.all([1, 2].map(() => stack.startService('preparation', {}, { env: gates.env })));
  const createLargeUpload = () =>
    createTarUpload({ picture: createPictureUpload().bytes, filler: createRandomUpload(10 << 20).bytes });

  const firstImportId = await stack.uploadFile(await createLargeUpload(), { media: true });
  await gates.waitUntilBlocked('media');
  const secondImportId = await stack.uploadFile(await createLargeUpload());
  await waitUntil(
    async () => (await stack.call('getImport', { id: secondImportId })).progress?.phase === 'waiting_for_scratch',
  );
  await waitUntil(async () => (await stack.call('getActivity')).execution.preparation.limited_by === 'scratch');

  await gates.open('media');
  for (const id of [firstImportId, secondImportId]) await stack.waitForImport(id, 'completed');
  await gates.remove();
});
