import { z } from "zod";
import { parseInput } from "./input";

export const pageQuery = z.object({
  limit: z.coerce.number().int().min(1).optional(),
  offset: z.coerce.number().int().min(0).max(1e9).default(0),
});

/** `nextOffset` is null on the last page. */
export type Page<Name extends string, Item> = Record<Name, Item[]> & { nextOffset: number | null };

/** From the rows that begin at the offset, and go past the limit if there are more. */
export function pageOf<Name extends string, Item>(
  name: Name,
  rows: readonly Item[],
  { limit = rows.length, offset }: z.output<typeof pageQuery>,
): Page<Name, Item> {
  return { [name]: rows.slice(0, limit), nextOffset: rows.length > limit ? offset + limit : null } as Page<Name, Item>;
}

/** For a list that is short enough to be read whole. */
export function paged<Name extends string, Item>(name: Name, all: readonly Item[], query: unknown): Page<Name, Item> {
  const page = parseInput(pageQuery, query);
  return pageOf(name, all.slice(page.offset), page);
}
