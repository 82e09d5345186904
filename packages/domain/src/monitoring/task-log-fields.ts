import { sql } from 'kysely';

/** The id of the import that a task belongs to. For a shared analysis, it is that of any waiting import. */
const owningImportId = sql<string | null>`case tasks.kind
  when 'preparation' then tasks.subject
  when 'extraction_upgrade' then tasks.subject
  when 'analysis' then (select import_id from programs where analysis_id = tasks.subject and state = 'waiting' limit 1)
  when 'job' then (select import_id from jobs where id = tasks.subject)
end`;

/** The fields that are added to each log line of a task, computed from its row in `tasks`. */
export const TASK_LOG_FIELDS = sql<object>`json_build_object('import_id', ${owningImportId})`;
