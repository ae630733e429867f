import { clip } from "@/lib/text";
import { bulletOf, numeral } from "../numerals";
import { inFont } from "../words";
import { bounded, child, childrenOf, descendants, type Element, isOn, settingOf } from "../xml";
import type { Style } from "./word-styles";

const DEEPEST = 8;
const LONGEST_LABEL = 100;

interface List {
  levels: (Element | undefined)[];
  /** Each level's last number. Lists of one definition share them, and so go on from each other. */
  counts: (number | undefined)[];
  /** By level, the number at which this list starts again when it is first used. */
  restarts: Map<number, number>;
}

const levelOf = ({ attributes }: Element): number => bounded(attributes.ilvl, 0, DEEPEST);
const systemOf = (level: Element | undefined): string | undefined =>
  descendants(level, "numFmt").at(-1)?.attributes.val;

/** Word stores no numbers. This counts them as Word does, and so must be shown every paragraph in order. */
export class Lists {
  private readonly lists = new Map<string | undefined, List>();

  constructor(numbering: Element | undefined) {
    const definitions = childrenOf(numbering, "abstractNum").map((element) => ({ element, counts: [] }));
    const byId = new Map(definitions.map((each) => [each.element.attributes.abstractNumId, each]));
    const byStyle = new Map(definitions.map((each) => [settingOf(each.element, "styleLink"), each]));
    for (const list of childrenOf(numbering, "num")) {
      const named = byId.get(settingOf(list, "abstractNumId"));
      const link = settingOf(named?.element, "numStyleLink");
      const definition = link ? byStyle.get(link) : named;
      const levels: List["levels"] = [];
      const restarts = new Map<number, number>();
      for (const level of childrenOf(definition?.element, "lvl")) levels[levelOf(level)] = level;
      for (const override of childrenOf(list, "lvlOverride")) {
        levels[levelOf(override)] = child(override, "lvl") ?? levels[levelOf(override)];
        const start = settingOf(override, "startOverride");
        if (start) restarts.set(levelOf(override), Number(start));
      }
      this.lists.set(list.attributes.numId, { levels, counts: definition?.counts ?? [], restarts });
    }
  }

  /** Counts a paragraph, and gives its label if it is in a list. */
  next(properties: Element | undefined, style: Style): { label: string; level: number } | undefined {
    const list = this.lists.get(settingOf(properties, "numPr", "numId") ?? style.list?.id);
    if (!list) return undefined;
    const { levels, counts, restarts } = list;
    const linked = style.list ? levels.findIndex((each) => settingOf(each, "pStyle") === style.list?.style) : 0;
    const depth = bounded(settingOf(properties, "numPr", "ilvl") ?? style.listLevel ?? linked, 0, DEEPEST);
    const level = levels[depth];
    if (!level) return undefined;

    const startOf = (at: number): number => restarts.get(at) ?? Number(settingOf(levels[at], "start") ?? 0);
    for (let at = 0; at < depth; at++) counts[at] ??= startOf(at);
    const last = restarts.has(depth) ? undefined : counts[depth];
    counts[depth] = last === undefined ? startOf(depth) : last + 1;
    restarts.delete(depth);
    for (let at = depth + 1; at <= DEEPEST; at++)
      if (depth < Number(settingOf(levels[at], "lvlRestart") ?? at)) counts[at] = undefined;

    const pattern = clip(settingOf(level, "lvlText") ?? "", LONGEST_LABEL).trim();
    if (systemOf(level) === "bullet") {
      const sign = inFont(child(level, "rPr", "rFonts")?.attributes.ascii, pattern);
      return { label: sign && bulletOf(sign), level: depth + 1 };
    }
    const label = pattern.replace(/%([1-9])/g, (_, place) => {
      const system = systemOf(levels[place - 1]);
      const isLegal = isOn(child(level, "isLgl")) && system !== "decimalZero";
      return numeral(counts[place - 1] ?? startOf(place - 1), isLegal ? "decimal" : system);
    });
    return { label, level: depth + 1 };
  }
}
