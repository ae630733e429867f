import { z } from "zod";
import { type Actor, asActor } from "@/lib/db/client";
import { FootnoteError, notFound } from "@/lib/errors";
import { parseId, parseInput } from "@/lib/input";
import { readThread } from "@/lib/threads/threads";
import { readTree } from "@/lib/threads/tree";
import { findRunning, settleAbandoned } from "./store";

export const branchChoice = z.object({ messageId: z.string() });

/** Makes the current branch one that has this message. If that is another one, it resolves to where the old one ended. */
export async function switchBranch(actor: Actor, threadId: string, input: unknown): Promise<string | undefined> {
  const messageId = parseId(parseInput(branchChoice, input).messageId, "message");
  return asActor(actor, async (tx) => {
    const { id, headId } = await readThread(tx, threadId, { lock: true });
    const tree = await readTree(tx, id);
    if (!tree.get(messageId)) throw notFound("message");
    if (tree.branchTo(headId).some((link) => link.id === messageId)) return undefined;
    await settleAbandoned(tx, actor, id);
    if (await findRunning(tx, id))
      throw new FootnoteError(
        "conflict",
        "That message is on another branch. Stop this answer, or let it finish, first.",
      );
    await tx`update threads set head_id = ${tree.latestEndBelow(messageId)} where id = ${id}`;
    return headId ?? undefined;
  });
}
