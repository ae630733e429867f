import { looksEnglish, tokenise } from "@/lib/search/tokenise";
import { sentencesOf } from "@/lib/text";

/** A cited sentence that its sources do not bear out, by its place in the answer. */
export interface Doubt {
  start: number;
  end: number;
  reason: string;
}

const NUMBER_WORDS =
  "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen twenty".split(
    " ",
  );
const TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split(" ");
const SCALES: Record<string, number> = {
  hundred: 100,
  thousand: 1e3,
  k: 1e3,
  million: 1e6,
  m: 1e6,
  billion: 1e9,
  bn: 1e9,
};
const NUMBER = new RegExp(
  `(?:(\\d+(?:,\\d{3})*(?:\\.\\d+)?)|\\b(${TENS.join("|")})(?:[- ](${NUMBER_WORDS.slice(1, 10).join("|")}))?\\b|\\b(${NUMBER_WORDS.slice(2).join("|")})\\b)(?: ?(${Object.keys(SCALES).join("|")})\\b)?`,
  "gi",
);
const NEGATION =
  /\b(not|no|never|cannot|neither|nor|without|prohibited|forbidden|banned|unable|impossible|rules? out)\b|n['’]t\b/i;
/** The least share of a sentence's words that its sources must contain. */
const LEAST_OVERLAP = 0.25;
/** Words with which an answer points at its source, and which the source has no reason to contain. */
const POINTING = /\b(?:(?:on )?pages? \d+|according to|document|pdf|source|passage|says|states|notes|mentions)\b/gi;

interface Amount {
  written: string;
  value: number;
  scale: number;
  /** Half of its last digit: how far rounding may have moved it. */
  slack: number;
}

function amountsIn(text: string): Amount[] {
  return [...text.matchAll(NUMBER)].map(([written, digits, tens, units = "zero", word = "", scale = ""]) => {
    const spelled = tens
      ? 20 + 10 * TENS.indexOf(tens.toLowerCase()) + NUMBER_WORDS.indexOf(units.toLowerCase())
      : NUMBER_WORDS.indexOf(word.toLowerCase());
    const value = digits ? Number(digits.replaceAll(",", "")) : spelled;
    return {
      written,
      value,
      scale: SCALES[scale.toLowerCase()] ?? 1,
      slack: 0.5 / 10 ** (digits?.split(".")[1]?.length ?? 0),
    };
  });
}

/** "$1.2 billion" is borne out by 1,200,000,000, and by 1,234 in a table that is in millions. */
function bearsOut(given: Amount, claimed: Amount): boolean {
  const value = given.value * given.scale;
  if (given.value === claimed.value || value === claimed.value)
    return claimed.scale === 1 || given.scale === 1 || given.scale === claimed.scale;
  const rounds = claimed.scale > 1 || (claimed.slack < 0.5 && given.slack < claimed.slack);
  const units = given.scale === 1 && claimed.scale > 1 ? [1, 1e3, 1e6] : [1];
  return (
    rounds &&
    units.some((unit) => Math.abs(value * unit - claimed.value * claimed.scale) <= claimed.slack * claimed.scale)
  );
}

/** Why a claim is not borne out by a text, if it is not. It compares words and numbers, and does not reason. */
export function objectionTo(claim: string, source: string): string | undefined {
  const amounts = amountsIn(claim.replace(POINTING, ""));
  const holds = (text: string, amount: Amount): boolean => amountsIn(text).some((given) => bearsOut(given, amount));
  const stray = amounts.find((amount) => !holds(source, amount));
  if (stray) return `“${stray.written}” is not in the source.`;

  const known = new Set(tokenise(source));
  const terms = [...new Set(tokenise(claim.replace(POINTING, "").replace(NUMBER, "")))];
  const overlap = (words: Set<string>): number => terms.filter((term) => words.has(term)).length / terms.length;
  // Words cannot be compared across languages, so a translation is checked for its numbers alone.
  if (terms.length < 2 || looksEnglish(claim) !== looksEnglish(source)) return undefined;

  const names = claim.replace(POINTING, "").match(/(?<=[\p{Ll},] )\p{Lu}\p{L}{2,}/gu) ?? [];
  const stranger = names.find((name) => tokenise(name).some((term) => !known.has(term)));
  if (stranger) return `“${stranger}” is not in the source.`;
  if (overlap(known) < LEAST_OVERLAP) return "Little of this is in the source.";
  // A paraphrase changes words all along. A sentence that follows its source and then leaves it has added something.
  const trail = terms.map((term) => (known.has(term) ? "k" : "-")).join("");
  if (trail.includes("kkk") && trail.includes("---")) return "Part of this is not in the source.";

  const sentences = sentencesOf(source).map((text) => ({ text, share: overlap(new Set(tokenise(text))) }));
  const [closest] = sentences.toSorted((a, b) => b.share - a.share);
  // A number that the source has only in a sentence about something else does not count. A table's header is about all its rows.
  const about = sentences.filter(
    ({ text, share }) => share >= Math.min(0.3, (closest?.share ?? 0) / 2) || text.includes("\t") || text.length < 60,
  );
  const misplaced = amounts.find((amount) => !about.some(({ text }) => holds(text, amount)));
  if (misplaced) return `The source has “${misplaced.written}” only for something else.`;
  if (closest && closest.share >= 0.6 && NEGATION.test(closest.text) !== NEGATION.test(claim))
    return "The source may say the opposite.";
  return undefined;
}

/** Checks each sentence of an answer that carries a citation against the sources that it cites. */
export function findDoubts(answer: string, sources: string[]): Doubt[] {
  // Same length as the answer, with code blanked and a citation after a full stop drawn back into its sentence.
  const text = answer
    .replace(/```[\s\S]*?(```|$)|`[^`\n]*`/g, (code) => " ".repeat(code.length))
    .replace(/([.!?])((?: ?\[\d+\])+)/g, "$2$1");
  const doubts: Doubt[] = [];
  let start = 0;
  for (const sentence of sentencesOf(text)) {
    const cited = [...sentence.matchAll(/\[(\d+)\]/g)].flatMap(([, number]) => sources[Number(number) - 1] ?? []);
    const claim = sentence.replace(/\[\d+\]|^\s*(\d+[.)]|[-*>#]+)\s|[*_]/g, "").replaceAll("|", ";");
    const reason = cited.length ? objectionTo(claim, cited.join("\n")) : undefined;
    if (reason) doubts.push({ start, end: start + sentence.replace(/[\s|]+$/, "").length, reason });
    start += sentence.length;
  }
  return doubts;
}
