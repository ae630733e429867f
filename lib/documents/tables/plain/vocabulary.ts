import { cosineSimilarity } from "ai";
import type { Actor } from "@/lib/db/client";
import { foldedWords } from "@/lib/language/words";
import { embed, similarityOf } from "@/lib/models/embedder";
import { singleton } from "@/lib/singleton";

/** What a word can ask of a table. Any other word is given the sense of its nearest example, or of its nearest column. */

const OPERATIONS = ["sum", "count", "average", "minimum", "maximum"] as const;
export type Operation = (typeof OPERATIONS)[number];
/** `rows` names what any table has, `filler` changes nothing, and `beyond` asks for more than a plain query can do. */
export type Sense = Operation | "by" | "year" | "month" | "rows" | "filler" | "beyond";

export const isOperation = (sense?: Sense): sense is Operation => OPERATIONS.includes(sense as Operation);

/** English first. The others are the short words that an embedder places badly, in the languages that Footnote knows. */
const EXAMPLES: Record<Sense, [english: string, others: string]> = {
  sum: [
    "total, sum, add up, how much, altogether, overall, combined, breakdown, break down",
    "summe, gesamt, insgesamt, wie viel, suma, cuánto, somme, soma, quanto, сумма, общая, общий, toplam, 总, 总计, 合计, 合計, مجموع, إجمالي, कुल",
  ],
  count: [
    "count, how many, number of",
    "wie viele, anzahl, cuántos, cuántas, combien, nombre de, quantos, quantas, сколько, kaç, 多少 行, 多少 条, 件数, كم عدد, कितने",
  ],
  average: [
    "average, mean, avg",
    "durchschnitt, durchschnittlich, media, promedio, moyenne, moyen, média, средняя, ortalama, 平均, متوسط, औसत",
  ],
  minimum: [
    "minimum, min, lowest, smallest, least, fewest, cheapest, worst",
    "niedrigste, mínimo, menor, plus bas, 最低, 最小",
  ],
  maximum: [
    "maximum, max, highest, largest, biggest, most, top, best, most expensive",
    "höchste, máximo, mayor, maior, plus élevé, 最高, 最大",
  ],
  by: [
    "by, per, each, every, which, grouped, split",
    "pro, nach, je, por, cada, par, chaque, по, göre, 按, 各, 每, 別, ごと, حسب, لكل, अनुसार",
  ],
  year: ["year, yearly, annual", "jahr, año, année, ano, год, году, yıl, 年"],
  month: ["month, monthly", "monat, mes, mois, месяц, месяцам, ay, 月"],
  rows: ["rows, records, entries, lines, items, orders, transactions, people", "zeilen, filas, lignes, linhas, строк"],
  filler: [
    "show, give, get, list, calculate, compute, find, need, want, know, only, now, instead, whole, across, down, sheet, spreadsheet, table, file, data, column, value, different, distinct, unique, listed, made, make, work, single, one, thanks",
    "hoch, gibt, es, son, fue, est, sont, foi, какова, каков, 统计, hay, nur, solo, seulement, 是, 多少",
  ],
  beyond: [
    `not, no, t, non, without, except, excluding, but, other, than, more, less, over, under, above, below, between, before, after, since,
    until, through, up to, apart, at least, at most, last, first, second, next, previous, latest, earliest, this year, this month, today, yesterday, week, day, quarter,
    median, percent, share, ratio, rate, growth, change, difference, trend, deviation, times, minus, why, if, missing, empty, two, three, five, ten`,
    `nicht, kein, ohne, außer, über, unter, vor, seit, ab, bis, ausser, weniger, letzte, mehr, zwischen, sin, excepto, más de, menos, antes, después, desde, hasta, entre, pas, sans, sauf,
    plus de, moins, avant, après, depuis, não, sem, exceto, depois, até, mais de, не, без, кроме, с, от, до, после, больше, меньше, değil, hariç, önce, sonra, 不, 除了, 之前, 之后, 以前, 以降, 以外, 以上, 以下, غير, بدون, قبل, بعد, नहीं, बिना, पहले, बाद`,
  ],
};

const listed = (text: string): string[] => text.split(/,\s+/);
const entries = Object.entries(EXAMPLES) as [Sense, [string, string]][];
const ENGLISH = entries.flatMap(([sense, [english]]) => listed(english).map((text) => ({ sense, text })));
/** The languages that the examples cover. In any other, even a common word may be a "without". */
export const LANGUAGES = ["en", "de", "es", "fr", "pt", "ru", "tr", "zh", "ja", "ar", "hi"];
const SENSES = new Map(
  ([1, 0] as const).flatMap((at) =>
    entries.flatMap(([sense, lists]) =>
      listed(lists[at]).map((text): [string, Sense] => [foldedWords(text).join(" "), sense]),
    ),
  ),
);

/** Of folded words that are an example themselves. A short message's language is often mistaken, so all are tried. */
export const senseOf = (words: string): Sense | undefined => SENSES.get(words);

/** Of a word that is an example with another ending. */
export const senseOfStem = (stem: string, stemOf: (word: string) => string): Sense | undefined =>
  [...SENSES].find(([example]) => stemOf(example) === stem)?.[1];

export type Nearest = { similarity: number } & ({ sense: Sense } | { name: string });

/** For each word, the examples and the `names` in order of nearness. Empty with no embedder. */
export type FindNearest = (words: string[], names: string[]) => Promise<Nearest[][]>;

export const nearestByEmbedder =
  (actor: Actor, language: string): FindNearest =>
  async (words, names) => {
    const own = await embed(actor, [...words, ...names], "query", language);
    if (!own) return [];
    const kept = singleton("table vocabulary", () => new Map<string, number[][]>());
    if (!kept.has(own.model)) {
      const examples = await embed(
        actor,
        ENGLISH.map(({ text }) => text),
        "query",
        language,
      );
      if (examples) kept.set(examples.model, examples.vectors);
    }
    const known = [
      ...(kept.get(own.model) ?? []).map((vector, at) => ({
        vector,
        meaning: { sense: ENGLISH[at]?.sense ?? "beyond" },
      })),
      ...names.map((name, at) => ({ vector: own.vectors[words.length + at] ?? [], meaning: { name } })),
    ];
    return own.vectors
      .slice(0, words.length)
      .map((word) =>
        known
          .map(({ vector, meaning }) => ({ ...meaning, similarity: similarityOf(cosineSimilarity(word, vector), own) }))
          .sort((a, b) => b.similarity - a.similarity),
      );
  };
