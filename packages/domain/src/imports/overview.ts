import {
  type Database,
  type PageRequest,
  type StoredImportState,
  toAnyOperand,
  toContainsPattern,
  toPage,
} from '@firmstack/database';
import type { ImportState, Problem, Progress } from '@firmstack/model';
import { sql } from 'kysely';
import { createImportNotFoundError, selectImportsWithStages } from './records.ts';

/** The ids of the imports that have a running task. There are at most a few per slot. */
const runningImportIds = sql`(
  select subject from tasks where state = 'running' and not cancelled and kind = 'preparation'
  union all
  select import_id from tasks join programs on analysis_id = subject and programs.state = 'waiting'
  where tasks.state = 'running' and not cancelled
)`;

const currentState = sql<ImportState>`case
  when imports.state = 'queued' and imports.id in ${runningImportIds} then 'preparing'
  when imports.state = 'waiting_for_analysis' and imports.id in ${runningImportIds} then 'analyzing'
  else imports.state end`;

const STORED_STATE_BY_STATE: Partial<Record<ImportState, StoredImportState>> = {
  preparing: 'queued',
  analyzing: 'waiting_for_analysis',
};

interface ProgramCounts {
  found: number;
  selected: number;
  done: number;
  failed: number;
  functions: number;
}

interface TaskSummary {
  progress: Progress | null;
  progress_at: string | null;
  last_error: Problem | null;
}

function selectOverviews(db: Database) {
  const taskSummary = sql`json_build_object('progress', progress, 'progress_at', progress_at, 'last_error', last_error)`;
  return selectImportsWithStages(db).select([
    currentState.as('current_state'),
    sql<ProgramCounts>`(
      select json_build_object(
        'found', count(*),
        'selected', count(*) filter (where programs.state <> 'skipped'),
        'done', count(*) filter (where programs.state = 'completed'),
        'failed', count(*) filter (where programs.state = 'failed'),
        'functions', coalesce(sum(function_count) filter (where programs.state = 'completed'), 0))
      from programs
      left join analyses on analyses.id = analysis_id
      left join inventories on inventories.id = inventory_id
      where import_id = imports.id
    )`.as('programs'),
    sql<TaskSummary[]>`case imports.state
      when 'queued' then array(select ${taskSummary} from tasks where subject = imports.id and not cancelled)
      when 'waiting_for_analysis' then array(
        select ${taskSummary} from tasks where tasks.state = 'running' and not cancelled and exists (
          select from programs where analysis_id = subject and import_id = imports.id and programs.state = 'waiting')
        order by progress_at desc)
      else '{}' end`.as('tasks'),
    sql<{ entries: number; unreadable: number } | null>`(
      select json_build_object('entries', entry_count, 'unreadable', unreadable_count)
      from snapshots where snapshots.blake3 = imports.snapshot
    )`.as('tree'),
  ]);
}

export function getImportOverview(db: Database, id: string) {
  return selectOverviews(db)
    .where('id', '=', id)
    .executeTakeFirstOrThrow(() => createImportNotFoundError(id));
}

export type ImportOverview = Awaited<ReturnType<typeof getImportOverview>>;

interface ImportFilter {
  state?: ImportState[] | undefined;
  product?: string | undefined;
  version?: string | undefined;
  blake3?: string | undefined;
  /** A substring of the name, product or version. */
  q?: string | undefined;
}

/** Returns a page of the imports that match `filter`, newest first. */
export async function listImports(db: Database, filter: ImportFilter & PageRequest) {
  const { state, product, version, blake3, q } = filter;
  let query = selectOverviews(db).where('serial', '<', filter.cursor ?? Number.MAX_SAFE_INTEGER);
  if (state) {
    query = query
      .where(sql`imports.state`, '=', toAnyOperand(state.map((name) => STORED_STATE_BY_STATE[name] ?? name)))
      .where(currentState, '=', toAnyOperand(state));
  }
  if (product !== undefined) query = query.where('product', '=', product);
  if (version !== undefined) query = query.where('version', '=', version);
  if (blake3) query = query.where('imports.blake3', '=', blake3);
  if (q) query = query.where(sql`concat_ws(' ', name, product, version)`, 'ilike', toContainsPattern(q));
  const rows = await query
    .orderBy('serial', 'desc')
    .limit(filter.limit + 1)
    .execute();
  return toPage(rows, filter, ({ serial }) => serial);
}

/** Returns the running imports, then the waiting ones in order of submission. */
export function listActiveImports(db: Database, limit: number) {
  const isRunning = sql`imports.id in ${runningImportIds}`;
  const limitedIds = db
    .selectFrom('imports')
    .select('id')
    .where('state', 'in', ['queued', 'waiting_for_analysis'])
    .orderBy(isRunning, 'desc')
    .orderBy('serial')
    .limit(limit);
  return selectOverviews(db).where('id', 'in', limitedIds).orderBy(isRunning, 'desc').orderBy('serial').execute();
}

/** Returns the imports of `product`, or of all products, oldest first. */
export function listReleaseImports(db: Database, product?: string) {
  return selectOverviews(db)
    .where('product', 'is not', null)
    .$if(product !== undefined, (query) => query.where('product', '=', product ?? ''))
    .$narrowType<{ product: string }>()
    .orderBy('serial')
    .execute();
}
