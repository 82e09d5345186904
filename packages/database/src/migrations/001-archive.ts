export default /* sql */ `
-- One row. Commits hold it shared and maintenance holds it alone.
create table archive_state (epoch bigint not null);
insert into archive_state values (0);

create table archive_packs (
  id integer generated always as identity primary key,
  name text not null unique,
  size_bytes bigint not null
);

-- A key may have several copies, so that writers never conflict; the one in the highest pack is read. There is no
-- foreign key, which would cost a lookup for each row.
create table archive_objects (
  size bigint not null,
  pack_id integer not null,
  frame_offset integer not null,
  frame_length integer not null,
  start integer not null,
  length integer not null,
  kind smallint not null,
  key bytea not null
);
create index archive_objects_key on archive_objects (key);

create table archive_roots (
  kind text not null,
  id text not null,
  record_name text not null,
  version bigint not null,
  added_bytes bigint not null,
  document text not null,
  primary key (kind, id)
);

-- Every root record that this catalogue has announced, whether or not its commit went through.
create table archive_records (
  name text primary key,
  kind text not null,
  id text not null
);
create index archive_records_root on archive_records (kind, id);

create unlogged table archive_readers (
  id uuid primary key,
  expires_at timestamptz not null
);
`;
