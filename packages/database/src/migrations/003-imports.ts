export default /* sql */ `
-- The browsable index of a snapshot in the archive. A row and all its entries commit together.
create table snapshots (
  id bigint generated always as identity primary key,
  blake3 text not null unique,
  entry_count integer not null,
  unreadable_count integer not null
);

-- No foreign key: checking one for each of a million rows doubles the time to index them.
create table entries (
  snapshot_id bigint not null,
  ordinal integer not null,
  dir text not null,
  path text not null,
  has_children boolean not null,
  record json not null,
  primary key (snapshot_id, ordinal)
);
-- By hash, because a path can be longer than an index row.
create index entries_dir on entries (snapshot_id, hashtext(dir), ordinal);

-- What a version of the extractor or the media decoder made of some bytes lies below this path of a snapshot.
create table derivations (
  blake3 text not null,
  tool text not null,
  snapshot_id bigint not null references snapshots on delete cascade,
  path text not null,
  primary key (blake3, tool)
);
create index derivations_snapshot on derivations (snapshot_id);

create table imports (
  id uuid primary key,
  serial bigint generated always as identity unique,
  name text not null,
  blake3 text not null,
  size bigint not null,
  product text,
  version text,
  options jsonb not null,
  request_id uuid not null,
  state text not null default 'queued'
    check (state in ('queued', 'waiting_for_analysis', 'completed', 'failed', 'cancelled')),
  reextract boolean not null default false,
  snapshot text,
  error jsonb,
  created_at timestamptz not null default now(),
  changed_at timestamptz not null default now()
);
create index imports_state on imports (state, serial);
create index imports_release on imports (product, version) where product is not null;

create function announce_import() returns trigger language plpgsql as $$
begin
  perform pg_notify('changes', json_build_object('kind', 'import', 'id', coalesce(new.id, old.id))::text);
  return null;
end $$;
create trigger announce_import after update or delete on imports for each row execute function announce_import();

create table idempotency_keys (
  key text primary key,
  import_id uuid not null references imports on delete cascade deferrable initially deferred,
  uploads jsonb not null
);
create index idempotency_keys_import on idempotency_keys (import_id);

-- Stages that have finished. Retry keeps those without gaps.
create table stages (
  import_id uuid not null references imports on delete cascade,
  name text not null,
  output text,
  has_gaps boolean not null,
  warnings jsonb not null,
  finished_at timestamptz not null default now(),
  primary key (import_id, name)
);

create table profiles (
  id text primary key,
  description jsonb not null,
  announced_at timestamptz not null
);

-- The index of one analysis output, which commits together with its functions.
create table inventories (
  id bigint generated always as identity primary key,
  output text not null unique,
  blake3 text not null,
  gzf text not null,
  language text not null,
  function_count integer not null,
  gap_count integer not null
);

-- Disassembly, calls and identity stay in the archive: the record's place in the inventory leads to them.
create table functions (
  inventory_id bigint not null,
  ordinal integer not null,
  record_offset bigint not null,
  record_length integer not null,
  size bigint not null,
  named boolean not null,
  address text not null,
  name text not null,
  status text not null,
  strings text compression lz4 not null,
  code text compression lz4,
  primary key (inventory_id, ordinal)
);
create unique index functions_address on functions (inventory_id, address);

create table analyses (
  id uuid primary key default gen_random_uuid(),
  program text not null,
  profile text not null,
  -- JSON null unless the program is a raw image.
  raw jsonb not null,
  -- In the archive, but not indexed yet.
  saved_output text,
  inventory_id bigint references inventories,
  created_at timestamptz not null default now(),
  unique (program, profile, raw)
);
create index analyses_inventory on analyses (inventory_id);

-- With an import's snapshot, its selected programs are the analysis_input.
create table programs (
  id bigint generated always as identity primary key,
  import_id uuid not null references imports on delete cascade,
  path text not null,
  blake3 text not null,
  size bigint not null,
  format text not null,
  architecture text not null,
  raw jsonb not null,
  stock boolean not null,
  state text not null check (state in ('skipped', 'selected', 'waiting', 'completed', 'failed', 'cancelled')),
  analysis_id uuid references analyses,
  reused boolean not null default false,
  error jsonb
);
create unique index programs_path on programs (import_id, md5(path));
create index programs_waiting on programs (import_id) where state = 'waiting';
create index programs_analysis on programs (analysis_id);

create table checkpoints (
  key text primary key,
  manifest jsonb not null,
  created_at timestamptz not null default now()
);

create table jobs (
  id uuid primary key default gen_random_uuid(),
  serial bigint generated always as identity unique,
  tool text not null,
  input text not null,
  import_id uuid references imports on delete cascade,
  priority integer not null,
  automatic boolean not null,
  state text not null default 'queued' check (state in ('queued', 'completed', 'failed', 'cancelled')),
  profile text,
  output text,
  reused boolean not null default false,
  error jsonb,
  created_at timestamptz not null default now(),
  changed_at timestamptz not null default now()
);
create index jobs_input on jobs (input, tool);
create index jobs_import on jobs (import_id);
`;
