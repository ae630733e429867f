import type { Conversation, Said } from "./conversation";
import { fence } from "./fence";
import { type Fields, fieldsOf, idOf, isFields, listOf, textOf } from "./loose";
import type { Reason, Skip } from "./report";
import { timeOf } from "./times";

const LEFT_OUT = new Map<unknown, Reason>([
  ["thoughts", "reasoning"],
  ["reasoning_recap", "reasoning"],
  ["user_editable_context", "hidden"],
  ["model_editable_context", "hidden"],
]);

/** A mark is its kind and its arguments, such as `entity` and `["city","Paris"]`, or `cite` and `turn0search3`. */
function nameIn(mark: string): string {
  const [kind = "", argument = ""] = mark.split("\uE202");
  if (kind === "url") return argument;
  if (!kind.endsWith("entity")) return "";
  try {
    const [type, name] = listOf(JSON.parse(argument));
    return textOf(name) ?? textOf(type) ?? "";
  } catch {
    return argument;
  }
}

/** Drops the citations that ChatGPT wraps in private-use characters or in 【】, and keeps the names that it wraps. */
export function withoutMarks(text: string): string {
  return text
    .replace(/( ?)\uE200([^\uE200\uE201]*)\uE201/g, (_, space: string, mark: string) => {
      const name = nameIn(mark);
      return name && space + name;
    })
    .replace(/[\uE200-\uE206]| ?【\d{1,4}(?::\d{1,4})?†[^【】]{0,200}】/g, "");
}

function readParts(parts: unknown[], skip: Skip): string {
  const texts = parts.flatMap((part) => {
    const text = typeof part === "string" ? part : textOf(fieldsOf(part).text); // speech comes with its transcript
    if (text === undefined && part !== null)
      skip(/asset_pointer/.test(textOf(fieldsOf(part).content_type) ?? "") ? "media" : "unknown");
    return text || [];
  });
  return withoutMarks(texts.join("\n"));
}

function readMessage(message: Fields, skip: Skip): Said | undefined {
  const { role } = fieldsOf(message.author);
  const { content_type: type = "text", parts, text, language } = fieldsOf(message.content);
  const metadata = fieldsOf(message.metadata);
  const at = timeOf(message.create_time);
  if (metadata.is_visually_hidden_from_conversation || role === "system") return void skip("hidden");
  if (type === "code" || type === "execution_output") {
    const code = textOf(text);
    return { role: role === "user" ? role : "assistant", text: code ? fence(code, textOf(language)) : "", at };
  }
  if (role === "tool" || (role === "assistant" && (message.recipient ?? "all") !== "all")) return void skip("tool");
  if ((role !== "user" && role !== "assistant") || (type !== "text" && type !== "multimodal_text"))
    return void skip(LEFT_OUT.get(type) ?? "unknown");
  // An image is listed both here and among the parts.
  if (type === "text") skip("media", listOf(metadata.attachments).length);
  return { role, text: readParts(Array.isArray(parts) ? parts : [parts ?? text ?? null], skip), at };
}

export const isChatGpt = (item: Fields): boolean =>
  ["mapping", "current_node", "create_time"].some((key) => key in item);

export function readChatGpt(item: Fields, skip: Skip): Conversation {
  const mapping = Object.entries(fieldsOf(item.mapping)).map(([id, node]) => [id, fieldsOf(node)] as const);
  const listedBy = new Map(mapping.flatMap(([id, { children }]) => listOf(children).map((child) => [idOf(child), id])));
  return {
    id: idOf(item.id) ?? idOf(item.conversation_id),
    title: textOf(item.title),
    createdAt: timeOf(item.create_time),
    currentId: idOf(item.current_node),
    offRecord: item.is_do_not_remember === true,
    nodes: mapping.map(([id, { parent, message }]) => ({
      id,
      parentId: idOf(parent) ?? listedBy.get(id) ?? null,
      said: isFields(message) ? readMessage(message, skip) : undefined,
    })),
  };
}
