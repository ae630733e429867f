import type { Actor } from "@/lib/db/client";
import { inPieces } from "@/lib/db/pieces";
import { inTurn } from "@/lib/lifecycle/import/turn";
import { storeFilePiece } from "@/lib/tools/files";
import { columnsOf } from "./format";
import type { ArchiveReader } from "./reader";
import { given, inLiveThread, writeInBatches } from "./write-rows";

/** A file comes back only to an answer that still shows it. A second attempt fills in what a first one left. */
export async function restoreToolFiles(actor: Actor, archive: ArchiveReader): Promise<void> {
  for await (const file of archive.rows("tool_files")) {
    await inTurn(actor, (tx) => {
      const columns = tx(columnsOf("tool_files"));
      return tx`
        insert into tool_files (${columns}) select ${columns} from ${given(tx, "tool_files", [file])}
        where ${inLiveThread(tx)} and thread_id = (select thread_id from messages where id = r.message_id and details ? 'calls')
        on conflict do nothing`;
    });
    let position = 0;
    for await (const piece of inPieces(archive.toolFile(file.id).read()))
      await inTurn(actor, (tx) => storeFilePiece(tx, file.id, position++, piece));
  }
}

/** An expense keeps its number, unless this profile has already given that one out. No expense that is here changes. */
export function restoreExpenses(actor: Actor, archive: ArchiveReader): Promise<void> {
  return writeInBatches(actor, archive.rows("expenses"), async (tx, batch) => {
    const [profile] = await tx<{ last: number }[]>`select last_expense_number as last from profiles for no key update`;
    const here = await tx<
      { id: string }[]
    >`select id from expenses where id = any(${batch.map(({ id }) => id)}::uuid[])`;
    let last = profile?.last ?? 0;
    const rows = batch
      .filter((row) => !here.some(({ id }) => id === row.id))
      .map((row) => {
        last = Math.max(last + 1, row.number);
        return { ...row, number: last };
      });
    const columns = tx(columnsOf("expenses"));
    await tx`insert into expenses (${columns}) select ${columns} from ${given(tx, "expenses", rows)} on conflict do nothing`;
    await tx`update profiles set last_expense_number = ${last}`;
  });
}
