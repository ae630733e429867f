import { availableTools } from "@/lib/tools/registry";
import { type Match, matchTools, SCORES } from "@/lib/tools/relevance";
import type { Understanding } from "@/lib/turn/understand/understanding";
import type { Background } from "../background";
import type { TurnContext } from "../state";
import { earlierCalls } from "./exchanges";

/** A reply as short as "euros" or "yes, do" is about the message before it. */
const SHORT_REPLY = 40;

/** The tools that bear on a turn, best first. */
export async function wantedTools(
  { actor, question, live }: TurnContext,
  { conversation }: Background,
  { task, followsUp }: Understanding,
): Promise<Match[]> {
  const tools = availableTools();
  const [before, answer] = (["user", "assistant"] as const).map((role) =>
    conversation.messages.findLast((message) => message.role === role),
  );
  const replies =
    question.text.length <= SHORT_REPLY &&
    /\?\W*$/.test(answer?.text.slice(-200) ?? "") &&
    !/[?？؟]/.test(question.text);
  const [now, earlier] = await Promise.all([
    task === "chat" ? [] : matchTools(actor, question.text, tools),
    before && (replies || followsUp) ? matchTools(actor, before.text, tools) : [],
  ]);

  // What has just been used stays to hand, with the rest of its server.
  const used = [...earlierCalls(conversation), ...live.calls];
  const goesOn = (followsUp || replies || task === "rework") && Boolean(answer?.details.calls?.length);
  const recent = tools.flatMap((tool): Match[] => {
    const same = used.some(({ name }) => name === tool.name);
    const related = same || used.some(({ server }) => server && server === tool.server);
    return related && (task !== "chat" || replies) ? [{ tool, score: same ? 0.9 : 0.25, plain: goesOn }] : [];
  });
  return [...Map.groupBy([...now, ...earlier, ...recent], ({ tool }) => tool).entries()]
    .map(([tool, all]) => ({
      tool,
      score: Math.max(...all.map(({ score }) => score)),
      plain: all.some(({ plain }) => plain),
    }))
    .toSorted((a, b) => b.score - a.score);
}

/** The calculator helps any answer along, and is never what a message is routed to. */
export const askedFor = (matches: Match[]): Match | undefined => matches.find(({ plain, tool }) => plain && !tool.free);

/** "What is on tomorrow?" looks like a question for the web, unless there is a calendar. A tool with a cue goes by that. */
export const mayBeForTool = (matches: Match[]): boolean =>
  matches.some(({ score, tool }) => !tool.cue && score >= SCORES.likely);
