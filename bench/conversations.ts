import { z } from "zod";
import { asActor } from "@/lib/db/client";
import { attachDocument } from "@/lib/documents/documents";
import { appendMessage } from "@/lib/threads/messages";
import { connectRecipient } from "./answers/recipient";
import { askInThread, pagesSent } from "./answers/turns";
import { openIndexCache } from "./document-set";
import { addTextPages } from "./text-pages";
import { percent, readJsonLines, withProgress } from "./workbench";

const conversationSchema = z.object({
  collection: z.string(),
  conversation: z.array(z.object({ role: z.enum(["user", "assistant"]), text: z.string() })).min(1),
  passages: z.array(z.string()),
});

/** How often the prompt for a conversation's last turn holds a reference passage. Each collection's passages are one document. */
export async function evaluateConversations(
  file: string,
  { window, misses }: { window: number; misses?: boolean },
): Promise<void> {
  const all = readJsonLines(file, conversationSchema).filter(({ passages }) => passages.length);
  await connectRecipient(window);
  const actor = await openIndexCache();
  const table: Record<string, { turns: number; "a reference passage": number }> = {};
  const outcomes: boolean[] = [];
  for (const [collection, conversations] of Map.groupBy(all, ({ collection }) => collection)) {
    const pages = [...new Set(conversations.flatMap(({ passages }) => passages))];
    const document = await addTextPages(actor, `${collection}.pdf`, pages);
    const hits = await withProgress(collection, conversations, async ({ conversation, passages }) => {
      const { turn, calls } = await askInThread(actor, conversation.at(-1)?.text ?? "", async (threadId) => {
        await attachDocument(actor, threadId, document.id);
        await asActor(actor, async (tx) => {
          let parentId: string | null = null;
          for (const message of conversation.slice(0, -1))
            parentId = await appendMessage(tx, threadId, { ...message, parentId, status: "done" });
        });
      });
      const hit = pagesSent(turn, calls).some((page) => passages.includes(pages[page - 1] ?? ""));
      const asked = conversation.flatMap(({ role, text }) => (role === "user" ? text : [])).slice(-3);
      if (misses && !hit) console.log(`${turn.route}, ${turn.sources.length} sources: ${asked.join(" → ")}`);
      return hit;
    });
    table[collection] = { turns: hits.length, "a reference passage": percent(hits) };
    outcomes.push(...hits);
  }
  console.table({ all: { turns: outcomes.length, "a reference passage": percent(outcomes) }, ...table });
}
