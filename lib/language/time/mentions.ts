import { dayBegins, wallClock } from "@/lib/time-zones";
import { languageOf } from "../detect";
import { endOf, isPlausible, type Mention, overlap } from "./calendar";
import { chronoMentions } from "./chrono";
import { englishMentions, isDatedInEnglish } from "./english";
import { GRAMMARS } from "./grammars";
import { hasOtherScript, phrasesIn, plainPhrasesIn } from "./phrases";
import type { Phrase } from "./reader";

function mentionsOf(phrases: Phrase[], text: string, now: Date): Mention[] {
  return phrases.flatMap((phrase) => {
    const { index, kind, side, read } = phrase;
    const time = read(now);
    const relative = kind === "relative" || kind === "word";
    return time ? { ...time, index, text: text.slice(index, endOf(phrase)), relative, side } : [];
  });
}

function localMentions(text: string, now: Date): Mention[] {
  const [english, phrases, language] = [englishMentions(text, now), phrasesIn(text), languageOf(text)];
  if (language === "en" && !phrases.length) return english;
  const isApart = (from: Mention[]) => (mention: Mention) => !from.some((other) => overlap(mention, other));

  // "3 April" is English as well. "03/04/2026" is among the phrases only where the day comes first.
  const yields = (phrase: Phrase): boolean =>
    language === "en" && phrase.kind === "date" && !phrase.cued && english.some((other) => overlap(phrase, other));
  const own = mentionsOf(
    phrases.filter((phrase) => !yields(phrase)),
    text,
    now,
  );
  if (language === "en") return [...own, ...english.filter(isApart(own))];

  const hasGrammar = GRAMMARS.some((grammar) => grammar.language === language);
  const parsed = chronoMentions(text, language, now).filter(({ relative }) => !(hasGrammar && relative));
  if (!hasGrammar) {
    const isSure = languageOf(text, "en") === language;
    const plain = mentionsOf(plainPhrasesIn(text, language), text, now);
    const others = [...plain, ...parsed.filter(isApart(plain))].filter(isApart(isSure ? own : [...own, ...english]));
    return [...own, ...others, ...english.filter(isApart([...own, ...others]))];
  }
  // Chrono's reading stands where it is the only one, or knows the year.
  const added = parsed.filter((mention) =>
    isApart(mention.yearly ? own : own.filter(({ yearly }) => !yearly))(mention),
  );
  const found = [...added, ...own.filter(isApart(added))];
  return [...found, ...english.filter(isApart(found))];
}

/** The times that a text names, in order, as meant by someone speaking at `now` in a time zone, or else in the server's. */
export function mentionsIn(text: string, now: Date, timeZone?: string): Mention[] {
  const clock = wallClock(now, timeZone);
  return localMentions(text, clock)
    .filter((mention) => isPlausible(mention, clock))
    .sort((a, b) => a.index - b.index)
    .map((mention) => ({
      ...mention,
      from: dayBegins(mention.from, timeZone),
      to: dayBegins(mention.to, timeZone),
      timeZone,
    }));
}

/** Most English texts have one of these near their beginning, which spares them the search for every other language's words. */
const ENGLISH = /\b(?:the|and|you|your|that|with|this|have|what|how|my|of|is|it|to|for)\b|^I /;

/** A quick guess at whether a text says when something happened. */
export function isDated(text: string): boolean {
  if (isDatedInEnglish(text)) return true;
  return (!ENGLISH.test(text) || hasOtherScript(text)) && phrasesIn(text).length > 0;
}
