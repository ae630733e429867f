import { readApiThread } from "./api-json";
import { isChatGpt, readChatGpt } from "./chatgpt";
import { isClaude, readClaude } from "./claude";
import { type Conversation, type ImportedThread, toThread } from "./conversation";
import { type Item, jsonItems } from "./json-items";
import { fieldsOf } from "./loose";
import type { Part } from "./parts";
import { unusable } from "./refusals";
import type { Skip } from "./report";

const CONVERSATIONS = /(^|\/)conversations(-\d+)?\.json$/i;

/** An export's conversations, whole or in shards, or else the only JSON that there is. */
export function conversationParts(parts: Part[]): Part[] {
  const named = parts.filter(({ path }) => path === undefined || CONVERSATIONS.test(path));
  if (named.length) return named.sort((a, b) => a.name.localeCompare(b.name, "en", { numeric: true }));
  const json = parts.filter(({ path = "" }) => /\.json$/i.test(path));
  if (json.length === 1) return json;
  throw unusable(
    parts.some(({ path = "" }) => /\.zip$/i.test(path))
      ? "This ZIP holds other ZIPs. Unpack it, and import the one with the conversations."
      : "This ZIP has no conversations.json. Import the ZIP that ChatGPT, Claude or Footnote gave you.",
  );
}

function readItem({ list, index, value }: Item, skip: Skip): Conversation | undefined {
  if (list === "threads") return readApiThread(value, index, skip);
  const item = fieldsOf(value);
  if (isClaude(item)) return readClaude(item, skip);
  if (isChatGpt(item)) return readChatGpt(item, skip);
  return void skip("notConversation");
}

export async function* readThreads(parts: Part[], skip: Skip): AsyncGenerator<ImportedThread> {
  for (const part of parts) {
    let items = 0;
    let conversations = 0;
    for await (const item of jsonItems(part)) {
      items++;
      const conversation = readItem(item, skip);
      if (!conversation) continue;
      conversations++;
      const thread = toThread(conversation, skip);
      if (thread) yield thread;
    }
    if (items && !conversations)
      throw unusable(
        `${part.name} is a list, but not of ChatGPT or Claude conversations. Threads of your own go in {"threads": […]}.`,
      );
  }
}
