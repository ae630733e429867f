do $migration$
declare
  each_table text;
begin
if exists (select from footnote.migrations where version = '20261231000000') then return; end if;
insert into footnote.migrations (version) values ('20261231000000');
perform set_config('search_path', 'footnote, extensions, public', true);

create table webhooks (
  id uuid primary key,
  space_id uuid not null references spaces on delete cascade,
  owner_id uuid default actor() references profiles on delete set null, -- deliveries are stored with their rights
  source text not null check (source in ('github', 'slack', 'linear', 'standard')),
  name text not null,
  sealed_secret text not null,
  former_secret text,
  former_until timestamptz,
  created_at timestamptz not null default clock_timestamp(),
  unique (id, space_id)
);
create index on webhooks (space_id);

create table deliveries (
  id uuid primary key default gen_random_uuid(),
  webhook_id uuid not null,
  space_id uuid not null,
  external_id text,
  fingerprint text not null,
  type text not null,
  body text, -- until it has become an event
  status text not null default 'pending' check (status in ('pending', 'done', 'failed')),
  attempts integer not null default 0,
  error text,
  received_at timestamptz not null default clock_timestamp(),
  unique (webhook_id, external_id),
  unique (webhook_id, fingerprint),
  unique (id, space_id),
  foreign key (webhook_id, space_id) references webhooks (id, space_id) on delete cascade
);
create index on deliveries (webhook_id, received_at desc);
create index on deliveries (space_id) where status = 'pending';

create table events (
  id uuid primary key, -- its delivery's
  space_id uuid not null,
  source text not null,
  title text not null,
  text text not null,
  url text,
  entities text[] not null,
  at timestamptz not null,
  foreign key (id, space_id) references deliveries (id, space_id) on delete cascade
);
create index on events (space_id, at desc);

alter table vectors
  add event_id uuid references events on delete cascade,
  drop constraint vectors_check,
  add constraint vectors_check check (num_nonnulls(passage_id, memory_id, message_id, event_id) = 1) not valid;
create unique index on vectors (event_id, model, part) where event_id is not null;

alter table sources
  add event_id uuid references events on delete set null,
  drop constraint sources_type_check,
  add constraint sources_type_check check (type in ('document', 'web', 'memory', 'message', 'event')) not valid;
create index on sources (event_id) where event_id is not null;

alter table recall_versions add events bigint not null default 0;
create function note_event_change() returns trigger language plpgsql security definer set search_path = footnote as $$
declare
  changed uuid = coalesce(new.space_id, old.space_id);
begin
  if current_setting('footnote.noted', true) = 'events' || changed then return null; end if;
  perform set_config('footnote.noted', 'events' || changed, true);
  insert into recall_versions as v (space_id, events) select id, 1 from spaces where id = changed
  on conflict (space_id) do update set events = v.events + 1;
  return null;
end $$;
revoke all on function note_event_change from public;
create constraint trigger recall_change after insert or delete on events
  initially deferred for each row execute function note_event_change();

foreach each_table in array array['webhooks', 'deliveries', 'events'] loop
  execute format(
    'alter table %1$I enable row level security;
     create policy write on %1$I using (space_id in (select space_id from writable_spaces));
     create policy read on %1$I for select using (space_id in (select space_id from readable_spaces));
     grant select, insert, update, delete on %1$I to footnote_actor',
    each_table);
end loop;
end
$migration$;
