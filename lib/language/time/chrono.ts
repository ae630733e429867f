import * as chrono from "chrono-node";
import { add } from "date-fns";
import { type Mention, whole } from "./calendar";

const { ar, de, es, fi, fr, id, it, ja, nl, pt, ru, sv, uk, vi, zh } = chrono;
const LOCALES: Record<string, { casual: chrono.Chrono }> = {
  ar,
  de,
  es,
  fi,
  fr,
  id,
  it,
  ja,
  nl,
  pt,
  ru,
  sv,
  uk,
  vi,
  zh,
};
/** Shorter ones are mostly other words: chrono takes "so", "mar" and "ter" for weekdays. */
const SHORTEST = 5;

/** The days that chrono's locale finds. It knows abbreviated months and Japanese eras, which the grammars do not. */
export function chronoMentions(text: string, language: string, now: Date): Mention[] {
  return (LOCALES[language]?.casual.parse(text, now) ?? []).flatMap(({ index, text: words, start, end }) => {
    if (words.length < SHORTEST || !/\p{L}/u.test(words) || !start.isCertain("day")) return [];
    const yearly = !start.isCertain("year");
    const back = { years: yearly && +start.date() >= whole("days", now).to ? -1 : 0 };
    const { to } = whole("days", add((end ?? start).date(), back));
    const relative = !yearly && !/\d{4}|年/.test(words);
    return { ...whole("days", add(start.date(), back)), to, index, text: words, yearly, relative };
  });
}
