import { type Element, isTag } from "domhandler";
import { roman } from "@/lib/documents/readers/office/numerals";

const TYPES: Record<string, string> = {
  "lower-alpha": "a",
  "lower-latin": "a",
  "upper-alpha": "A",
  "upper-latin": "A",
  "lower-roman": "i",
  "upper-roman": "I",
};

const lettered = (number: number): string =>
  number < 1 ? "" : lettered(Math.floor((number - 1) / 26)) + String.fromCharCode(97 + ((number - 1) % 26));

function numeral(number: number, type: string): string {
  if (number < 1 || number > 3_999 || !/^[ai]$/i.test(type)) return String(number);
  const text = /a/i.test(type) ? lettered(number) : roman(number);
  return /[AI]/.test(type) ? text.toUpperCase() : text;
}

function integer(text: string | undefined): number | undefined {
  const number = Number.parseInt(text ?? "", 10);
  return Number.isNaN(number) ? undefined : number;
}

/** Gives each of a list's items in turn its bullet or number, as a browser shows it. */
export function listMarkers({ name, attribs, children }: Element): (item: Element) => string {
  const style = /list-style(?:-type)?\s*:\s*([\w-]+)/.exec(attribs.style ?? "")?.[1] ?? "";
  if (style === "none") return () => "";
  if (name !== "ol") return () => "•";
  const step = "reversed" in attribs ? -1 : 1;
  let next = integer(attribs.start) ?? (step < 0 ? children.filter(isTag).length : 1);
  return (item) => {
    const number = integer(item.attribs.value) ?? next;
    next = number + step;
    return `${numeral(number, item.attribs.type ?? TYPES[style] ?? attribs.type ?? "1")}.`;
  };
}
