import { clip } from "@/lib/text";
import { bulletOf, numeral } from "../numerals";
import { bounded, childrenOf, type Element } from "../xml";

export const DEEPEST = 10;
const LONGEST_LABEL = 100;
/** A format is named by its first numeral. */
const SYSTEMS: Record<string, string> = {
  "": "none",
  a: "lowerLetter",
  A: "upperLetter",
  i: "lowerRoman",
  I: "upperRoman",
  "01": "decimalZero",
  а: "russianLower",
  А: "russianUpper",
  一: "chineseCounting",
  "①": "decimalEnclosedCircle",
};

/** Counts the items of one list, or a document's headings. */
export class Counter {
  /** Each level's last number. Levels count from 1. */
  private readonly counts: (number | undefined)[] = [];

  /** Counts an item, and gives its label. */
  next(style: Element | undefined, level: number, restartAt?: string): string {
    const levels = new Map(childrenOf(style).map((each) => [Number(each.attributes.level), each]));
    const startOf = (at: number): number => Number(levels.get(at)?.attributes["start-value"] ?? 1);
    for (let at = 1; at < level; at++) this.counts[at] ??= startOf(at);
    const [last] = this.counts.splice(level);
    this.counts[level] = restartAt ? Number(restartAt) : last === undefined ? startOf(level) : last + 1;

    const { name = "", attributes = {} } = levels.get(level) ?? {};
    if (name !== "list-level-style-number" && name !== "outline-level-style")
      return bulletOf(attributes["bullet-char"] ?? "");
    const numberAt = (at: number): string => {
      const [first = ""] = levels.get(at)?.attributes["num-format"]?.split(",") ?? [];
      const system = first && attributes["is-legal"] === "true" ? "decimal" : SYSTEMS[first];
      return numeral(this.counts[at] ?? startOf(at), system);
    };
    const shown = bounded(attributes["display-levels"], 1, level);
    const numbers = Array.from({ length: shown }, (_, at) => numberAt(level - shown + 1 + at)).filter(Boolean);
    const label =
      attributes["num-list-format"]?.replace(/%(\d+)%/g, (_, at) => numberAt(Number(at))) ??
      `${attributes["num-prefix"] ?? ""}${numbers.join(".")}${attributes["num-suffix"] ?? ""}`;
    return clip(label, LONGEST_LABEL).trim();
  }
}

/** Finds the counter of a list, which may go on from an earlier one. */
export class Counters {
  readonly headings = new Counter();
  private readonly byId = new Map<string | undefined, Counter>();
  private readonly byStyle = new Map<string | undefined, Counter>();

  of({ attributes }: Element): Counter {
    const { id, "style-name": style, "continue-list": earlier, "continue-numbering": goesOn } = attributes;
    const found = earlier ? this.byId.get(earlier) : goesOn === "true" ? this.byStyle.get(style) : undefined;
    const counter = found ?? new Counter();
    if (id) this.byId.set(id, counter);
    this.byStyle.set(style, counter);
    return counter;
  }
}
