export default /* sql */ `
create table services (
  id uuid primary key,
  role text not null,
  host text not null,
  slots integer not null,
  limited_by text,
  expires_at timestamptz not null
);

-- Unfinished work only, so the table stays small under any amount of history. It is the outbox too.
create table tasks (
  id bigint generated always as identity primary key,
  kind text not null,
  subject uuid not null,
  lane text not null,
  release text not null,
  exclusive_key text not null,
  priority integer not null default 0,
  round bigint not null,
  size_bytes bigint not null default 0,
  state text not null default 'queued' check (state in ('queued', 'dispatched', 'running')),
  cancelled boolean not null default false,
  dispatch integer not null default 0,
  attempt integer not null default 0,
  failures integer not null default 0,
  last_error jsonb,
  not_before timestamptz not null default now(),
  service_id uuid,
  lease_expires_at timestamptz,
  machine text,
  booking bigint,
  need jsonb,
  progress jsonb,
  progress_at timestamptz,
  changed_at timestamptz not null default now(),
  created_at timestamptz not null default now()
) with (fillfactor = 60, autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 500);
create unique index tasks_subject on tasks (subject) where not cancelled;
create index tasks_active on tasks (lane) where state <> 'queued';
create index tasks_queue on tasks (lane, (kind = 'job'), priority desc, round, id) where state = 'queued';
create index tasks_release on tasks (release, lane, round);

create table attempts (
  id bigint generated always as identity primary key,
  subject uuid not null,
  host text,
  outcome text not null,
  error jsonb,
  log text,
  started_at timestamptz not null,
  finished_at timestamptz not null default now()
);
create index attempts_subject on attempts (subject);

-- When a lane last served jobs, and when it last served other tasks, and the latest round that either has reached.
create table turns (
  lane text not null,
  is_job boolean not null,
  served_at timestamptz not null,
  round bigint not null,
  primary key (lane, is_job)
);

-- A release has one task in each round, from the next one on. So the queue is fair in the order of an index, and
-- choosing from it takes no longer as it grows.
create function join_round() returns trigger language plpgsql as $$
begin
  new.round := 1 + greatest(
    0,
    (select round from turns where lane = new.lane and is_job = (new.kind = 'job')),
    (select max(round) from tasks where release = new.release and lane = new.lane));
  return new;
end $$;
create trigger join_round before insert on tasks for each row execute function join_round();

create table maintenance (
  only_row boolean primary key default true check (only_row),
  holder uuid not null,
  expires_at timestamptz not null
);

-- Places in the queue that are held for uploads in flight.
create unlogged table reservations (
  request_id uuid not null,
  service_id uuid not null
);

-- One call, so that the lock is never held across a round trip.
create function reserve_place(request uuid, service uuid, capacity integer) returns boolean language plpgsql as $$
begin
  perform pg_advisory_xact_lock(hashtext('reservations'));
  insert into reservations select request, service
  where capacity > (select count(*) from tasks where kind = 'preparation' and state <> 'running')
    + (select count(*) from reservations join services on id = service_id where expires_at > now());
  return found;
end $$;

create sequence bookings;

-- Under the lock, bookings commit in the order of their numbers, so each task sees all that came before it. They end
-- with the attempt, and need not survive a crash.
create function book_task(task bigint, claimed_attempt integer, on_machine text, needing jsonb)
returns setof jsonb language plpgsql as $$
begin
  set local synchronous_commit = off;
  perform pg_advisory_xact_lock(hashtext(on_machine));
  update tasks set machine = on_machine, booking = nextval('bookings'), need = needing
  where id = task and attempt = claimed_attempt and booking is null;
  return query select need from tasks
  where state = 'running' and machine = on_machine and booking < (select booking from tasks where id = task);
end $$;

create function announce_task() returns trigger language plpgsql as $$
declare task tasks := coalesce(new, old);
begin
  perform pg_notify('changes', json_build_object(
    'kind', task.kind, 'id', task.subject, 'lane', task.lane, 'task', task.id,
    'event', case
      when new is null then 'ended'
      when task.cancelled then 'cancelled'
      else task.state
    end)::text);
  return null;
end $$;
create trigger announce_task after insert or delete on tasks for each row execute function announce_task();
create trigger announce_task_change after update on tasks for each row
  when (new.state <> 'dispatched'
    and (new.state, new.cancelled, new.progress_at) is distinct from (old.state, old.cancelled, old.progress_at))
  execute function announce_task();
`;
