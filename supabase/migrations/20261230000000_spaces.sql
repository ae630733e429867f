do $migration$
declare
  each_table text;
begin
if exists (select from footnote.migrations where version = '20261230000000') then return; end if;
insert into footnote.migrations (version) values ('20261230000000');
perform set_config('search_path', 'footnote, extensions, public', true);

-- Accounts

alter table profiles
  add email text check (email = lower(email)), -- with no auth_id yet: the account that may take this profile over
  add suspended boolean not null default false;
create index on profiles (email);
revoke update on profiles from footnote_actor;
grant update (name, tone, instructions, memory_paused, keep_threads_days, keep_memories_days, last_expense_number)
  on profiles to footnote_actor;

-- A token stays valid after its session has been signed out, so the sessions that have ended are kept here.
create table sessions (
  id text primary key,
  profile_id uuid references profiles on delete set null,
  ended_at timestamptz
);
create index on sessions (profile_id);

create table rate_windows (
  subject text primary key,
  ends_at timestamptz not null,
  count integer not null
);
alter table calls add estimated_tokens integer; -- where the provider reported none

-- Rights. An API key can narrow its owner's to one space, or to reading.

create function key_space() returns uuid language sql stable
  return nullif(current_setting('footnote.space', true), '')::uuid;
create function may_write() returns boolean language sql stable
  return current_setting('footnote.read_only', true) is distinct from 'on';

-- These read memberships as their owner, so that the policies on memberships can use them too.
create or replace view readable_spaces with (security_invoker = false) as
  select space_id from memberships where profile_id = actor() and space_id = coalesce(key_space(), space_id);
create or replace view writable_spaces with (security_invoker = false) as
  select m.space_id from memberships m join spaces s on s.id = m.space_id
  where m.profile_id = actor() and m.space_id = coalesce(key_space(), m.space_id) and may_write()
    and (m.role = 'admin' or (m.role = 'member' and s.kind = 'team'));
create view administered_spaces as
  select space_id from memberships
  where profile_id = actor() and role = 'admin' and space_id <> profile_id and key_space() is null;
-- All that people who share a space can see of each other's profiles.
create view fellows with (security_barrier) as
  select id, name, email from profiles
  where id in (select profile_id from memberships where space_id in (select space_id from readable_spaces));
revoke all on readable_spaces, writable_spaces from footnote_actor;
grant select on readable_spaces, writable_spaces, administered_spaces, fellows to footnote_actor;

-- Spaces and their members

create index on memberships (space_id);
create policy rename on spaces for update using (id in (select space_id from administered_spaces) and (select may_write()));
create policy remove on spaces for delete using (id in (select space_id from administered_spaces) and (select may_write()));
alter policy read on memberships using (space_id in (select space_id from readable_spaces));
create policy set_role on memberships for update
  using (space_id in (select space_id from administered_spaces) and (select may_write()));
create policy remove on memberships for delete using (
  space_id <> profile_id and (select may_write() and key_space() is null)
  and (profile_id = (select actor()) or space_id in (select space_id from administered_spaces)));
revoke update on spaces, memberships from footnote_actor;
grant update (name) on spaces to footnote_actor;
grant update (role) on memberships to footnote_actor;

create table invitations (
  id uuid primary key default gen_random_uuid(),
  space_id uuid references spaces on delete cascade, -- null invites to the server alone
  role text not null check (role in ('admin', 'member', 'viewer')),
  email text check (email = lower(email)),
  invitee_id uuid references profiles on delete cascade, -- in local mode
  inviter_id uuid default actor() references profiles on delete set null,
  admits boolean not null default false, -- it is from an administrator, so it lets its invitee sign up
  expires_at timestamptz not null default now() + interval '14 days',
  check (num_nonnulls(email, invitee_id) = 1),
  unique nulls not distinct (space_id, email, invitee_id)
);
create view received_invitations with (security_barrier) as
  select i.id, space_id, s.name, kind, role, (select name from profiles where id = inviter_id) as inviter
  from invitations i join spaces s on s.id = space_id join profiles me on me.id = actor()
  where (i.email = me.email or invitee_id = me.id) and expires_at > now() and key_space() is null;
create policy read on invitations for select using (space_id in (select space_id from administered_spaces));
create policy write on invitations using (space_id in (select space_id from administered_spaces) and (select may_write()));

-- The only two ways into a shared space.
create function create_space(kind text, name text) returns uuid language plpgsql security definer set search_path = footnote as $$
declare
  made uuid;
begin
  if not may_write() or key_space() is not null then raise insufficient_privilege; end if;
  insert into spaces (kind, name) values (kind, name) returning id into made;
  insert into memberships values (actor(), made, 'admin');
  return made;
end $$;
create function answer_invitation(invitation uuid, accept boolean) returns uuid language plpgsql security definer set search_path = footnote as $$
declare
  taken invitations;
begin
  delete from invitations where id = invitation and id in (select id from received_invitations) and may_write() returning * into taken;
  if found and accept then insert into memberships values (actor(), taken.space_id, taken.role) on conflict do nothing; end if;
  return taken.space_id;
end $$;

create function after_membership_change() returns trigger language plpgsql security definer set search_path = footnote as $$
begin
  -- With the lock, two admins cannot each step down while they still see the other.
  perform from spaces where id = old.space_id and kind <> 'personal' for no key update;
  if not found then return null; end if;
  -- One who is suspended can do nothing, and so does not count.
  if old.role = 'admin' and not exists (
    select from memberships join profiles on id = profile_id where space_id = old.space_id and role = 'admin' and not suspended) then
    raise 'a space must keep an admin' using errcode = 'FN001';
  end if;
  if tg_op = 'DELETE' or new.role <> 'admin' then
    delete from invitations where space_id = old.space_id and inviter_id = old.profile_id;
  end if;
  if not exists (select from memberships m join spaces s on s.id = space_id where (profile_id, space_id) = (old.profile_id, old.space_id)
                   and (role = 'admin' or (role = 'member' and kind = 'team'))) then
    delete from memories where space_id = old.space_id and status = 'review' and coalesce(author_id, old.profile_id) = old.profile_id;
  end if;
  if tg_op = 'DELETE' then
    delete from thread_documents
    where profile_id = old.profile_id and document_id in (select id from documents where space_id = old.space_id);
  end if;
  return null;
end $$;
create trigger changed after update or delete on memberships for each row execute function after_membership_change();

-- A thread is its owner's, and outlives the space that it works in.
alter table threads drop constraint threads_space_id_fkey, add global_memory boolean not null default false;
create policy in_own_space on threads as restrictive for insert with check (space_id in (select space_id from readable_spaces));
-- What is suggested for a shared space is its author's alone, until they share it.
create policy private_until_kept on memories as restrictive
  using (status <> 'review' or space_id = (select actor()) or (author_id = (select actor()) and (select key_space()) is null));
create index on memories (author_id);
create index on documents (uploader_id);
-- Forgetting a shared memory changes what other people can recall.
alter function note_recall_change() security definer;

-- Keys and the audit log

create table api_keys (
  id uuid primary key default gen_random_uuid(),
  profile_id uuid not null default actor() references profiles on delete cascade,
  space_id uuid, -- null for all that its owner can do
  name text not null,
  hash text not null unique,
  prefix text not null,
  read_only boolean not null,
  expires_at timestamptz,
  used_at timestamptz,
  created_at timestamptz not null default clock_timestamp(),
  foreign key (profile_id, space_id) references memberships on delete cascade
);
create index on api_keys (profile_id, space_id);
create policy own on api_keys using (profile_id = (select actor()));

-- It holds ids, and no foreign keys: an entry outlives what it is about, and a name does not.
create table audit_log (
  id bigint generated always as identity primary key,
  at timestamptz not null default clock_timestamp(),
  actor_id uuid default actor(),
  action text not null,
  space_id uuid,
  person_id uuid,
  details jsonb not null default '{}'
);
create index on audit_log (space_id, id) where space_id is not null;
create index on audit_log (at);
create policy add on audit_log for insert with check (actor_id = (select actor()));
create policy read on audit_log for select using (space_id in (select space_id from administered_spaces));

foreach each_table in array array['sessions', 'rate_windows', 'invitations', 'api_keys', 'audit_log'] loop
  execute format('alter table %I enable row level security', each_table);
end loop;
grant select, insert, update, delete on invitations, api_keys to footnote_actor;
grant select, insert on audit_log to footnote_actor;
grant select on received_invitations to footnote_actor;
revoke all on function create_space, answer_invitation, after_membership_change, note_recall_change from public;
grant execute on function create_space, answer_invitation to footnote_actor;

-- A key to one space opens none of its owner's own things.
foreach each_table in array array[
  'threads', 'messages', 'summaries', 'thread_documents', 'memory_sources', 'runs', 'run_events', 'approvals',
  'web_results', 'sources', 'tool_permissions', 'tool_files', 'tool_file_pieces', 'expenses', 'api_keys', 'profiles'
] loop
  execute format('create policy whole_person on %I as restrictive using ((select key_space()) is null)', each_table);
end loop;
end
$migration$;
