import type { Transaction } from "@/lib/db/client";
import { localOnlyAmong } from "@/lib/memory/local-only";
import type { State, TurnContext } from "../state";

/**
 * Keeps what was said to a local model from a hosted one, unless the person has allowed it. If they have not been asked
 * yet, the answer records that it went without something, and they are.
 */
export async function withoutLocalOnly<Item extends { type: string; id: string }>(
  tx: Transaction,
  { library: { model }, background: { profile } }: Pick<State, "library" | "background">,
  { threadId, live }: TurnContext,
  items: Item[],
): Promise<Item[]> {
  if (!model || model.profile.local || profile.memoryToHosted) return items;
  const ids = items.flatMap(({ type, id }) => (type === "memory" || type === "message" ? id : []));
  const withheld = await localOnlyAmong(tx, ids, threadId);
  if (withheld.size && profile.memoryToHosted === null) {
    live.describe({ withheldFrom: model.server.label });
    live.notice(
      `Something that you told a local model was not sent to ${model.server.label}. You can allow that in Memory’s settings.`,
    );
  }
  return items.filter(({ id }) => !withheld.has(id));
}
