import type { Transaction } from "@/lib/db/client";

/** A page has a few thousand bytes, and a part of a sheet up to fifty times as many. */
const BYTES_PER_RUN = 250_000;

/** A document's pages in runs that are short enough to read at once, with nobody held up. Their text is not read for this. */
export async function pageRuns(
  tx: Transaction,
  documentId: string,
  mostPages: number,
): Promise<[first: number, last: number][]> {
  const sizes = await tx<{ page: number; bytes: number }[]>`
    select page, octet_length(text) as bytes from document_pages where document_id = ${documentId} order by page`;
  const runs: [number, number][] = [];
  let size = 0;
  for (const { page, bytes } of sizes) {
    const run = runs.at(-1);
    size += bytes;
    if (run && size <= BYTES_PER_RUN && page - run[0] < mostPages) run[1] = page;
    else {
      runs.push([page, page]);
      size = bytes;
    }
  }
  return runs;
}
