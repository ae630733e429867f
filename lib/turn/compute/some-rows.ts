import { isSheet } from "@/lib/documents/tables/engine";
import type { Library } from "@/lib/turn/evidence/library";
import type { Source } from "@/lib/turn/evidence/sources";

/** An answer that has only some of a sheet's rows must not pass their sum off as the sheet's. */

export const UNCOMPUTED = "Nothing was computed for this answer, so check any figure in it against the sheet.";

export const SOME_ROWS = {
  toModel:
    "You have only some rows of the spreadsheet. Never add up, count, average or rank them as if they were all: if that is asked for, say that you could not compute it.",
  toPerson: "This answer saw only some rows of the sheet, and they say nothing of its totals.",
  inQuoteMode:
    "I have seen only some rows of the sheet, and could compute nothing from it for this. With no chat model I can work out a plain total, count, average, minimum or maximum: name its column, and any value to filter by, as the sheet has them.",
};

/** The ids of the sheets of which these sources have some passages, and not all. */
export function partlyRead({ documents }: Pick<Library, "documents">, sources: Source[]): string[] {
  return documents.filter(isSheet).flatMap(({ id, index }) => {
    const { length } = sources.filter((source) => source.type === "document" && source.documentId === id);
    return length > 0 && length < index.outline.length ? id : [];
  });
}
