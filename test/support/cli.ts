import { join } from 'node:path';
import { execa } from 'execa';

const CLI_MAIN_FILE = join(import.meta.dirname, '../../packages/cli/src/main.ts');

/** Returns a function that runs the CLI in `dir`, with the variables in `settings` and no inherited FS_* variable. */
export function createCliRunner(dir, settings = {}) {
  const inheritedVariables = Object.entries(process.env).filter(
    ([key]) => !/^(FS_|NO_COLOR|FORCE_COLOR|CI$)/.test(key),
  );
  const runProcess = (command, args, env = {}) =>
    execa(command, args, {
      cwd: dir,
      extendEnv: false,
      env: { ...Object.fromEntries(inheritedVariables), XDG_STATE_HOME: join(dir, '.state'), ...settings, ...env },
      stdin: 'ignore',
      reject: false,
    });
  const cli = (...args) => runProcess(process.execPath, [CLI_MAIN_FILE, ...args]);
  const shellVariables = { NODE: process.execPath, MAIN: CLI_MAIN_FILE };

  /** Runs a command with `--json` and returns its parsed output. Throws if the exit code is not 0. */
  cli.runJson = async (...args) => {
    const { exitCode, stdout, stderr } = await cli(...args, '--json');
    if (exitCode !== 0) throw new Error(`firmstack ${args.join(' ')} exited with ${exitCode}: ${stderr}`);
    return JSON.parse(stdout);
  };
  /** Runs the CLI in bash. `commandLine` contains its arguments and any pipes or redirections. */
  cli.runInShell = (commandLine) =>
    runProcess('bash', ['-o', 'pipefail', '-c', `"$NODE" "$MAIN" ${commandLine}`], shellVariables);
  /** Runs the CLI on a pseudoterminal of 120 columns and 40 rows. */
  cli.runInTerminal = (commandLine) =>
    runProcess('script', ['-qec', `stty cols 120 rows 40; "$NODE" "$MAIN" ${commandLine}`, '/dev/null'], {
      ...shellVariables,
      SHELL: '/bin/sh',
      TERM: 'xterm-256color',
    });
  return cli;
}
