import type { Transaction } from "@/lib/db/client";
import { mainLanguage } from "@/lib/language/detect";

const SAMPLED = 40;

/** By passages from its start to its end. */
export async function readLanguage(tx: Transaction, documentId: string): Promise<string> {
  const sample = await tx<{ text: string }[]>`
    select text from passages where id in (
      select id from (
        select id, row_number() over (order by page, position) - 1 as place, count(*) over () as total
        from passages where document_id = ${documentId}) numbered
      where place % (total / ${SAMPLED}::int + 1) = 0)`;
  return mainLanguage(sample.map(({ text }) => text));
}
