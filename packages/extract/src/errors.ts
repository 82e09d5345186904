import { type EntryStatus, FirmstackError, getErrorCode, getErrorMessage } from '@firmstack/model';

type ErrorStatus = Exclude<EntryStatus, 'ok'>;

/** An error in the input. It stops at most one reader and becomes a status and a warning. The extraction continues. */
export class ExtractionError extends Error {
  readonly status: ErrorStatus;
  /** The code of the warning. */
  readonly code: string;

  constructor(status: ErrorStatus, message: string, code: string = status) {
    super(message);
    this.status = status;
    this.code = code;
  }
}

/** An exception from a bug in a reader. The input may be valid, so the status is never `damaged`. */
export class InternalError extends ExtractionError {
  constructor(cause: unknown) {
    const message = `A bug in Firmstack stopped the extraction of this entry (${getErrorMessage(cause)}). The stack trace is in the log.`;
    super('unsupported', message, 'internal_error');
    if (cause instanceof Error) this.stack = cause.stack;
  }
}

export function createTruncationError(actualBytes: number, declaredBytes: number): ExtractionError {
  return new ExtractionError('truncated', `Only ${actualBytes} of the declared ${declaredBytes} bytes are present.`);
}

const MEMORY_ERROR_CODES = ['Z_MEM_ERROR', 'ZSTD_error_memory_allocation'];
/** `ERR_BUFFER_TOO_LARGE` is output beyond `maxOutputLength`. */
const DECOMPRESSION_ERROR_PATTERN = /^(?:Z_DATA_ERROR|Z_BUF_ERROR|Z_NEED_DICT|ZSTD_error_\w+|ERR_BUFFER_TOO_LARGE)$/;
/**
 * Matches Node's error for an out-of-bounds offset, but not its "It must be an integer" error: an offset that is `NaN`
 * or a fraction comes from a bug, never from the input.
 */
const OFFSET_BOUNDS_PATTERN = /^The value of "offset" is out of range\. It must be >=/;

/**
 * Classifies what a reader threw. Host errors are rethrown: a full disk must never be reported as a damaged image. An
 * out-of-bounds `Buffer` read and invalid compressed data are input errors. Any other exception is an `InternalError`.
 * To record the result, pass it to `recordError` or set it as a member's `error`.
 */
export function toExtractionError(error: unknown): ExtractionError {
  if (error instanceof ExtractionError) return error;
  const [code, message] = [getErrorCode(error) ?? '', getErrorMessage(error)];
  const isOutOfMemory = MEMORY_ERROR_CODES.includes(code) || /allocation failed/i.test(message);
  if (error instanceof FirmstackError || isOutOfMemory || (error instanceof Error && 'syscall' in error)) throw error;
  if (code === 'ERR_BUFFER_OUT_OF_BOUNDS' || (code === 'ERR_OUT_OF_RANGE' && OFFSET_BOUNDS_PATTERN.test(message))) {
    return new ExtractionError('damaged', 'A structure has an offset or a length that is out of bounds.');
  }
  if (DECOMPRESSION_ERROR_PATTERN.test(code))
    return new ExtractionError('damaged', `Decompression failed: ${message}.`);
  return new InternalError(error);
}

/** Runs a detection step. An input error means no match, and an internal error is also recorded on `node`. */
export function tryDetect<Result>(
  node: { recordError(error: ExtractionError): void },
  detect: () => Result,
): Result | undefined {
  try {
    return detect();
  } catch (thrown) {
    const error = toExtractionError(thrown);
    if (error instanceof InternalError) node.recordError(error);
    return undefined;
  }
}
