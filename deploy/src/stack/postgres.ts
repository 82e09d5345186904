import { existsSync, globSync, readFileSync } from 'node:fs';
import { readFile, rename } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { MIN_POSTGRES_VERSION } from '@firmstack/database';
import { FirmstackError, getErrorCode } from '@firmstack/model';
import { syncPath } from '@firmstack/runtime/files';
import pg from 'pg';
import { getDeployPath } from '../paths.ts';
import type { ChildProcess } from './child-process.ts';
import { type Credentials, getCredentialsFile, loadCredentials } from './credentials.ts';
import { LOOPBACK_ADDRESS } from './ports.ts';
import { type PrivateServer, ServerDirectory } from './server-directory.ts';

const INVALID_PASSWORD_SQLSTATE = '28P01';

/** Returns the major versions whose server is installed, newest first. */
function listInstalledVersions(): number[] {
  return globSync('/usr/lib/postgresql/*/bin/postgres')
    .map((program) => Number(basename(dirname(dirname(program)))))
    .sort((a, b) => b - a);
}

/** Returns the installed major versions that Firmstack supports, newest first. */
export const listSupportedPostgresVersions = () =>
  listInstalledVersions().filter((version) => version >= MIN_POSTGRES_VERSION);

export async function queryPostgres(url: string, statement: string): Promise<Record<string, unknown>[]> {
  const client = new pg.Client({ connectionString: url, connectionTimeoutMillis: 5000 });
  await client.connect();
  return (await client.query(statement).finally(() => client.end())).rows;
}

/** Starts Postgres on loopback with its files under `dir`. The first start creates an empty database. */
export async function startPostgres(dir: string): Promise<PrivateServer> {
  const serverDir = await ServerDirectory.open('Postgres', dir, 'postgres');
  const credentials = await loadCredentials(dir, ['postgres']);
  const { user, password, ports } = credentials;
  const serverUrl = `postgres://${user}:${password}@${LOOPBACK_ADDRESS}:${ports.postgres}`;
  const env = {
    POSTGRES_BIN_DIR: `/usr/lib/postgresql/${selectPostgresVersion(dir)}/bin`,
    PGPORT: String(ports.postgres),
  };
  if (!existsSync(join(serverDir.homeDir, 'data'))) await createCluster(serverDir, credentials, env);
  await serverDir.writeFile('data/postgresql.conf', await readFile(getDeployPath('postgres.conf'), 'utf8'));

  const ensureDatabase = async () => {
    const runAdminStatement = (statement: string) => queryPostgres(`${serverUrl}/postgres`, statement);
    const rows = await runAdminStatement("select from pg_database where datname = 'firmstack'").catch((error) => {
      if (getErrorCode(error) !== INVALID_PASSWORD_SQLSTATE) throw error;
      throw new FirmstackError('bad_credentials', `the cluster rejects the password in ${getCredentialsFile(dir)}`);
    });
    if (rows.length === 0) await runAdminStatement('create database firmstack');
  };

  let child: ChildProcess;
  const server: PrivateServer = {
    url: `${serverUrl}/firmstack`,
    async start() {
      // The directory lock guarantees that no server is running. After a power failure, postmaster.pid may contain the
      // pid of an unrelated process.
      const script = `rm -f "$HOME/data/postmaster.pid" && exec "$POSTGRES_BIN_DIR/postgres" -D "$HOME/data" -h ${LOOPBACK_ADDRESS} -k ''`;
      child = serverDir.runScript(script, 'SIGQUIT', env);
      await serverDir.waitUntilReady(child, ensureDatabase);
    },
    stop: () => child.stop('SIGINT'),
    kill: () => child.stop('SIGKILL'),
    waitForExit: () => child.exited,
  };
  await server.start();
  return server;
}

/** Returns the major version for the private Postgres in `dir`. A cluster requires the version that created it. */
export function selectPostgresVersion(dir: string, installedVersions = listInstalledVersions()): number {
  const clusterDir = join(dir, 'home', 'data');
  const hasCluster = existsSync(clusterDir);
  const version = hasCluster ? Number(readFileSync(join(clusterDir, 'PG_VERSION'), 'utf8')) : installedVersions[0];
  if (version && version < MIN_POSTGRES_VERSION) {
    const problem = hasCluster ? `Postgres ${version} created ${clusterDir}` : `Postgres ${version} is installed`;
    const installRemedy = `Use Debian 12 or Ubuntu 24.04, or later; or install postgresql-${MIN_POSTGRES_VERSION}; or set database_url.`;
    const remedy = hasCluster ? `${installRemedy} Then move or rename ${clusterDir}.` : installRemedy;
    const message = `${problem}, but Firmstack requires ${MIN_POSTGRES_VERSION} or later. ${remedy}`;
    throw new FirmstackError('unsupported_version', message);
  }
  if (version && installedVersions.includes(version)) return version;
  const packageDescription = version ? `postgresql-${version}, which created ${clusterDir}` : 'postgresql';
  throw new FirmstackError(
    'missing_dependency',
    `Postgres is not installed. Install the package ${packageDescription}.`,
  );
}

/** Runs initdb in a temporary directory and renames it, so that an interrupted start leaves no partial cluster. */
async function createCluster(
  serverDir: ServerDirectory,
  { user, password }: Credentials<string>,
  env: Record<string, string>,
) {
  await serverDir.writeFile('password', password);
  const initdbOptions = `--username=${user} --pwfile="$HOME/password" --auth=scram-sha-256 --data-checksums`;
  const localeOptions = '--encoding=UTF8 --locale=C.UTF-8 --lc-collate=C';
  const script = `rm -rf "$HOME/new" && exec "$POSTGRES_BIN_DIR/initdb" ${initdbOptions} ${localeOptions} "$HOME/new"`;
  const exitDescription = await serverDir.runScript(script, 'SIGQUIT', env).exited;
  await serverDir.writeFile('password', '');
  if (exitDescription !== 'exited with code 0') throw await serverDir.createStartError(`initdb ${exitDescription}`);
  await rename(join(serverDir.homeDir, 'new'), join(serverDir.homeDir, 'data'));
  await syncPath(serverDir.homeDir);
}
