import type { ErrorCode } from './error-codes.ts';

/**
 * A `permanent` error recurs on every attempt. A `retryable` one may be transient, such as a full disk or a lost
 * connection. `cancelled` means that the operation was stopped on purpose.
 */
export const ERROR_KINDS = ['permanent', 'retryable', 'cancelled'] as const;
export type ErrorKind = (typeof ERROR_KINDS)[number];

/** The part of an error that the database stores and the API returns. */
export interface Problem {
  code: ErrorCode;
  message: string;
}

/** An error with a stable snake_case code, whose message names the cause and, where there is one, the remedy. */
export class FirmstackError extends Error {
  override readonly name = 'FirmstackError';
  readonly code: ErrorCode;
  readonly kind: ErrorKind;

  constructor(code: ErrorCode, message: string, options: { kind?: ErrorKind; cause?: unknown } = {}) {
    super(message, { cause: options.cause });
    this.code = code;
    this.kind = options.kind ?? 'permanent';
  }
}

export function getErrorCode(error: unknown): string | undefined {
  return error instanceof Error && 'code' in error && typeof error.code === 'string' ? error.code : undefined;
}

export function getErrorMessage(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Wraps an unexpected error as retryable, which is safe because the number of attempts is limited. */
export function toFirmstackError(error: unknown): FirmstackError {
  if (error instanceof FirmstackError) return error;
  const code = getErrorCode(error);
  if (code === 'ENOSPC' || code === 'EDQUOT') {
    const message = `The disk is full (${getErrorMessage(error)}). Free some space and retry.`;
    return new FirmstackError('disk_full', message, { kind: 'retryable', cause: error });
  }
  return new FirmstackError('internal', getErrorMessage(error), { kind: 'retryable', cause: error });
}

/** Returns true if `error` is a `FirmstackError` with one of `codes`. */
export function hasErrorCode(error: unknown, ...codes: ErrorCode[]): boolean {
  return error instanceof FirmstackError && codes.includes(error.code);
}
