import {
  type Database,
  mapPage,
  type PageRequest,
  type Tables,
  type Transaction,
  toPage,
  toRecordset,
} from '@firmstack/database';
import type { Entry, ProgramState, RawImage } from '@firmstack/model';
import { sql } from 'kysely';

export interface DiscoveredProgram {
  path: string;
  blake3: string;
  size: number;
  format: string;
  architecture: string;
  raw: RawImage | null;
  /** True for a program of the operating system, which is analyzed after the vendor's programs. */
  stock: boolean;
  selected: boolean;
}

/**
 * Directories of operating system programs. Matched at any depth, because a root file system may be nested in a
 * partition or an archive.
 */
const SYSTEM_DIRECTORY_PATTERN = /(^|\/)(s?bin|lib(32|64|exec)?|usr\/share|windows\/system32)\//i;
const VENDOR_DIRECTORY_PATTERN = /(^|\/)(opt|home|srv|app|data|vendor|usr\/local)\//;

/** Returns undefined unless `entry` is a file that is an executable or has the load settings `raw`. */
export function toProgram(entry: Entry, selected: boolean, raw: RawImage | null): DiscoveredProgram | undefined {
  const { path, blake3, size } = entry;
  const programKind = raw ? { format: 'raw', architecture: raw.language } : entry.program;
  if (!programKind || blake3 === undefined) return undefined;
  const stock = SYSTEM_DIRECTORY_PATTERN.test(path) && !VENDOR_DIRECTORY_PATTERN.test(path);
  return { path, blake3, size, ...programKind, raw, stock, selected };
}

const PROGRAM_COLUMNS =
  'path text, blake3 text, size bigint, format text, architecture text, raw jsonb, stock bool, selected bool';

function buildProgramInsert(importId: string, programs: DiscoveredProgram[]) {
  return sql`
    insert into programs (import_id, path, blake3, size, format, architecture, raw, stock, state)
    select ${importId}, path, blake3, size, format, architecture, coalesce(raw, 'null'), stock,
      case when selected then 'selected' else 'skipped' end
    from ${toRecordset(programs, PROGRAM_COLUMNS)}`;
}

export async function hasAnyProgram(db: Database, importId: string): Promise<boolean> {
  const row = await db
    .selectFrom('programs')
    .select('id')
    .where('import_id', '=', importId)
    .limit(1)
    .executeTakeFirst();
  return row !== undefined;
}

/** Replaces the import's programs with `discovered`. Raw images and rows with an unchanged path and hash are kept. */
export async function replacePrograms(
  trx: Transaction,
  importId: string,
  discovered: DiscoveredProgram[],
): Promise<void> {
  await sql`
    delete from programs where import_id = ${importId} and format <> 'raw'
      and not exists (select from ${toRecordset(discovered, PROGRAM_COLUMNS)} where (input.path, input.blake3) = (programs.path, programs.blake3))
  `.execute(trx);
  if (discovered.length > 0) await sql`${buildProgramInsert(importId, discovered)} on conflict do nothing`.execute(trx);
}

/** Like `replacePrograms`, but a program that only has a new path keeps its selection and its analysis. */
export async function replaceProgramsKeepingAnalyses(
  trx: Transaction,
  importId: string,
  discovered: DiscoveredProgram[],
) {
  const previousPrograms = await trx
    .selectFrom('programs')
    .select(['id', 'blake3', 'format', 'state', 'analysis_id', 'reused', 'error'])
    .where('import_id', '=', importId)
    .orderBy('id')
    .execute();
  await replacePrograms(trx, importId, discovered);
  const previouslySelected = previousPrograms.filter(({ format, state }) => format !== 'raw' && state !== 'skipped');
  await sql`
    update programs set (state, analysis_id, reused, error) = (input.state, input.analysis_id, input.reused, input.error)
    from ${toRecordset(previouslySelected, 'blake3 text, state text, analysis_id uuid, reused boolean, error jsonb')}
    where import_id = ${importId} and id > ${previousPrograms.at(-1)?.id ?? 0} and programs.blake3 = input.blake3`.execute(
    trx,
  );
}

/** Selects `programs` for analysis with the current profile, except those that already wait for an analysis. */
export async function selectPrograms(trx: Transaction, importId: string, programs: DiscoveredProgram[]): Promise<void> {
  await sql`${buildProgramInsert(importId, programs)}
    on conflict (import_id, md5(path)) do update
    set (format, architecture, raw, state, analysis_id, error) =
      (excluded.format, excluded.architecture, excluded.raw, 'selected', null, null)
    where programs.state <> 'waiting'`.execute(trx);
}

export async function listPrograms(db: Database, importId: string, page: PageRequest) {
  const rows = await db
    .selectFrom('programs')
    .leftJoin('analyses', 'analyses.id', 'analysis_id')
    .leftJoin('inventories', 'inventories.id', 'inventory_id')
    .leftJoin('tasks', (join) => join.onRef('subject', '=', 'analysis_id').on(sql<boolean>`not cancelled`))
    .selectAll('programs')
    .select(['function_count', 'gap_count', 'analyzer_failures', 'tasks.state as task_state'])
    .where('import_id', '=', importId)
    .where('programs.id', '>', page.cursor ?? 0)
    .orderBy('programs.id')
    .limit(page.limit + 1)
    .execute();
  return mapPage(
    toPage(rows, page, ({ id }) => id),
    ({ state, task_state, ...row }) => ({
      ...row,
      state: toProgramState(state, task_state === 'running'),
    }),
  );
}

function toProgramState(storedState: Tables['programs']['state'], isTaskRunning: boolean): ProgramState {
  if (storedState === 'selected') return 'queued';
  if (storedState === 'waiting') return isTaskRunning ? 'analyzing' : 'queued';
  return storedState;
}
