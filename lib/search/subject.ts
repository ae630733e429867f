import { fold, type Word, wordsIn } from "@/lib/language/words";
import { type Features, type LinearWeights, logitsOf } from "./linear-model";
import trained from "./subject.weights.json";

/** Tells the words of a request ("please forget…", "…と覚えておいて") from what it is about, by a linear model of each word. */

export type RequestKind = "remember" | "forget" | "search";

/** A request's own words stand at the start or the end. Between so many at each, all is subject. */
const AT_EACH_END = 24;

/** Added to each word's logit: to lose a word of the subject is worse than to keep one of the request. */
const KEEP = 0.8;

/** Chinese and Japanese go by characters, since a dictionary may join a request's last to its subject's first. */
const unitsOf = (text: string): Word[] =>
  wordsIn(text).flatMap((word) =>
    /^[\p{sc=Han}\p{sc=Hiragana}]/u.test(word.text)
      ? [...word.text.matchAll(/./gu)].map(({ 0: text, index }) => ({ text, start: word.start + index }))
      : word,
  );

export interface Unit {
  start: number;
  end: number;
  features: Features;
}

export function featuredUnits(text: string, kind: RequestKind): Unit[] {
  const units = unitsOf(text);
  const word = (at: number): string => fold(units[at]?.text ?? (at < 0 ? "<start>" : "<end>"));
  const endOf = (at: number): number => (units[at]?.start ?? 0) + (units[at]?.text.length ?? 0);
  const markBefore = (at: number): string => fold(text.slice(endOf(at - 1), units[at]?.start)).trim();
  const colon = units.findIndex((_, at) => at > 0 && markBefore(at).includes(":") && !/^\d/.test(word(at)));
  return units.flatMap(({ start }, at): Unit[] => {
    const left = units.length - 1 - at;
    if (Math.min(at, left) >= AT_EACH_END) return [];
    const [own, before, after] = [word(at), word(at - 1), word(at + 1)];
    const names = [
      ...[own, `${kind} ${own}`, `${own.slice(0, 4)}-`, `-${own.slice(-3)}`, kind],
      ...[`${before} [${own}]`, `[${own}] ${after}`, `${before} [${own}] ${after}`],
      ...[-3, -2, -1, 1, 2, 3].map((offset) => `${offset} ${word(at + offset)}`),
      ...[`-1 ${before.slice(0, 4)}-`, `1 ${after.slice(0, 4)}-`, `${word(at - 2)} ${before} []`],
      ...[`from start ${Math.min(at, 8)}`, `from end ${Math.min(left, 6)}`],
      ...[`${own} ${at < 5 ? "early" : "late"}`, `${own} ${left < 5 ? "near" : "far from"} end`],
      ...[`${markBefore(at)} []`, `[] ${markBefore(at + 1)}`, `[${own}] ${markBefore(at + 1)} mark`],
      ...(colon < 0 ? [] : [at < colon ? "before colon" : "after colon"]),
    ];
    return [{ start, end: endOf(at), features: names.map((name) => [name, 1]) }];
  });
}

/** The stretch whose words are together likeliest to be the subject. Undefined if the request names nothing. */
export function subjectSpan(
  text: string,
  kind: RequestKind,
  weights: LinearWeights = trained,
): [start: number, end: number] | undefined {
  let best: { sum: number; span?: [number, number] } = { sum: 0 };
  let open = { sum: 0, start: 0 };
  for (const { start, end, features } of featuredUnits(text, kind)) {
    if (open.sum <= 0) open = { sum: 0, start };
    open.sum += (logitsOf(weights, features)[0] ?? 0) + KEEP;
    if (open.sum > best.sum) best = { sum: open.sum, span: [open.start, end] };
  }
  return best.span;
}

export function subjectOf(text: string, kind: RequestKind): string {
  const span = subjectSpan(text, kind);
  return span ? text.slice(...span) : "";
}
