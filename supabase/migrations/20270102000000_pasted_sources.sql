do $migration$
begin
if exists (select from footnote.migrations where version = '20270102000000') then return; end if;
insert into footnote.migrations (version) values ('20270102000000');
perform set_config('search_path', 'footnote, extensions, public', true);

-- A passage of a pasted text is a stretch of its message, in UTF-16 units.
alter table sources add start_at integer, add end_at integer;
end
$migration$;
