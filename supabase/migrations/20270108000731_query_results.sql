do $migration$
begin
if exists (select from footnote.migrations where version = '20270108000731') then return; end if;
insert into footnote.migrations (version) values ('20270108000731');
perform set_config('search_path', 'footnote, extensions, public', true);

-- What a query over a thread's sheets gave.
create table query_results (
  id uuid primary key,
  thread_id uuid not null,
  profile_id uuid not null default actor(),
  document_ids uuid[] not null check (cardinality(document_ids) > 0), -- all that it read; it is cited as the first
  page integer not null,
  place text not null,
  sql text not null,
  note text not null,
  text text not null,
  foreign key (thread_id, profile_id) references threads (id, profile_id) on delete cascade
);
create index on query_results (thread_id);
create index on query_results using gin (document_ids);
alter table query_results enable row level security;
-- Like a passage, it is seen only while its documents are.
create policy own on query_results using (
  profile_id = (select actor()) and (select key_space()) is null
  and not exists (select from unnest(document_ids) as wanted (id) where not exists (select from documents d where d.id = wanted.id)));
grant select, insert, update, delete on query_results to footnote_actor;

-- An array can have no foreign key. A shared document has also been queried in other people's threads.
create function delete_query_results() returns trigger language plpgsql security definer set search_path = footnote as $$
begin
  delete from query_results where document_ids @> array[old.id];
  return null;
end $$;
revoke all on function delete_query_results from public;
create trigger queried after delete on documents for each row execute function delete_query_results();

alter table sources
  add query_result_id uuid references query_results on delete set null,
  drop constraint sources_type_check,
  add constraint sources_type_check check (type in ('document', 'web', 'memory', 'message', 'event', 'query')) not valid;
create index on sources (query_result_id) where query_result_id is not null;
end
$migration$;
