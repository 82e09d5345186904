import { chmodSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { createShellTool, findPidsByCommandLine } from '../support/gates.ts';
import { runCommand, writeTree } from '../support/images.ts';
import { createRandomUpload } from '../support/inputs.ts';
import { createScratchDir } from '../support/scratch.ts';
import { startStack, startTestStack } from '../support/stack.ts';

const PROCESS_MARKER = `ignores-sigterm-${crypto.randomUUID()}`;
/** Returns a tool that runs only `script`. Unlike `createShellTool`, it adds no output file and no manifest. */
const createScriptTool = (script) => ({ command: ['sh', '-c', script, 'sh'], version: '1' });
const createManifestCommand = (files) => `echo '${JSON.stringify({ files })}' > manifest.json`;

/** By tool name: the tool's settings, and a substring of the expected error message. */
const FAILING_TOOLS = {
  'no-manifest': [createScriptTool('true'), 'it wrote no manifest'],
  'missing-file': [
    createScriptTool(createManifestCommand([{ path: 'a', size: 0 }])),
    '"a" is in the manifest but not on the disk',
  ],
  'unlisted-file': [
    createScriptTool(`mkdir output/d; touch output/d/b; ${createManifestCommand([])}`),
    '"d/b" is on the disk but not in the manifest',
  ],
  'wrong-size': [
    createScriptTool(`echo > output/a; ${createManifestCommand([{ path: 'a', size: 9 }])}`),
    '"a" has 1 bytes, not 9',
  ],
  'symlink-file': [
    createScriptTool(`ln -s /etc/hostname output/a; ${createManifestCommand([{ path: 'a', size: 13 }])}`),
    '"a" is not a regular file',
  ],
  'symlink-output': [
    createScriptTool(`rmdir output; ln -s /etc output; ${createManifestCommand([])}`),
    'its output directory is missing',
  ],
  'malformed-manifest': [createScriptTool('echo "{" > manifest.json'), 'its manifest is malformed'],
  'oversized-manifest': [createScriptTool('truncate -s 33M manifest.json'), 'larger than 32 MiB'],
  'nonzero-exit': [createScriptTool('echo fatal error >&2; exit 3'), 'exited with 3. fatal error'],
  'over-quota-running': [createScriptTool('head -c 20M /dev/urandom > big; sleep 600'), 'Raise workspace_bytes'],
  'over-quota-at-exit': [createShellTool('head -c 20M /dev/urandom > big'), 'Raise workspace_bytes'],
  timeout: [
    {
      ...createScriptTool(`sh -c 'trap "" TERM; while sleep 1; do :; done' ${PROCESS_MARKER} & wait`),
      timeout: '500ms',
    },
    'exceeded its timeout',
  ],
};

let stack;
let defaultImportId;
beforeAll(async () => {
  const tools = {
    ...Object.fromEntries(Object.entries(FAILING_TOOLS).map(([name, [tool]]) => [name, tool])),
    audit: { command: ['node', join(import.meta.dirname, '../../examples/tools/audit.mjs')], version: '1' },
    echo: { ...createShellTool('cat "$0"; env'), settings: { depth: 3 } },
  };
  // Each of the two analysis slots gets a quarter of workspace_bytes, which leaves 16 MiB for the preparation slot.
  stack = await startStack({
    services: ['gateway', 'preparation'],
    settings: { tools, scheduling: 'static', workspace_bytes: '32MiB' },
  });
  defaultImportId = (await stack.importFile(createRandomUpload())).id;
});
afterAll(() => stack.stop());

const runJob = async (tool, input = defaultImportId) =>
  stack.waitForJob((await stack.call('submitJob', { tool, input })).id);

test('the example tool audits a tree, and its output is archived and reused', async () => {
  const privateKey = '-----BEGIN RSA PRIVATE KEY-----\nMIIB\n';
  const dir = writeTree(await createScratchDir(), { 'bin/su': 'x', 'etc/key.pem': privateKey, 'etc/open': 'y' });
  chmodSync(join(dir, 'bin/su'), 0o4755);
  chmodSync(join(dir, 'etc/open'), 0o666);
  const { id, snapshot } = await stack.importFile({
    name: 'root.tar',
    bytes: runCommand('tar', ['-c', '-C', dir, 'bin', 'etc']),
  });

  const job = await runJob('audit', id);
  expect(job).toMatchObject({ state: 'completed', reused: false, input: snapshot, import_id: id });
  const [report] = await stack.listItems('listJobFiles', { id: job.id });
  expect(JSON.parse(await stack.downloadBytes('getBlob', { blake3: report.blake3 }))).toEqual({
    setuid: ['bin/su'],
    world_writable: ['etc/open'],
    private_keys: ['etc/key.pem'],
  });
  expect(await runJob('audit', snapshot)).toMatchObject({ state: 'completed', reused: true, output: job.output });
});

test('a tool receives its settings and resource limits but no credentials, and its log is stored', async () => {
  const [{ log }] = await stack.listItems('listJobAttempts', { id: (await runJob('echo')).id });
  expect(JSON.parse(/^\{.*?\d\}(?=[A-Z])/.exec(log)[0])).toMatchObject({
    settings: { depth: 3 },
    cpus: navigator.hardwareConcurrency,
    scratch_bytes: 16 * 2 ** 20,
  });
  expect(log).not.toMatch(/postgres:|amqp:|FS_/);
});

test.each(Object.keys(FAILING_TOOLS))('the tool %s fails with its cause, and a retry runs it again', async (tool) => {
  const expectedJob = {
    state: 'failed',
    output: null,
    error: { message: expect.stringContaining(FAILING_TOOLS[tool][1]) },
  };
  const { id } = await runJob(tool);
  expect(await stack.call('getJob', { id })).toMatchObject(expectedJob);
  await stack.call('retryJob', { id });
  expect(await stack.waitForJob(id)).toMatchObject(expectedJob);
  expect(await stack.listItems('listJobAttempts', { id })).toHaveLength(2);
  await expect.poll(() => findPidsByCommandLine(`do :; done ${PROCESS_MARKER}`)).toEqual([]);
});

test("materialized input is limited to half a slot's scratch, for a job and for a re-extraction", async () => {
  const { id } = await stack.importFile(createRandomUpload(10 * 2 ** 20));
  expect((await runJob('audit', id)).error).toMatchObject({
    code: 'scratch_exceeded',
    message: expect.stringContaining('8 MiB'),
  });
  await stack.call('reextractImport', { id });
  expect((await stack.waitForImport(id)).error).toMatchObject({
    code: 'scratch_exceeded',
    message: expect.stringContaining('8 MiB'),
  });
});

test('an unknown tool or input is rejected at submission', async () => {
  await expect(runJob('constructor')).rejects.toMatchObject({ status: 400, code: 'unknown_tool' });
  await expect(runJob('audit', '0'.repeat(64))).rejects.toMatchObject({ status: 404 });
});

test('imports and jobs work with a umask of 077 and directories behind symbolic links', async () => {
  const homeDir = writeTree(await createScratchDir(), {
    '.aws/credentials': 'private-credential',
    'real data/.keep': '',
    'real scratch/.keep': '',
  });
  for (const name of ['data', 'scratch']) symlinkSync(`real ${name}`, join(homeDir, `${name} link`));
  const tools = {
    probe: createShellTool(`cat ${homeDir}/.aws/credentials; ls ${homeDir}/*data*/; cat ../input/blobs/*`),
  };
  const settings = { tools, data_dir: join(homeDir, 'data link'), scratch_dir: join(homeDir, 'scratch link') };
  const linkedStack = await startTestStack({ services: ['gateway'], settings });
  const wrapper = ['sh', '-c', 'umask 077 && exec "$@"', 'sh'];
  await linkedStack.startService('preparation', {}, { env: { HOME: homeDir }, wrapper });

  const { id, warnings } = await linkedStack.importFile({ name: 'a.gz', bytes: gzipSync('firmware contents') });
  expect(warnings).toEqual([]);
  await linkedStack.call('reextractImport', { id });
  await linkedStack.waitForImport(id, 'completed');
  const job = await linkedStack.waitForJob((await linkedStack.call('submitJob', { tool: 'probe', input: id })).id);
  const [{ log }] = await linkedStack.listItems('listJobAttempts', { id: job.id });
  expect([job.state, log]).toEqual(['completed', expect.stringContaining('firmware contents')]);
  expect(log).not.toMatch(/private-credential|archive|spool/);
});
