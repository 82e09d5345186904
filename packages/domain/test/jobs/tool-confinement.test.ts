import { cp, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { Sandbox } from '@firmstack/runtime/sandbox';
import { expect, test, vi } from 'vitest';
import { createFile, createHome } from '../../../runtime/test/support/home.ts';
import { runExternalTool } from '../../src/jobs/execution/external-tool.ts';

const WRITE_MANIFEST_COMMAND = `echo '{"files":[]}' > manifest.json`;

/** Runs `command` as an external tool, and returns its output. */
async function runTool(command, { cwd, readable = [] }) {
  const inputDir = join(cwd, 'input');
  await createFile(join(inputDir, 'blobs/a'), 'blob\n', 0o600);
  let output = '';
  const limits = { scratchQuotaBytes: 2 ** 20, cpuCount: 1, signal: new AbortController().signal };
  const runOptions = {
    sandbox: await Sandbox.create(),
    dir: cwd,
    inputDir,
    ...limits,
    onLog: (tail) => (output = tail),
  };
  await runExternalTool({ command, version: '1', settings: {}, readable, timeout: 60_000 }, runOptions);
  return output;
}

test('a private script in a home directory runs with an interpreter from that directory, and cannot read other files in it', async () => {
  const { home, cwd, credentialsFile } = await createHome();
  await cp('/bin/sh', join(home, 'prefix/bin/own-shell'), { dereference: true });
  await createFile(join(home, 'prefix/lib/library.sh'), 'echo library');
  await createFile(join(home, 'sibling'), 'secret');
  vi.stubEnv('PATH', `${home}/prefix/bin:${process.env.PATH}`);
  const script = `#!/usr/bin/env own-shell
    . ${home}/prefix/lib/library.sh
    cat ../input/blobs/a ${credentialsFile} ${home}/sibling 2>/dev/null
    rmdir output && mkdir output && ${WRITE_MANIFEST_COMMAND}`;
  const scriptFile = await createFile(join(home, 'my tool'), script, 0o700);
  expect(await runTool([scriptFile], { cwd })).toBe('library\nblob\n');
  expect(await stat(scriptFile)).toMatchObject({ mode: 0o100700, gid: process.getgid() });
});

test("a tool's readable paths are visible to it", async () => {
  const { home, cwd } = await createHome();
  await createFile(join(home, 'rules/a.yar'), 'rule');
  const command = ['sh', '-c', `cat ${home}/rules/a.yar && ${WRITE_MANIFEST_COMMAND}`];
  expect(await runTool(command, { cwd, readable: [join(home, 'rules')] })).toBe('rule');
});

test("naming /etc/shadow in a command does not expose the host's file", async () => {
  const { cwd } = await createHome();
  const command = ['sh', '-c', `test -e "$0" || echo absent; ${WRITE_MANIFEST_COMMAND}`, '/etc/shadow'];
  expect(await runTool(command, { cwd })).toBe('absent\n');
});
