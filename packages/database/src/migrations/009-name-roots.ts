export default /* sql */ `
-- Names and notes are replayed from their roots in order of version.
create index archive_roots_names on archive_roots (version) where kind = 'names';

-- Programs whose names were saved before names had roots. A gateway writes those roots when it starts.
create table unarchived_names (program text primary key);
insert into unarchived_names select distinct program from function_names;

-- Set in the transaction that loads a backup, so that a crash after its commit does not load it again.
alter table archive_state add column restored_backup uuid;
`;
