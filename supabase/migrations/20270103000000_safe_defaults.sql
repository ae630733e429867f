do $migration$
declare
  each_table text;
begin
if exists (select from footnote.migrations where version = '20270103000000') then return; end if;
insert into footnote.migrations (version) values ('20270103000000');
perform set_config('search_path', 'footnote, extensions, public', true);

-- A key goes with the key that made it. The audit log knows which that was.
alter table api_keys add parent_id uuid references api_keys on delete cascade;
create index on api_keys (parent_id) where parent_id is not null;
update api_keys k set parent_id = parent.id from audit_log, api_keys parent
where action = 'key.created' and details->>'id' = k.id::text and details->>'withKey' = parent.id::text;

-- What was said only to a local model. The sweep finds out which other servers are local.
alter table memories add local_only boolean not null default false;
alter table profiles add memory_to_hosted boolean; -- null until the person has been asked
grant update (memory_to_hosted) on profiles to footnote_actor;
create index on threads (id) where not sent_to ? 'local';

-- The mark that a forgotten memory leaves, so that nothing said before then brings it back. It holds no text.
create table tombstones (
  memory_id uuid primary key,
  space_id uuid not null references spaces on delete cascade,
  digest text not null,
  forgotten_at timestamptz not null default clock_timestamp()
);
create index on tombstones (space_id, digest);
alter table tombstones enable row level security;
create policy read on tombstones for select using (space_id in (select space_id from readable_spaces));
create policy write on tombstones using (space_id in (select space_id from writable_spaces));
grant select, insert, update, delete on tombstones to footnote_actor;

-- What a request to forget took away, for as long as it can be undone.
create table forgettings (
  id uuid primary key, -- the request's message
  profile_id uuid not null default actor() references profiles on delete cascade,
  removed jsonb not null,
  created_at timestamptz not null default clock_timestamp()
);
alter table forgettings enable row level security;
create policy own on forgettings using (profile_id = (select actor()) and (select key_space()) is null);
grant select, insert, update, delete on forgettings to footnote_actor;

-- Chosen by a sender, so that a request that is sent again does nothing twice.
foreach each_table in array array['threads', 'runs'] loop
  execute format(
    'alter table %1$I add idempotency_key text;
     create unique index on %1$I (profile_id, idempotency_key) where idempotency_key is not null',
    each_table);
end loop;

alter table documents
  add stalls smallint not null default 0, -- how many times in a row reading it has run out of time
  add former_names text[] not null default '{}'; -- answers may hold them, until it is deleted

-- The sender's offset from UTC in minutes, where an import gave one.
alter table messages add utc_offset smallint;
end
$migration$;
