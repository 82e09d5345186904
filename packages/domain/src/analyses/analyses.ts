import type { Database } from '@firmstack/database';
import { type Entry, FirmstackError, getBaseName } from '@firmstack/model';
import { sql } from 'kysely';
import { listProgramLocations, type ProgramLocation } from '../search/scope.ts';
import { findEntries } from '../snapshots/entries.ts';

export const analysisGapsCondition = sql<boolean>`(
  inventories.gap_count > 0 or inventories.analyzer_failures <> '[]')`;

export function getAnalysis(db: Database, id: string) {
  return db
    .selectFrom('analyses')
    .leftJoin('inventories', 'inventories.id', 'inventory_id')
    .leftJoin('profiles', 'profiles.id', 'profile')
    .selectAll('analyses')
    .select(['inventories.blake3 as inventory', 'output', 'gzf', 'language', 'function_count', 'gap_count'])
    .select(['analyzer_failures', 'profiles.description as profile_description'])
    .where('analyses.id', '=', id)
    .executeTakeFirstOrThrow(() => new FirmstackError('not_found', `There is no analysis ${id}.`));
}

export type AnalysisRecord = Awaited<ReturnType<typeof getAnalysis>>;

/** Returns an analysis whose functions are indexed. Throws `not_ready` if it has no inventory. */
export async function getFinishedAnalysis(db: Database, id: string) {
  const analysis = await getAnalysis(db, id);
  if (analysis.inventory_id === null) {
    throw new FirmstackError(
      'not_ready',
      `Analysis ${id} has no result. See the state and error of its program in the import.`,
    );
  }
  return analysis as AnalysisRecord & { [Key in ResultColumn]: NonNullable<AnalysisRecord[Key]> };
}

type ResultColumn =
  'inventory_id' | 'inventory' | 'output' | 'gzf' | 'language' | 'function_count' | 'gap_count' | 'analyzer_failures';

/**
 * Returns the entry with the hash `program` in the newest import that has chosen it for analysis. The lookup is by hash
 * because no import subscribes to an upgrade's analysis until it has finished.
 */
export async function findProgramEntry(db: Database, program: string) {
  const programs = await db
    .selectFrom('programs')
    .innerJoin('imports', 'imports.id', 'import_id')
    .select(['snapshot', 'path'])
    .where('analysis_id', 'in', db.selectFrom('analyses').select('id').where('program', '=', program))
    .orderBy('imports.serial', 'desc')
    .execute();
  for (const { snapshot, path } of programs) {
    if (snapshot === null) continue;
    const [row] = await findEntries(db, snapshot, [path]);
    if (row?.record.blake3 === program) return { snapshot, entry: { path, ...row.record } as Entry };
  }
  return undefined;
}

/** Records the snapshot of the Ghidra output in `saved_output`, so that a later attempt only indexes it. */
export async function recordAnalysisOutput(trx: Database, id: string, output: string): Promise<void> {
  await trx.updateTable('analyses').set({ saved_output: output }).where('id', '=', id).execute();
}

/** Returns the file name of the program in its newest import. */
export async function getProgramName(db: Database, id: string): Promise<string> {
  const [location] = await listLocations(db, id);
  return getBaseName(location?.path || location?.import_name || id);
}

/** Returns a finished analysis with the locations of its program, newest import first. */
export async function getAnalysisDetail(db: Database, id: string) {
  return { ...(await getFinishedAnalysis(db, id)), locations: await listLocations(db, id) };
}

async function listLocations(db: Database, id: string): Promise<ProgramLocation[]> {
  const [locations = []] = (await listProgramLocations(db, [id])).values();
  return locations;
}
