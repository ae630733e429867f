import type { ModelMessage } from "ai";
import { clipToTokens, estimateTokens } from "@/lib/models/budget";
import { delimit } from "@/lib/models/delimit";
import { keyOf, type Source } from "@/lib/turn/evidence/sources";
import { renderSource } from "./render";
import { HISTORY_SHARE } from "./room";

/** What a chat template adds around a message. */
const FRAME_TOKENS = 8;
/** With fewer tokens left than this, the question and the sources need them all. */
const GUIDANCE_FROM = 400;
const MOST_PASSED_OVER = 3;
const GAP = "\n\n[…]\n\n";

export type Candidate = Source & { priority?: number };

/** What the model should know of this turn. It stands on either side of the question. */
export interface Guidance {
  before: string;
  after?: string;
}

export interface Material {
  instructions: string;
  /** The list of attached documents. */
  documents?: string;
  summary?: string;
  history: { role: "user" | "assistant"; text: string }[];
  /** In the order in which they are shown. */
  sources: Candidate[];
  /** Passages go without their document's name, to save its tokens. */
  unnamed?: boolean;
  /** The most that the sources may take, whatever room there is. */
  sourceTokens?: number;
  /** The answer has begun, and each source keeps its place in this list as its number, even if some no longer fit. */
  numbering?: Source[];
  /** How many of the first sources are the same in every turn, if they all fit. */
  unchanging?: number;
  /** What tools did in earlier answers. */
  earlier?: string;
  /** Given the sources that fit. */
  guidance?(included: Source[]): Guidance;
  question: string;
}

export interface Packed {
  instructions: string;
  messages: (ModelMessage & { content: string })[];
  /** The sources that fitted, in the order of their numbers. */
  included: Source[];
  dropped: { messages: number; middleOfQuestion: boolean };
}

/** Keeps both ends of a text, since that is where people say what they want done with it. */
export function cutMiddle(text: string, tokens: number): string {
  if (estimateTokens(text) <= tokens) return text;
  const half = (tokens - estimateTokens(GAP)) / 2;
  const reverse = (value: string): string => [...value].reverse().join("");
  return clipToTokens(text, half) + GAP + reverse(clipToTokens(reverse(text), half));
}

/** The sources that fit, taken by priority and left in their order. If not even one fits, the start of the first. */
function fitSources(sources: Candidate[], tokens: number, unnamed?: boolean): Source[] {
  const cost = (source: Source): number => estimateTokens(renderSource(source, sources.length, unnamed)) + 1;
  const byPriority = sources.toSorted((a, b) => (a.priority ?? -1) - (b.priority ?? -1));
  const chosen = new Set<Source>();
  let left = tokens;
  let passedOver = 0;
  for (const source of byPriority) {
    // What is left at the end is not filled with whatever is short enough.
    if (passedOver > MOST_PASSED_OVER) break;
    if (cost(source) > left) {
      passedOver++;
      continue;
    }
    chosen.add(source);
    left -= cost(source);
  }
  const [best] = byPriority;
  if (chosen.size || !best) return sources.filter((source) => chosen.has(source));
  const room = tokens - cost({ ...best, text: "" });
  return room > 20 ? [{ ...best, text: clipToTokens(best.text, room) }] : [];
}

/** Many chat templates insist that turns alternate, and that the person speaks first. */
function alternate(turns: { role: "user" | "assistant"; content: string }[]): Packed["messages"] {
  const merged: typeof turns = [];
  for (const { role, content } of turns) {
    const last = merged.at(-1);
    if (last?.role === role) last.content += `\n\n${content}`;
    else if (last || role === "user") merged.push({ role, content });
  }
  return merged;
}

const join = (...parts: string[]): string => parts.filter(Boolean).join("\n\n");

/**
 * Fits a prompt into a number of tokens, of which tools and their results have `taken` some. Room goes to the
 * instructions, the question, the list of documents, the sources, the summary and then the newest messages. What is
 * the same from turn to turn stands first, so that a provider can reuse its reading of it.
 */
export function pack(material: Material, tokens: number, taken = 0): Packed {
  let left = tokens - taken - 3 * FRAME_TOKENS;
  const spend = (text: string): string => {
    left -= text ? estimateTokens(text) + 2 : 0;
    return text;
  };
  const sources = material.sources.filter(({ removed }) => !removed);
  const messages = material.history.filter(({ text }) => text);

  const instructions = spend(clipToTokens(material.instructions, tokens * 0.4));
  const calls = spend(clipToTokens(material.earlier ?? "", left / 2));
  // Its length depends on what fits, so room is kept for the longer of its two extremes.
  const guide = left > GUIDANCE_FROM ? material.guidance : undefined;
  const forGuidance = guide
    ? Math.max(...[sources, sources.slice(0, 1)].map((some) => estimateTokens(join(...Object.values(guide(some)))))) +
      10
    : 0;
  left -= forGuidance;
  const question = spend(cutMiddle(material.question, left * (sources.length ? 0.7 : 0.95)));
  const documents = spend(left > 150 ? cutMiddle(material.documents ?? "", left / 2) : "");

  const conversation = messages.reduce((sum, { text }) => sum + estimateTokens(text) + FRAME_TOKENS + 2, 0);
  const forHistory = Math.min(conversation + estimateTokens(material.summary ?? ""), left * HISTORY_SHARE);
  const included = fitSources(
    sources,
    Math.min(left - forHistory - 4, material.sourceTokens ?? left),
    material.unnamed,
  );
  const numbers = new Map((material.numbering ?? included).map((source, at) => [keyOf(source), at + 1]));
  const rendered = included.map((source) => renderSource(source, numbers.get(keyOf(source)) ?? 0, material.unnamed));
  const { unchanging = 0 } = material;
  const early = sources.slice(0, unchanging).every((source, at) => source === included[at]) ? unchanging : 0;
  const [fixed = "", changing = ""] = [rendered.slice(0, early), rendered.slice(early)].map((some) =>
    spend(some.join("\n")),
  );
  const { before = "", after = "" } = guide?.(included) ?? {};
  const guidance = clipToTokens(before, forGuidance - estimateTokens(after) - 4);
  const summary =
    material.summary && left > 100
      ? spend(`Earlier in this conversation:\n${delimit("summary", clipToTokens(material.summary, left / 2 - 30))}`)
      : "";

  const history: Parameters<typeof alternate>[0] = [];
  for (const { role, text: whole } of messages.toReversed()) {
    // The latest exchange is shortened if it must be, since follow-ups refer to it. Older messages fit whole or not at all.
    const fits = estimateTokens(whole) + FRAME_TOKENS + 2 <= left;
    const content = !fits && history.length < 2 && left > 100 ? cutMiddle(whole, left * 0.7) : whole;
    if (estimateTokens(content) + FRAME_TOKENS + 2 > left) break;
    left -= FRAME_TOKENS;
    history.unshift({ role, content: spend(content) });
  }

  const opening = join(documents, fixed);
  return {
    instructions: join(instructions, summary),
    messages: alternate([
      ...(opening ? [{ role: "user" as const, content: opening }] : []),
      ...history,
      { role: "user", content: join(calls, changing, guidance, question, after) },
    ]),
    included,
    dropped: { messages: messages.length - history.length, middleOfQuestion: question !== material.question },
  };
}
