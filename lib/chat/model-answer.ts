import { asActor } from "@/lib/db/client";
import { isFootnoteError } from "@/lib/errors";
import { LIMITS } from "@/lib/limits";
import { budgetFor } from "@/lib/models/budget";
import type { ChatModel } from "@/lib/models/chat-model";
import type { Reply } from "@/lib/models/read-reply";
import { waitLabel } from "@/lib/models/retry";
import { streamReply } from "@/lib/models/stream-reply";
import { tokensOf } from "@/lib/models/tool-calling";
import { count, storable } from "@/lib/text";
import { backgroundOf } from "./background";
import { attribute, CitationFilter } from "./citations";
import { readSources, type Source } from "./evidence";
import { pack } from "./pack";
import { answerInstructions, guidanceFor, leadInFor, TOOL_RULES } from "./prompts";
import { countSources } from "./source-labels";
import type { State, TurnContext } from "./state";
import { findDoubts } from "./support";
import type { ToolCall } from "./tools/calls";
import { carryOutCalls } from "./tools/carry-out";
import { earlierCalls, exchangeMessages, renderEarlier } from "./tools/exchanges";
import { Rounds } from "./tools/rounds";
import { calculateUnaided, explainNoTools } from "./tools/unaided";
import { wantedTools } from "./tools/wanted";

/** A prompt that a provider finds too long is packed again: for the window that this showed, or else so much smaller. */
const REPACKING = { attempts: 8, scale: 0.55, leastScale: 0.3 };
/** The most of a prompt that this answer's calls may take, and those of earlier answers. */
const SHARE = { calls: 0.4, earlierCalls: 0.15 };

interface Draft {
  state: State;
  turn: TurnContext;
  model: ChatModel;
  rounds: Rounds;
  /** What the answer may be given, and what it has been. Once it has begun, the numbers of the sources stand. */
  candidates: Source[];
  given: Source[];
  begun: boolean;
  withTools: boolean;
  /** Added to the turn's own guidance. */
  guidance: string;
  cited: boolean;
}

/** One request to the model, whose text goes into the answer as it comes. */
async function ask(draft: Draft, scale: number): Promise<Reply> {
  const { state, turn, model, rounds, given, begun } = draft;
  const { actor, live, question } = turn;
  const { profile, conversation } = await backgroundOf(state, turn);
  const { promptTokens, outputTokens } = budgetFor(model.profile, scale);
  const tools = draft.withTools && rounds.step < LIMITS.toolSteps ? rounds.offer(promptTokens) : [];
  const { messages: exchanges, tokens: exchangeTokens } = exchangeMessages(
    rounds.exchanges,
    live.text,
    promptTokens * SHARE.calls,
    tools.length > 0,
    live.thoughts,
  );
  const earlier = renderEarlier(earlierCalls(conversation), promptTokens * SHARE.earlierCalls);
  const usesTools = tools.length || exchanges.length || earlier;
  const packed = pack(
    {
      instructions: answerInstructions(profile),
      guidance: [usesTools && TOOL_RULES, guidanceFor(state), draft.guidance].filter(Boolean).join("\n"),
      conversation,
      sources: (begun ? given : draft.candidates).map((source) => ({
        ...source,
        text: turn.notes?.get(source.id) ?? source.text,
      })),
      numbered: begun,
      earlier,
      leadIn: model.profile.local && !rounds.wanted.length && !exchanges.length ? leadInFor(state) : "",
      question: question.text,
    },
    promptTokens,
    tokensOf(tools) + exchangeTokens,
  );
  if (packed.shortened) live.notice("Your message is longer than this model can read, so its middle was left out.");
  if (!begun) {
    if (packed.droppedMessages)
      live.notice(`${count(packed.droppedMessages, "earlier message")} did not fit in this model’s window.`);
    given.splice(
      0,
      given.length,
      ...draft.candidates.filter((source) => packed.sources.some(({ id }) => id === source.id)),
    );
  }
  // Stored while the model reads the prompt.
  const ready = live.give([...given]);
  ready.catch(() => {});
  live.step(given.length && !begun ? `Reading ${countSources(given)}` : "Thinking");

  const from = live.text.length;
  let filter = new CitationFilter(given.length);
  let gap = from ? "\n\n" : "";
  try {
    return await streamReply({
      actor,
      model,
      instructions: packed.instructions,
      messages: [...packed.messages, ...exchanges],
      tools,
      mayBeEmpty: exchanges.length > 0 && Boolean(live.text || live.calls.length),
      outputTokens,
      signal: live.signal,
      ready,
      sink: {
        text(text) {
          live.write(gap + filter.push(text));
          gap = "";
        },
        reasoning: (text) => live.think(text),
        retract() {
          live.retract(from);
          filter = new CitationFilter(given.length);
          gap = from ? "\n\n" : "";
        },
      },
      onWait: (wait) => live.step(waitLabel(wait), wait.seconds),
    });
  } finally {
    await ready;
    live.write(filter.flush());
    draft.cited ||= filter.cited;
  }
}

async function askWithinWindow(draft: Draft): Promise<Reply> {
  for (let [attempt, scale] = [1, 1]; ; attempt++) {
    const before = budgetFor(draft.model.profile).promptTokens;
    try {
      return await ask(draft, scale);
    } catch (error) {
      if (!isFootnoteError(error) || error.code !== "prompt_too_large") throw error;
      if (budgetFor(draft.model.profile).promptTokens >= before) scale *= REPACKING.scale;
      if (attempt === REPACKING.attempts || scale < REPACKING.leastScale) throw error;
    }
  }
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

function checkCitations({ turn: { live }, given, cited }: Draft): void {
  // Added citations would move the text under calls that stand in it.
  if (!cited && !live.calls.some(({ at }) => at > 0)) live.text = attribute(live.text, given);
  // A sentence may cite a source for the figures that a tool then worked on.
  const results = live.calls.map(({ text }) => text ?? "").join("\n");
  const texts = given.map(
    (source) => `${"name" in source ? source.name : "title" in source ? source.title : ""}\n${source.text}\n${results}`,
  );
  live.describe({ doubts: findDoubts(storable(live.text), texts) });
}

async function openDraft(state: State, turn: TurnContext, model: ChatModel, candidates: Source[]): Promise<Draft> {
  const { actor, live, question } = turn;
  const { conversation, memoryPaused } = await backgroundOf(state, turn);
  const { answerId } = live.run;
  const begun = Boolean(state.approval);
  const given = begun ? ((await asActor(actor, (tx) => readSources(tx, [answerId]))).get(answerId) ?? []) : [];
  const withTools = model.profile.tools;
  const remembers = !memoryPaused && !question.offRecord;
  const matches = withTools ? await wantedTools(state, turn) : [];
  const rounds = new Rounds(state, turn, matches, given, conversation, remembers);
  const guidance = withTools ? "" : await explainNoTools(state, turn);
  return { state, turn, model, rounds, candidates, given, begun, withTools, guidance, cited: false };
}

/** Writes the answer, going back and forth between the model and its tools. Returns the call that it has to wait for, if any. */
export async function answerWithModel(
  state: State,
  turn: TurnContext,
  model: ChatModel,
  sources: Source[],
): Promise<ToolCall | undefined> {
  const { live } = turn;
  const draft = await openDraft(state, turn, model, sources);
  for (;;) {
    const { calls, thoughts, cutShort, toolsRefused } = await askWithinWindow(draft);
    if (toolsRefused) {
      if (await calculateUnaided(state, turn)) return undefined;
      const need = model.profile.tools
        ? "the model failed when it was offered tools. Try again, or choose another."
        : undefined;
      Object.assign(draft, { withTools: false, guidance: await explainNoTools(state, turn, need) });
      continue;
    }
    if (cutShort) live.notice(lengthNotice(cutShort, Boolean(live.text)));
    const spent = draft.rounds.step >= LIMITS.toolSteps;
    if (spent)
      live.notice(
        `An answer can use tools ${LIMITS.toolSteps} times over, and this one has. Say “continue” if there is more to do.`,
      );
    if (!calls.length || spent || !draft.withTools) break;

    draft.begun = true;
    await draft.rounds.take(calls, thoughts);
    const waiting = await carryOutCalls(state, turn);
    if (waiting) return waiting;
  }
  checkCitations(draft);
  return undefined;
}
