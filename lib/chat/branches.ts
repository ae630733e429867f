import { z } from "zod";
import { type Actor, asActor, type Transaction } from "@/lib/db/client";
import { FootnoteError, notFound } from "@/lib/errors";
import { parseId, parseInput } from "@/lib/input";
import { readThread } from "@/lib/threads/threads";
import { readTree } from "@/lib/threads/tree";
import type { Evidence } from "./evidence";
import { findRunning, settleAbandoned } from "./runs/store";

export const branchChoice = z.object({ messageId: z.string() });

/** Makes the current branch one that has this message. Nothing changes if it has it already. */
export async function switchBranch(actor: Actor, threadId: string, input: unknown): Promise<void> {
  const messageId = parseId(parseInput(branchChoice, input).messageId, "message");
  return asActor(actor, async (tx) => {
    const { id, headId } = await readThread(tx, threadId, { lock: true });
    const tree = await readTree(tx, id);
    if (!tree.get(messageId)) throw notFound("message");
    if (tree.branchTo(headId).some((link) => link.id === messageId)) return;
    await settleAbandoned(tx, actor, id);
    if (await findRunning(tx, id))
      throw new FootnoteError(
        "conflict",
        "That message is on another branch. Stop this answer, or let it finish, first.",
      );
    await tx`update threads set head_id = ${tree.latestEndBelow(messageId)} where id = ${id}`;
  });
}

/** Leaves out the memories that only another branch of this thread vouches for, since that branch is not this conversation. */
export async function withoutOtherBranches<Item extends Evidence>(
  tx: Transaction,
  threadId: string,
  questionId: string,
  evidence: Item[],
): Promise<Item[]> {
  const memoryIds = evidence.flatMap(({ type, id }) => (type === "memory" ? id : []));
  if (!memoryIds.length) return evidence;
  const saidHere = await tx<{ id: string; messageIds: string[] }[]>`
    select memory_id as id, json_agg(message_id) as message_ids from memory_sources join messages on id = message_id
    where memory_id = any(${memoryIds}::uuid[]) group by memory_id having every(thread_id = ${threadId})`;
  if (!saidHere.length) return evidence;
  const branch = new Set((await readTree(tx, threadId)).branchTo(questionId).map(({ id }) => id));
  const elsewhere = saidHere.filter(({ messageIds }) => !messageIds.some((id) => branch.has(id)));
  return evidence.filter((item) => !elsewhere.some(({ id }) => id === item.id));
}
