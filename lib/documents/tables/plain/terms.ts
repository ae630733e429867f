import { fold, foldedWords } from "@/lib/language/words";
import type { Mention, Table } from "../table";
import { type FindNearest, isOperation, senseOf, senseOfStem } from "./vocabulary";
import { type Term, Wording } from "./wording";

/** Says what each word of a message is to a table. */

export interface Asked {
  text: string;
  language: string;
  mentions: Mention[];
}

/** How near a word must be: to a column of numbers, to an operation's example, and to anything else. */
const NEAR = { measure: 0.45, operation: 0.7, word: 0.6 };
const LONGEST_NAME = 8;
const LONGEST_MESSAGE = 300;
const MOST_VALUES = 60;

function monthNames(language: string): Map<string, number> {
  const names = (["long", "short"] as const).flatMap((month) =>
    ["en", language].flatMap((locale) => {
      const format = new Intl.DateTimeFormat(locale, { month, timeZone: "UTC" });
      return Array.from({ length: 12 }, (_, at): [string, number] => [
        fold(format.format(Date.UTC(2001, at))).replace(".", ""),
        at + 1,
      ]);
    }),
  );
  return new Map(names);
}

/** Longer matches go first, and the sheet's own words before the vocabulary's. */
function takeWholeNames(wording: Wording, table: Table, mentions: Mention[]): void {
  const { words, stems } = wording;
  const byStems = new Map(table.columns.map((column) => [wording.stemsOf(column).join(), column]));
  const byWords = new Map(table.columns.map((column) => [foldedWords(column.header).join(), column]));
  for (let length = LONGEST_NAME; length > 0; length--)
    for (let at = 0; at + length <= words.length; at++) {
      const own = words.slice(at, at + length);
      const sense = senseOf(own.join(" "));
      const named = byWords.get(own.join()) ?? byStems.get(stems.slice(at, at + length).join());
      if (named) wording.take({ at, type: "column", column: named, sense: sense ?? senseOf(own[0] ?? "") }, length);

      const values = mentions.filter(({ words: [from, to] }) => from === at && to === at + length);
      const having = table.columns.filter(({ name }) => values.some(({ column }) => column === name));
      // Of several columns that have the value, the one that is named is meant.
      const [column, rival] = having.filter(
        (each) => !having[1] || wording.stemsOf(each).some((stem) => stems.includes(stem)),
      );
      const value = values.find((each) => each.column === column?.name)?.value;
      // "IN" is a state and "A" a grade, but "in" and "a" are neither.
      const isOrdinary = sense
        ? sense !== "rows" && sense !== "filler"
        : own.every((_, offset) => wording.isCommon(at + offset));
      if (having.length && (!isOrdinary || wording.hasCapital(at)))
        wording.take(
          column && value && !rival ? { at, type: "value", column, value } : { at, type: "unknown" },
          length,
        );
      if (sense) wording.take({ at, type: "sense", sense }, length);
    }
}

/** Months, numbers, and single words of a header or of the table's name. */
function takeSingleWords(wording: Wording, table: Table, file: string): void {
  const months = monthNames(wording.language);
  const ownWords = new Set(foldedWords(`${file} ${table.sheet} ${table.title}`).map((word) => wording.stem(word)));
  const hasDates = table.columns.some(({ type }) => type === "date");
  for (const at of wording.free) {
    if (wording.isCommon(at)) continue;
    const [word = "", stem = ""] = [wording.words[at], wording.stems[at]];
    const month = hasDates && at > 0 && months.get(word);
    // "Price" is the Unit price, but "sales" is not the Sales rep.
    const [column, rival] = table.columns.filter((each) => {
      const place = wording.stemsOf(each).indexOf(stem);
      const isHead =
        place === wording.stemsOf(each).length - 1 ||
        wording.terms.some((term) => term.type === "sense" && term.sense === "by" && term.at === at - 1);
      return place >= 0 && (each.type === "number" || isHead || !ownWords.has(stem));
    });
    if (month) wording.take({ at, type: "month", value: month });
    else if (/^\d+$/.test(word) && (hasDates || !ownWords.has(stem)))
      wording.take({ at, type: "number", value: Number(word) });
    else if (column && !rival) wording.take({ at, type: "column", column });
    else if (ownWords.has(stem)) wording.take({ at, type: "table" });
    else if (/\d/.test(word) || (column && senseOfStem(stem, (each) => wording.stem(each)) !== "rows"))
      wording.take({ at, type: "unknown" });
  }
}

/** Examples with other endings, and words such as "Gesamtumsatz" that join an example to a header. */
function takeOtherForms(wording: Wording, table: Table): void {
  for (const at of wording.free) {
    const word = wording.words[at] ?? "";
    if (wording.isCommon(at)) continue;
    const sense = senseOfStem(wording.stems[at] ?? "", (each) => wording.stem(each));
    if (sense) wording.take({ at, type: "sense", sense });
    for (const column of table.columns) {
      const header = fold(column.header);
      const first = word.endsWith(header) ? word.slice(0, -header.length) : "";
      const joined = senseOf(first) ?? senseOf(first.replace(/s$/, ""));
      if (isOperation(joined)) wording.take({ at, type: "column", column, sense: joined });
    }
  }
}

async function takeByMeaning(wording: Wording, table: Table, findNearest: FindNearest): Promise<void> {
  const { language, written } = wording;
  const left = [...wording.free].filter((at) => !wording.isCommon(at));
  if (!left.length) return;
  // A word that is nearest to a value is another value: "Northeast" is not "North".
  const values = table.columns.flatMap(({ type, distinct, examples }) =>
    type === "text" && distinct === examples.length ? examples.map(String) : [],
  );
  const ownName = table.name.replaceAll("_", " ");
  const names = [...table.columns.map(({ header }) => header), ownName, ...values.slice(0, MOST_VALUES)];
  const nearest = await findNearest(
    left.map((at) => written[at] ?? ""),
    names,
  );
  for (const [index, at] of left.entries()) {
    const best = nearest[index]?.find(
      (each) =>
        each.similarity >= ("name" in each ? NEAR.measure : isOperation(each.sense) ? NEAR.operation : NEAR.word),
    );
    const name = best && "name" in best ? best.name : undefined;
    const column = table.columns.find(({ header }) => header === name);
    const isNear = (best?.similarity ?? 0) >= (column?.type === "number" ? NEAR.measure : NEAR.word);
    // A name that the sheet lacks is near its column too.
    const isName = language !== "de" && wording.hasCapital(at);
    const guessed = written[at];
    if (!best || !isNear || isName) wording.take({ at, type: "unknown" });
    else if ("sense" in best && best.sense !== "rows") wording.take({ at, type: "sense", sense: best.sense, guessed });
    else if (column) wording.take({ at, type: "column", column, guessed });
    else
      wording.take(name === undefined || name === ownName ? { at, type: "table", guessed } : { at, type: "unknown" });
  }
}

export async function termsIn(
  { text, language, mentions }: Asked,
  table: Table,
  file: string,
  findNearest: FindNearest,
): Promise<Term[]> {
  if (text.length > LONGEST_MESSAGE) return [{ at: 0, type: "unknown" }];
  // A figure that the sheet states itself, such as "Total assets", is to be quoted.
  if (mentions.some((each) => each.table === table.totals?.name)) return [{ at: 0, type: "unknown" }];
  const wording = new Wording(text, language);
  takeWholeNames(
    wording,
    table,
    mentions.filter((each) => each.table === table.name),
  );
  takeSingleWords(wording, table, file);
  takeOtherForms(wording, table);
  await takeByMeaning(wording, table, findNearest);
  const signs = [...(text.match(/[<>≤≥≠%/*]/g) ?? [])].filter(
    (sign) => !table.columns.some(({ header }) => header.includes(sign)),
  );
  return [
    ...wording.terms.sort((a, b) => a.at - b.at),
    ...signs.map((): Term => ({ at: text.length, type: "unknown" })),
  ];
}
