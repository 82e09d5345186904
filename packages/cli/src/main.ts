import { getErrorCode } from '@firmstack/model/errors';
import rootPackageJson from '../../../package.json' with { type: 'json' };
import { createCommand } from './command.ts';
import { backupCommand, restoreCommand } from './commands/backup.ts';
import { codeCommand } from './commands/code.ts';
import { diffCommand } from './commands/diff.ts';
import { getCommand } from './commands/get.ts';
import { importCommand } from './commands/import.ts';
import { cancelCommand, reextractCommand, retryCommand, rmCommand } from './commands/import-actions.ts';
import { lsCommand } from './commands/ls.ts';
import { checkCommand, gcCommand } from './commands/maintenance.ts';
import { searchCommand } from './commands/search.ts';
import { doctorCommand, upCommand } from './commands/stack.ts';
import { statusCommand } from './commands/status.ts';
import { reportError } from './errors.ts';
import { EXIT_CODES } from './exit-codes.ts';

const HELP_FOOTER = `
Examples:
  firmstack up
  firmstack diff old.img new.img --code
  firmstack import card.img --product pinball --version 1.2 --wait

Specify an import by its id, by its file name, or as product@version.`;

const program = createCommand('firmstack')
  .description('Archives firmware releases and reports the files and functions that changed.')
  .version(rootPackageJson.version)
  .enablePositionalOptions()
  .configureHelp({ subcommandTerm: (subcommand) => subcommand.name() })
  .addHelpText('after', HELP_FOOTER);

for (const subcommand of [
  upCommand,
  importCommand,
  statusCommand,
  lsCommand,
  getCommand,
  codeCommand,
  diffCommand,
  searchCommand,
  retryCommand,
  reextractCommand,
  cancelCommand,
  rmCommand,
  checkCommand,
  gcCommand,
  backupCommand,
  restoreCommand,
  doctorCommand,
]) {
  program.addCommand(subcommand);
}

program.hook('preAction', (_program, actionCommand) => {
  // `up` handles output errors itself, because it must stop its servers before it exits.
  if (actionCommand.name() === upCommand.name()) return;
  process.stdout.on('error', (error) => {
    if (getErrorCode(error) !== 'EPIPE') reportError(error, { json: false });
    process.exit(process.exitCode ?? EXIT_CODES.success);
  });
  // A closed standard error loses only progress and warnings, so the command continues.
  process.stderr.on('error', () => {});
});

await program.parseAsync().catch((error) => reportError(error, { json: process.argv.includes('--json') }));
