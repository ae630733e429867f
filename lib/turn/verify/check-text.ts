import { z } from "zod";
import { parseInput } from "@/lib/input";
import { LIMITS } from "@/lib/limits";
import type { SourceText } from "./source-index";
import { checkingModels, TextCheck } from "./text-check";
import { type CheckedSentence, withQuotes } from "./verdicts";

/** Neither is trimmed, since the reply's offsets count in them. */
export const checkRequest = z.object({
  text: z.string().max(LIMITS.messageCharacters).regex(/\S/, "There is no text to check."),
  sources: z
    .array(z.string())
    .max(LIMITS.checkedSources)
    .refine(
      (sources) => sources.reduce((sum, { length }) => sum + length, 0) <= LIMITS.checkedSourceCharacters,
      `The sources can have at most ${LIMITS.checkedSourceCharacters.toLocaleString("en")} characters together.`,
    ),
});

/** Chat's own check, of any text against any sources. Nothing is stored. */
export async function checkText(input: unknown, signal?: AbortSignal): Promise<{ sentences: CheckedSentence[] }> {
  const { text, sources } = parseInput(checkRequest, input);
  return checkAgainst(
    text,
    sources.map((source) => ({ text: source })),
    signal,
  );
}

export async function checkAgainst(
  text: string,
  sources: SourceText[],
  signal?: AbortSignal,
): Promise<{ sentences: CheckedSentence[] }> {
  const checking = new TextCheck({ sources, numbered: sources.length }, checkingModels(signal), signal);
  const { statements } = await checking.finish(text, LIMITS.checkSeconds.draft);
  const sentences = statements.map(({ start, end, check: { verdict, reason, grounds } }) => ({
    start,
    end,
    verdict,
    reason,
    grounds,
  }));
  return { sentences: withQuotes(sentences, sources) };
}
