import { isFootnoteError } from "@/lib/errors";
import { budgetFor } from "@/lib/models/budget";
import { type ChatModel, isCapable } from "@/lib/models/chat-model";
import { type Wait, waitLabel } from "@/lib/models/retry";
import { streamReply, takesTools } from "@/lib/models/stream-reply";
import { count, storable } from "@/lib/text";
import { backgroundOf } from "./background";
import { attribute, CitationFilter } from "./citations";
import type { Source } from "./evidence";
import { memoryTools, TOOL_TOKENS, wantsMemoryTools } from "./memory-tools";
import { pack } from "./pack";
import { answerInstructions, guidanceFor } from "./prompts";
import { countSources } from "./source-labels";
import type { State, TurnContext } from "./state";
import { findDoubts } from "./support";

/** Token counts are estimates, so a prompt that a provider finds too long is packed again, smaller. */
const SCALES = [1, 0.6, 0.3];

async function attempt(
  state: State,
  turn: TurnContext,
  model: ChatModel,
  sources: Source[],
  scale: number,
): Promise<void> {
  const { actor, live, question } = turn;
  const { profile, conversation, memoryPaused } = await backgroundOf(state, turn);
  const { promptTokens, outputTokens } = budgetFor(model, scale);
  const withTools =
    takesTools(model) &&
    !memoryPaused &&
    !question.offRecord &&
    promptTokens > TOOL_TOKENS * 3 &&
    wantsMemoryTools(state, question.text);
  const packed = pack(
    {
      instructions: answerInstructions(profile, isCapable(model)),
      guidance: guidanceFor(state),
      conversation,
      sources: sources.map((source) => ({ ...source, text: turn.notes?.get(source.id) ?? source.text })),
      question: question.text,
    },
    promptTokens - (withTools ? TOOL_TOKENS : 0),
  );
  if (packed.shortened) live.notice("Your message is longer than this model can read, so its middle was left out.");
  if (packed.droppedMessages)
    live.notice(`${count(packed.droppedMessages, "earlier message")} did not fit in this model’s window.`);
  const given = sources.filter((source) => packed.sources.some(({ id }) => id === source.id));
  await live.give([...given]);
  live.step(given.length ? `Reading ${countSources(given)}` : "Thinking");

  const filter = new CitationFilter(packed.sources.length);

  const onWait = (wait: Wait): void => live.step(waitLabel(wait), wait.seconds);
  try {
    const onText = (text: string): void => {
      filter.sources = given.length;
      live.write(filter.push(text));
    };
    const tools = withTools ? memoryTools(state, turn, given) : undefined;
    const reply = await streamReply({
      actor,
      model,
      ...packed,
      tools,
      outputTokens,
      signal: live.signal,
      onText,
      onReasoning: (text) => live.think(text),
      onTool: (use) => live.use(use),
      onWait,
    });
    if (reply.cutShort) live.notice("The answer reached the model’s length limit. Say “continue” for more.");
  } finally {
    live.write(filter.flush());
  }
  if (!filter.cited) live.text = attribute(live.text, given);
  live.describe({
    doubts: findDoubts(
      storable(live.text),
      given.map(
        (source) => `${"name" in source ? source.name : "title" in source ? source.title : ""}\n${source.text}`,
      ),
    ),
  });
}

export async function answerWithModel(
  state: State,
  turn: TurnContext,
  model: ChatModel,
  sources: Source[],
): Promise<void> {
  for (const scale of SCALES) {
    try {
      return await attempt(state, turn, model, sources, scale);
    } catch (error) {
      if (scale === SCALES.at(-1) || !isFootnoteError(error) || error.code !== "prompt_too_large") throw error;
    }
  }
}
