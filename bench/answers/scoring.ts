/** Matching answers without a judge. */

const NUMBER = /\d{1,3}(?:,\d{3})+(?:\.\d+)?|\d+(?:\.\d+)?/g;
const ONLY_A_NUMBER = /^[$€£]?(\d[\d,]*(?:\.\d+)?)%?$/;
const FILLERS = new Set(["a", "an", "the", "mr", "mrs", "ms"]);

const figuresIn = (text: string): number[] =>
  (text.match(NUMBER) ?? []).map((each) => Number(each.replaceAll(",", "")));

function wordsIn(text: string): string {
  const words =
    text
      .normalize("NFKC")
      .toLowerCase()
      .match(/[\p{L}\p{N}]+/gu) ?? [];
  return ` ${words.filter((word) => !FILLERS.has(word)).join(" ")} `;
}

function figureOf(expected: string): number | undefined {
  const digits = ONLY_A_NUMBER.exec(expected.trim())?.[1];
  return digits === undefined ? undefined : Number(digits.replaceAll(",", ""));
}

/** Whether a text holds the expected figure, however it is punctuated, or the expected words in their order. */
export function holds(text: string, expected: string): boolean {
  const figure = figureOf(expected);
  if (figure === undefined) return wordsIn(text).includes(wordsIn(expected));
  // 1,874 million is also written as 1.874 billion.
  return figuresIn(text).some((each) => each === figure || (figure >= 1_000 && Math.abs(each * 1_000 - figure) < 1e-6));
}

/** Whether finding the expected answer in a text says anything: a small count or a "yes" turns up by chance, and a sentence never does. */
export function isMatchable(expected: string, question: string): boolean {
  if (holds(question, expected)) return false;
  const figure = figureOf(expected);
  if (figure !== undefined) return figure > 20 || !Number.isInteger(figure);
  const words = wordsIn(expected).trim().split(" ");
  return words.length <= 7 && words.join("").length >= 3 && !/^\s*(\[|(yes|no)\b)/i.test(expected);
}

const SAYS_IT_IS_MISSING = [
  /\b(not|n[’']t|never|no)\b[^.\n]{0,40}\b(mention|provid|specif|includ|contain|cover|list|stat|say|giv|found|find|show|availab|present|address|describ|indicat|identif|detail|report|information|data|reference|answer|access|determin)/i,
  /\b(cannot|can[’']t|unable to|impossible to|insufficient|missing from|none of the)\b/i,
];

/** Whether an answer says that its sources lack what was asked. It goes by English words, so read the transcripts too. */
export const declines = (answer: string): boolean => SAYS_IT_IS_MISSING.some((phrase) => phrase.test(answer));
