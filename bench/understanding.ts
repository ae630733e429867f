import { z } from "zod";
import type { Actor } from "@/lib/db/client";
import { isStandingWish, rememberRequest } from "@/lib/memory/requests";
import { proposalsByRule } from "@/lib/memory/rules";
import { subjectOf } from "@/lib/search/subject";
import { placeIn } from "@/lib/turn/understand/place";
import { readRequest } from "@/lib/turn/understand/request";
import { SURELY_FRESH, understandLocally } from "@/lib/turn/understand/understanding";
import { messageSchema } from "./classifier/messages";
import { dataFile, loadMultilingual, openWorkbench, percent, readJsonLines, withProgress } from "./workbench";

const labelledSchema = messageSchema.extend({ language: z.string(), page: z.string().optional() });

/** The one has the other, and at most a few letters more: where a subject ends is often a matter of taste. */
function isSubject(found: string | undefined, subject: string | undefined): boolean {
  const [short = "", long = ""] = [found ?? "", subject ?? ""]
    .map((text) => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, ""))
    .sort((a, b) => a.length - b.length);
  return long.includes(short) && short.length >= 0.7 * long.length;
}

async function judge(
  actor: Actor,
  message: z.output<typeof labelledSchema>,
): Promise<[kind: string, isRight: boolean]> {
  const { text, task, traits, subject, page } = message;
  const found = understandLocally(text, await readRequest(actor, text), false);
  const content = rememberRequest(text)?.content;
  if (traits.includes("standing"))
    return ["wish", (content ? [content] : proposalsByRule(text).map((each) => each.content)).some(isStandingWish)];
  if (page)
    return [
      "page",
      String(Object(placeIn(text)).pages) === page && !["chat", "remember", "forget"].includes(found.task),
    ];
  if (traits.includes("fresh")) return ["fresh", found.task === "question" && found.freshness >= SURELY_FRESH];
  if (task === "remember") return [task, found.task === task && isSubject(content, subject)];
  if (task === "forget")
    return [task, found.task === task && !found.whole && isSubject(subjectOf(text, task), subject)];
  if (task === "summarise") return [task, found.task === task && found.whole];
  if (task === "list" || task === "chat") return [task, found.task === task];
  // An ordinary message need only not be taken for one of those.
  const isTaken = ["remember", "forget", "chat", "list", "summarise"].includes(found.task) || isStandingWish(text);
  return ["other", !isTaken && found.freshness < SURELY_FRESH];
}

/** What a turn with no chat model makes of held-out messages in other languages than English. */
export async function evaluateUnderstanding(): Promise<void> {
  const actor = await openWorkbench();
  await loadMultilingual();
  const messages = readJsonLines(dataFile("languages-held-out.jsonl"), labelledSchema);
  const results = await withProgress("Reading", messages, async (message) => {
    const [kind, isRight] = await judge(actor, message);
    return { kind, isRight, language: message.language };
  });
  const share = (some: typeof results): number => percent(some.map(({ isRight }) => isRight));
  const rows = [...Map.groupBy(results, ({ language }) => language), ["all", results] as const].map(
    ([language, own]) => {
      const kinds = [...Map.groupBy(own, ({ kind }) => kind)].map(([kind, some]) => [kind, share(some)]);
      return [language, { ...Object.fromEntries(kinds), all: share(own) }];
    },
  );
  console.log(`Understood, of ${results.length} messages`);
  console.table(Object.fromEntries(rows));
}
