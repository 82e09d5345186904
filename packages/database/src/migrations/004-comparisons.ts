export default /* sql */ `
-- Everything here but function_names is derived and can be computed again. There are no foreign keys, which would
-- cost a lookup for each of very many rows: queries/comparison/forget.ts removes what has lost its subject.

-- Of two trees (sides, import_ids) or of two inventories (the from_ and to_ columns).
create table comparisons (
  id uuid primary key default gen_random_uuid(),
  key text not null unique,
  sides jsonb,
  import_ids uuid[],
  from_inventory bigint,
  to_inventory bigint,
  from_program text,
  to_program text,
  state text not null default 'queued' check (state in ('queued', 'completed', 'failed')),
  counts jsonb,
  error jsonb
);
create index comparisons_from on comparisons (from_program);
create index comparisons_to on comparisons (to_program);

create table file_changes (
  comparison_id uuid not null,
  ordinal integer not null,
  program_ordinal integer,
  change text not null,
  path text not null,
  record json not null,
  primary key (comparison_id, ordinal)
);

-- Unchanged programs too, so that one can be followed from release to release. A path is that in the release, and a
-- source that in the import.
create table program_pairs (
  comparison_id uuid not null,
  ordinal integer not null,
  change text not null,
  from_path text,
  from_import uuid,
  from_source text,
  from_blake3 text,
  to_path text,
  to_import uuid,
  to_source text,
  to_blake3 text,
  primary key (comparison_id, ordinal)
);

create table function_pairs (
  comparison_id uuid not null,
  ordinal integer not null,
  change text not null,
  from_address text,
  to_address text,
  confidence real not null,
  reason text not null,
  detail text,
  counterparts json,
  primary key (comparison_id, ordinal)
);
create index function_pairs_from on function_pairs (comparison_id, from_address);
create index function_pairs_to on function_pairs (comparison_id, to_address);

-- The state of each import for which comparisons were last queued.
create table planned_imports (import_id uuid primary key, changed_at timestamptz not null);

-- The few functions of a stripped program that have a name to pass on.
create index functions_named on functions (inventory_id) where named;

-- A row and the inventory's signatures commit together.
create table signed_inventories (inventory_id bigint primary key, matched_count integer not null, error jsonb);

create table signatures (signature bigint not null, inventory_id bigint not null, address text not null);
create index signatures_value on signatures (signature, inventory_id);
create index signatures_inventory on signatures (inventory_id);

-- By the program's hash, so that they outlive its analyses and its imports.
create table function_names (
  program text not null,
  address text not null,
  name text,
  note text,
  primary key (program, address)
);

-- One row for each function that a name has reached, and each name that has reached it.
create table inferred_names (
  program text not null,
  address text not null,
  source_program text not null,
  source_address text not null,
  origin text not null check (origin in ('user', 'symbol')),
  name text,
  note text,
  hops integer not null,
  confidence real not null,
  primary key (program, address, source_program, source_address, origin)
);
create index inferred_names_source on inferred_names (source_program, source_address) where origin = 'user';

create view inferences as
select *, json_build_object(
  'analysis_id', (
    select id from analyses where program = source_program and inventory_id is not null order by created_at desc limit 1
  ),
  'address', source_address, 'origin', origin, 'confidence', confidence) as source
from inferred_names;

-- A user's name comes first, then a user's name from a match, the program's symbol, and a symbol from a match.
create view named_functions as
select analyses.id as analysis_id, functions.inventory_id, ordinal, functions.address, size, status,
  functions.name as original_name,
  coalesce(own.name, by_name.name, functions.name) as name,
  case when own.name is not null then 'user' when by_name.name is not null then 'inferred'
    when named then 'symbol' else 'generated' end as name_source,
  by_name.source as name_from,
  coalesce(own.note, by_note.note) as note,
  by_note.source as note_from
from analyses
join functions using (inventory_id)
left join function_names own on (own.program, own.address) = (analyses.program, functions.address)
left join lateral (
  select name, source from inferences
  where (program, address) = (analyses.program, functions.address) and name is not null and own.name is null
    and (origin = 'user' or not named)
  order by origin desc, hops, confidence desc, name limit 1
) by_name on true
left join lateral (
  select note, source from inferences
  where (program, address) = (analyses.program, functions.address) and note is not null and own.note is null
  order by hops, confidence desc, note limit 1
) by_note on true;

-- The search index, one row in each table for a run of functions: queries/comparison/search-index.ts.
create table function_words (
  inventory_id bigint not null,
  first integer not null,
  last integer not null,
  words integer[] not null
);
alter table function_words alter words set storage external;
create index function_words_words on function_words using gin (words) with (gin_pending_list_limit = 2048);

create table function_trigrams (
  inventory_id bigint not null,
  first integer not null,
  last integer not null,
  trigrams bytea not null,
  primary key (inventory_id, last)
);
alter table function_trigrams alter trigrams set storage plain;

-- Statistics would say that a value written since they were taken has no rows. The planner would then look up each
-- address by reading all rows of that value, which takes quadratic time.
alter table functions alter inventory_id set statistics 0;
alter table function_pairs alter comparison_id set statistics 0;
alter table program_pairs alter comparison_id set statistics 0;
alter table file_changes alter comparison_id set statistics 0;
alter table inferred_names alter program set statistics 0;
`;
