import { FirmstackError, getErrorCode, getErrorMessage } from '@firmstack/model';
import { sql } from 'kysely';
import { isDatabaseUnavailable } from './availability.ts';
import { applyMigrations } from './migrations/index.ts';
import type { Database } from './pool.ts';

/** Search uses `regexp_instr` and `regexp_substr`, which Postgres 15 added. */
export const MIN_POSTGRES_VERSION = 15;

/** A migration can deadlock with a service that is still running. */
const DEADLOCK_SQLSTATE = '40P01';
/** Kysely's message for an applied migration that is not in the provider's list. */
const UNKNOWN_MIGRATION_PATTERN = /previously executed migration (\S+) is missing/;

const REMEDY_BY_SQLSTATE: Record<string, string> = {
  '28000': "Correct the user in database_url, or the server's pg_hba.conf.",
  '28P01': 'Correct the user and the password in database_url.',
  '3D000': 'Create the database, or correct its name in database_url.',
  '42501': 'Make the user in database_url the owner of the database.',
};

/** Returns the server's version. Throws a FirmstackError whose `kind` says whether another attempt can succeed. */
export async function checkDatabase(db: Database): Promise<string> {
  const { version, encoding } = await db
    .selectNoFrom([
      sql<string>`split_part(current_setting('server_version'), ' ', 1)`.as('version'),
      sql<string>`current_setting('server_encoding')`.as('encoding'),
    ])
    .executeTakeFirstOrThrow()
    .catch((cause) => Promise.reject(toStartupError('Connecting to Postgres', cause)));
  if (Number.parseInt(version, 10) < MIN_POSTGRES_VERSION) {
    const message = `The server in database_url is Postgres ${version}, but Firmstack requires ${MIN_POSTGRES_VERSION} or later. Upgrade it, or unset database_url for a private Postgres.`;
    throw new FirmstackError('unsupported_version', message);
  }
  if (encoding !== 'UTF8') {
    const message = `The database in database_url has the encoding ${encoding}, but Firmstack requires UTF8. Create it with "encoding 'UTF8' template template0".`;
    throw new FirmstackError('database_rejected', message);
  }
  return version;
}

/** Checks the server and applies the pending migrations. Throws as `checkDatabase` does. */
export async function prepareDatabase(db: Database): Promise<void> {
  await checkDatabase(db);
  await applyMigrations(db).catch((cause) => {
    const migration = UNKNOWN_MIGRATION_PATTERN.exec(getErrorMessage(cause))?.[1];
    if (!migration) throw toStartupError('Migrating the database', cause);
    const message = `A newer Firmstack has applied the migration ${migration} to this database. Upgrade this installation, or restore a backup from before that upgrade.`;
    throw new FirmstackError('database_too_new', message, { cause });
  });
}

/** The message contains no part of database_url: an unescaped password can be parsed as its host or its path. */
function toStartupError(operation: string, cause: unknown): FirmstackError {
  const code = getErrorCode(cause) ?? '';
  // The AggregateError for a host with several addresses has an empty message.
  const message = `${operation} failed: ${getErrorMessage(cause) || code}.`;
  if (isDatabaseUnavailable(cause) || code === DEADLOCK_SQLSTATE) {
    return new FirmstackError('database_unavailable', message, { kind: 'retryable', cause });
  }
  return new FirmstackError('database_rejected', `${message} ${REMEDY_BY_SQLSTATE[code] ?? ''}`.trim(), { cause });
}
