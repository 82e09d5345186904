import { readdir } from 'node:fs/promises';
import { expect, onTestFinished, test } from 'vitest';
import { startS3 } from '../packages/archive/test/support/s3.ts';
import { canCreateHosts, createHost } from './support/hosts.ts';
import { compileTinyProgram, createTarUpload } from './support/inputs.ts';
import { startTestStack, waitUntil } from './support/stack.ts';

const WAIT_OPTIONS = { timeoutMs: 240_000 };

async function createReleaseUpload(returnValues) {
  const programs = await Promise.all(returnValues.map(async (value) => [`p${value}`, await compileTinyProgram(value)]));
  return createTarUpload(Object.fromEntries(programs));
}

test('analysis consumers on three hosts without a shared disk drain the queue across a network partition of one host', {
  timeout: 600_000,
}, async (context) => {
  context.skip(!canCreateHosts, 'This user cannot create network and mount namespaces.');
  const s3 = await startS3();
  onTestFinished(s3.stop);
  const stack = await startTestStack({ services: [], settings: { archive_url: s3.url, lease_duration: '6s' } });
  await Promise.all(['gateway', 'preparation'].map((name) => stack.startService(name, {}, { env: s3.env })));
  const hosts = await Promise.all([0, 1, 2].map((index) => createHost(index, stack.dataDir)));
  const consumers = await Promise.all(
    hosts.map(async (host) => {
      onTestFinished(host.remove);
      const settings = { analysis_workers: 1, workspace_bytes: '1GiB' };
      for (const key of ['database_url', 'amqp_url', 'archive_url'])
        settings[key] = await host.startRelay(stack.settings[key]);
      return stack.startService('analysis', settings, { env: s3.env, wrapper: host.wrapper });
    }),
  );
  expect(await readdir(`/proc/${consumers[0].pid}/root${stack.dataDir}`)).toEqual(['scratch']);
  const listAttempts = (host, outcome) =>
    stack.query('select subject from attempts where host = $1 and outcome = $2', [host.name, outcome]);

  const firstImportId = await stack.uploadFile(await createReleaseUpload([1, 2, 3, 4, 5, 6]));
  await waitUntil(async () => (await stack.call('getActivity')).execution.analysis.occupied === 3);
  await hosts[0].disconnect();
  await stack.waitForImport(firstImportId, 'completed', WAIT_OPTIONS);
  expect(await listAttempts(hosts[0], 'completed')).toEqual([]);
  expect(await stack.query("select from attempts where outcome = 'lost'")).toHaveLength(1);

  await hosts[0].reconnect();
  await Promise.all(consumers.slice(1).map((consumer) => consumer.stop()));
  const secondImportId = await stack.uploadFile(await createReleaseUpload([7, 8]));
  await stack.waitForImport(secondImportId, 'completed', WAIT_OPTIONS);
  expect(await listAttempts(hosts[0], 'completed')).toHaveLength(2);

  const programs = [
    ...(await stack.listItems('listPrograms', { id: firstImportId })),
    ...(await stack.listItems('listPrograms', { id: secondImportId })),
  ];
  for (const { path, analysis_id: id } of programs) {
    expect(String(await stack.downloadBytes('getSource', { id }))).toContain(`return ${path.slice(1)};`);
    expect(await stack.query("select from attempts where subject = $1 and outcome = 'completed'", [id])).toHaveLength(
      1,
    );
  }
  expect(programs).toHaveLength(8);

  await stack.client.fetch('deleteImport', { id: firstImportId });
  expect((await stack.call('collectGarbage')).freed_bytes).toBeGreaterThan(0);
  expect(await stack.call('checkArchive')).toMatchObject({ ok: true });
});
