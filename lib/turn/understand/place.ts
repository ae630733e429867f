import type { Place } from "@/lib/documents/outline";
import { PART_NAMES } from "@/lib/documents/part-names";
import { spelledNumbersIn } from "@/lib/language/number-words";
import { fold } from "@/lib/language/words";

/** Pages and numbered parts are closed syntax. Every word here is folded: small letters, and no accents. */

const PAGE = [
  "pages?|pg|pp?\\.|seiten?|(?<![^ (])s\\.|blatt|paginas?|pagine|pags?\\.?|hoja|folha|folio|fl\\.|bladzijde|stron[aiey]e?",
  "странич?ц?к?\\p{L}{1,3}|стр\\.?|с\\.|сторін\\p{L}+|sayfa\\p{L}*|sy?f\\.",
  "[وبف]?(?:ال|لل)?صفح(?:ه|ات|تين)|ص\\.?|पेज|पृष्ठ|पृ\\.|पन्न[ाे]|ページ|[页頁]码?",
  "slides?|folien?|diapositiv[ae]s?|diapos?|слайд\\p{L}{0,2}|slayt\\p{L}*|(?:ال)?شريحه|स्लाइड|スライド|幻灯片",
].join("|");
const NUMBER_SIGN =
  "(?:(?:number|nummer|numero|num\\.|номер|رقم|ال|नंबर|नं\\.|संख्या|क्रमांक|番号|n\\.?[or°]?[.:]?|№|#) ?)?\\(?";
const TO = "-|–|~|to|through|bis|al?|hasta|ate|по|до|الي|से|到|至|から";
const AND = "and|und|y|et|e|и|ve|و|और|和|と";
const LAST = "last|final|letzte[nr]?|ultima|derniere|последн\\p{L}+|son|الاخيره|اخر|आखिरी|अंतिम";

/** The first to the tenth. Counts are spelled by a library. */
const ORDINALS = [
  "first|erste[nr]?|primera|premiere|primeira|перв\\p{L}+|birinci|ilk|الاولي|اول|पहल[ाे]",
  "second|zweite[nr]?|segunda|deuxieme|seconde|втор\\p{L}+|ikinci|الثانيه|[ثت]اني|दूसर[ाे]",
  "third|dritte[nr]?|tercei?ra|troisieme|трет\\p{L}+|ucuncu|الثالثه|[ثت]ال[ثت]|तीसर[ाे]",
  "fourth|vierte[nr]?|[cq]uarta|quatrieme|четверт\\p{L}+|dorduncu|الرابعه|رابع|चौथ[ाे]",
  "fifth|funfte[nr]?|quinta|cinquieme|пят(?:ой|ая|ую)|besinci|الخامسه|خامس|पांचव[ाे]ं",
  "sixth|sechste[nr]?|sexta|sixieme|шест(?:ой|ая|ую)|altinci|السادسه|سادس|छठ[ाे]",
  "seventh|siebte[nr]?|sep?tima|septieme|седьм\\p{L}+|yedinci|السابعه|سابع|सातव[ाे]ं",
  "eighth|achte[nr]?|o[ci]tava|huitieme|восьм(?:ой|ая|ую)|sekizinci|الثامنه|ثامن|आठव[ाे]ं",
  "ninth|neunte[nr]?|novena|nona|neuvieme|девят(?:ой|ая|ую)|dokuzuncu|التاسعه|تاسع|नौव[ाे]ं",
  "tenth|zehnte[nr]?|decima|dixieme|десят(?:ой|ая|ую)|onuncu|العاشره|عاشر|दसव[ाे]ं",
];
/** The word for a page shows whose numbers may follow: "on" is ten after "sayfa", and nothing after "page". */
const SPELLED_IN: [RegExp, string[]][] = [
  [/seite|blatt/, ["de"]],
  [/pagina|hoja|folha/, ["es", "pt", "it"]],
  [/sayfa/, ["tr"]],
  [/page/, ["en", "fr"]],
  [/./, ["ru", "ar", "hi"]],
];

/** Chinese and Japanese have no spaces to begin or end a word. */
const SPACED = "(?![\\u3040-\\u9fff])[\\p{L}\\p{M}\\p{N}]";
const pattern = (source: string): RegExp => new RegExp(`(?<!${SPACED})(?:${source})(?!${SPACED})`, "gu");
const SIGNS = "[\\d〇零一二两三四五六七八九十百]{1,6}";
const SYNTAX = {
  // Turkish puts its case ending on the number.
  numbered: pattern(
    `(?:${PAGE}) ?${NUMBER_SIGN}(\\d{1,4}|(?<= )(?!i\\b)[ivx]{1,6})(?:[dt][ae])?(?: ?(?:(?:${TO})|(${AND})) ?(\\d{1,4}))?`,
  ),
  // "6. sayfada", "la 4.ª página", "на 6-й странице". With no mark of an ordinal, a number before the word is a length.
  marked: pattern(
    `(\\d{1,3})(?:\\.a?|[-']?[\\p{L}\\p{M}]{1,4}|(?= страниц[еу])| (?:नंबर|numarali|nolu)) ?(?!pages|seiten|paginas|[页頁ペ])(?:${PAGE})`,
  ),
  unspaced: new RegExp(
    `第 ?(${SIGNS})(?: ?(?:${TO}) ?第?(${SIGNS}))? ?[页頁]|(?<![廿卅])(${SIGNS})(?: ?(?:${TO}) ?(${SIGNS}))? ?(?:(?:番目の)?ページ|頁|枚目)(?!以|で(?!は)|に(?:まと|要約))`,
    "u",
  ),
  last: new RegExp(
    `${pattern(`(?:${LAST}) (?:${PAGE})|(?:${PAGE}) (?![a-z])(?:${LAST})`).source}|最[后後終](?:一|の)?(?:[页頁]|ページ)`,
    "u",
  ),
  first: /最初のページ|[首头]一?[页頁]/,
  ordinals: ORDINALS.map((forms) =>
    pattern(`(?:${forms}) (?:${PAGE})|(?:${PAGE}) (?![a-z])(?:${forms})(?! عشر| و| بعد)`),
  ),
  before: pattern(`(?:${PAGE}) ${NUMBER_SIGN}(?<rest>\\p{L}.{0,40})`),
};

/** The number that a text begins with, in the language that spells the most of it. */
function spelledAtStart(text: string, languages: string[]): number | undefined {
  if (!text) return undefined;
  const found = languages.flatMap((language) => spelledNumbersIn(text, language)).filter(({ start }) => !start);
  return found.sort((a, b) => b.end - a.end)[0]?.value;
}

function range(from: number, to: number): string[] {
  const length = Math.min(20, Math.max(1, to - from + 1 || 1));
  return Array.from({ length }, (_, index) => String(from + index));
}

function spelledPage(text: string): number | undefined {
  const [, languages = []] = SPELLED_IN.find(([word]) => word.test(text)) ?? [];
  const [ordinal] = SYNTAX.ordinals.flatMap((forms, at) =>
    [...text.matchAll(forms)].map(({ index }) => ({ page: at + 1, before: text.slice(0, index).trim() })),
  );
  if (!ordinal) return spelledAtStart([...text.matchAll(SYNTAX.before)][0]?.groups?.rest ?? "", languages);
  // "Twenty second" is not the second.
  const last = ordinal.before.split(" ").at(-1) ?? "";
  const tens = /(?:decim|gesim)a$/.test(last) ? Number.NaN : spelledAtStart(last, languages);
  return tens === undefined || tens < 10 ? ordinal.page : tens + ordinal.page;
}

function pagesIn(text: string): string[] | undefined {
  const [[, from, and, to] = []] = text.matchAll(SYNTAX.numbered);
  if (from) return and && to ? [from, to] : to && /^\d/.test(from) ? range(Number(from), Number(to)) : [from];
  const [[, marked] = []] = text.matchAll(SYNTAX.marked);
  if (marked) return [marked];
  const [, ...signs] = SYNTAX.unspaced.exec(text) ?? [];
  const [start, end] = signs.filter(Boolean).map((each) => Number(each) || spelledNumbersIn(each, "zh")[0]?.value);
  if (start) return range(start, end ?? start);
  if (SYNTAX.last.test(text)) return ["last"];
  const page = SYNTAX.first.test(text) ? 1 : spelledPage(text);
  return page ? [String(page)] : undefined;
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
