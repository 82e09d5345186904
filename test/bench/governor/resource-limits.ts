import { existsSync } from 'node:fs';
import { mkdir, readFile, rmdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { execa } from 'execa';
import { waitUntil } from '../../support/stack.ts';

/** Creates a memory cgroup (v1 or v2), which requires root. `wrapper` is a command prefix that runs a service in it. */
export async function createMemoryCgroup(limitBytes) {
  const cgroupV1Path = /^\d+:memory:(.*)$/m.exec(await readFile('/proc/self/cgroup', 'utf8'))?.[1];
  const [parentDir, limitFile, eventsFile] =
    cgroupV1Path === undefined
      ? ['/sys/fs/cgroup', 'memory.max', 'memory.events']
      : [join('/sys/fs/cgroup/memory', cgroupV1Path), 'memory.limit_in_bytes', 'memory.oom_control'];
  const dir = join(parentDir, `firmstack-bench-${process.pid}`);
  await mkdir(dir);
  await writeFile(join(dir, limitFile), String(limitBytes));
  const readCgroupFile = (name) => readFile(join(dir, name), 'utf8');
  return {
    wrapper: ['sh', '-c', 'echo $$ > "$0" && exec "$@"', join(dir, 'cgroup.procs')],
    readOomKillCount: async () => Number(/^oom_kill (\d+)/m.exec(await readCgroupFile(eventsFile))[1]),
    readPeakBytes: async () =>
      Number(await readCgroupFile(existsSync(join(dir, 'memory.peak')) ? 'memory.peak' : 'memory.max_usage_in_bytes')),
    async [Symbol.asyncDispose]() {
      await waitUntil(async () => (await readCgroupFile('cgroup.procs')) === '');
      await rmdir(dir);
    },
  };
}

export async function mountTmpfs(dir, sizeBytes) {
  await mkdir(dir);
  await execa('mount', ['-t', 'tmpfs', '-o', `size=${sizeBytes}`, 'tmpfs', dir]);
  return { dir, [Symbol.asyncDispose]: () => execa('umount', ['--lazy', dir]) };
}
