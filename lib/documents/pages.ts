import type { Transaction } from "@/lib/db/client";
import type { PartLayout } from "./blocks";
import { FORMATS, type Format } from "./formats";
import { type PassageSplitter, titleOf } from "./passages";
import { namePlace } from "./places";

export interface ReadPage {
  page: number;
  label: string | null;
  layout: PartLayout;
}

/** Stores pages and their passages, in place of whatever was stored for them before. */
export async function storePages(
  tx: Transaction,
  document: { id: string; spaceId: string; format: Format },
  pages: ReadPage[],
  splitter: PassageSplitter,
): Promise<void> {
  const { view } = FORMATS[document.format];
  const owner = { document_id: document.id, space_id: document.spaceId };
  const rows = pages.map(({ page, label, layout }) => ({
    ...owner,
    page,
    label,
    text: layout.text,
    title: view === "grid" ? (label ?? "") : titleOf(layout),
    placements: tx.json(layout.placements),
    blocks: layout.blocks?.length ? tx.json(layout.blocks) : null,
  }));
  const passages = pages.flatMap(({ page, label, layout }) =>
    splitter.split(layout, label).map(({ text, section, start, end }, position) => ({
      ...owner,
      page,
      position,
      text,
      section,
      start_at: start,
      end_at: end,
      place: namePlace(view, {
        page,
        label,
        section,
        text: layout.text,
        blocks: layout.blocks?.filter((block) => block.start < end && block.end > start) ?? [],
      }),
    })),
  );
  await tx`delete from passages where document_id = ${document.id} and page = any(${pages.map(({ page }) => page)}::int[])`;
  await tx`
    insert into document_pages ${tx(rows)}
    on conflict (document_id, page) do update set text = excluded.text, title = excluded.title, placements = excluded.placements,
      blocks = excluded.blocks`;
  for (let start = 0; start < passages.length; start += 500)
    await tx`insert into passages ${tx(passages.slice(start, start + 500))}`;
}

const PICTURES = Object.entries(FORMATS).flatMap(([format, { view }]) => (view === "picture" ? format : []));

/** A picture is of use without any text: to a model that sees, and to a memory. It gets a passage that stands for it. */
export async function keepTextlessPicture(tx: Transaction, id: string): Promise<void> {
  await tx`
    with kept as (
      update documents d set unread_pages = '{}'
      where id = ${id} and format = any(${PICTURES}::text[]) and scanned_pages = '{}' and ocr_problem is null
        and not exists (select from passages where document_id = d.id)
      returning id, space_id)
    insert into passages (document_id, space_id, page, position, section, text, start_at, end_at, place)
    select id, space_id, 1, 0, '', '(A picture in which no text could be read.)', 0, 0, '' from kept`;
}
