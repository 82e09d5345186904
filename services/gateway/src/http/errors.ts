import { isDatabaseUnavailable } from '@firmstack/database';
import { type ErrorCode, FirmstackError, getErrorMessage, toFirmstackError } from '@firmstack/model';
import type { Logger } from '@firmstack/runtime/logger';
import type { ErrorRequestHandler } from 'express';

const STATUS_BY_ERROR_CODE: Partial<Record<ErrorCode, number>> = {
  bad_request: 400,
  invalid_names: 400,
  unknown_tool: 400,
  unauthorized: 401,
  forbidden: 403,
  host_not_allowed: 403,
  not_found: 404,
  blob_not_found: 404,
  busy: 409,
  comparison_failed: 409,
  edit_conflict: 409,
  import_active: 409,
  incompatible_profiles: 409,
  not_ready: 409,
  not_retryable: 409,
  unknown_roots: 409,
  too_large: 413,
  range_not_satisfiable: 416,
  idempotency_key_reused: 422,
  search_timed_out: 422,
  locked: 423,
  download_failed: 502,
  queue_full: 503,
  unavailable: 503,
};

const RETRY_AFTER_SECONDS = 5;

/** Headers that a handler may have set for a successful response. */
const CONTENT_HEADERS = ['content-disposition', 'content-length', 'cache-control', 'etag'];

interface ErrorResponse {
  status: number;
  headers: Map<string, string>;
  body: { error: { code: ErrorCode; message: string } };
  /** The original error, for the log. */
  cause: unknown;
}

export const createBadRequestError = (message: string) => new FirmstackError('bad_request', message);

function normalizeError(thrown: unknown): FirmstackError {
  // Express and its body parsers mark client errors with a `status` below 500.
  const status = thrown instanceof Error && 'status' in thrown ? Number(thrown.status) : 500;
  if (status < 500) {
    return new FirmstackError(status === 413 ? 'too_large' : 'bad_request', getErrorMessage(thrown), { cause: thrown });
  }
  if (!isDatabaseUnavailable(thrown)) return toFirmstackError(thrown);
  return new FirmstackError('unavailable', 'Postgres is unavailable. Try again soon.', { cause: thrown });
}

export function toErrorResponse(thrown: unknown): ErrorResponse {
  const error = normalizeError(thrown);
  const status = STATUS_BY_ERROR_CODE[error.code] ?? 500;
  const headers = new Map<string, string>();
  if (status === 503) headers.set('retry-after', String(RETRY_AFTER_SECONDS));
  if (status === 401) headers.set('www-authenticate', 'Bearer');
  return {
    status,
    headers,
    body: { error: { code: error.code, message: error.message } },
    cause: error.cause ?? error,
  };
}

/** Logs the cause of a response with status 500. Other statuses are expected, and are not logged. */
export function logServerError(log: Logger, { status, cause }: ErrorResponse, method: string, path: string): void {
  if (status === 500) log.error({ err: cause, method, path }, 'request failed');
}

export function createErrorHandler(log: Logger): ErrorRequestHandler {
  return (thrown, request, response, _next) => {
    const errorResponse = toErrorResponse(thrown);
    if (!response.destroyed) logServerError(log, errorResponse, request.method, request.path);
    // After the headers are sent, only closing the connection tells the client that the body is incomplete.
    if (response.headersSent) return void response.destroy();
    for (const header of CONTENT_HEADERS) response.removeHeader(header);
    response.setHeaders(errorResponse.headers);
    response.status(errorResponse.status).type('json').json(errorResponse.body);
  };
}
