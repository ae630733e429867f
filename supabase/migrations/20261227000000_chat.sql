do $migration$
begin
if exists (select from footnote.migrations where version = '20261227000000') then return; end if;
insert into footnote.migrations (version) values ('20261227000000');
perform set_config('search_path', 'footnote, extensions, public', true);

alter table threads
  add pinned boolean not null default false,
  add archived boolean not null default false,
  add temporary boolean not null default false,
  add model jsonb, -- {provider, id}; null follows the default
  add check (memory_paused or not temporary);
create index on threads (profile_id, archived, pinned desc, updated_at desc, id desc) where deleted_at is null and not temporary;

-- Uploaded to a temporary thread and to no other, so it goes with that thread.
alter table documents add temporary boolean not null default false;

-- What was entered in Settings, encrypted. With no policy and no grant, only the server's role can read it.
create table stored_settings (
  name text primary key,
  sealed text not null
);
alter table stored_settings enable row level security;
end
$migration$;
