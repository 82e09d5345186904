/** Writes to standard error, because standard output is reserved for results and logs. */
export function printStatus(message: string): void {
  process.stderr.write(`${message}\n`);
}

/** Quotes `argument` for a POSIX shell, for commands that the user is asked to run. */
export const quoteShellArgument = (argument: string) =>
  /^[\w./:=+@-]+$/.test(argument) ? argument : `'${argument.replaceAll("'", "'\\''")}'`;
