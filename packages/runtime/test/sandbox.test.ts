import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { execa } from 'execa';
import { describe, expect, test } from 'vitest';
import { createScratchDir } from '../../../test/support/scratch.ts';
import { Sandbox } from '../src/sandbox/sandbox.ts';

const isRunning = async (marker) => !(await execa('pgrep', ['-f', marker], { reject: false })).failed;
const buildSigtermIgnoringCommand = (marker) =>
  `sh -c 'trap "" TERM; echo started; while sleep 1; do :; done' ${marker} &`;

describe.each(['bubblewrap', 'none'])('sandbox: %s', async (kind) => {
  const sandbox = await Sandbox.create({ kind });

  test('aborting kills the process group, including children that ignore SIGTERM', async () => {
    const [marker, controller] = [randomUUID(), new AbortController()];
    const args = ['-c', `${buildSigtermIgnoringCommand(marker)} wait`];
    const tool = sandbox.spawn({ command: 'sh', args, cwd: await createScratchDir(), signal: controller.signal });
    await once(tool.stdout, 'data');
    controller.abort();
    await expect(tool).rejects.toMatchObject({ isCanceled: true });
    await expect.poll(() => isRunning(marker)).toBe(false);
  });

  test('background processes are killed when the tool exits', async () => {
    const marker = randomUUID();
    await sandbox.spawn({
      command: 'sh',
      args: ['-c', buildSigtermIgnoringCommand(marker)],
      cwd: await createScratchDir(),
    });
    await expect.poll(() => isRunning(marker)).toBe(false);
  });

  test('a tool is killed when its parent process is killed', async () => {
    const marker = randomUUID();
    const launch = {
      command: 'sh',
      args: ['-c', `${buildSigtermIgnoringCommand(marker)} wait`],
      cwd: await createScratchDir(),
    };
    const input = `import { Sandbox } from '${new URL('../src/sandbox/index.ts', import.meta.url)}';
      await (await Sandbox.create({ kind: '${kind}' })).spawn(${JSON.stringify(launch)}, { stdout: 'inherit' });`;
    const parent = execa(process.execPath, ['--input-type=module'], { input, reject: false });
    await once(parent.stdout, 'data');
    expect(await isRunning(marker)).toBe(true);
    parent.kill('SIGKILL');
    await expect.poll(() => isRunning(marker)).toBe(false);
  });

  test("a tool does not inherit the service's environment", async () => {
    const { stdout } = await sandbox.spawn({ command: 'env', args: [], cwd: await createScratchDir() });
    expect(stdout).toContain('PATH=');
    expect(stdout).not.toContain('VITEST');
  });
});
