export default /* sql */ `
-- Retrying or re-extracting one import used to delete stages of every other import. Root records still have the
-- extract and media stages. An import that is queued, or has no snapshot, may have dropped them itself.
insert into stages (import_id, name, output, has_gaps, warnings)
select imports.id, saved.name, saved.output, saved.has_gaps, saved.warnings
from imports
join archive_roots on archive_roots.kind = 'import' and archive_roots.id = imports.id::text
cross join json_to_recordset(document::json -> 'record' -> 'stages')
  as saved (name text, output text, has_gaps boolean, warnings jsonb)
where imports.state <> 'queued' and imports.snapshot is not null and saved.name in ('extract', 'media')
on conflict do nothing;

-- The analyze and index stages follow from the programs. A preparation finds all of its work done, and saves them.
with damaged as (
  update imports set state = 'queued'
  where state = 'completed' and (
    not exists (select from stages where import_id = imports.id and name = 'extract')
    or (exists (select from programs where import_id = imports.id and state <> 'skipped')
      and (select count(*) from stages where import_id = imports.id and name in ('analyze', 'index')) < 2))
  returning id, size
)
insert into tasks (kind, subject, lane, release, exclusive_key, size_bytes)
select 'preparation', id, 'preparation', id, id, size from damaged
on conflict do nothing;
`;
