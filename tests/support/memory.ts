import { listMemories } from "@/lib/memory/memories";
import { idle, newThread } from "./in-process";

export const contents = async (actor, status) =>
  (await listMemories(actor, { status })).map(({ content }) => content).sort();

/** A thread in which these have been said, and read for memories. */
export async function saying(texts, owner, options) {
  const thread = await newThread(owner, options);
  for (const text of texts) {
    await thread.say(text);
    await idle();
  }
  return thread;
}
