export default /* sql */ `
-- For the extract stage, the extractor's version. Null for trees from before versions were recorded.
alter table stages add version integer;

-- Why the import's tree could not be extracted again, and with which extractor version.
alter table imports add upgrade_error jsonb;

-- When the new analysis has finished, it replaces the old one in every import, and the row is deleted.
create table analysis_upgrades (
  old_id uuid primary key references analyses on delete cascade,
  new_id uuid not null references analyses on delete cascade,
  error jsonb
);
create index analysis_upgrades_new on analysis_upgrades (new_id);

-- Encoded raw images were disassembled without being decoded. A preparation subscribes them to a new analysis.
with misread as (
  update programs set analysis_id = null, reused = false,
    state = case when imports.state in ('failed', 'cancelled') then 'cancelled' else 'selected' end
  from imports
  join snapshots on snapshots.blake3 = imports.snapshot
  join entries on snapshot_id = snapshots.id
  where imports.id = import_id and entries.path = programs.path and programs.format = 'raw'
    and programs.state = 'completed' and record ->> 'format' in (
      'intel-hex', 'srec', 'zip', 'gzip', 'xz', 'zstd', 'bzip2', 'lz4', 'lz4-legacy', 'lzo', 'lzip', 'lzma', 'compress')
  returning import_id
),
requeued as (
  update imports set state = 'queued'
  where id in (select import_id from misread) and state in ('completed', 'waiting_for_analysis')
  returning id, size
)
insert into tasks (kind, subject, lane, release, exclusive_key, size_bytes)
select 'preparation', id, 'preparation', id, id, size from requeued
on conflict do nothing;
`;
