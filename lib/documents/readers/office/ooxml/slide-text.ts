import { equationText } from "../equation";
import { type Drafted, Flow } from "../flow";
import { bulletOf, numeral } from "../numerals";
import { type Cell, tableOf } from "../table";
import { inFont, type Look } from "../words";
import { bounded, child, childrenOf, type Element, textIn } from "../xml";
import { preferredOf } from "./graphics";
import type { Relations } from "./relations";

const SYSTEMS = { alphaLc: "lowerLetter", alphaUc: "upperLetter", romanLc: "lowerRoman", romanUc: "upperRoman" };
const BULLETS = new Set(["buNone", "buChar", "buAutoNum", "buBlip"]);

export const isTrue = (value: string | undefined): boolean => value === "1" || value === "true";

/** A scheme such as "alphaLcParenR" names the numerals, and then what stands around them. */
function numberIn(scheme: string, number: number): string {
  const text = numeral(number, Object.entries(SYSTEMS).find(([start]) => scheme.startsWith(start))?.[1]);
  if (scheme.endsWith("ParenBoth")) return `(${text})`;
  return text + (scheme.endsWith("ParenR") ? ")" : scheme.endsWith("Period") ? "." : "");
}

function lookOf(properties: Element | undefined, relations: Relations): Look {
  const { b, i, strike = "noStrike", baseline = "0" } = properties?.attributes ?? {};
  const link = child(properties, "hlinkClick")?.attributes;
  return {
    bold: isTrue(b),
    italic: isTrue(i),
    struck: strike !== "noStrike",
    raised: Number.parseFloat(baseline) > 0,
    // One with an action leads to another slide.
    link: link && !link.action ? relations.target(link.id) : undefined,
  };
}

/** The paragraphs of a shape or a cell. `inherited` are the list styles of its layout and master, nearest first. */
export function textOf(
  body: Element | undefined,
  relations: Relations,
  inherited: (Element | undefined)[] = [],
): Drafted[] {
  const flow = new Flow();
  const counts: { scheme: string; number: number }[] = [];
  for (const paragraph of childrenOf(body, "p")) {
    const runs = childrenOf(paragraph).flatMap((each) =>
      each.name === "AlternateContent" ? childrenOf(preferredOf(each)) : each,
    );
    for (const run of runs) {
      const text = inFont(child(run, "rPr", "latin")?.attributes.typeface, textIn(child(run, "t")));
      if (run.name === "m") flow.write(childrenOf(run).map(equationText).join(""));
      else flow.write(run.name === "br" ? "\n" : text, lookOf(child(run, "rPr"), relations));
    }
    const own = child(paragraph, "pPr");
    const level = bounded(own?.attributes.lvl, 0, 8) + 1;
    const styles = [child(body, "lstStyle"), ...inherited].map((style) => child(style, `lvl${level}pPr`));
    const settings = [own, ...styles].flatMap((each) => childrenOf(each));
    const bullet = settings.find(({ name }) => BULLETS.has(name));
    let label = "";
    if (textIn(paragraph).trim()) {
      const before = counts.splice(level)[0];
      const { type = "", startAt = "1", char = "" } = bullet?.attributes ?? {};
      if (bullet?.name === "buAutoNum") {
        const scheme = `${type} ${startAt}`;
        const number = before?.scheme === scheme ? before.number + 1 : bounded(startAt, 1, 32_767);
        counts[level] = { scheme, number };
        label = numberIn(type, number);
      } else if (bullet && bullet.name !== "buNone")
        label = bulletOf(inFont(settings.find(({ name }) => name === "buFont")?.attributes.typeface, char));
    }
    flow.endParagraph(label ? { kind: "item", level, label } : {});
  }
  return flow.end();
}

/** A row has an element for every column, and those that a merged cell covers are marked. */
function cellsOf(row: Element, relations: Relations): Cell[] {
  const cells: Required<Omit<Cell, "rows">>[] = [];
  for (const cell of childrenOf(row, "tc")) {
    const [last, continues] = [cells.at(-1), isTrue(cell.attributes.vMerge)];
    if (last && isTrue(cell.attributes.hMerge)) last.columns++;
    else cells.push({ blocks: continues ? [] : textOf(child(cell, "txBody"), relations), columns: 1, continues });
  }
  return cells;
}

export const slideTable = (table: Element, relations: Relations): Drafted[] =>
  tableOf(
    childrenOf(table, "tr").map((row, at) => ({
      header: at === 0 && isTrue(child(table, "tblPr")?.attributes.firstRow),
      cells: cellsOf(row, relations),
    })),
  );
