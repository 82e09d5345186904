import { Kysely, type Transaction as KyselyTransaction } from 'kysely';
import pg from 'pg';
import { ParenthesizingDialect } from './dialect.ts';
import type { Tables } from './tables/index.ts';

/** The pool or a transaction. A function that takes a `Database` works with both. */
export type Database = Kysely<Tables>;
export type Transaction = KyselyTransaction<Tables>;

// Every bigint here is a size, a count or a serial number, all far below 2^53.
const types = new pg.TypeOverrides();
types.setTypeParser(pg.types.builtins.INT8, Number);

/** Connection failures, server shutdown and session timeouts. An error's `severity` is unusable: it is localized. */
const SESSION_ENDED_SQLSTATE_PATTERN = /^(0800.|57P0.|25P0[34])$/;

interface DatabaseOptions {
  maxConnections?: number;
  /** The server ends a transaction that is left idle this long, so that a frozen process cannot keep its locks. */
  idleTransactionTimeoutMs?: number;
}

export function openDatabase(
  url: string,
  { maxConnections = 10, idleTransactionTimeoutMs }: DatabaseOptions = {},
): Database {
  const pool = new pg.Pool({
    connectionString: url,
    max: maxConnections,
    connectionTimeoutMillis: 30_000,
    idle_in_transaction_session_timeout: idleTransactionTimeoutMs,
    keepAlive: true,
    // JIT compilation takes longer than it saves for every query of this application.
    options: '-c jit=off',
    types,
  });
  // An unhandled 'error' event would end the process. A lost connection also fails its query, and is then replaced.
  pool.on('error', () => {});
  pool.on('connect', (client) => {
    client.on('error', () => {});
    // `pg` reports a fatal error before the socket closes, and until then the pool would reuse the connection.
    client.connection.on('errorMessage', ({ code = '' }: pg.DatabaseError) => {
      if (SESSION_ENDED_SQLSTATE_PATTERN.test(code)) void client.end();
    });
  });
  return new Kysely<Tables>({ dialect: new ParenthesizingDialect({ pool }) });
}
