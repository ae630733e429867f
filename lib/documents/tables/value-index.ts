import { stemOf } from "@/lib/language/stems";
import { foldedWords } from "@/lib/language/words";
import type { Mention, Value } from "./table";

const LONGEST = { words: 8, characters: 80 };
const MOST_MENTIONS = 40;
/** A column with no more values than this holds kinds of things, which are also named in the plural. */
const MOST_KINDS = 2_000;

const stemmed = (words: string[]): string => `~${words.map((word) => stemOf(word, "en") ?? word).join(" ")}`;

/** Finds the values of text columns in a message, whatever their case and accents. */
export class ValueIndex {
  private readonly byWords = new Map<string, Omit<Mention, "words">[]>();

  add(table: string, column: string, values: Set<Value>): void {
    for (const value of values) {
      if (typeof value !== "string" || value.length > LONGEST.characters) continue;
      const [words, entry] = [foldedWords(value), { table, column, value }];
      for (const key of [words.join(" "), ...(values.size <= MOST_KINDS ? [stemmed(words)] : [])])
        if (!this.byWords.get(key)?.push(entry)) this.byWords.set(key, [entry]);
    }
  }

  /** The longest come first. */
  mentionsIn(message: string): Mention[] {
    const words = foldedWords(message);
    const found: Mention[] = [];
    for (let length = LONGEST.words; length > 0; length--)
      for (let from = 0; from + length <= words.length; from++) {
        const own = words.slice(from, from + length);
        const entries = this.byWords.get(own.join(" ")) ?? this.byWords.get(stemmed(own)) ?? [];
        for (const entry of entries.slice(0, MOST_MENTIONS)) found.push({ ...entry, words: [from, from + length] });
      }
    return found.slice(0, MOST_MENTIONS);
  }
}
