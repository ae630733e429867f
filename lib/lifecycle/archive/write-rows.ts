import type { Fragment } from "postgres";
import type { Actor, Transaction } from "@/lib/db/client";
import { inBatches } from "@/lib/lifecycle/import/batches";
import { inTurn } from "@/lib/lifecycle/import/turn";

/** Calls `write` for one batch of rows after another, each in a transaction of its own. */
export async function writeInBatches<Row>(
  actor: Actor,
  rows: AsyncIterable<Row>,
  write: (tx: Transaction, batch: Row[]) => Promise<unknown>,
  mostRows?: number,
): Promise<void> {
  for await (const batch of inBatches(rows, (row) => JSON.stringify(row).length, mostRows))
    await inTurn(actor, (tx) => write(tx, batch));
}

/** Rows as a table named `r`, with the columns of the table that they are for. */
export const given = (tx: Transaction, table: string, rows: object[]): Fragment =>
  tx`jsonb_populate_recordset(null::${tx(table)}, ${tx.json(rows)}) r`;

/**
 * Foreign keys ignore row-level security, so an archive could point at anyone's row. Every reference goes through
 * this, which is the id if the actor can see that row, and otherwise null.
 */
export const visible = (tx: Transaction, table: string, column: string): Fragment =>
  tx`(select id from ${tx(table)} where id = r.${tx(column)})`;

/** The condition that a row's thread is the actor's, and is not being deleted. */
export const inLiveThread = (tx: Transaction): Fragment =>
  tx`(select deleted_at is null from threads where id = r.thread_id)`;
