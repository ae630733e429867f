import type { ModelMessage } from "ai";
import { clipToTokens, estimateTokens } from "@/lib/models/budget";
import { delimit } from "@/lib/models/delimit";
import type { Conversation } from "@/lib/threads/window";
import { withoutCitations } from "./citations";
import type { Source } from "./evidence";
import { renderSource } from "./prompts";

/** The most of a prompt that sources may take, so that the conversation keeps some room. */
export const SOURCES_SHARE = 0.6;
/** What a chat template adds around a message. */
const FRAME_TOKENS = 8;
/** With fewer tokens left than this, the question and the sources need them all. */
const LEAD_IN_FROM = 400;
const GAP = "\n\n[…]\n\n";

export interface Material {
  instructions: string;
  guidance: string;
  conversation: Conversation;
  sources: Source[];
  /** The answer has begun, so each source keeps its number, even if some no longer fit. */
  numbered?: boolean;
  /** What tools did in earlier answers. */
  earlier?: string;
  /** Stands between the sources and the question. */
  leadIn?: string;
  question: string;
}

export interface Packed {
  instructions: string;
  messages: (ModelMessage & { content: string })[];
  /** The sources that fitted, in the order of their numbers. */
  sources: Source[];
  shortened: boolean;
  droppedMessages: number;
}

/** Keeps both ends of a text, since that is where people say what they want done with it. */
function cutMiddle(text: string, tokens: number): string {
  if (estimateTokens(text) <= tokens) return text;
  const half = (tokens - estimateTokens(GAP)) / 2;
  const reverse = (value: string): string => [...value].reverse().join("");
  return clipToTokens(text, half) + GAP + reverse(clipToTokens(reverse(text), half));
}

/** The best-scoring sources that fit, in their given order. If not even one fits, the start of the best. */
function fitSources(sources: Source[], tokens: number): Source[] {
  const cost = (source: Source): number => estimateTokens(renderSource(source, sources.length)) + 1;
  const byWorth = sources.toSorted((a, b) => b.score - a.score);
  const chosen = new Set<Source>();
  let left = tokens;
  for (const source of byWorth) {
    if (cost(source) > left) continue;
    chosen.add(source);
    left -= cost(source);
  }
  const [best] = byWorth;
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

/**
 * Fits a prompt into a number of tokens, of which tools and their results have `taken` some. Room goes to the
 * instructions, the question, the sources, the summary and then the newest messages.
 */
export function pack(material: Material, tokens: number, taken = 0): Packed {
  let left = tokens - taken - 3 * FRAME_TOKENS;
  const spend = (text: string): string => {
    left -= estimateTokens(text) + 2;
    return text;
  };

  const instructions = spend(clipToTokens(material.instructions, tokens * 0.4));
  const guidance = spend(material.guidance);
  const calls = spend(clipToTokens(material.earlier ?? "", left / 2));
  const leadIn = spend(left > LEAD_IN_FROM ? (material.leadIn ?? "") : "");
  const question = spend(cutMiddle(material.question, left * (material.sources.length ? 0.6 : 0.95)));
  const sources = fitSources(
    material.sources.filter(({ removed }) => !removed),
    Math.min(left - 2, tokens * SOURCES_SHARE),
  );
  const numberOf = ({ id }: Source): number =>
    (material.numbered ? material.sources : sources).findIndex((source) => source.id === id) + 1;
  const evidence = spend(sources.map((source) => renderSource(source, numberOf(source))).join("\n"));
  const { summary: earlier } = material.conversation;
  const messages = material.conversation.messages.filter(({ text }) => text);
  const summary =
    earlier && left > 100
      ? spend(`Earlier in this conversation:\n${delimit("summary", clipToTokens(earlier, left / 2 - 30))}`)
      : "";

  const history: Parameters<typeof alternate>[0] = [];
  for (const { role, text } of messages.toReversed()) {
    const whole = role === "assistant" ? withoutCitations(text) : text; // their numbers belong to other sources
    // The latest exchange is shortened if it must be, since follow-ups refer to it. Older messages fit whole or not at all.
    const content = history.length < 2 && left > 100 ? cutMiddle(whole, left * 0.7) : whole;
    if (estimateTokens(content) + FRAME_TOKENS + 2 > left) break;
    left -= FRAME_TOKENS;
    history.unshift({ role, content: spend(content) });
  }

  const join = (...parts: string[]): string => parts.filter(Boolean).join("\n\n");
  return {
    instructions: join(instructions, guidance, summary),
    messages: alternate([...history, { role: "user", content: join(calls, evidence, evidence && leadIn, question) }]),
    sources,
    shortened: question !== material.question,
    droppedMessages: messages.length - history.length,
  };
}
