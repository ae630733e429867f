import { answeringModel } from "@/lib/models/choose";
import { learn } from "@/lib/models/learned";
import { openDocumentSet } from "../document-set";
import { median } from "../rig/figures";
import { percent, withProgress } from "../workbench";
import { connectRecipient } from "./recipient";
import { holds } from "./scoring";
import { answerPages, askInNewThread, pagesSent, promptOf } from "./turns";

/** The share of all questions with an answer whose evidence page is in the prompt. It needs no model. */
export async function evaluateEvidence(
  folder: string,
  { window, speed, misses }: { window: number; speed?: number; misses?: boolean },
): Promise<void> {
  await connectRecipient(window);
  const set = await openDocumentSet(folder, ({ pages }) => pages.length > 0);
  const model = await answeringModel(null);
  if (model && speed) learn(model, { reads: [speed], writes: [speed / 3] });
  const results = await withProgress("Asking", set.questions, async (question) => {
    const { turn, calls } = await askInNewThread(set, question);
    if (turn.error) throw new Error(`“${question.question}” failed: ${turn.error}`);
    const sent = pagesSent(turn, calls);
    const last = calls.findLast(({ purpose }) => purpose === "answer");
    return {
      ...question,
      sent,
      route: turn.route,
      some: question.pages.some((page) => sent.includes(page)),
      every: question.pages.every((page) => sent.includes(page)),
      held: (await answerPages(set, question)) ? holds(last ? promptOf(last) : "", question.answer) : undefined,
      characters: last ? promptOf(last).length : 0,
    };
  });
  for (const { pdf, question, pages, sent, route, some } of misses ? results : [])
    if (!some)
      console.log(`${pdf}, pages ${pages}: ${question}\n  ${route}, sent ${[...new Set(sent)].join(", ") || "none"}`);

  console.log(`Evidence in the prompt, at a window of ${window.toLocaleString("en")} tokens`);
  const groups = [["all", results] as const, ...Map.groupBy(results, ({ source }) => source)];
  const rows = groups.map(([source, group]) => [
    source,
    {
      questions: group.length,
      "an evidence page": percent(group.map(({ some }) => some)),
      "every evidence page": percent(group.map(({ every }) => every)),
      "the answer's words": percent(group.flatMap(({ held }) => held ?? [])),
      "characters, p50": median(group.map(({ characters }) => characters)),
    },
  ]);
  console.table(Object.fromEntries(rows));
}
