-- Every migration is one guarded block that records itself, so Footnote's start-up and `supabase db push`
-- can each apply it, in either order.
create schema if not exists footnote;
create table if not exists footnote.migrations (
  version text primary key,
  applied_at timestamptz not null default now()
);
alter table footnote.migrations enable row level security;

do $migration$
declare
  each_table text;
begin
if exists (select from footnote.migrations where version = '20261225000000') then return; end if;
insert into footnote.migrations (version) values ('20261225000000');

if not exists (select from pg_extension where extname = 'vector') then
  create schema if not exists extensions;
  create extension vector with schema extensions;
end if;
perform set_config('search_path', 'footnote, extensions, public', true);

-- Every query made for a person runs as this role. It owns nothing, so the policies below always apply to it.
-- Roles belong to the whole cluster: another database may have made this one, or be making it now.
begin
  if not exists (select from pg_roles where rolname = 'footnote_actor') then create role footnote_actor nologin; end if;
exception when duplicate_object or unique_violation then null;
end;
begin
  if not pg_has_role('footnote_actor', case when current_setting('server_version_num')::int >= 160000 then 'set' else 'member' end) then
    execute format('grant footnote_actor to %I', current_user);
  end if;
exception when unique_violation then null;
end;

create function actor() returns uuid language sql stable
  return nullif(current_setting('footnote.profile', true), '')::uuid;

-- People and spaces

create table profiles (
  id uuid primary key,
  auth_id uuid unique,
  name text not null,
  tone text not null default '',
  instructions text not null default '',
  created_at timestamptz not null default now()
);

create table spaces (
  id uuid primary key default gen_random_uuid(),
  kind text not null check (kind in ('personal', 'team', 'organisation')),
  name text not null,
  owner_id uuid references profiles on delete cascade,
  organisation_id uuid references spaces on delete cascade,
  created_at timestamptz not null default now(),
  -- A personal space has its owner's id, so it needs no look-up.
  check ((kind = 'personal') = (owner_id is not distinct from id))
);

create table memberships (
  profile_id uuid not null references profiles on delete cascade,
  space_id uuid not null references spaces on delete cascade,
  role text not null check (role in ('admin', 'member', 'viewer')),
  primary key (profile_id, space_id)
);

-- Policies compare against these as subqueries, which run once a statement. A function would run once a row.
create view readable_spaces with (security_invoker) as
  select space_id from memberships where profile_id = actor();
create view writable_spaces with (security_invoker) as
  select m.space_id from memberships m join spaces s on s.id = m.space_id
  where m.profile_id = actor() and (m.role = 'admin' or (m.role = 'member' and s.kind = 'team'));

-- Threads. Foreign keys ignore row-level security, so children refer to (thread, profile) together:
-- nobody can hang a row of their own on someone else's thread.

create table threads (
  id uuid primary key default gen_random_uuid(),
  profile_id uuid not null default actor() references profiles on delete cascade,
  space_id uuid not null default actor() references spaces on delete cascade,
  title text,
  head_id uuid,
  search_provider text, -- may be searched without asking
  created_at timestamptz not null default now(),
  updated_at timestamptz not null default now(),
  unique (id, profile_id)
);
create index on threads (profile_id, updated_at desc);

create table messages (
  id uuid primary key default gen_random_uuid(),
  thread_id uuid not null,
  profile_id uuid not null default actor(),
  parent_id uuid references messages on delete cascade,
  role text not null check (role in ('user', 'assistant')),
  text text not null default '',
  status text not null default 'done' check (status in ('running', 'done', 'stopped', 'failed', 'interrupted')),
  details jsonb not null default '{}',
  -- Out of recall and never extracted again, because a memory that came from it was forgotten.
  forgotten boolean not null default false,
  created_at timestamptz not null default clock_timestamp(),
  updated_at timestamptz not null default clock_timestamp(),
  foreign key (thread_id, profile_id) references threads (id, profile_id) on delete cascade
);
create index on messages (thread_id);
create index on messages (parent_id);
create index on messages (profile_id, updated_at);
alter table threads add foreign key (head_id) references messages on delete set null;
create index on threads (head_id);

create table summaries (
  message_id uuid primary key references messages on delete cascade, -- the last message that it covers
  thread_id uuid not null,
  profile_id uuid not null default actor(),
  text text not null,
  foreign key (thread_id, profile_id) references threads (id, profile_id) on delete cascade
);
create index on summaries (thread_id);

-- Documents

create table documents (
  id uuid primary key default gen_random_uuid(),
  space_id uuid not null default actor() references spaces on delete cascade,
  uploader_id uuid default actor() references profiles on delete set null,
  name text not null,
  status text not null default 'uploading'
    check (status in ('uploading', 'reading', 'searchable', 'ready', 'needs_password', 'failed')),
  bytes integer not null default 0,
  sha256 text,
  pages integer,
  scanned_pages integer[] not null default '{}', -- waiting for OCR
  unread_pages integer[] not null default '{}',
  revision integer not null default 0, -- rises when passages change, so that cached indexes are rebuilt
  progress real not null default 0,
  embedded_with text, -- the model for which every passage has a vector
  password text, -- held only until the file has been read
  error text,
  created_at timestamptz not null default clock_timestamp(),
  updated_at timestamptz not null default now(),
  unique (id, space_id)
);
create index on documents (space_id);

create table document_pieces (
  document_id uuid not null,
  space_id uuid not null,
  position integer not null,
  bytes bytea not null,
  primary key (document_id, position),
  foreign key (document_id, space_id) references documents (id, space_id) on delete cascade
);
alter table document_pieces alter bytes set storage external; -- PDFs are compressed already

create table document_pages (
  document_id uuid not null,
  space_id uuid not null,
  page integer not null,
  label text, -- the number printed on the page, where that differs
  title text not null,
  text text not null,
  placements jsonb not null, -- where each line is drawn
  primary key (document_id, page),
  foreign key (document_id, space_id) references documents (id, space_id) on delete cascade
);

create table passages (
  id uuid primary key default gen_random_uuid(),
  document_id uuid not null,
  space_id uuid not null,
  page integer not null,
  position integer not null,
  section text not null,
  text text not null,
  start_at integer not null, -- in the page's text, in UTF-16 units
  end_at integer not null,
  unique (document_id, page, position),
  foreign key (document_id, space_id) references documents (id, space_id) on delete cascade
);

create table thread_documents (
  thread_id uuid not null,
  profile_id uuid not null default actor(),
  document_id uuid not null references documents on delete cascade,
  primary key (thread_id, document_id),
  foreign key (thread_id, profile_id) references threads (id, profile_id) on delete cascade
);
create index on thread_documents (document_id);

-- Memory

create table memories (
  id uuid primary key default gen_random_uuid(),
  space_id uuid not null default actor() references spaces on delete cascade,
  author_id uuid default actor() references profiles on delete set null,
  kind text not null check (kind in ('semantic', 'episodic', 'procedural', 'preference', 'general')),
  content text not null,
  fields jsonb not null default '{}',
  metadata jsonb not null default '{}',
  importance double precision not null check (importance between 0 and 1),
  status text not null check (status in ('current', 'superseded', 'review')),
  fingerprint text not null, -- the same for statements that differ only in case, spacing or punctuation
  slot text, -- names a fact that has one value at a time
  slot_value text,
  confirmations integer not null default 1,
  valid_from timestamptz not null,
  valid_to timestamptz,
  superseded_by uuid references memories on delete set null,
  confirmed_at timestamptz not null,
  created_at timestamptz not null default clock_timestamp(),
  updated_at timestamptz not null default clock_timestamp(),
  unique (id, space_id)
);
create unique index on memories (space_id, slot) where status = 'current';
create index on memories (space_id, fingerprint);
create index on memories (space_id, updated_at);
create index on memories (superseded_by);

-- Private to the message's owner, even where the memory is shared.
create table memory_sources (
  memory_id uuid not null references memories on delete cascade,
  message_id uuid not null references messages on delete cascade,
  profile_id uuid not null default actor() references profiles on delete cascade,
  primary key (memory_id, message_id)
);
create index on memory_sources (message_id);

-- Vectors. Each embedding model gets partial HNSW indexes of its own when it is first used.

create table vectors (
  id bigint generated always as identity primary key,
  space_id uuid not null references spaces on delete cascade,
  passage_id uuid references passages on delete cascade,
  memory_id uuid references memories on delete cascade,
  message_id uuid references messages on delete cascade,
  part smallint not null default 0,
  model text not null,
  embedding vector not null,
  check (num_nonnulls(passage_id, memory_id, message_id) = 1)
);
alter table vectors alter embedding set storage main;
create index on vectors (space_id);
create unique index on vectors (passage_id, model, part) where passage_id is not null;
create unique index on vectors (memory_id, model, part) where memory_id is not null;
create unique index on vectors (message_id, model, part) where message_id is not null;

-- Runs

create table runs (
  id uuid primary key default gen_random_uuid(),
  thread_id uuid not null,
  profile_id uuid not null default actor(),
  question_id uuid not null references messages on delete cascade,
  answer_id uuid references messages on delete set null,
  approval_id uuid, -- the approval that it went on from
  status text not null default 'running'
    check (status in ('running', 'done', 'awaiting_approval', 'stopped', 'failed', 'interrupted')),
  stop_requested boolean not null default false,
  lease_until timestamptz not null,
  created_at timestamptz not null default clock_timestamp(),
  foreign key (thread_id, profile_id) references threads (id, profile_id) on delete cascade
);
create unique index on runs (thread_id) where status = 'running';
create index on runs (thread_id);
create index on runs (question_id);
create index on runs (answer_id);

create table run_events (
  run_id uuid not null references runs on delete cascade,
  profile_id uuid not null default actor(),
  number integer not null, -- of the first event in the batch
  size integer not null,
  events text not null, -- JSON, kept as text because a model may send what Postgres's JSON types refuse
  primary key (run_id, number)
);

create table approvals (
  id uuid primary key default gen_random_uuid(),
  thread_id uuid not null,
  profile_id uuid not null default actor(),
  question_id uuid not null references messages on delete cascade,
  checkpoint_id text not null,
  request jsonb not null,
  status text not null default 'waiting' check (status in ('waiting', 'approved', 'declined')),
  created_at timestamptz not null default now(),
  decided_at timestamptz,
  foreign key (thread_id, profile_id) references threads (id, profile_id) on delete cascade
);
create unique index on approvals (thread_id) where status = 'waiting';
create index on approvals (thread_id);
create index on approvals (question_id);

create table web_results (
  id uuid primary key default gen_random_uuid(),
  thread_id uuid not null,
  profile_id uuid not null default actor(),
  url text not null,
  title text not null,
  text text not null,
  foreign key (thread_id, profile_id) references threads (id, profile_id) on delete cascade
);
create index on web_results (thread_id);

-- What an answer was given. A row outlives what it points to, so that citation numbers hold, but its text does not.
create table sources (
  message_id uuid not null references messages on delete cascade,
  profile_id uuid not null default actor(),
  number integer not null,
  type text not null check (type in ('document', 'web', 'memory', 'message')),
  passage_id uuid references passages on delete set null,
  web_result_id uuid references web_results on delete set null,
  memory_id uuid references memories on delete set null,
  recalled_id uuid references messages on delete set null,
  score real not null,
  primary key (message_id, number)
);
create index on sources (passage_id) where passage_id is not null;
create index on sources (web_result_id) where web_result_id is not null;
create index on sources (memory_id) where memory_id is not null;
create index on sources (recalled_id) where recalled_id is not null;

create table calls (
  id bigint generated always as identity primary key,
  profile_id uuid not null default actor() references profiles on delete cascade,
  purpose text not null,
  provider text not null,
  model text,
  outcome text not null check (outcome in ('done', 'failed', 'stopped')),
  milliseconds integer not null,
  input_tokens integer,
  output_tokens integer,
  created_at timestamptz not null default now()
);
create index on calls (profile_id, created_at);

-- Row-level security

for each_table in select tablename from pg_tables where schemaname = 'footnote' loop
  execute format('alter table %I enable row level security', each_table);
end loop;

create policy own on profiles using (id = (select actor()));
create policy read on spaces for select using (id in (select space_id from readable_spaces));
create policy make_personal on spaces for insert with check (owner_id = (select actor()));
create policy read on memberships for select using (profile_id = (select actor()));
create policy join_personal on memberships for insert
  with check (profile_id = (select actor()) and space_id = profile_id);

foreach each_table in array array[
  'threads', 'messages', 'summaries', 'thread_documents', 'memory_sources',
  'runs', 'run_events', 'approvals', 'web_results', 'sources', 'calls'
] loop
  execute format('create policy own on %I using (profile_id = (select actor()))', each_table);
end loop;

foreach each_table in array array['documents', 'document_pieces', 'document_pages', 'passages', 'memories', 'vectors'] loop
  execute format(
    'create policy read on %1$I for select using (space_id in (select space_id from readable_spaces));
     create policy add on %1$I for insert with check (space_id in (select space_id from writable_spaces));
     create policy change on %1$I for update using (space_id in (select space_id from writable_spaces));
     create policy remove on %1$I for delete using (space_id in (select space_id from writable_spaces))',
    each_table);
end loop;

revoke all on schema footnote from public;
grant usage on schema footnote to footnote_actor;
execute format('grant usage on schema %s to footnote_actor',
  (select extnamespace::regnamespace from pg_extension where extname = 'vector'));
grant select, insert, update, delete on all tables in schema footnote to footnote_actor;
revoke all on migrations from footnote_actor;
end
$migration$;
