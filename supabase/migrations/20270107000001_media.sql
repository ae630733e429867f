do $migration$
begin
if exists (select from footnote.migrations where version = '20270107000001') then return; end if;
insert into footnote.migrations (version) values ('20270107000001');
perform set_config('search_path', 'footnote, extensions, public', true);

alter table thread_documents add attached_at timestamptz; -- tells which message it came with

-- The picture or recording that a memory holds, which is in the memory's own space.
alter table memories add document_id uuid;
alter table memories add foreign key (document_id, space_id) references documents (id, space_id) on delete cascade;
create index on memories (document_id) where document_id is not null;
end
$migration$;
