do $migration$
declare
  each_table text;
begin
if exists (select from footnote.migrations where version = '20261228000000') then return; end if;
insert into footnote.migrations (version) values ('20261228000000');
perform set_config('search_path', 'footnote, extensions, public', true);

create table tool_permissions (
  profile_id uuid not null default actor() references profiles on delete cascade,
  tool text not null,
  identity text not null, -- of the program or address that had this name when the permission was given
  title text not null,
  server text,
  created_at timestamptz not null default now(),
  primary key (profile_id, tool)
);

create table tool_files (
  id uuid primary key default gen_random_uuid(),
  thread_id uuid not null,
  profile_id uuid not null default actor(),
  message_id uuid not null references messages on delete cascade,
  name text not null,
  mime text not null,
  bytes integer not null,
  unique (id, profile_id),
  foreign key (thread_id, profile_id) references threads (id, profile_id) on delete cascade
);
create index on tool_files (thread_id);
create index on tool_files (message_id);

create table tool_file_pieces (
  file_id uuid not null,
  profile_id uuid not null default actor(),
  position integer not null,
  bytes bytea not null,
  primary key (file_id, position),
  foreign key (file_id, profile_id) references tool_files (id, profile_id) on delete cascade
);
alter table tool_file_pieces alter bytes set storage external;

foreach each_table in array array['tool_permissions', 'tool_files', 'tool_file_pieces'] loop
  execute format(
    'alter table %1$I enable row level security;
     create policy own on %1$I using (profile_id = (select actor()));
     grant select, insert, update, delete on %1$I to footnote_actor',
    each_table);
end loop;
end
$migration$;
