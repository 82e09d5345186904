import { Command, InvalidArgumentError, Option } from '@commander-js/extra-typings';
import { escapeForTerminal } from './terminal.ts';

const createCommonOption = <Flags extends string>(flags: Flags, description: string) =>
  new Option(flags, description).helpGroup('Common options:');

/** Returns a command with the common options, which are accepted both before and after the subcommand name. */
export function createCommand(name: string) {
  return new Command(name)
    .addOption(createCommonOption('--json', 'print the result as JSON'))
    .addOption(createCommonOption('--url <url>', "the gateway URL (default: FS_URL, else the local stack's)"))
    .addOption(createCommonOption('--token <token>', "the access token (default: FS_TOKEN, else the local stack's)"))
    .exitOverride()
    .configureOutput({ outputError: (text, write) => write(text.split('\n').map(escapeForTerminal).join('\n')) })
    .showHelpAfterError('See --help.')
    .hook('preAction', (parentCommand, actionCommand) => {
      for (const [key, value] of Object.entries(parentCommand.opts())) {
        if (actionCommand.getOptionValue(key) === undefined) actionCommand.setOptionValue(key, value);
      }
    });
}

export function parseNonNegativeInteger(text: string): number {
  if (!/^\d+$/.test(text)) throw new InvalidArgumentError('Expected a non-negative integer.');
  return Number(text);
}

/** Removes leading, trailing and repeated slashes and `.` components. The root of an import becomes `''`. */
export const normalizeEntryPath = (path: string) =>
  path
    .split('/')
    .filter((component) => component !== '' && component !== '.')
    .join('/');
