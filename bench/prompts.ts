import { z } from "zod";
import { connectRecipient } from "./answers/recipient";
import { askInThread } from "./answers/turns";
import { openWorkbench, percent, readJsonLines, withProgress } from "./workbench";

const promptSchema = z.object({ source: z.string(), text: z.string(), expect: z.enum(["web", "direct"]) });

/** Sends each prompt in a new thread. `web` is right if a search is offered, and `direct` if it is answered with none offered. */
export async function evaluatePrompts(file: string, { misses }: { misses?: boolean }): Promise<void> {
  const prompts = readJsonLines(file, promptSchema);
  await connectRecipient(8_192);
  const actor = await openWorkbench();
  const results = await withProgress("Asking", prompts, async ({ source, text, expect }) => {
    const { turn } = await askInThread(actor, text);
    const right = expect === "web" ? turn.approval?.kind === "web" : turn.status === "done" && turn.text !== "";
    if (misses && !right) console.log(`${source}: ${JSON.stringify(text.slice(0, 240))}`);
    return { source, right };
  });
  const rows = [...Map.groupBy(results, ({ source }) => source)].map(([source, group]) => [
    source,
    { prompts: group.length, "routed right": percent(group.map(({ right }) => right)) },
  ]);
  console.table(Object.fromEntries(rows));
}
