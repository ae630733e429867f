import { getBOMEncoding } from "@exodus/bytes/encoding-lite.js";
import { SaxesParser } from "saxes";
import type { Package } from "@/lib/documents/readers/package";

/** Names are without their prefixes, which each program chooses for itself. */
export interface Element {
  name: string;
  /** Of two with one name, such as `id` and `r:id`, the prefixed one is kept. */
  attributes: Record<string, string | undefined>;
  children: (Element | string)[];
}

/** Is shown each element as it ends. One that it takes, by returning true, is left out of the tree. */
export type Taker = (element: Element, ancestors: Element[]) => boolean;

const unprefixed = (name: string): string => name.slice(name.indexOf(":") + 1);

/** An entry's root element. It throws if the XML is not well formed, or uses an entity of its own: none is ever expanded. */
export async function readXml(zip: Package, entry: string, take?: Taker): Promise<Element> {
  const parser = new SaxesParser({ position: false, xmlns: false });
  const open: Element[] = [];
  let root: Element | undefined;
  parser.on("opentag", (tag) => {
    const attributes: Element["attributes"] = {};
    for (const name in tag.attributes) {
      const short = unprefixed(name);
      if (short !== name || attributes[short] === undefined) attributes[short] = tag.attributes[name];
    }
    open.push({ name: unprefixed(tag.name), attributes, children: [] });
    root ??= open[0];
  });
  parser.on("closetag", () => {
    const element = open.pop();
    if (element && !take?.(element, open)) open.at(-1)?.children.push(element);
  });
  for (const event of ["text", "cdata"] as const) parser.on(event, (text) => open.at(-1)?.children.push(text));

  let decoder: TextDecoder | undefined;
  for await (const piece of await zip.stream(entry)) {
    decoder ??= new TextDecoder(getBOMEncoding(piece) ?? "utf-8");
    parser.write(decoder.decode(piece, { stream: true }));
  }
  parser.close();
  if (!root) throw new Error(`${entry} is empty`);
  return root;
}

export const readXmlIfThere = async (zip: Package, entry: string | undefined): Promise<Element | undefined> =>
  entry && zip.has(entry) ? readXml(zip, entry) : undefined;

/** All of an element's child elements, or those of one name. */
export const childrenOf = (element: Element | undefined, name?: string): Element[] =>
  (element?.children ?? []).filter(
    (each): each is Element => typeof each !== "string" && (!name || each.name === name),
  );

/** The first element down a path of names. */
export function child(element: Element | undefined, ...path: string[]): Element | undefined {
  let found = element;
  for (const name of path)
    found = found?.children.find((each): each is Element => typeof each !== "string" && each.name === name);
  return found;
}

/** The outermost elements of a name, at any depth. */
export const descendants = (element: Element | undefined, name: string): Element[] =>
  childrenOf(element).flatMap((each) => (each.name === name ? [each] : descendants(each, name)));

export const textIn = (element: Element | undefined): string =>
  (element?.children ?? []).map((each) => (typeof each === "string" ? each : textIn(each))).join("");

/** Office keeps most settings in the `val` of an element of their own. */
export const settingOf = (element: Element | undefined, ...path: string[]): string | undefined =>
  child(element, ...path)?.attributes.val;

/** A setting that is there is on, unless it says otherwise. */
export const isOn = (setting: Element | undefined): boolean =>
  setting !== undefined && !["0", "false", "off"].includes(setting.attributes.val ?? "");

/** A whole number from a file, kept within bounds. One that is missing is the least. */
export const bounded = (value: string | number | undefined, least: number, most: number): number =>
  Math.max(least, Math.min(most, Math.trunc(Number(value)) || least));
