do $migration$
begin
if exists (select from footnote.migrations where version = '20270107000000') then return; end if;
insert into footnote.migrations (version) values ('20270107000000');
perform set_config('search_path', 'footnote, extensions, public', true);

-- Every document so far is a PDF.
alter table documents
  add format text default 'pdf', -- null until a ZIP has been looked into
  add address text; -- where on the web it was fetched from, when it was created
alter table documents alter format drop default;

alter table document_pages add blocks json; -- the structure of a part that is not shown as a picture
alter table passages add place text; -- as a citation names it, unless that is by its page
end
$migration$;
