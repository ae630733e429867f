import { asActor } from "@/lib/db/client";
import { isSlowReader } from "@/lib/models/budget";
import { thresholds } from "@/lib/search/evaluator";
import type { State, TurnContext } from "../state";
import { citedIn } from "./citations";
import { searchPastes, toPaste } from "./pastes";
import { type Evidence, readSources } from "./sources";

/** Evidence from earlier in the thread. */

/** How many passages of shorter pastes a prompt gets, once their messages have gone into the summary. */
const FOLDED_PASSAGES = 6;
/** Those that do not match come after all other evidence. */
const LAST = 1_000_000;

/** The last answer's sources, in their order. Those that it cited have the first priority. */
export async function lastSources({ background }: State, { actor }: TurnContext): Promise<Evidence[]> {
  const last = background.conversation.messages.findLast(({ role }) => role === "assistant");
  if (!last) return [];
  const sources = (await asActor(actor, (tx) => readSources(tx, [last.id]))).get(last.id) ?? [];
  const cited = citedIn({ text: last.text, sources });
  return sources.flatMap(({ type, id, span, score, removed }, at) =>
    removed ? [] : { type, id, span, score, priority: cited.includes(at + 1) ? 0 : at + 1 },
  );
}

/** Keeps a pasted letter or list usable after its message has left the window. */
export async function foldedPassages(
  { background, library, request }: State,
  { actor }: TurnContext,
): Promise<Evidence[]> {
  const short = background.folded.filter(({ id }) => !library.pastes.some((paste) => paste.id === id));
  if (!short.length) return [];
  const found = await searchPastes(
    actor,
    short.toReversed().map((message) => toPaste(message)),
    request.text,
  );
  const hasRoom = library.model && !isSlowReader(library.model.profile);
  return found.slice(0, FOLDED_PASSAGES).flatMap(({ text: _, ...passage }) => {
    if (passage.score >= thresholds().weak) return passage;
    return hasRoom ? { ...passage, priority: LAST } : [];
  });
}
