import type { Look } from "./words";

/** What a Word field's code, which is never read itself, does to the text that the field shows. */
export function lookOfField(code: string): Look {
  // The count of pages at the last saving says nothing in text that has no pages.
  if (/^\s*(PAGE|NUMPAGES|SECTIONPAGES)\b/i.test(code)) return { hidden: true };
  const [, quoted, plain] = /^\s*HYPERLINK\s+(?:"([^"]+)"|([^\s"\\]+))/i.exec(code) ?? [];
  const address = quoted ?? plain;
  if (!address || address.startsWith("#")) return {};
  const anchor = /\\l\s+"([^"]+)"/.exec(code)?.[1];
  return { link: anchor ? `${address}#${anchor}` : address };
}
