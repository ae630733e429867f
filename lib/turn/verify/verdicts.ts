import { count, oneLine } from "@/lib/text";
import { withoutCitations } from "@/lib/turn/evidence/citations";
import type { Span } from "@/lib/turn/evidence/sources";

/** What the check says of a text, as it is stored and shown. */

export const VERDICTS = ["supported", "unsupported", "contradicted", "unchecked"] as const;
export type SentenceVerdict = (typeof VERDICTS)[number];

/** A sentence or a row of a source, by its place there. It holds no words, so that deleting a source deletes them. */
export interface Ground {
  /** An index into the sources. */
  source: number;
  span: Span;
  /** The cells of the row that matter. */
  cells?: Span[];
}

export interface Check {
  verdict: SentenceVerdict;
  /** For any verdict but `supported`. It may quote the sentence, and never a source. */
  reason?: string;
  /** The words that decide it, the weightiest first. Of an unchecked sentence: those that it seems to come from. */
  grounds?: Ground[];
}

export interface CheckedSentence extends Check {
  start: number;
  end: number;
  /** It has a figure that was worked out, which later answers may use. */
  derived?: boolean;
  /** Those of the first ground. They are added when it is shown. */
  source?: number;
  quote?: string;
}

/** A marked sentence. */
export interface Doubt {
  start: number;
  end: number;
  reason: string;
}

export const isMarked = ({ verdict }: Check): boolean => verdict === "unsupported" || verdict === "contradicted";

export const doubtsIn = (sentences: CheckedSentence[]): Doubt[] =>
  sentences.filter(isMarked).map(({ start, end, reason = "" }) => ({ start, end, reason }));

export function withQuotes(sentences: CheckedSentence[], sources: { text: string }[]): CheckedSentence[] {
  return sentences.map((sentence) => {
    const [ground] = sentence.grounds ?? [];
    const quote = ground && sources[ground.source]?.text.slice(...ground.span);
    return ground ? { ...sentence, source: ground.source, quote: quote || undefined } : sentence;
  });
}

export const VERDICT_LABELS: Record<SentenceVerdict, string> = {
  supported: "Confirmed",
  unsupported: "Not confirmed",
  contradicted: "Contradicted",
  unchecked: "Not checked",
};

/** "4 of 6 sentences confirmed, 1 contradicted". */
export function summaryOf(sentences: CheckedSentence[]): string {
  const of = (verdict: SentenceVerdict): number => sentences.filter((each) => each.verdict === verdict).length;
  const all = count(sentences.length, "sentence");
  const only = VERDICTS.find((verdict) => of(verdict) === sentences.length);
  if (only) return `${all} ${VERDICT_LABELS[only].toLowerCase()}`;
  const rest = (["contradicted", "unchecked"] as const).filter(of);
  return [
    `${of("supported")} of ${all} confirmed`,
    ...rest.map((verdict) => `${of(verdict)} ${VERDICT_LABELS[verdict].toLowerCase()}`),
  ].join(", ");
}

/** As text: the summary, then a line for each sentence that is marked. `inert` is applied to what someone else may have written. */
export function markLines(
  { text, sources, sentences = [] }: { text: string; sources: unknown[]; sentences?: CheckedSentence[] },
  inert = (words: string): string => words,
): string[] {
  if (!sentences.length) return [];
  const marks = sentences.filter(isMarked).map((sentence) => {
    const { verdict, reason = "", quote } = sentence;
    const source = quote ? ` Source: “${inert(oneLine(quote))}”` : "";
    return `- ${VERDICT_LABELS[verdict]}: “${inert(wordingOf(sentence, text, sources.length))}” ${inert(reason)}${source}`;
  });
  return [`${summaryOf(sentences)}.`, ...marks];
}

/** A sentence's own words, without its citations or emphasis. */
export const wordingOf = ({ start, end }: CheckedSentence, text: string, sources: number): string =>
  oneLine(withoutCitations(text.slice(start, end), sources).replace(/\*\*|`|\\(?=\p{P})/gu, ""));
