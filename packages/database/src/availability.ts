import { getErrorCode } from '@firmstack/model';
import pg from 'pg';

/** Connection exceptions other than a protocol violation, too many connections, shutdown, crash and startup. */
const TRANSIENT_SQLSTATE_PATTERN = /^(0800.|53300|57P0[1-3])$/;

/** The `pg` package gives these errors no code. */
const CONNECTION_ERROR_PATTERN =
  /^(Connection terminated|timeout expired|timeout exceeded when trying to connect)|not queryable$/;

const SOCKET_ERROR_CODES = new Set([
  'EAI_AGAIN',
  'ECONNREFUSED',
  'ECONNRESET',
  'EHOSTUNREACH',
  'ENETUNREACH',
  'ENOTFOUND',
  'EPIPE',
  'ETIMEDOUT',
]);

/** Returns true if `error` means that Postgres cannot be reached now, so that the same query may succeed later. */
export function isDatabaseUnavailable(error: unknown): boolean {
  if (error instanceof pg.DatabaseError) return TRANSIENT_SQLSTATE_PATTERN.test(error.code ?? '');
  if (!(error instanceof Error)) return false;
  // A Unix socket does not exist until its server has started.
  const isConnectError = 'syscall' in error && error.syscall === 'connect';
  return (
    isConnectError || SOCKET_ERROR_CODES.has(getErrorCode(error) ?? '') || CONNECTION_ERROR_PATTERN.test(error.message)
  );
}
