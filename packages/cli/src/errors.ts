import { CommanderError } from '@commander-js/extra-typings';
import { ApiError } from '@firmstack/api';
import type { ErrorCode } from '@firmstack/model/error-codes';
import { FirmstackError, getErrorCode, getErrorMessage } from '@firmstack/model/errors';
import { EXIT_CODES } from './exit-codes.ts';
import { applyStyle, printJson, printToStderr, splitLines } from './terminal.ts';

const EXIT_CODE_BY_ERROR_CODE: Record<string, number> = {
  bad_request: EXIT_CODES.badInput,
  bad_setting: EXIT_CODES.badInput,
  too_large: EXIT_CODES.badInput,
  not_found: EXIT_CODES.notFound,
  busy: EXIT_CODES.busy,
  import_active: EXIT_CODES.busy,
  not_ready: EXIT_CODES.busy,
  queue_full: EXIT_CODES.busy,
  unavailable: EXIT_CODES.unreachable,
  unreachable: EXIT_CODES.unreachable,
  unauthorized: EXIT_CODES.accessDenied,
  forbidden: EXIT_CODES.accessDenied,
} satisfies Partial<Record<ErrorCode, number>>;

export const createBadInputError = (message: string) => new FirmstackError('bad_request', message);
export const createNotFoundError = (message: string) => new FirmstackError('not_found', message);

/** An argument that matches several imports, programs or functions. `choices` are printed after the message. */
export class AmbiguousReferenceError extends FirmstackError {
  readonly choices: string[];

  constructor(message: string, choices: string[]) {
    super('bad_request', message);
    this.choices = choices;
  }
}

function classifyError(error: unknown): string {
  if (error instanceof FirmstackError || error instanceof ApiError) return error.code;
  return error instanceof Error && 'syscall' in error ? 'system_error' : 'internal';
}

/** Prints `error` and sets the exit code. EPIPE is ignored, because it only means that the reader closed the pipe. */
export function reportError(error: unknown, { json }: { json: boolean }): void {
  const message = getErrorMessage(error);
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? EXIT_CODES.success : EXIT_CODES.badInput;
    if (json && error.exitCode !== 0) printJson({ error: { code: 'bad_request', message } });
    return;
  }
  if (getErrorCode(error) === 'EPIPE') return;
  const code = classifyError(error);
  const choices = error instanceof AmbiguousReferenceError ? error.choices : undefined;
  process.exitCode = EXIT_CODE_BY_ERROR_CODE[code] ?? EXIT_CODES.failed;
  if (json) printJson({ error: { code, message, choices } });
  // Only a stack trace is split into lines. Other messages can contain untrusted text, so their newlines are escaped.
  const [firstLine = '', ...remainingLines] =
    code === 'internal' && error instanceof Error ? splitLines(error.stack ?? message) : [message];
  printToStderr([applyStyle('red', 'error: '), firstLine], ...remainingLines);
  for (const choice of choices ?? []) printToStderr(`  ${choice}`);
}
