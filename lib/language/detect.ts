import { eld } from "eld/extrasmall";

/** How far English may score behind the likeliest language. Names and table headings often pass for French or Spanish. */
const BENEFIT_OF_DOUBT = 0.1;
const FEW_WORDS = 6;

/** A text's language, as an ISO 639-1 code. A text of few words, or of none, takes that of the text `around` it. */
export function languageOf(text: string, around?: string): string {
  const sample = text.slice(0, 1_000);
  const result = eld.detect(sample);
  const scores = result.getScores();
  const fitsAround = around && (scores[around] ?? 0) >= (scores[result.language] ?? 0) - BENEFIT_OF_DOUBT;
  const isShort = (sample.match(/\p{L}+/gu)?.length ?? 0) < FEW_WORDS && !/(?!\p{sc=Latin})\p{L}{2}/u.test(sample);
  if (around && (fitsAround || isShort)) return around;
  return (scores.en ?? 0) >= (scores[result.language] ?? 0) - BENEFIT_OF_DOUBT ? "en" : result.language;
}
