import { existsSync } from 'node:fs';
import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { loadConfig } from '@firmstack/config';
import { execa } from 'execa';
import { expect, onTestFinished, test, vi } from 'vitest';
import { createScratchDir } from '../../test/support/scratch.ts';
import { startService } from '../../test/support/service.ts';
import { startTestStack } from '../../test/support/stack.ts';
import { diagnoseDependencies } from '../src/diagnose.ts';
import { setUpSandbox } from '../src/setup/sandbox.ts';

const SANDBOX_ERROR_PATTERN = /setting up uid map: Permission denied.*FS_SANDBOX=none/s;

/** Puts a mock bwrap on PATH that fails as on Ubuntu 24.04 until the mock apparmor_parser has loaded a profile. */
async function mockRestrictedHost({ sysctlValue = '1', parserExitCode = 0 } = {}) {
  const dir = await createScratchDir();
  const { stdout: realBwrapPath } = await execa('which', ['bwrap']);
  const scriptsByName = {
    bwrap: `[ -e ${dir}/loaded ] && exec ${realBwrapPath} "$@"; echo 'bwrap: setting up uid map: Permission denied' >&2; exit 1`,
    apparmor_parser: parserExitCode === 0 ? `cp "$2" ${dir}/loaded` : `exit ${parserExitCode}`,
    sudo: '[ "$1" = sh ] && exec "$@"; exit 0',
  };
  for (const [name, text] of Object.entries(scriptsByName)) {
    await writeFile(join(dir, name), `#!/bin/sh\n${text}\n`, { mode: 0o755 });
  }
  vi.stubEnv('PATH', `${dir}:${process.env.PATH}`);
  onTestFinished(() => vi.unstubAllEnvs());
  const paths = { restrictionFile: join(dir, 'restriction'), profileFile: join(dir, 'profile') };
  await writeFile(paths.restrictionFile, `${sysctlValue}\n`);
  return { paths, loadedProfileFile: join(dir, 'loaded') };
}

test('setup installs and loads an AppArmor profile where user namespaces need one', async () => {
  const { paths, loadedProfileFile } = await mockRestrictedHost();
  await setUpSandbox(loadConfig({}), paths);
  expect(await readFile(loadedProfileFile, 'utf8')).toMatch(/\/usr\/bin\/bwrap .*\n +userns,/);
});

test('an AppArmor profile that fails to load is removed, and the error names the install command and FS_SANDBOX', async () => {
  const { paths } = await mockRestrictedHost({ parserExitCode: 1 });
  const error = await setUpSandbox(loadConfig({}), paths).catch((error) => error);
  expect(error.message).toMatch(SANDBOX_ERROR_PATTERN);
  expect(error.message).toMatch(/sudo sh .*install-apparmor-profile\.sh/);
  expect(existsSync(paths.profileFile)).toBe(false);
});

test('if AppArmor is not the cause, setup installs nothing and fails unless sandbox is none', async () => {
  const { paths } = await mockRestrictedHost({ sysctlValue: '0' });
  await expect(setUpSandbox(loadConfig({}), paths)).rejects.toThrow(SANDBOX_ERROR_PATTERN);
  await setUpSandbox(loadConfig({ FS_SANDBOX: 'none' }), paths);
  expect(existsSync(paths.profileFile)).toBe(false);
});

test('doctor fails without confinement, and warns if sandbox is none', async () => {
  await mockRestrictedHost();
  const getSandboxFinding = async () => (await diagnoseDependencies()).find(({ name }) => name === 'Sandbox');
  expect(await getSandboxFinding()).toMatchObject({
    status: 'failed',
    detail: expect.stringMatching(SANDBOX_ERROR_PATTERN),
  });
  vi.stubEnv('FS_SANDBOX', 'none');
  expect(await getSandboxFinding()).toMatchObject({ status: 'warning' });
});

test('a consumer does not start without confinement unless sandbox is none', async () => {
  const stack = await startTestStack({ services: [] });
  await mockRestrictedHost();
  const consumer = startService('preparation', stack.settings);
  onTestFinished(() => consumer.stop('SIGKILL'));
  await expect(consumer.waitForLog('consuming')).rejects.toThrow(SANDBOX_ERROR_PATTERN);
  expect(await consumer.exited).toBe(1);
  expect((await stack.startService('preparation', { sandbox: 'none' })).isAlive).toBe(true);
});
