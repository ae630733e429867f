import { isFootnoteError } from "@/lib/errors";
import { LIMITS } from "@/lib/limits";
import { budgetFor } from "@/lib/models/budget";
import type { ChatModel } from "@/lib/models/chat-model";
import type { Reply } from "@/lib/models/read-reply";
import { waitLabel } from "@/lib/models/retry";
import { streamReply } from "@/lib/models/stream-reply";
import { countSources } from "@/lib/turn/evidence/source-labels";
import { unseenNotice } from "@/lib/turn/figures/look";
import type { TextCheck } from "@/lib/turn/verify/text-check";
import { startCheck } from "@/lib/turn/verify/verify";
import { noteDestination } from "../destination";
import type { Step, TurnContext } from "../state";

import { type Generation, roundsOf } from "./generation";

/** A prompt that a provider finds too long is packed again: for the window that this showed, or else so much smaller. */
const REPACKING = { attempts: 8, scale: 0.55, leastScale: 0.3 };

/** One request to the model, whose text goes into the answer as it comes, and to its check. */
async function ask(
  { sources, begun }: Generation,
  { toolbox, notices: _, ...prompt }: NonNullable<Generation["prompt"]>,
  model: ChatModel,
  turn: TurnContext,
  check: TextCheck | undefined,
): Promise<Reply> {
  const { actor, live } = turn;
  // Stored while the model reads the prompt.
  const ready = live.recordSources(sources);
  ready.catch(() => {});
  live.step(sources.length && !begun ? `Reading ${countSources(sources)}` : "Thinking");

  const from = live.text.length;
  let gap = from ? "\n\n" : "";
  return streamReply({
    ...prompt,
    actor,
    model,
    tools: [...toolbox.tools, ...toolbox.internal],
    signal: live.signal,
    ready,
    sink: {
      text(text) {
        live.write(gap + text);
        gap = "";
        check?.follow(live.text);
      },
      reasoning: (text) => live.think(text),
      retract() {
        live.retract(from);
        gap = from ? "\n\n" : "";
      },
    },
    onWait: (wait) => live.step(waitLabel(wait), wait.seconds),
  }).finally(async () => {
    await ready;
    if (live.text) await noteDestination(turn, model);
  });
}

function lengthNotice(cutShort: Reply["cutShort"], hasText: boolean): string {
  if (cutShort === "loop")
    return "The model began to repeat itself, and was stopped. Try again, or reword your message.";
  if (cutShort === "size")
    return `The model went on past ${LIMITS.replyCharacters.toLocaleString("en")} characters, the most that a reply can have, and was cut off.`;
  return hasText
    ? "The answer reached the model’s length limit. Say “continue” for more."
    : "The model reached its length limit while still reasoning, and wrote no answer. Ask for less at once, or raise its window in Settings.";
}

/** Has the prompt packed again. */
function withoutPictures(generation: Generation, { live }: TurnContext, cause: string): { generation: Generation } {
  live.notice(unseenNotice(cause));
  return { generation: { ...generation, reply: undefined, sight: { pictures: [], isBlind: true } } };
}

/** Sends the packed prompt. The reply's calls are dropped if the answer may make no more. */
export const generate: Step = async (state, turn) => {
  const { generation } = state;
  const { model } = state.library;
  const { live } = turn;
  const { prompt, withTools } = generation;
  if (!model || !prompt) throw new Error("No prompt has been packed.");
  const before = budgetFor(model.profile).promptTokens;
  try {
    const check = startCheck(state, turn);
    const reply = await ask(generation, prompt, model, turn, check);
    if (reply.picturesRefused) return withoutPictures(generation, turn, "the model’s server refused it");
    if (reply.toolsRefused) return { generation: { ...generation, reply, withTools: false } };
    for (const notice of prompt.notices) live.notice(notice);
    if (reply.cutShort) live.notice(lengthNotice(reply.cutShort, Boolean(live.text)));
    const spent = roundsOf(generation, turn) >= LIMITS.toolSteps;
    if (spent)
      live.notice(
        `An answer can use tools ${LIMITS.toolSteps} times over, and this one has. Say “continue” if there is more to do.`,
      );
    const calls = spent || !withTools ? [] : reply.calls;
    return { generation: { ...generation, reply: { ...reply, calls }, check, refusals: 0 } };
  } catch (error) {
    if (!isFootnoteError(error) || error.code !== "prompt_too_large") throw error;
    const learned = budgetFor(model.profile).promptTokens < before;
    const [scale, refusals] = [generation.scale * (learned ? 1 : REPACKING.scale), generation.refusals + 1];
    if (scale < REPACKING.scale && generation.sight?.pictures.length)
      return withoutPictures(generation, turn, "this model’s window is too small for it");
    if (refusals === REPACKING.attempts || scale < REPACKING.leastScale) throw error;
    return { generation: { ...generation, reply: undefined, scale, refusals } };
  }
};
