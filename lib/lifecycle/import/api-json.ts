import { z } from "zod";
import { textSchema } from "@/lib/input";
import { LIMITS } from "@/lib/limits";
import { oneLine } from "@/lib/text";
import type { Conversation, Node } from "./conversation";
import { digestOf } from "./ids";
import { unusable } from "./refusals";
import type { Skip } from "./report";
import { fromIso, offsetOf } from "./times";

const externalId = z
  .preprocess(
    (id) => (Number.isSafeInteger(id) ? String(id) : id),
    z.string("must be text").min(1, "cannot be empty").max(LIMITS.externalIdCharacters),
  )
  .nullish();
const NO_TIME = "must be a time in ISO 8601, such as 2025-03-14T09:30:00Z";

const message = z.object({
  externalId,
  role: z.enum(["user", "assistant", "system", "tool"], "must be user or assistant"),
  name: textSchema(200, 0).transform(oneLine).nullish(),
  text: z.string("must be text"),
  at: z
    .string(NO_TIME)
    .transform((time) => ({ time: fromIso(time), utcOffset: offsetOf(time) }))
    .refine(({ time }) => time !== undefined, NO_TIME)
    .nullish(),
});
export const importedThread = z.object({
  externalId,
  title: z.string("must be text").nullish(),
  messages: z.array(message, "must be a list"),
});

/** Programs write this format, so a mistake in it is refused by name where an export's would be passed over. */
export function readApiThread(item: unknown, index: number, skip: Skip): Conversation {
  const { data, error } = importedThread.safeParse(item);
  if (!data)
    throw unusable(`${["threads", index, ...(error.issues[0]?.path ?? [])].join(".")}: ${error.issues[0]?.message}.`);
  const nodes = new Map<string, Node>();
  let parentId: string | null = null;
  for (const [position, { externalId, role, name, text, at }] of data.messages.entries()) {
    const id = externalId ?? digestOf(position, role, text, at?.time);
    if (role === "system" || role === "tool") skip(role === "tool" ? "tool" : "hidden");
    else if (nodes.has(id)) skip("repeatedId");
    else {
      nodes.set(id, {
        id,
        parentId,
        said: { role, text, speaker: name || undefined, at: at?.time, utcOffset: at?.utcOffset },
      });
      parentId = id;
    }
  }
  return { id: data.externalId ?? undefined, title: data.title ?? undefined, nodes: [...nodes.values()], linear: true };
}
