import type { Database } from '@firmstack/database';
import { sql } from 'kysely';

/** Returns the latest finished attempts of a job, or of an import's preparation and analyses, newest first. */
export function listAttempts(db: Database, subject: string, limit: number) {
  const subjects = sql<{ id: string; path: string | null }>`(
    select ${subject}::uuid as id, null as path
    union all
    select analysis_id, min(path) from programs where import_id = ${subject} group by analysis_id
  )`;
  return db
    .selectFrom('attempts')
    .innerJoin(subjects.as('subjects'), 'subjects.id', 'attempts.subject')
    .select(['path', 'host', 'outcome', 'error', 'log', 'started_at', 'finished_at'])
    .orderBy('attempts.id', 'desc')
    .limit(limit)
    .execute();
}
