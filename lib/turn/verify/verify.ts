import { languageOf } from "@/lib/language/detect";
import { LIMITS } from "@/lib/limits";
import { settings } from "@/lib/settings";
import { count, sentencesOf } from "@/lib/text";
import { citationsIn } from "@/lib/turn/evidence/citations";
import { isPassage } from "@/lib/turn/evidence/sources";
import type { State, Step, TurnContext } from "../state";
import { withFootnotes } from "./footnotes";
import { chatJudge } from "./judge-by-chat";
import { materialFor } from "./material";
import { declines } from "./sentence-kinds";
import { checkingModels, TextCheck } from "./text-check";
import { type Check, isMarked } from "./verdicts";

/** A check that ends sooner is not announced. */
const NOTICEABLE_MS = 400;

const MAY_BE_SEEN: Check = {
  verdict: "unchecked",
  reason: "It may rest on the picture, which the check cannot see.",
  grounds: undefined,
};

/** The check of the answer that is about to be written, if it has sources. */
export function startCheck(state: State, turn: TurnContext): TextCheck | undefined {
  const material = materialFor(state, turn);
  const { actor, choice, live } = turn;
  const standIn =
    settings().ENTAILMENT_MODEL === "none" ? undefined : chatJudge({ actor, choice, signal: live.signal });
  return material && new TextCheck(material, { ...checkingModels(live.signal), chatJudge: standIn }, live.signal);
}

/** Finishes the answer's check, puts its citations right, and sees whether it found what was asked. */
export const verify: Step = async (state, turn) => {
  const { generation, coverage } = state;
  const { live, question } = turn;
  const { sources, check = startCheck(state, turn) } = generation;
  const announcing = setTimeout(() => live.step("Checking each sentence"), NOTICEABLE_MS);
  const checked = await check
    ?.finish(live.text, LIMITS.checkSeconds[question.details.check ? "draft" : "answer"])
    .finally(() => clearTimeout(announcing));
  clearTimeout(announcing);
  const opening = live.text.slice(0, 4_000);
  const lacking = sentencesOf(opening).some(declines) || (checked?.declines === true && languageOf(opening) !== "en");
  const hasSeen = Boolean(generation.sight?.pictures.length);
  const read = sources.filter(isPassage).length;
  if (lacking && !generation.sight && coverage?.method === "search" && read < coverage.total)
    live.notice(
      `This answer read ${read} of ${count(coverage.total, "passage")}, so it may have missed something. Try other words, or name a page.`,
    );

  const found = checked ?? { statements: [], citations: citationsIn(live.text, sources.length) };
  const { text, order, moved, ...footnoted } = withFootnotes(live.text, found, sources.length);
  const sentences = footnoted.sentences.map((each) => (hasSeen && isMarked(each) ? { ...each, ...MAY_BE_SEEN } : each));
  if (question.details.check && !sentences.length) live.notice("No statement of fact was found in this text.");
  live.revise({
    text,
    order,
    details: {
      sentences: sentences.length ? sentences : undefined,
      calls: live.calls.length ? live.calls.map((call) => ({ ...call, at: moved(call.at) })) : undefined,
    },
  });
  return { answered: true, acted: live.calls.length > 0, lacking };
};
