import { FirmstackError } from '@firmstack/model';
import { execa } from 'execa';
import { printStatus, quoteShellArgument } from '../terminal.ts';

/** Returns the command with which a user runs `scriptArgs`, a shell script and its arguments, as root. */
export const formatRootCommand = (scriptArgs: string[]) => `sudo sh ${scriptArgs.map(quoteShellArgument).join(' ')}`;

/** Prints `description`, then runs the script directly or through sudo. Errors include the command for the user. */
export async function runScriptAsRoot(description: string, scriptArgs: string[]): Promise<void> {
  printStatus(description);
  const remedy = `Run this command, and then retry:\n\n  ${formatRootCommand(scriptArgs)}\n`;
  const isRoot = process.getuid?.() === 0;
  if (!isRoot && !(await canUseSudo()))
    throw new FirmstackError('missing_dependency', `This step requires root. ${remedy}`);
  const [program, ...args] = isRoot ? (['sh'] as const) : (['sudo', 'sh'] as const);
  await execa(program, [...args, ...scriptArgs], { stdio: ['inherit', 2, 2] }).catch((cause) => {
    const message = `${scriptArgs[0]} failed with exit code ${cause.exitCode}. Fix the error above. ${remedy}`;
    throw new FirmstackError('install_failed', message, { cause });
  });
}

/** Allows sudo to prompt for a password only if standard input is a terminal. */
async function canUseSudo(): Promise<boolean> {
  const args = process.stdin.isTTY ? ['true'] : ['--non-interactive', 'true'];
  return !(await execa('sudo', args, { stdin: 'inherit', reject: false })).failed;
}
