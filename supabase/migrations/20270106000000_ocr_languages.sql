do $migration$
begin
if exists (select from footnote.migrations where version = '20270106000000') then return; end if;
insert into footnote.migrations (version) values ('20270106000000');
perform set_config('search_path', 'footnote, extensions, public', true);

alter table documents
  add ocr_language text, -- Tesseract's name for that of the last scanned page, which the next starts from
  add ocr_download jsonb, -- how far the download that its scans wait for has got
  add ocr_problem text; -- why the data for some of its unread pages could not be had
end
$migration$;
