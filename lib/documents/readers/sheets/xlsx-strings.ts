import { childrenOf, type Element, readXml, textIn } from "@/lib/documents/readers/office/xml";
import type { Package } from "@/lib/documents/readers/package";
import { shown } from "./sheet";

/** Excel writes a carriage return as _x000D_. */
export const unescaped = (text: string): string =>
  shown(text.replace(/_x([\dA-F]{4})_/gi, (_, code: string) => String.fromCharCode(Number.parseInt(code, 16))));

/** Plain or in runs of several styles. The reading that Japanese text carries beside it is left out. */
export const stringOf = (element: Element | undefined): string =>
  unescaped(
    childrenOf(element)
      .flatMap((each) => (each.name === "r" ? childrenOf(each, "t") : each.name === "t" ? each : []))
      .map(textIn)
      .join(""),
  );

export async function readSharedStrings(zip: Package, entry: string | undefined): Promise<string[]> {
  const strings: string[] = [];
  if (entry && zip.has(entry))
    await readXml(zip, entry, (element) => element.name === "si" && strings.push(stringOf(element)) > 0);
  return strings;
}
