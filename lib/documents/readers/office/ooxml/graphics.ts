import { format, isDateFormat, isValidFormat } from "numfmt";
import type { Package } from "@/lib/documents/readers/package";
import { oneLine } from "@/lib/text";
import type { Drafted } from "../flow";
import { tableOfTexts } from "../table";
import { child, childrenOf, descendants, type Element, isOn, readXmlIfThere, settingOf, textIn } from "../xml";
import type { Relations } from "./relations";

/** Charts and SmartArt, which documents and slides keep in entries of their own. */

/** Some workbooks count their days from 1904, and not from 1900. */
const DAYS_TO_1904 = 1_462;

const proseOf = (element: Element | undefined): string =>
  oneLine(
    descendants(element, "p")
      .flatMap((paragraph) => [...childrenOf(paragraph), undefined])
      .map((run) => (!run || run.name === "br" ? " " : textIn(child(run, "t"))))
      .join(""),
  );
/** A title is typed in, or copied from a cell. */
const titleText = (title: Element | undefined): string =>
  proseOf(child(title, "tx")) || descendants(title, "v").map(textIn).join(" ");

/** The values that a chart keeps of a range of cells, as they are shown, by their index. */
function pointsOf(range: Element | undefined, firstDay: number): Map<number, string> {
  const points = new Map<number, string>();
  const levels = descendants(range, "lvl");
  const shared = textIn(descendants(range, "formatCode")[0]);
  for (const [depth, level] of (levels.length ? levels : [range]).entries()) {
    const own = new Map<number, string>();
    for (const point of descendants(level, "pt")) {
      const text = textIn(point).trim();
      const pattern = point.attributes.formatCode ?? level?.attributes.formatCode ?? shared;
      const isNumber = text && pattern && Number.isFinite(Number(text)) && isValidFormat(pattern);
      own.set(
        Number(point.attributes.idx),
        isNumber ? format(pattern, Number(text) + (isDateFormat(pattern) ? firstDay : 0)) : text,
      );
    }
    // An outer level, such as the year over its quarters, is given only where it changes.
    let outer = "";
    for (const index of depth ? points.keys() : own.keys()) {
      outer = own.get(index) ?? outer;
      points.set(index, `${outer} ${points.get(index) ?? ""}`.trim());
    }
  }
  return points;
}

function chartOf(space: Element | undefined): Drafted[] {
  const chart = child(space, "chart");
  const plot = child(chart, "plotArea");
  const firstDay = isOn(child(space, "date1904")) ? DAYS_TO_1904 : 0;
  // The newer kinds, such as waterfalls, keep their data apart from their series.
  const data = childrenOf(child(space, "chartData"), "data");
  const series = [...descendants(plot, "ser"), ...descendants(plot, "series")].map((each) => {
    const own = data.find(({ attributes }) => attributes.id === settingOf(each, "dataId"));
    return {
      name: descendants(child(each, "tx"), "v").map(textIn).join(" "),
      names: pointsOf(child(each, "cat") ?? child(each, "xVal") ?? child(own, "strDim"), firstDay),
      values: pointsOf(child(each, "val") ?? child(each, "yVal") ?? child(own, "numDim"), firstDay),
    };
  });
  // Series share a table if they have the same categories. Those of a scatter chart may not.
  const tables = Map.groupBy(series, ({ names }) => JSON.stringify([...names]));
  const axes = childrenOf(plot).flatMap((axis) => titleText(child(axis, "title")) || []);
  const title = titleText(child(chart, "title")) || (series.length === 1 && series[0]?.name);
  const text = `Chart${title ? `: ${title}` : ""}${axes.length ? ` (axes: ${axes.join("; ")})` : ""}`;
  const rows = [...tables.values()].flatMap((group) => {
    const indices = [...new Set(group.flatMap(({ values }) => [...values.keys()]))].sort((a, b) => a - b);
    return tableOfTexts([
      ["", ...group.map(({ name }) => name || "Value")],
      ...indices.map((index) => [
        group[0]?.names.get(index) ?? String(index + 1),
        ...group.map(({ values }) => values.get(index) ?? ""),
      ]),
    ]);
  });
  return [{ kind: "paragraph", text }, ...rows];
}

/** SmartArt as the list that it was typed as. */
function diagramOf(model: Element | undefined): Drafted[] {
  const points = new Map(descendants(model, "pt").map((point) => [point.attributes.modelId, point]));
  const links = descendants(model, "cxn")
    .map(({ attributes }) => attributes)
    .filter(({ type = "parOf" }) => type === "parOf")
    .sort((a, b) => Number(a.srcOrd) - Number(b.srcOrd));
  const below = Map.groupBy(links, ({ srcId }) => srcId);
  const blocks: Drafted[] = [];
  const visit = (id: string | undefined, level: number): void => {
    const text = proseOf(child(points.get(id), "t"));
    if (!points.delete(id)) return;
    if (text) blocks.push({ kind: "item", level, text: `• ${text}` });
    for (const { destId } of below.get(id) ?? []) visit(destId, text ? level + 1 : level);
  };
  for (const [id, { attributes }] of points) if (attributes.type === "doc") visit(id, 1);
  for (const id of points.keys()) visit(id, 1);
  return blocks;
}

/** Gives the blocks of the chart or the SmartArt that a `graphicData` element refers to. */
export type Graphics = (data: Element | undefined) => Drafted[];

export async function graphicsOf(zip: Package, relations: Relations): Promise<Graphics> {
  const found = new Map<string | undefined, Drafted[]>();
  for (const [type, read] of Object.entries({ chart: chartOf, chartEx: chartOf, diagramData: diagramOf }))
    for (const entry of new Set(relations.ofType(type))) found.set(entry, read(await readXmlIfThere(zip, entry)));
  return (data) =>
    found.get(relations.target(child(data, "chart")?.attributes.id ?? child(data, "relIds")?.attributes.dm)) ?? [];
}

/** Office writes newer content twice, the second time for older programs. Either has all of the text. */
export const preferredOf = (alternatives: Element): Element | undefined =>
  child(alternatives, "Choice") ?? child(alternatives, "Fallback");
