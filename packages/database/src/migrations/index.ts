import { sql } from 'kysely';
import { Migrator } from 'kysely/migration';
import type { Database } from '../pool.ts';
import archive from './001-archive.ts';
import tasks from './002-tasks.ts';
import imports from './003-imports.ts';
import comparisons from './004-comparisons.ts';
import repairStages from './005-repair-stages.ts';
import upgrades from './006-upgrades.ts';
import analyzerFailures from './007-analyzer-failures.ts';
import sessions from './008-sessions.ts';
import nameRoots from './009-name-roots.ts';

/** Applied in order of name. A released migration is never edited. */
const MIGRATION_SCRIPTS: Record<string, string> = {
  '001-archive': archive,
  '002-tasks': tasks,
  '003-imports': imports,
  '004-comparisons': comparisons,
  '005-repair-stages': repairStages,
  '006-upgrades': upgrades,
  '007-analyzer-failures': analyzerFailures,
  '008-sessions': sessions,
  '009-name-roots': nameRoots,
};

/** Applies all pending migrations atomically. An advisory lock makes it safe for services that start concurrently. */
export async function applyMigrations(db: Database): Promise<void> {
  const migrations = Object.fromEntries(
    Object.entries(MIGRATION_SCRIPTS).map(([name, script]) => [
      name,
      { up: async (trx: Database) => void (await sql.raw(script).execute(trx)) },
    ]),
  );
  const { error } = await new Migrator({ db, provider: { getMigrations: async () => migrations } }).migrateToLatest();
  if (error) throw error;
}
