import { globSync } from 'node:fs';
import { mkdir, mkdtemp, readFile, rm, symlink, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { getCacheDir } from '@firmstack/ghidra';
import { execa } from 'execa';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { compileTinyProgram, createTarUpload } from './support/inputs.ts';

const ROOT_DIR = join(import.meta.dirname, '..');
const POLL_OPTIONS = { timeout: 200_000, interval: 200 };
const TEST_TIMEOUT_MS = 400_000;

let dir;

// The installed copy goes into a temporary cache directory, which links to the downloads in the real one.
beforeAll(async () => {
  dir = await mkdtemp(join(tmpdir(), 'firmstack packaging '));
  await mkdir(join(dir, 'cache/firmstack'), { recursive: true });
  for (const sharedDir of globSync(join(getCacheDir(), '{ghidra,jdk,python,node,pnpm}'))) {
    await symlink(sharedDir, join(dir, 'cache/firmstack', basename(sharedDir)));
  }
});
afterAll(() => rm(dir, { recursive: true, force: true }));

/** Installs `packageSpec` with npm. Returns functions that run `firmstack up` and other commands from that install. */
async function installPackage(name, packageSpec) {
  const prefix = join(dir, name);
  await execa('npm', ['install', '--global', '--prefix', prefix, '--no-audit', packageSpec], { cwd: dir });
  const inheritedEnv = Object.entries(process.env).filter(([key]) => !/^(FS_|NODE_ENV|VITEST)/.test(key));
  const env = { ...Object.fromEntries(inheritedEnv), XDG_CACHE_HOME: join(dir, 'cache'), XDG_STATE_HOME: prefix };
  const runCli = (args, options = {}) =>
    execa(join(prefix, 'bin/firmstack'), args, { cwd: prefix, extendEnv: false, env, ...options });

  function startStack(settings = {}, args = []) {
    const stackProcess = runCli(['up', ...args], {
      env: { ...env, FS_PORT: '0', FS_ANALYSIS_WORKERS: '1', ...settings },
      all: true,
      reject: false,
      forceKillAfterDelay: false,
    });
    onTestFinished(() => void stackProcess.kill('SIGKILL'));
    return stackProcess;
  }
  return { runCli, startStack };
}

/** Resolves with the gateway's address and the output up to the end of the ready message. */
function waitUntilReady(stackProcess) {
  return new Promise((resolve, reject) => {
    let output = '';
    stackProcess.all.on('data', (chunk) => {
      output += chunk;
      const address = (/ready at (\S+).*Ctrl-C/s.exec(output) ?? /^{"ready":true,"url":"(.*)"}$/m.exec(output))?.[1];
      if (address) resolve({ address, output });
    });
    void stackProcess.then(() => reject(new Error(`firmstack up exited:\n${output}`)));
  });
}

/** Imports a program and checks its decompiled code. The CLI finds the gateway through the data directory. */
async function importAndDecompile(runCli) {
  const { name, bytes } = await createTarUpload({ 'bin/game': await compileTinyProgram(0x1234) });
  await writeFile(join(dir, name), bytes);
  const [{ id }] = JSON.parse((await runCli(['import', join(dir, name), '--wait', '--json'])).stdout).items;
  expect((await runCli(['code', id, 'game', 'answer'])).stdout).toContain('return 0x1234;');
  return id;
}

/** Returns the pid and command line of every descendant of `pid`. */
async function listDescendants(pid) {
  const { stdout } = await execa('ps', ['-eww', '-o', 'pid=,ppid=,args='], { lines: true });
  const rows = stdout.map((line) => /(\d+) +(\d+) (.*)/.exec(line).slice(1));
  const collectDescendants = (parentPid) =>
    rows
      .filter((row) => row[1] === parentPid)
      .flatMap(([childPid, , command]) => [{ pid: childPid, command }, ...collectDescendants(childPid)]);
  return collectDescendants(String(pid));
}

/** Returns the `processes` that are still running. A zombie has an empty command line, so it is excluded. */
async function filterRunningProcesses(processes) {
  const commands = await Promise.all(processes.map(({ pid }) => readFile(`/proc/${pid}/cmdline`).catch(() => '')));
  return processes.filter((_, index) => commands[index].length > 0);
}

test('the tarball installs and analyzes an image, and Ctrl-C stops every process', {
  timeout: TEST_TIMEOUT_MS,
}, async () => {
  const { stdout: tarball } = await execa('npm', ['pack', '--loglevel=error', ROOT_DIR], { cwd: dir });
  const { runCli, startStack } = await installPackage('from tarball', join(dir, tarball));
  const stackProcess = startStack();
  const { address, output } = await waitUntilReady(stackProcess);
  await importAndDecompile(runCli);
  const installedPackages = globSync('cache/firmstack/app/*/node_modules/{.pnpm,vitest}', { cwd: dir });
  expect(
    installedPackages.map((path) => basename(path)),
    'devDependencies are omitted',
  ).toEqual(['.pnpm']);
  expect(await (await fetch(address)).text()).toMatch(/<script type="module"[^>]* src="\/assets\//);

  const [, managementUrl, user, passwordFile] = /RabbitMQ +(\S+), as (\S+) with the password in (.*)/.exec(output);
  const { password } = JSON.parse(await readFile(passwordFile, 'utf8'));
  const headers = { authorization: `Basic ${btoa(`${user}:${password}`)}` };
  expect((await fetch(`${managementUrl}/api/overview`, { headers })).status).toBe(200);

  expect(await startStack()).toMatchObject({ exitCode: 1, all: expect.stringContaining('already running') });
  const portConflict = await startStack({ FS_DATA_DIR: 'other', FS_PORT: new URL(address).port });
  expect(portConflict).toMatchObject({ exitCode: 1, all: expect.stringContaining('another FS_PORT') });

  const processes = await listDescendants(stackProcess.pid);
  stackProcess.kill('SIGINT');
  const result = await stackProcess;
  expect(result.exitCode).toBe(0);
  expect(result.all).not.toContain(password);
  await expect.poll(() => filterRunningProcesses(processes), POLL_OPTIONS).toEqual([]);
});

test('a git URL installs and analyzes an image, and the stack recovers from crashes', {
  timeout: TEST_TIMEOUT_MS,
}, async () => {
  // Commits the working tree, including uncommitted changes, to a temporary repository.
  const repositoryDir = join(dir, 'repository');
  await execa('git', ['init', '--bare', repositoryDir]);
  const runGit = (...args) =>
    execa('git', ['--git-dir', repositoryDir, '--work-tree', '.', ...args], { cwd: ROOT_DIR });
  await runGit('add', '--all');
  await runGit('-c', 'user.name=test', '-c', 'user.email=test@localhost', 'commit', '--no-gpg-sign', '--message=test');
  const { runCli, startStack } = await installPackage('from git', `git+${pathToFileURL(repositoryDir)}`);
  const stackProcess = startStack();
  await waitUntilReady(stackProcess);

  const preparationProcess = (await listDescendants(stackProcess.pid)).find(({ command }) =>
    command.endsWith('preparation/src/main.ts'),
  );
  process.kill(Number(preparationProcess.pid), 'SIGKILL');
  const id = await importAndDecompile(runCli);

  const processes = await listDescendants(stackProcess.pid);
  expect(processes.map(({ command }) => command).join('\n')).toMatch(/^(?=.*postgres -D)(?=.*beam)(?=.*bin\/java)/s);
  stackProcess.kill('SIGKILL');
  await expect.poll(() => filterRunningProcesses(processes), POLL_OPTIONS).toEqual([]);

  const restartedStack = await waitUntilReady(startStack({}, ['--json']));
  expect(await (await fetch(`${restartedStack.address}/api/imports/${id}`)).json()).toMatchObject({
    state: 'completed',
  });
});
