do $migration$
begin
if exists (select from footnote.migrations where version = '20270104000000') then return; end if;
insert into footnote.migrations (version) values ('20270104000000');
perform set_config('search_path', 'footnote, extensions, public', true);

-- That of the memory, message or event. The worker fills it in for those that are there.
alter table vectors add language text;

-- `multilingual`: another language than English has met it, so its English text is given multilingual vectors too.
alter table spaces add multilingual boolean not null default false;
alter table documents add language text, add multilingual boolean not null default false;

-- A wish about all answers to come. The worker works it out, as it does a memory's relations.
alter table memories add standing boolean not null default false;
create index on memories (space_id) where standing;
update memories set linked = false where status = 'current';
end
$migration$;
