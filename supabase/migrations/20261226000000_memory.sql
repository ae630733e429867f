do $migration$
begin
if exists (select from footnote.migrations where version = '20261226000000') then return; end if;
insert into footnote.migrations (version) values ('20261226000000');
perform set_config('search_path', 'footnote, extensions, public', true);

alter table profiles
  add memory_paused boolean not null default false,
  add keep_threads_days integer check (keep_threads_days > 0), -- null keeps them for ever
  add keep_memories_days integer check (keep_memories_days > 0);

alter table threads
  add external_id text,
  add title_given boolean not null default false, -- by the person, and not made from the first message
  add memory_paused boolean not null default false,
  add deleted_at timestamptz, -- hidden, and removed once the time for Undo is over
  add forget_memories boolean not null default false; -- when it is removed
create unique index on threads (profile_id, external_id);
create index on threads (profile_id) where deleted_at is not null;

alter table messages
  add external_id text,
  add speaker text,
  -- Still part of its thread's conversation, but never recalled or made into memories.
  add off_record boolean not null default false,
  add awaits_extraction boolean not null default false; -- imported, and not read by the rules yet
create unique index on messages (thread_id, external_id) where external_id is not null;
create index on messages (profile_id, created_at) where awaits_extraction;

-- Rises with every change to what a space can recall, so that a cached index is checked by reading one row.
create table recall_versions (
  space_id uuid primary key references spaces on delete cascade,
  messages bigint not null default 0,
  memories bigint not null default 0
);
create function note_recall_change() returns trigger language plpgsql set search_path = footnote as $$
declare
  changed uuid;
begin
  if tg_table_name = 'memories' then changed = coalesce(new.space_id, old.space_id);
  else changed = coalesce(new.profile_id, old.profile_id);
  end if;
  -- Once a transaction is enough. For every row, this would be most of the time that an import or a deletion takes.
  if current_setting('footnote.noted', true) = tg_table_name || changed then return null; end if;
  perform set_config('footnote.noted', tg_table_name || changed, true);
  insert into recall_versions as v (space_id, messages, memories) select id, 1, 1 from spaces where id = changed
  on conflict (space_id) do update set
    messages = v.messages + (tg_table_name <> 'memories')::int, memories = v.memories + (tg_table_name = 'memories')::int;
  return null;
end $$;
-- Deferred, so that this row is the last that a transaction locks, and two can never wait for each other over it.
create constraint trigger recall_change after insert or delete or update of status, forgotten, off_record on messages
  initially deferred for each row execute function note_recall_change();
create constraint trigger recall_change after update of deleted_at on threads
  initially deferred for each row execute function note_recall_change();

alter table memories
  add pinned boolean not null default false,
  add reworded boolean not null default false, -- an earlier wording of an edited memory, which was never a fact of its own
  add challenged boolean not null default false, -- a model proposed forgetting it, and that waits for review
  add replaces_id uuid references memories on delete set null, -- what it would supersede, while it waits for review
  add linked boolean not null default false, -- its relations have been written
  add uses integer not null default 0,
  add used_at timestamptz;
create index on memories (replaces_id) where replaces_id is not null;
create index on memories (space_id) where not linked;
create index on memories (space_id, slot);
update memories set reworded = true where status = 'superseded' and slot is null;
update memories m set uses = used.times, used_at = used.last
  from (select memory_id, count(*) as times, max(created_at) as last
        from sources join messages on messages.id = message_id group by memory_id) used
  where used.memory_id = m.id;
create constraint trigger recall_change after insert or delete or update
  of status, content, fields, valid_from, superseded_by, linked on memories
  initially deferred for each row execute function note_recall_change();

-- The entity graph. An entity exists only through its relations, so it goes with the last memory that names it.
create table relations (
  memory_id uuid not null,
  space_id uuid not null,
  position smallint not null,
  subject text not null,
  subject_key text not null,
  predicate text not null,
  object text not null,
  object_key text, -- null where the object is a value, and no entity
  primary key (memory_id, position),
  foreign key (memory_id, space_id) references memories (id, space_id) on delete cascade
);
create index on relations (space_id, subject_key);
create index on relations (space_id, object_key);

-- Tables whose files still hold deleted text. The embedded database rewrites them.
create table scrubs (
  id bigint generated always as identity primary key,
  table_name text not null
);

alter table recall_versions enable row level security;
alter table relations enable row level security;
alter table scrubs enable row level security;
create policy read on recall_versions for select using (space_id in (select space_id from readable_spaces));
create policy write on recall_versions using (space_id in (select space_id from writable_spaces));
create policy read on relations for select using (space_id in (select space_id from readable_spaces));
create policy write on relations using (space_id in (select space_id from writable_spaces));
grant select, insert, update, delete on recall_versions, relations to footnote_actor;
end
$migration$;
