import { casual } from "chrono-node";
import { format } from "date-fns";
import { whole } from "./calendar";
import { englishMentions, RELATIVE } from "./english";

const WORDING = { days: "'on' d MMMM y", weeks: "'in the week of' d MMMM y", months: "'in' MMMM y", years: "'in' y" };

/** A title has capitals where a sentence has none, and "the last Friday of every month" is a habit. */
function isNoDate(text: string, index: number, words: string): boolean {
  const titled = /^\p{Lu}/u.test(RELATIVE.exec(words)?.[0] ?? "") && /[\p{L},] $/u.test(text.slice(0, index));
  return titled || /^ (?:of|in) (?:every|each|the)\b/i.test(text.slice(index + words.length));
}

/** "In two weeks" is a date, though in a question it is as likely a length of time. */
const AHEAD =
  /\bin (?:an?|one|two|three|four|five|six|seven|eight|nine|ten|\d{1,3}) (?:day|week|month)s?(?:['’]? time)?(?=\W*$)/i;
const TO_COME = /\b(?:is|are|am|will|due|starts?|ends?|expires?)\b|['’](?:m|s|ll)\b/i;
const CLOCK = / ?\b(?:at )?(?:\d{1,2}(?:[:.]\d\d)? ?[ap]m\b|\d{1,2}:\d\d|(?<=at )\d{1,2}\b|noon|midnight) ?/i;

function withDateAhead(text: string, now: Date): string {
  const found = AHEAD.exec(text);
  const date = found && TO_COME.test(text) && casual.parseDate(found[0], now);
  return date ? text.replace(AHEAD, format(date, /month/i.test(found[0]) ? WORDING.months : WORDING.days)) : text;
}

/** English's part of `withDates`. `began` is the first of the past times that the text names. */
export function withEnglishDates(text: string, now: Date): { text: string; began?: number } {
  // Spans such as "the past three weeks" have no one date, and "Friday" alone is as likely a habit.
  const mentions = englishMentions(text, now).filter(
    ({ text: words, index, from, to, grain }) =>
      RELATIVE.test(words) &&
      !isNoDate(text, index, words) &&
      (to <= whole(grain, new Date(from)).to || /weekend/i.test(words)),
  );
  let dated = text;
  for (const { index, text: words, from, grain } of mentions.toReversed()) {
    const day = format(from, /weekend/i.test(words) ? "'on the weekend of' d MMMM y" : WORDING[grain]);
    const clock =
      CLOCK.exec(words)?.[0]
        .trim()
        .replace(/^(?:at )?/i, " at ") ?? "";
    const before = dated.slice(0, index);
    const after = dated.slice(index + words.length);
    if (/^['’]s\b/.test(after) || /\b(the|my|our) $/i.test(before)) continue;
    const date = /\b(since|from|until|of|by|before|after|for) $/i.test(before) ? day.slice(3) : day;
    dated = before + date + clock + after;
  }
  const past = mentions.find(({ to }) => to <= +now);
  return {
    text: withDateAhead(
      dated.replace(/^[oi](?=n )/, (letter) => (dated === text ? letter : letter.toUpperCase())),
      now,
    ),
    began: past?.from,
  };
}
