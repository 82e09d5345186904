import { chmod, mkdtemp, readdir, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';
import { waitUntil } from './stack.ts';

/** Returns the ids of the processes whose command line matches `pattern`. */
export async function findPidsByCommandLine(pattern) {
  const { stdout } = await execa('pgrep', ['-f', pattern], { reject: false });
  return stdout.split('\n').filter(Boolean).map(Number);
}

/** Returns the definition of an external tool that runs `script`, then writes one output file and its manifest. */
export const createShellTool = (script, options = {}) => ({
  command: [
    'sh',
    '-c',
    `${script}\nprintf done > output/result\necho '{"files":[{"path":"result","size":4}]}' > manifest.json`,
  ],
  version: '1',
  ...options,
});

/** Creates named gates. A process blocks at a gate until the test opens it, which lets a test observe concurrency. */
export async function createGates() {
  const dir = await mkdtemp(join(tmpdir(), 'firmstack-gates-'));
  await chmod(dir, 0o755);
  const waitScript = join(dir, 'wait-until-open');
  await writeFile(waitScript, `#!/bin/sh\nuntil [ -e "${dir}/$1.open" ]; do sleep 0.05; done\n`, { mode: 0o755 });
  const { stdout: ffprobePath } = await execa('which', ['ffprobe']);
  await writeFile(join(dir, 'ffprobe'), `#!/bin/sh\n${waitScript} media\nexec ${ffprobePath} "$@"\n`, { mode: 0o755 });

  const gates = {
    /** Returns the definition of an external tool that blocks at the gate `name`. */
    createTool: (name, options = {}) => createShellTool(`${waitScript} ${name}`, { readable: [dir], ...options }),
    /** The environment of a preparation consumer whose ffprobe calls block at the gate `media`. */
    env: { PATH: `${dir}:${process.env.PATH}`, FS_SANDBOX_READABLE: dir },
    /** Returns the number of processes that are blocked at the gate `name`. */
    async countBlocked(name) {
      const { stdout } = await execa('ps', ['-eo', 'pid=,ppid=,args=']);
      const rows = stdout.split('\n').map((line) => line.trim().split(/\s+/));
      const blockedRows = rows.filter((row) => row.slice(2).join(' ') === `/bin/sh ${waitScript} ${name}`);
      // The shell forks for each `sleep`, and the child has the same command line until it calls exec.
      return blockedRows.filter(([, parentPid]) => !blockedRows.some(([pid]) => pid === parentPid)).length;
    },
    /** Waits until exactly `processCount` processes are blocked at the gate `name`. */
    waitUntilBlocked: (name, processCount = 1) =>
      waitUntil(async () => (await gates.countBlocked(name)) === processCount, {
        describeCondition: () => `${processCount} blocked processes at the gate ${name}`,
      }),
    open: (name) => writeFile(join(dir, `${name}.open`), ''),
    async closeAll() {
      for (const name of await readdir(dir)) if (name.endsWith('.open')) await rm(join(dir, name));
    },
    remove: () => rm(dir, { recursive: true, force: true }),
  };
  return gates;
}
