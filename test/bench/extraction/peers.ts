// Runs the third-party tools that Firmstack is compared with.
import { mkdtempSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { measureDiskUsageSync } from '@firmstack/runtime/disk-usage';
import { execa } from 'execa';
import { runCommand } from '../../support/images.ts';
import { printResult } from '../support/runner.ts';

/** For each extractor, a function that returns its arguments. */
export const EXTRACTOR_ARGUMENT_BUILDERS = {
  unblob: (file, outputDir) => ['--extract-dir', outputDir, '--log', `${outputDir}.log`, file],
  binwalk: (file, outputDir) => ['--extract', '--matryoshka', '--quiet', '--directory', outputDir, file],
};

export const countFiles = (dir) => runCommand('find', [dir, '-type', 'f', '-printf', '.']).length;

/**
 * Times the extractor `name` on `file` and prints the result. If `timedOut` is true, `seconds` is a lower bound.
 * Returns undefined if `executable` does not exist.
 */
export async function timeExtractor(name, file, { executable, workingDir, timeoutMs }) {
  const outputDir = mkdtempSync(join(workingDir, `${name}-`));
  await execa('sync');
  const result = await execa(executable, EXTRACTOR_ARGUMENT_BUILDERS[name](file, outputDir), {
    cwd: workingDir,
    env: { PATH: `${process.env.PATH}:/usr/sbin:/sbin` },
    timeout: timeoutMs,
    killDescendants: true,
    killSignal: 'SIGKILL',
    reject: false,
    stdout: 'ignore',
  });
  const fileCount = countFiles(outputDir);
  rmSync(outputDir, { recursive: true, force: true, maxRetries: 5 });
  if (result.code === 'ENOENT') {
    printResult(name, `not found: pass its path with --${name}`);
    return undefined;
  }
  const seconds = result.durationMs / 1000;
  const outcome = result.timedOut ? ', timed out' : result.failed ? `, exit code ${result.exitCode}` : '';
  printResult(name, `${seconds.toFixed(2)} s, ${fileCount} files${outcome}`);
  return { seconds, fileCount, timedOut: result.timedOut };
}

/**
 * Backs up `files` in order to a new repository with restic's default compression, and returns the bytes that each one
 * adds. Returns undefined if `executable` does not exist.
 */
export async function measureResticGrowth(files, { executable, repositoryDir }) {
  const env = { RESTIC_PASSWORD: 'bench', RESTIC_REPOSITORY: repositoryDir };
  const initResult = await execa(executable, ['init'], { env, reject: false });
  if (initResult.code === 'ENOENT') return undefined;
  const totalBytes = [0];
  for (const file of files) {
    await execa(executable, ['backup', '--no-cache', file], { env });
    totalBytes.push(measureDiskUsageSync(repositoryDir));
  }
  return files.map((_, index) => totalBytes[index + 1] - totalBytes[index]);
}
