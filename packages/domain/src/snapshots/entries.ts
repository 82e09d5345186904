import { type Database, type PageRequest, readPage, toAnyOperand, toContainsPattern } from '@firmstack/database';
import { getParentPath } from '@firmstack/model';
import { sql } from 'kysely';

/** The `dir` of the root entry, which represents the original and has no parent. No entry has this path. */
export const NO_DIRECTORY = '/';

/** Returns the value of the `dir` column for the entry at `path`. */
export const getDirColumnValue = (path: string) => (path === '' ? NO_DIRECTORY : getParentPath(path));

function selectEntries(db: Database, snapshot: string) {
  return db
    .selectFrom('entries')
    .select(['ordinal', 'path', 'has_children', 'record'])
    .where('snapshot_id', '=', db.selectFrom('snapshots').select('id').where('blake3', '=', snapshot));
}

const isInDirectory = (dir: string) => sql<boolean>`hashtext(dir) = hashtext(${dir}) and dir = ${dir}`;

export interface EntryFilter {
  /** Matches only the direct children of this directory or container. */
  dir?: string | undefined;
  /** A substring of the path. */
  q?: string | undefined;
}

/** Returns a page of entries in path order. The root entry is included only if it has no children. */
export function listEntries(db: Database, snapshot: string, filter: EntryFilter & PageRequest) {
  const dir = filter.dir;
  const entriesQuery = selectEntries(db, snapshot)
    .$if(dir !== undefined, (query) => query.where(isInDirectory(dir ?? '')))
    .$if(Boolean(filter.q), (query) => query.where('path', 'ilike', toContainsPattern(filter.q ?? '')))
    .where(sql<boolean>`(path <> '' or not has_children)`);
  return readPage(db, entriesQuery, filter);
}

export function findEntries(db: Database, snapshot: string, paths: string[]) {
  const dirs = [...new Set(paths.map(getDirColumnValue))];
  return selectEntries(db, snapshot)
    .where(sql<boolean>`hashtext(dir) = any(array(select hashtext(unnest(${dirs}::text[]))))`)
    .where('path', '=', toAnyOperand(paths))
    .execute();
}
