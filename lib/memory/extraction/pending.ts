import { setTimeout as sleep } from "node:timers/promises";
import { type Actor, asActor, type Transaction } from "@/lib/db/client";
import { hasten, queuedIds, type Task } from "@/lib/db/jobs";
import type { Hit } from "@/lib/memory/recall/recallable";
import { type Message, readMessages } from "@/lib/threads/messages";
import { memoriesAtStake } from "./candidates";
import { stanceOf } from "./classifiers";
import { mayRead, readEarlier } from "./said";

/**
 * Messages that have not been read for memories yet. On a slow model that lasts for as long as the person keeps talking,
 * and until then a memory may be out of date, or missing.
 */

export type Dated = Pick<Hit, "id" | "at" | "spaceId">;

const TASKS: Task[] = ["extract-memories", "extract-by-model"];
const MOST_COMPARED = 8;
const LOOK_INTERVAL_MS = 200;

export const pendingMessageIds = (tx: Transaction, actor: Actor): Promise<string[]> => queuedIds(tx, actor, TASKS);

/** Of threads that work in these spaces, or in any, oldest first. */
export function pendingMessages(actor: Actor, spaceIds: string[] | undefined): Promise<Message[]> {
  return asActor(actor, async (tx) => {
    const ids = await pendingMessageIds(tx, actor);
    if (!ids.length) return [];
    const inSpaces = await tx<{ id: string }[]>`
      select m.id from messages m join threads t on t.id = thread_id
      where m.id = any(${ids}::uuid[]) and deleted_at is null ${spaceIds ? tx`and t.space_id = any(${spaceIds}::uuid[])` : tx``}`;
    const messages = await readMessages(
      tx,
      inSpaces.map(({ id }) => id),
    );
    return messages.filter(mayRead).sort((a, b) => +a.createdAt - +b.createdAt);
  });
}

/** Those of some pending messages that extraction will hold against one of these memories. */
export async function bearingOn(actor: Actor, pending: Message[], memories: Dated[]): Promise<Message[]> {
  const bearing: Message[] = [];
  for (const message of pending.slice(-MOST_COMPARED)) {
    const older = memories.filter(({ at }) => at < message.createdAt);
    if (!older.length) continue;
    const [earlier, stance] = await Promise.all([readEarlier(actor, message.id), stanceOf(actor, message.text)]);
    const bySpace = [...new Set(older.map(({ spaceId }) => spaceId))].map((spaceId) =>
      memoriesAtStake({ actor, message: { ...message, spaceId }, earlier }, [], stance),
    );
    const atStake = (await Promise.all(bySpace)).flat();
    if (older.some((memory) => atStake.some(({ id }) => id === memory.id))) bearing.push(message);
  }
  return bearing;
}

/** Waits for a space's pending messages to be read, and resolves to how many are left when the time is up. */
export async function awaitPending(
  actor: Actor,
  spaceId: string,
  { seconds, signal }: { seconds: number; signal: AbortSignal },
): Promise<number> {
  const deadline = Date.now() + seconds * 1_000;
  await asActor(actor, (tx) => hasten(tx, actor, TASKS));
  for (;;) {
    const { length } = await pendingMessages(actor, [spaceId]);
    if (!length || Date.now() >= deadline) return length;
    await sleep(LOOK_INTERVAL_MS, undefined, { signal });
  }
}
