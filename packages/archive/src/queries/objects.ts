import type { Database, Transaction } from '@firmstack/database';
import { sql } from 'kysely';

/** The location of one copy of an object. */
export interface PackedObject {
  key: string;
  kind: number;
  /** The size of the content that the object represents. For a recipe or a page, it differs from `length`. */
  size: number;
  pack: string;
  frameOffset: number;
  frameLength: number;
  /** The object's offset in the decompressed frame. */
  start: number;
  length: number;
}

export interface PackListing {
  name: string;
  sizeBytes: number;
  objects: PackedObject[];
}

const ROWS_PER_STATEMENT = 10_000;

const PACKED_OBJECT_COLUMNS = sql`encode(o.key, 'hex') as key, o.kind, o.size, p.name as pack, o.frame_offset as "frameOffset",
  o.frame_length as "frameLength", o.start, o.length`;

// The `pg` package would quote and escape each element of an array; hex and numbers need neither.
const toArrayLiteral = (values: (string | number)[]) => `{${values.join()}}`;

/** Returns the newest copy of each indexed key in `keys`. */
export async function locateObjects(db: Database, keys: string[]): Promise<Map<string, PackedObject>> {
  const objects = new Map<string, PackedObject>();
  for (let offset = 0; offset < keys.length; offset += ROWS_PER_STATEMENT) {
    const { rows } = await sql<PackedObject>`
      select ${PACKED_OBJECT_COLUMNS}
      from unnest(${toArrayLiteral(keys.slice(offset, offset + ROWS_PER_STATEMENT))}::text[]) requested_key
      cross join lateral (
        select * from archive_objects where key = decode(requested_key, 'hex') order by pack_id desc limit 1
      ) o
      join archive_packs p on p.id = o.pack_id`.execute(db);
    for (const row of rows) objects.set(row.key, row);
  }
  return objects;
}

export async function indexPack(trx: Transaction, { name, sizeBytes, objects }: PackListing): Promise<void> {
  const getColumn = (field: keyof PackedObject) => toArrayLiteral(objects.map((object) => object[field]));
  await sql`
    with pack as (insert into archive_packs (name, size_bytes) values (${name}, ${sizeBytes}) returning id)
    insert into archive_objects (pack_id, key, kind, size, frame_offset, frame_length, start, length)
    select id, decode(unnest(${getColumn('key')}::text[]), 'hex'), unnest(${getColumn('kind')}::smallint[]),
      unnest(${getColumn('size')}::bigint[]), unnest(${getColumn('frameOffset')}::integer[]),
      unnest(${getColumn('frameLength')}::integer[]), unnest(${getColumn('start')}::integer[]),
      unnest(${getColumn('length')}::integer[])
    from pack`.execute(trx);
}

export function listPacks(db: Database): Promise<{ name: string; sizeBytes: number }[]> {
  return db.selectFrom('archive_packs').select(['name', 'size_bytes as sizeBytes']).orderBy('id').execute();
}

/** Yields every indexed copy in the packs `packNames`, oldest pack first and by offset within a pack. */
export async function* scanObjects(trx: Transaction, packNames: string[]): AsyncIterable<PackedObject> {
  await sql`
    declare object_scan no scroll cursor for
    select ${PACKED_OBJECT_COLUMNS} from archive_objects o join archive_packs p on p.id = o.pack_id
    where p.name = any(${packNames}::text[])
    order by o.pack_id, o.frame_offset, o.start`.execute(trx);
  for (;;) {
    const { rows } = await sql<PackedObject>`fetch ${sql.lit(ROWS_PER_STATEMENT)} from object_scan`.execute(trx);
    if (rows.length === 0) break;
    yield* rows;
  }
  await sql`close object_scan`.execute(trx);
}

/** Returns all copies of the keys that have more than one, newest first. */
export async function listDuplicateObjects(db: Database): Promise<PackedObject[]> {
  const { rows } = await sql<PackedObject>`
    select ${PACKED_OBJECT_COLUMNS} from archive_objects o join archive_packs p on p.id = o.pack_id
    where o.key in (select key from archive_objects group by key having count(*) > 1)
    order by o.pack_id desc, o.frame_offset desc, o.start desc`.execute(db);
  return rows;
}

export async function deleteObjects(trx: Transaction, objects: PackedObject[]): Promise<void> {
  for (let offset = 0; offset < objects.length; offset += ROWS_PER_STATEMENT) {
    const batch = objects.slice(offset, offset + ROWS_PER_STATEMENT);
    const getColumn = (field: keyof PackedObject) => batch.map((object) => object[field]);
    await sql`
      delete from archive_objects o
      using archive_packs p, unnest(${getColumn('key')}::text[], ${getColumn('pack')}::text[],
        ${getColumn('frameOffset')}::integer[], ${getColumn('start')}::integer[]) deleted (key, pack, frame_offset, start)
      where o.key = decode(deleted.key, 'hex') and o.pack_id = p.id and p.name = deleted.pack
        and o.frame_offset = deleted.frame_offset and o.start = deleted.start`.execute(trx);
  }
}

export async function deletePacks(trx: Transaction, names: string[]): Promise<void> {
  await sql`
    with deleted as (delete from archive_packs where name = any(${names}::text[]) returning id)
    delete from archive_objects where pack_id in (select id from deleted)`.execute(trx);
}
