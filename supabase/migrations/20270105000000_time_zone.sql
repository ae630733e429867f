do $migration$
begin
if exists (select from footnote.migrations where version = '20270105000000') then return; end if;
insert into footnote.migrations (version) values ('20270105000000');
perform set_config('search_path', 'footnote, extensions, public', true);

-- An IANA name, as the person's browser or client last gave it. Null until one has.
alter table profiles add time_zone text;
grant update (time_zone) on profiles to footnote_actor;
end
$migration$;
