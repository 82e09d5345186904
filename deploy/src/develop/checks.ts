import { existsSync } from 'node:fs';
import { mkdtempDisposable, readFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';
import { ROOT_DIR } from '../paths.ts';
import { printStatus } from '../terminal.ts';
import { formatTestSummary, type TestOutcome } from './test-summary.ts';

type Command = [program: string, ...args: string[]];

const JAVA_FILE_GLOB = '**/*.java';
const CODE_DIRS = ['deploy', 'examples', 'packages', 'services', 'test'];

export const LINT_COMMANDS: Command[] = [
  ['biome', 'ci', ...(process.stderr.isTTY ? [] : ['--colors=off'])],
  ['prettier', '--check', JAVA_FILE_GLOB],
  ['depcruise', '--output-type=err-long', ...CODE_DIRS],
  ['knip', '--no-progress'],
  // Only for floating and misused promises. Biome's rules miss an async function that is passed as a void callback.
  ['oxlint'],
];

export const TYPECHECK_COMMANDS: Command[] = [['tsc'], ['tsc', '-p', 'packages/web']];

const FORMAT_COMMANDS: Command[] = [
  ['biome', 'check', '--write', '--linter-enabled=false'],
  ['prettier', '--write', '--list-different', JAVA_FILE_GLOB],
];

/** Returns true if the command exits with code 0. */
async function runCommand([program, ...args]: Command, env: Record<string, string> = {}): Promise<boolean> {
  const { failed } = await execa(program, args, {
    cwd: ROOT_DIR,
    env,
    preferLocal: true,
    stdio: 'inherit',
    reject: false,
  });
  return !failed;
}

function printFailures(commandLines: string[]): void {
  for (const commandLine of commandLines) printStatus(`Failed: ${commandLine}`);
}

/** Runs every command, also after a failure, and returns the command lines that failed. */
export async function runCommands(commands: Command[]): Promise<string[]> {
  const failedCommandLines: string[] = [];
  for (const command of commands) {
    printStatus(`Running ${command.join(' ')}`);
    if (!(await runCommand(command))) failedCommandLines.push(command.join(' '));
  }
  printFailures(failedCommandLines);
  return failedCommandLines;
}

export async function formatCode(): Promise<boolean> {
  return (await runCommands(FORMAT_COMMANDS)).length === 0;
}

/** Runs vitest and prints the summary, in which each of `failedChecks` counts as one failed test. */
async function runTests(vitestArgs: string[], failedChecks: string[] = []): Promise<boolean> {
  await using reportDir = await mkdtempDisposable(join(tmpdir(), 'firmstack-report-'));
  const reportFile = join(reportDir.path, 'outcomes.json');
  const reporterArgs = ['--reporter=default', `--reporter=${join(import.meta.dirname, 'outcome-reporter.ts')}`];
  const hasPassed = await runCommand(['vitest', 'run', ...reporterArgs, ...vitestArgs], {
    FS_TEST_REPORT_FILE: reportFile,
  });
  const outcomes: TestOutcome[] = existsSync(reportFile) ? JSON.parse(await readFile(reportFile, 'utf8')) : [];
  // vitest also fails outside any file, for example on an unhandled rejection or an error in the global setup.
  if (!hasPassed && outcomes.every(({ state }) => state !== 'failed'))
    outcomes.push({ name: 'vitest', state: 'failed' });

  printFailures(failedChecks);
  const checkOutcomes = failedChecks.map((name): TestOutcome => ({ name, state: 'failed' }));
  const { text, failedCount } = formatTestSummary([...outcomes, ...checkOutcomes]);
  process.stdout.write(text);
  return failedCount === 0;
}

export const runUnitTests = (vitestArgs: string[]) => runTests(['--project=unit', ...vitestArgs]);

/** Runs lint, the type checks and the tests. A failed step does not skip the later ones. */
export async function runAllChecks(vitestArgs: string[]): Promise<boolean> {
  return runTests(vitestArgs, await runCommands([...LINT_COMMANDS, ...TYPECHECK_COMMANDS]));
}
