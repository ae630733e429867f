import { setTimeout as sleep } from "node:timers/promises";
import { cosineSimilarity } from "ai";
import { LRUCache } from "lru-cache";
import type { Actor } from "@/lib/db/client";
import { languageOf } from "@/lib/language/detect";
import {
  ANY_LANGUAGE,
  embed,
  embeddingModel,
  embedQuery,
  multilingualReady,
  similarityOf,
} from "@/lib/models/embedder";
import { Bm25Index, searchLexically } from "@/lib/search/bm25";
import { tokenise } from "@/lib/search/tokenise";
import { singleton } from "@/lib/singleton";
import { clip } from "@/lib/text";
import type { Tool } from "./tool";

export interface Match {
  tool: Tool;
  score: number;
  /** The message asks for this tool, and is not merely on its subject. */
  plain: boolean;
}

/**
 * A score is the similarity of meaning, plus `words` times the share of the message's words that the tool has. Once one
 * tool is `relevant`, the best is often not the right one, so those that are merely `near` are kept too.
 */
export const SCORES = { near: 0.12, relevant: 0.22, likely: 0.3, plain: 0.5, words: 0.3 };
/** New tools are embedded once. A turn for which this is too short goes by words alone. */
const EMBEDDING_WAIT_MS = 250;

const spaced = (name: string): string => name.replace(/(?<=[a-z])(?=[A-Z])|[_-]+/g, " ");
const textOf = ({ name, title, description }: Tool): string => `${spaced(name)}. ${title}. ${clip(description, 300)}`;

async function similarities(actor: Actor, message: string, tools: Tool[]): Promise<number[]> {
  const known = singleton("tool vectors", () => new LRUCache<string, Promise<number[] | undefined>>({ max: 5_000 }));
  const language = languageOf(message) !== "en" && (await multilingualReady()) ? ANY_LANGUAGE : "en";
  const keyOf = (tool: Tool): string => `${embeddingModel()} ${language} ${textOf(tool)}`;
  const asked = embedQuery(actor, message, language);
  const fresh = tools.filter((tool) => !known.has(keyOf(tool)));
  const batch = fresh.length ? embed(actor, fresh.map(textOf), "text", language) : undefined;
  for (const [index, tool] of fresh.entries()) {
    const key = keyOf(tool);
    const vector = async (): Promise<number[] | undefined> => (await batch)?.vectors[index] ?? void known.delete(key);
    known.set(key, vector());
  }
  const all = Promise.all([asked, Promise.all(tools.map((tool) => known.get(keyOf(tool))))]);
  const [query, vectors] = (await Promise.race([all, sleep(EMBEDDING_WAIT_MS)])) ?? [];
  if (!query || !vectors) return [];
  return vectors.map((vector) => (vector ? similarityOf(cosineSimilarity(query.vectors[0] ?? [], vector), query) : 0));
}

/** As in "call get-sum" or "with the filesystem server". */
function isNamed({ name, server }: Tool, message: string, terms: string): boolean {
  const own = name.split("__").at(-1) ?? name;
  if (/[_-]/.test(own) && message.toLowerCase().includes(own.toLowerCase())) return true;
  return [own, server ?? own].some((each) => {
    const words = tokenise(spaced(each)).join(" ");
    return ["tool", "server", "mcp"].some((kind) => words && terms.includes(` ${words} ${kind} `));
  });
}

/** The tools that bear on a message, best first. It reads only the person's words, so no document can summon a tool. */
export async function matchTools(actor: Actor, text: string, tools: Tool[]): Promise<Match[]> {
  const message = text.length > 600 ? `${clip(text, 300)} ${text.slice(-300).toWellFormed()}` : text;
  const index = tools.reduce((all, tool) => all.add(tool.name, textOf(tool)), new Bm25Index());
  const covered = new Map(searchLexically([index], message).map(({ id, coverage }) => [id, coverage]));
  const near = await similarities(actor, message, tools);
  const terms = ` ${tokenise(spaced(message)).join(" ")} `;
  const matches = tools.map((tool, at): Match => {
    const coverage = covered.get(tool.name) ?? 0;
    const likeness = (near[at] ?? (coverage && SCORES.relevant)) + SCORES.words * coverage;
    const asked = isNamed(tool, message, terms) || Boolean(tool.cue?.test(message));
    // A tool with a cue has said what asks for it, and likeness alone only gets it offered.
    return { tool, score: likeness + Number(asked), plain: asked || (!tool.cue && likeness >= SCORES.plain) };
  });
  const least = matches.some(({ tool, score }) => !tool.free && score >= SCORES.relevant) ? "near" : "relevant";
  return matches.filter(({ score }) => score >= SCORES[least]).toSorted((a, b) => b.score - a.score);
}
