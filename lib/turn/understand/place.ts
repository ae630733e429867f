import type { Place } from "@/lib/documents/outline";
import { PART_NAMES } from "@/lib/documents/part-names";
import { fold } from "@/lib/language/words";

/** Pages and numbered parts are closed syntax. Every word here is folded: small letters, and no accents. */

const PAGE = [
  "pages?|pg|pp?\\.|seiten?|s\\.|paginas?|pagine|pags?\\.?|bladzijde|stron[aiey]e?",
  "страниц\\p{L}*|стр\\.?|сторінц?к?\\p{L}*|sayfa\\p{L}*|sf\\.|[وبف]?(?:ال|لل)?صفح(?:ه|ات|تين)|ص\\.|पेज|पृष्ठ|पन्न[ाे]",
].join("|");
const NUMBER_SIGN = "(?:(?:number|nummer|numero|номер|رقم|नंबर|संख्या|n[or]?\\.?|n°|№|#) ?)?";
const TO = "-|–|~|to|through|bis|al?|hasta|ate|по|до|الي|से|到|至|から";
const AND = "and|und|y|et|e|и|ve|و|और|和|と";

/** From one to ten, as a count and as a place in a row. */
const NUMBERS = [
  "one|first|eins|erste[nr]?|un[oe]?|um|primer[ao]?|premiere|primeira|один|перв\\p{L}+|bir(?:inci)?|ilk|واحد|الاولي|एक|पहल[ाेी]|一|最初の|首",
  "two|second|zwei(?:te[nr]?)?|dos|deux(?:ieme)?|dois|segunda|два|втор\\p{L}+|iki(?:nci)?|اثنين|الثانيه|दो|दूसर[ाेी]|二",
  "three|third|drei|dritte[nr]?|tres|trois(?:ieme)?|terce(?:i)?ra|три|трет\\p{L}+|uc(?:uncu)?|ثلاثه|الثالثه|तीन|तीसर[ाेी]|三",
  "four(?:th)?|vier(?:te[nr]?)?|[cq]uatro|[cq]uarta|quatr(?:e|ieme)|четыре|четверт\\p{L}+|dort|dorduncu|اربعه|الرابعه|चार|चौथ[ाेी]|四",
  "five|fifth|funf(?:te[nr]?)?|cinco|quinta|cinq(?:uieme)?|пят\\p{L}+|bes(?:inci)?|خمسه|الخامسه|पांच(?:व[ाेी]ं)?|五",
  "six(?:th|ieme)?|sechs(?:te[nr]?)?|seis|sexta|шест\\p{L}+|alti(?:nci)?|سته|السادسه|छह|छठ[ाेी]|六",
  "seven(?:th)?|sieben|siebte[nr]?|si?ete|sep?tima|sept(?:ieme)?|семь|седьм\\p{L}+|yedi(?:nci)?|سبعه|السابعه|सात(?:व[ाेी]ं)?|七",
  "eighth?|acht(?:e[nr]?)?|ocho|oito|o[ci]tava|huit(?:ieme)?|восемь|восьм\\p{L}+|sekiz(?:inci)?|ثمانيه|الثامنه|आठ(?:व[ाेी]ं)?|八",
  "nine|ninth|neun(?:te[nr]?)?|nueve|nove(?:na)?|nona|neuf|neuvieme|девят\\p{L}+|dokuz(?:uncu)?|تسعه|التاسعه|नौ(?:व[ाेी]ं)?|九",
  "ten(?:th)?|zehn(?:te[nr]?)?|di?ez|decima|dix(?:ieme)?|десят\\p{L}+|onuncu|عشره|العاشره|दस(?:व[ाेी]ं)?|十",
].map((forms) => new RegExp(`^(?:${forms})$`, "u"));
/** "Two pages" is a length, so only these may stand before the word. */
const ORDINAL = /(?:st|nd|rd|th|te[nr]?|ere|ieme|[^i]a|c[iu]|ilk|[оеу][йю]|ья|ая|[ाेी]ं?)$/u;
const LAST = "last|final|letzte[nr]?|ultima|derniere|последн\\p{L}+|son|الاخيره|आखिरी|अंतिम";

const pattern = (source: string): RegExp =>
  new RegExp(`(?<![\\p{L}\\p{N}])(?:${source})(?![\\p{L}\\p{M}\\p{N}])`, "gu");
const SIGNS = "[\\d一二三四五六七八九十百]{1,5}";
const SYNTAX = {
  numbered: pattern(
    `(?:${PAGE}) ?${NUMBER_SIGN}(\\d{1,4}|(?<= )(?!i\\b)[ivx]{1,6})(?: ?(?:(?:${TO})|(${AND})) ?(\\d{1,4}))?`,
  ),
  // "6. sayfada", "auf der 6. Seite", "на 6-й странице". Without the mark of an ordinal, only in the singular.
  ordinal: pattern(
    `(\\d{1,4})(?:\\.|-?\\p{L}{1,4}\\p{M}*|(?= страниц[еу]| नंबर))(?: नंबर| )? ?(?!pages|seiten|paginas)(?:${PAGE})`,
  ),
  unspaced: new RegExp(
    `(?:第 ?(${SIGNS})(?: ?(?:${TO}) ?第?(${SIGNS}))? ?[页頁]|(${SIGNS})(?: ?(?:${TO}) ?(${SIGNS}))? ?(?:ページ|頁)(?!以|で|に(?:まと|要約)))`,
    "u",
  ),
  last: new RegExp(
    `${pattern(`(?:${LAST}) (?:${PAGE})|(?:${PAGE}) (?:${LAST})`).source}|最[后後](?:一|の)?(?:[页頁]|ページ)|最終ページ`,
    "u",
  ),
  first: /最初のページ|首[页頁]/,
  spelt: pattern(
    `(?=([\\p{L}\\p{M}]+) (?:${PAGE})(?![\\p{L}]))[\\p{L}\\p{M}]+|(?:${PAGE}) ${NUMBER_SIGN}([\\p{L}\\p{M}]+)`,
  ),
};

/** Digits, or Chinese numerals below a thousand. */
function numberOf(signs: string): number {
  if (/^\d+$/.test(signs)) return Number(signs);
  let [total, digit] = [0, 0];
  for (const sign of signs) {
    const unit = { 十: 10, 百: 100 }[sign];
    if (unit) [total, digit] = [total + (digit || 1) * unit, 0];
    else digit = "一二三四五六七八九".indexOf(sign) + 1;
  }
  return total + digit;
}

function range(from: number, to: number): string[] {
  const length = Math.min(20, Math.max(1, to - from + 1 || 1));
  return Array.from({ length }, (_, index) => String(from + index));
}

function pagesIn(text: string): string[] | undefined {
  const [ordinal] = text.matchAll(SYNTAX.ordinal);
  const [[, from, and, to] = []] = text.matchAll(SYNTAX.numbered);
  if (from) return and && to ? [from, to] : to && /^\d/.test(from) ? range(Number(from), Number(to)) : [from];
  if (ordinal?.[1]) return [ordinal[1]];
  const [, ...signs] = SYNTAX.unspaced.exec(text) ?? [];
  const [start, end] = signs.filter(Boolean).map(numberOf);
  if (start) return range(start, end ?? start);
  if (SYNTAX.last.test(text)) return ["last"];
  if (SYNTAX.first.test(text)) return ["1"];
  for (const [, before, after = ""] of text.matchAll(SYNTAX.spelt)) {
    const word = before === undefined ? after : ORDINAL.test(before) ? before : "";
    const number = NUMBERS.findIndex((forms) => forms.test(word)) + 1;
    if (number) return [String(number)];
  }
  return undefined;
}

const PARTS = Object.entries(PART_NAMES).map(([kind, names]) => ({
  kind,
  syntax: pattern(
    `(?:${names.map(fold).join("|")})\\p{sc=Cyrillic}{0,2} ${NUMBER_SIGN}(\\d{1,3}(?:\\.\\d{1,3})*[a-z]?${kind === "appendix" ? "|[a-z]" : ""})`,
  ),
}));

/** The page, pages or numbered section that a message points to. */
export function placeIn(message: string): Place | undefined {
  const text = fold(message.slice(0, 600)).replace(/§+ ?/g, " section ");
  const pages = pagesIn(text);
  if (pages) return { pages };
  const [first] = PARTS.flatMap(({ kind, syntax }) =>
    [...text.matchAll(syntax)].map(({ 1: number = "", index }) => ({ kind, number, index })),
  ).sort((a, b) => a.index - b.index);
  return first && { kind: first.kind, number: first.number };
}
