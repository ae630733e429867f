import { type Box, type Line, union } from "@/lib/documents/layout/lines";
import type { Annotation } from "./annotations";

/** Whether a box of free text fills in a printed form, and so is no comment. */
export function isTypedIn({ subtype, it, rect }: Annotation, lines: Line[]): boolean {
  if (subtype !== "FreeText" || it === "FreeTextCallout") return false;
  const isLabel = ({ text, box }: Line): boolean =>
    box[1] < rect[3] &&
    box[3] > rect[1] &&
    box[0] < rect[0] &&
    /[:：](\t|$)|_{3}|\.{5}/.test(text) &&
    text.length < 120;
  return lines.some(isLabel);
}

function filledIn(annotation: Annotation): string {
  const { subtype, fieldType, fieldValue, options = [] } = annotation;
  if (subtype === "FreeText") return annotation.contentsObj?.str ?? "";
  if (subtype !== "Widget" || annotation.password || annotation.hidden) return "";
  if (annotation.checkBox || annotation.radioButton)
    return fieldValue === (annotation.exportValue ?? annotation.buttonValue) ? "☑" : "☐";
  if (fieldType !== "Tx" && fieldType !== "Ch") return "";
  return [fieldValue ?? []]
    .flat()
    .map((value) => options.find(({ exportValue }) => exportValue === value)?.displayValue ?? value)
    .join(", ");
}

/** Sets a value into a line, among its cells, by where it stands. */
function insert(line: Line, value: string, box: Box): void {
  const cells = line.text.split("\t");
  const share = (box[0] - line.box[0]) / (line.box[2] - line.box[0] || 1);
  const before =
    share <= 0 ? 0 : Math.min(cells.length, Math.max(1, Math.ceil(share * (cells.length - 1)) + Number(share >= 0.98)));
  if (before === 0) cells[0] = `${value} ${cells[0]}`.trim();
  else if (/^[☑☐]$/.test(value) && before < cells.length) cells[before] = `${value} ${cells[before]}`;
  else cells[before - 1] = `${cells[before - 1]} ${value}`.trim();
  line.text = cells.join("\t");
  line.spans = undefined;
}

/** What is typed into a form is not part of the page's text. This puts each value next to its label. */
export function withFormValues(drawn: Line[], annotations: Annotation[]): Line[] {
  const lines = drawn.map((line) => ({ ...line }));
  const grown: [Line, Box][] = [];
  for (const annotation of annotations) {
    const value = filledIn(annotation).replace(/\s+/g, " ").trim();
    if (!value) continue;
    const box = annotation.rect;
    const middle = (line: Line): number => (line.box[1] + line.box[3]) / 2;
    const away = (line: Line): number =>
      Math.max(0, box[0] - line.box[2], line.box[0] - box[2] + (/^[☑☐]$/.test(value) ? 0 : 100));
    const [beside] = lines
      .filter((line) => middle(line) > box[1] && middle(line) < box[3])
      .sort((a, b) => away(a) - away(b));
    if (beside) {
      insert(beside, value, box);
      grown.push([beside, box]);
      continue;
    }
    const [above] = lines
      .filter((line) => middle(line) >= box[3] && line.box[0] < box[2] && line.box[2] > box[0])
      .sort((a, b) => middle(a) - middle(b));
    const name = annotation.alternativeText || (above ? "" : annotation.fieldName);
    const line = {
      text: name ? `${name}: ${value}` : value,
      box,
      size: above?.size ?? 10,
      start: box[0],
      end: box[2],
      baseline: box[1],
    };
    lines.splice(above ? lines.indexOf(above) + 1 : lines.length, 0, line);
  }
  for (const [line, box] of grown) line.box = union([line.box, box]);
  return lines;
}
