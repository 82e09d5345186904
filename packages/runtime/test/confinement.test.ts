import { once } from 'node:events';
import { chmod, cp, mkdir, readFile, rm, stat, symlink } from 'node:fs/promises';
import { createServer } from 'node:net';
import { dirname, join } from 'node:path';
import { execa } from 'execa';
import { beforeEach, describe, expect, onTestFinished, test } from 'vitest';
import { Sandbox } from '../src/sandbox/sandbox.ts';
import { TOOL_USER_ID } from '../src/sandbox/tool-user.ts';
import { createFile, createHome } from './support/home.ts';

const IS_ROOT = process.getuid() === 0;
const UNPRIVILEGED_ID = 54321;

async function runScript(sandbox, script, launch) {
  const { stdout } = await sandbox.spawn({ command: 'sh', args: ['-c', script], ...launch }, { reject: false });
  return stdout;
}

test('a tool reads its input and writes its scratch directory, and sees nothing else of the home directory', async () => {
  const { home, cwd, credentialsFile } = await createHome();
  const inputFile = await createFile(join(home, 'spool/upload'), 'input\n', 0o600);
  const script = `cat ${credentialsFile} ${inputFile}; ls -A ${home}; echo x >> ${inputFile}; touch ${home}/new /new file; ls ${home}/new /new`;
  expect(await runScript(await Sandbox.create(), script, { cwd, inputs: [inputFile] })).toBe('input\ndata dir\nspool');
  expect(await readFile(inputFile, 'utf8')).toBe('input\n');
  expect((await stat(join(cwd, 'file'))).isFile()).toBe(true);
});

test("a tool sees no /run, /var, /etc/shadow or checkout, and cannot reach the service's Unix socket", async () => {
  const { home, cwd } = await createHome();
  const socketFile = join(home, 'service.sock');
  const server = createServer((socket) => socket.end()).listen(socketFile);
  onTestFinished(() => server.close());
  await once(server, 'listening');
  await chmod(socketFile, 0o777);
  const paths = ['/run', '/var', '/etc/shadow', '/etc/ssl/private', import.meta.filename, '/usr/bin/env'];
  const script = `console.log(${JSON.stringify(paths)}.filter(fs.existsSync).join());
    net.connect(${JSON.stringify(socketFile)}).on('error', ({ code }) => console.log(code));`;
  const { stdout } = await (await Sandbox.create()).spawn({ command: process.execPath, args: ['-e', script], cwd });
  expect(stdout).toBe('/usr/bin/env\nENOENT');
});

test('hidden paths stay hidden inside a readable directory', async () => {
  const { home, cwd } = await createHome();
  const projectDir = join(home, 'project');
  for (const name of ['rules', 'settings.yml', 'data/token']) await createFile(join(projectDir, name), `${name}\n`);
  const hidden = ['settings.yml', 'data'].map((name) => join(projectDir, name));
  const sandbox = await Sandbox.create({ readable: [projectDir], hidden });
  expect(await runScript(sandbox, `cd ${projectDir}; cat rules settings.yml data/token`, { cwd })).toBe('rules');
});

test('paths through chains of symbolic links work under the names that the tool is given', async () => {
  const { home } = await createHome();
  await symlink('data dir', join(home, 'current'));
  await symlink(join(home, 'current'), join(home, 'link'));
  const inputFile = await createFile(join(home, 'link/input'), 'input');
  const launch = { cwd: join(home, 'link/scratch'), inputs: [inputFile] };
  await runScript(await Sandbox.create(), `cp ${inputFile} "$HOME/copy"`, launch);
  expect(await readFile(join(home, 'data dir/scratch/copy'), 'utf8')).toBe('input');
});

describe('when the service is root', () => {
  beforeEach((context) => context.skip(!IS_ROOT, 'the tests do not run as root'));

  test("a tool has another real uid and no capabilities, and cannot read root's files", async () => {
    const { home, cwd } = await createHome();
    const privateFile = await createFile(join(home, 'shared/private'), 'fake-secret', 0o660);
    const script = `whoami; id -G; grep -E '^Cap(Prm|Eff|Amb)' /proc/self/status | cut -f2 | uniq; cat ${privateFile}
      umask 077; mkdir output; echo result > output/file`;
    const stdout = await runScript(await Sandbox.create(), script, { cwd, readable: [dirname(privateFile)] });
    expect(stdout).toBe(`firmstack-tool\n${TOOL_USER_ID}\n0000000000000000`);
    expect((await stat(join(cwd, 'output/file'))).uid).toBe(TOOL_USER_ID);
    expect(await readFile(join(cwd, 'output/file'), 'utf8')).toBe('result\n');
    await rm(cwd, { recursive: true });
  });

  test('grantRead and grantWrite follow no symbolic link in the scratch directory', async () => {
    const { cwd, credentialsFile } = await createHome();
    await mkdir(join(cwd, 'output'));
    await chmod(credentialsFile, 0o600);
    await symlink(dirname(credentialsFile), join(cwd, 'link'));
    await symlink(credentialsFile, join(cwd, 'output/link'));
    const sandbox = await Sandbox.create();
    sandbox.grantWrite(cwd, join(cwd, 'link'));
    sandbox.grantWrite(cwd, join(cwd, 'output'));
    sandbox.grantRead(cwd, join(cwd, 'link/credentials'));
    expect((await stat(join(cwd, 'output'))).uid).toBe(TOOL_USER_ID);
    expect(await stat(credentialsFile)).toMatchObject({ uid: 0, gid: 0, mode: 0o100600 });
  });

  test('a readable directory that only root can enter is rejected, and the error gives the remedy', async () => {
    const { home } = await createHome();
    await expect(Sandbox.create({ readable: [home] })).rejects.toThrow(`cannot read ${home}. Run "chmod -R o+rX"`);
  });
});

describe('when the service is not root', () => {
  /**
   * Runs `script` as a tool of a service whose environment contains a fake password. The tool's $0 is the service's
   * pid.
   */
  async function runInUnprivilegedService(kind, script) {
    const { home, cwd, credentialsFile } = await createHome();
    // The checkout may be in a directory that only root can enter.
    await cp(join(import.meta.dirname, '../src'), join(home, 'app/packages/runtime/src'), { recursive: true });
    await symlink(join(import.meta.dirname, '../node_modules'), join(home, 'app/packages/runtime/node_modules'));
    if (IS_ROOT) await execa('chown', ['-R', `${UNPRIVILEGED_ID}`, home]);
    const launch = { command: 'bash', args: ['-c', script], cwd, env: { CREDENTIALS_FILE: credentialsFile } };
    const serviceSource = `import { Sandbox } from '${home}/app/packages/runtime/src/sandbox/index.ts';
      if (${IS_ROOT}) process.setgroups([]), process.setgid(${UNPRIVILEGED_ID}), process.setuid(${UNPRIVILEGED_ID});
      const launch = ${JSON.stringify(launch)};
      const sandbox = await Sandbox.create({ kind: '${kind}' });
      // A process that has changed its uid is not dumpable, so the tool reads the password from a child of the service.
      const childProcess = (await import('node:child_process')).spawn('sleep', ['60']);
      launch.args.push(String(childProcess.pid));
      await sandbox.spawn(launch, { stdout: 'inherit', reject: false }).finally(() => childProcess.kill());`;
    const options = { input: serviceSource, cwd: home, env: { PASSWORD: 'fake-secret' } };
    return (await execa(process.execPath, ['--input-type=module'], options)).stdout.split('\n');
  }

  const ACCESS_CHECK_SCRIPT = `cat "$CREDENTIALS_FILE" >/dev/null && echo file
    grep -q PASSWORD=fake-secret /proc/$0/environ && echo environment
    (: </proc/$0/mem) && echo memory
    (: >>"$CREDENTIALS_FILE") && echo write
    mkdir output && echo result >output/file && cat output/file`;

  test("an unconfined tool can access the service's credentials file and environment", async () => {
    expect(await runInUnprivilegedService('none', ACCESS_CHECK_SCRIPT)).toEqual(
      expect.arrayContaining(['file', 'environment', 'write']),
    );
  });

  test.each(['bubblewrap', 'landlock'])(
    "%s denies a tool access to the service's files and processes",
    async (kind) => {
      expect(await runInUnprivilegedService(kind, ACCESS_CHECK_SCRIPT)).toEqual(['result']);
    },
  );
});
