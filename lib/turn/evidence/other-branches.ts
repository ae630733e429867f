import type { Transaction } from "@/lib/db/client";
import { readTree } from "@/lib/threads/tree";
import type { Evidence } from "./sources";

/** Leaves out another branch's messages, and the memories that only it vouches for, since that branch is not this conversation. */
export async function withoutOtherBranches<Item extends Evidence>(
  tx: Transaction,
  threadId: string,
  questionId: string,
  evidence: Item[],
): Promise<Item[]> {
  const idsOf = (wanted: Evidence["type"]): string[] =>
    evidence.flatMap(({ type, id, span }) => (type === wanted && !span ? id : []));
  const [memoryIds, messageIds] = [idsOf("memory"), idsOf("message")];
  if (!memoryIds.length && !messageIds.length) return evidence;
  const saidHere = await tx<{ id: string; messageIds: string[] }[]>`
    select memory_id as id, json_agg(message_id) as message_ids from memory_sources join messages on id = message_id
    where memory_id = any(${memoryIds}::uuid[]) group by memory_id having every(thread_id = ${threadId})
    union all select id, json_build_array(id) from messages where id = any(${messageIds}::uuid[]) and thread_id = ${threadId}`;
  if (!saidHere.length) return evidence;
  const branch = new Set((await readTree(tx, threadId)).branchTo(questionId).map(({ id }) => id));
  const elsewhere = saidHere.filter(({ messageIds }) => !messageIds.some((id) => branch.has(id)));
  return evidence.filter((item) => !elsewhere.some(({ id }) => id === item.id));
}
