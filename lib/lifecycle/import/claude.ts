import { oneLine } from "@/lib/text";
import type { Conversation, Said } from "./conversation";
import { fence } from "./fence";
import { type Fields, fieldsOf, idOf, listOf, textOf } from "./loose";
import type { Reason, Skip } from "./report";
import { timeOf } from "./times";

const ROOT = "00000000-0000-4000-8000-000000000000";
const ROLES = new Map<unknown, Said["role"]>([
  ["human", "user"],
  ["assistant", "assistant"],
]);
const LEFT_OUT = new Map<unknown, Reason>([
  ["thinking", "reasoning"],
  ["tool_use", "tool"],
  ["tool_result", "tool"],
  ["image", "media"],
  ["token_budget", "hidden"],
]);

function readBlocks({ content, text }: Fields, skip: Skip): string[] {
  const blocks = listOf(content).map(fieldsOf);
  const texts = blocks.flatMap((block) => {
    if (block.type === "text" || block.type === "voice_note") return textOf(block.text) ?? [];
    skip(LEFT_OUT.get(block.type) ?? "unknown");
    return [];
  });
  // `text` runs all the blocks together, reasoning too.
  if (texts.length || blocks.some(({ type }) => type === "thinking")) return texts;
  return [textOf(text) ?? textOf(content) ?? []].flat();
}

function readMessage(message: Fields, skip: Skip): Said | undefined {
  const role = ROLES.get(message.sender);
  if (!role) return void skip("unknown");
  const attachments = listOf(message.attachments).map(fieldsOf);
  const files = attachments.flatMap(({ file_name, extracted_content }) => {
    const content = textOf(extracted_content);
    return content ? `${oneLine(textOf(file_name) ?? "Pasted text")}:\n${fence(content)}` : [];
  });
  // A file whose text was extracted can be in both lists.
  skip("media", Math.max(attachments.length, listOf(message.files).length) - files.length);
  return {
    role,
    text: [...readBlocks(message, skip), ...files].join("\n\n"),
    at: timeOf(message.created_at),
    quotesFile: files.length > 0,
  };
}

export const isClaude = (item: Fields): boolean => "chat_messages" in item;

export function readClaude(item: Fields, skip: Skip): Conversation {
  const messages = listOf(item.chat_messages).map(fieldsOf);
  const ids = messages.map(({ uuid }, index) => idOf(uuid) ?? `#${index}`);
  const known = new Set<string | undefined>(ids);
  let previous: string | null = null;
  const placed = new Set<string>();
  const nodes = messages.map((message, index) => {
    const id = ids[index] as string;
    const named = idOf(message.parent_message_uuid);
    // Older exports name no parents, and list one branch in order.
    const parentId = named === ROOT ? null : named && known.has(named) ? named : previous;
    if (!placed.has(id)) previous = id;
    placed.add(id);
    return { id, parentId, said: readMessage(message, skip) };
  });
  return {
    id: idOf(item.uuid),
    title: textOf(item.name),
    createdAt: timeOf(item.created_at),
    currentId: idOf(item.current_leaf_message_uuid),
    nodes,
  };
}
