import { globSync } from 'node:fs';
import { basename, join, relative } from 'node:path';
import { FirmstackError } from '@firmstack/model';
import { execa } from 'execa';
import { ROOT_DIR } from '../paths.ts';
import { printStatus } from '../terminal.ts';
import { startTestServers } from './test-servers.ts';

const BENCHMARK_DIR = join(ROOT_DIR, 'test', 'bench');

export const FAULT_INJECTION_SCRIPT = join(ROOT_DIR, 'test', 'faults', 'long.ts');

/** Returns the file of the benchmark `name`, or the files of all benchmarks if `name` is undefined. */
export function selectBenchmarkFiles(name: string | undefined): string[] {
  const names = globSync('*.ts', { cwd: BENCHMARK_DIR })
    .map((file) => basename(file, '.ts'))
    .sort();
  if (name !== undefined && !names.includes(name)) {
    throw new FirmstackError('not_found', `Unknown benchmark "${name}". Expected one of: ${names.join(', ')}.`);
  }
  return (name === undefined ? names : [name]).map((selectedName) => join(BENCHMARK_DIR, `${selectedName}.ts`));
}

/** Runs `files` sequentially with the test servers available. Returns true if all exit with code 0. */
export async function runScripts(files: string[], args: string[]): Promise<boolean> {
  await using _servers = process.env.FS_TEST_POSTGRES_URL ? undefined : await startTestServers();
  let haveAllSucceeded = true;
  for (const file of files) {
    printStatus(`Running ${relative(ROOT_DIR, file)}`);
    const { failed } = await execa(process.execPath, [file, ...args], {
      cwd: ROOT_DIR,
      stdio: 'inherit',
      reject: false,
    });
    if (failed) printStatus(`Failed: ${relative(ROOT_DIR, file)}`);
    haveAllSucceeded &&= !failed;
  }
  return haveAllSucceeded;
}
