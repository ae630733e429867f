import { count, sentencesOf, storable } from "@/lib/text";
import { isPassage } from "@/lib/turn/evidence/sources";
import type { Step } from "../state";
import { attribute } from "./attribute";
import { declines } from "./declines";
import { findDoubts } from "./support";

/** Adds citations to an answer that has none, checks its cited sentences, and sees whether it found what was asked. */
export const verify: Step = async ({ generation: { sources, cited }, request, coverage }, { live }) => {
  const lacking = sentencesOf(live.text.slice(0, 4_000)).some(declines);
  const read = sources.filter(isPassage).length;
  if (lacking && coverage?.method === "search" && read < coverage.total)
    live.notice(
      `This answer read ${read} of ${count(coverage.total, "passage")}, so it may have missed something. Try other words, or name a page.`,
    );
  // Added citations would move the text under calls that stand in it.
  if (!cited && !live.calls.some(({ at }) => at > 0)) live.text = attribute(live.text, sources, request.text);
  // A sentence may cite a source for the figures that a tool then worked on.
  const results = live.calls.map(({ text }) => text ?? "").join("\n");
  const texts = sources.map(
    (source) => `${"name" in source ? source.name : "title" in source ? source.title : ""}\n${source.text}\n${results}`,
  );
  live.describe({ doubts: findDoubts(storable(live.text), texts) });
  return { answered: true, acted: live.calls.length > 0, lacking };
};
