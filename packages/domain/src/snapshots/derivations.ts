import { type Database, toRecordset } from '@firmstack/database';
import type { Entry } from '@firmstack/model';
import { sql } from 'kysely';
import { NO_DIRECTORY } from './entries.ts';

/** Records that the subtree at `path` is the result of running `tool` on the contents with the hash `blake3`. */
export interface Derivation {
  blake3: string;
  tool: string;
  path: string;
}

export async function recordDerivations(db: Database, snapshot: string, derivations: Derivation[]): Promise<void> {
  if (derivations.length === 0) return;
  await sql`
    insert into derivations
    select distinct on (input.blake3, tool) input.blake3, tool, snapshots.id, path
    from ${toRecordset(derivations, 'blake3 text, tool text, path text')}, snapshots where snapshots.blake3 = ${snapshot}
    order by input.blake3, tool
    on conflict (blake3, tool) do update set snapshot_id = excluded.snapshot_id, path = excluded.path`.execute(db);
}

/** Returns the subtree that `tool` derived from `blake3`, with paths relative to its root, whose own path is ''. */
export async function findDerivedEntries(db: Database, blake3: string, tool: string): Promise<Entry[] | undefined> {
  const { rows } = await sql<{ path: string; record: Omit<Entry, 'path'> }>`
    with recursive root as (
      select snapshot_id, path, case when path = '' then ${NO_DIRECTORY} else regexp_replace(path, '/?[^/]*$', '') end as dir
      from derivations where blake3 = ${blake3} and tool = ${tool}
    ),
    subtree as (
      select entries.* from entries join root using (snapshot_id, dir, path) where hashtext(entries.dir) = hashtext(root.dir)
      union all
      select child.* from subtree, lateral (
        select * from entries
        where snapshot_id = subtree.snapshot_id and hashtext(dir) = hashtext(subtree.path) and dir = subtree.path
        offset 0
      ) child where subtree.has_children
    )
    select ltrim(substr(subtree.path, length(root.path) + 1), '/') as path, record from subtree, root order by ordinal
  `.execute(db);
  return rows.length === 0 ? undefined : rows.map(({ path, record }) => ({ path, ...record }));
}
