do $migration$
begin
if exists (select from footnote.migrations where version = '20270108000040') then return; end if;
insert into footnote.migrations (version) values ('20270108000040');
perform set_config('search_path', 'footnote, extensions, public', true);

alter table documents add redirected_from text[] not null default '{}'; -- the typed addresses that led to its own

alter table web_results
  add from_page boolean not null default false, -- a passage of the page itself, and not the search provider's snippet
  add created_at timestamptz; -- unknown for earlier results
alter table web_results alter created_at set default now();
end
$migration$;
