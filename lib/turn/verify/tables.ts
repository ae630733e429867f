import type { Cell } from "./rows";
import { type IndexedExcerpt, type SourceIndex, termsOf } from "./source-index";

export interface Place {
  excerpt: IndexedExcerpt;
  cell?: Cell;
}

/** How much of a row's label, or of a column's header, a claim must have to be about it. */
const LEAST_NAMED = 0.5;

export const cellAt = ({ row }: IndexedExcerpt, at: number): Cell | undefined =>
  row?.cells.find(({ start, end }) => start <= at && at < end);

const labelOf = ({ row }: IndexedExcerpt, column: number): string =>
  row?.cells
    .filter(({ text }, at) => at !== column && (at === 0 || !/\d/.test(text)))
    .map(({ text }) => text)
    .join(" ") ?? "";

/** The rival whose name the claim has most of, if the claim has all that it has of `own` name, and more. */
function betterNamed<Rival>(claim: Set<string>, own: string, rivals: [Rival, name: string][]): Rival | undefined {
  const ownTerms = termsOf(own);
  const ownNamed = ownTerms.intersection(claim);
  const better = rivals.flatMap(([rival, name]) => {
    const terms = termsOf(name);
    const named = terms.intersection(claim);
    const share = named.size / terms.size;
    const isFuller = named.size > ownNamed.size && named.isSupersetOf(ownNamed) && ownNamed.size < ownTerms.size;
    // A year names a column by itself, whatever day it ends on.
    const isNamed = share >= LEAST_NAMED || [...named].some((term) => /^(19|20)\d\d$/.test(term));
    return isFuller && isNamed ? { rival, score: named.size + share } : [];
  });
  return better.sort((a, b) => b.score - a.score)[0]?.rival;
}

/** The cell that a claim's words point to, if its figure comes from another row or column of the same table. */
export function cellMeant(claim: Set<string>, { excerpt, cell }: Place, index: SourceIndex): Place | undefined {
  const { row, source } = excerpt;
  if (!row || !cell) return undefined;
  const column = row.cells.indexOf(cell);
  if (!column) return undefined;
  const rows = index.excerpts.filter(
    (each) => each.source === source && each.row?.table === row.table && each.row.cells.length === row.cells.length,
  );
  const named = rows.map((each): [IndexedExcerpt, string] => [each, labelOf(each, column)]);
  const meantRow = betterNamed(claim, labelOf(excerpt, column), named) ?? excerpt;
  const columns = row.cells.flatMap(({ header, text }, at): [number, string][] =>
    at && /\d/.test(text) ? [[at, header]] : [],
  );
  const meant = meantRow.row?.cells[betterNamed(claim, cell.header, columns) ?? column];
  return meant && meant.text !== cell.text && /\d/.test(meant.text) ? { excerpt: meantRow, cell: meant } : undefined;
}
