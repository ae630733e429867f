do $migration$
begin
if exists (select from footnote.migrations where version = '20270101000000') then return; end if;
insert into footnote.migrations (version) values ('20270101000000');
perform set_config('search_path', 'footnote, extensions, public', true);

-- Where a thread's history has been sent: {provider, id, server}. `server` stands for the connection's address.
alter table threads add sent_to jsonb;

-- Addresses are not known here, so the sweep adds `server` at the next start.
update threads t set sent_to = jsonb_build_object('provider', last.provider, 'id', last.model)
from (
  select distinct on (thread_id) thread_id, details->>'provider' as provider, details->>'model' as model from messages
  where details->>'provider' <> 'none' and details ? 'model' and text <> '' order by thread_id, created_at desc) last
where t.id = last.thread_id;
update threads set sent_to = model where model->>'provider' <> 'none';
create index on threads (id) where not sent_to ? 'server';
end
$migration$;
