do $migration$
begin
if exists (select from footnote.migrations where version = '20261229000000') then return; end if;
insert into footnote.migrations (version) values ('20261229000000');
perform set_config('search_path', 'footnote, extensions, public', true);

-- It only rises, so a deleted expense's number is never given to another. Its row lock makes additions take turns.
alter table profiles add last_expense_number integer not null default 0;

create table expenses (
  id uuid primary key default gen_random_uuid(),
  profile_id uuid not null default actor() references profiles on delete cascade,
  number integer not null check (number > 0), -- what the tools call its id
  date date not null,
  amount numeric(15, 3) not null check (amount <> 'NaN'), -- fifteen digits survive a JSON number and a spreadsheet
  currency text not null check (currency ~ '^[A-Z]{3}$'),
  category text not null,
  description text not null default '',
  created_at timestamptz not null default now(),
  unique (profile_id, number)
);
create index on expenses (profile_id, date, number);

alter table expenses enable row level security;
create policy own on expenses using (profile_id = (select actor()));
grant select, insert, update, delete on expenses to footnote_actor;
end
$migration$;
