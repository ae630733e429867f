import type { Block } from "@/lib/documents/blocks";
import { extensionOf, type Format } from "@/lib/documents/formats";
import { identify } from "@/lib/documents/readers/identify";
import type { Package } from "@/lib/documents/readers/package";
import type { FileFacts, OpenFile } from "@/lib/documents/readers/reader";

export type OpenInserted = (format: Format, bytes: Buffer, facts: FileFacts) => Promise<OpenFile>;

/**
 * Programs that export to Word often put in a whole web page or another document, and leave it to Word to convert.
 * Such a file may hold nothing else.
 */
export async function readInserted(zip: Package, name: string, open: OpenInserted): Promise<Block[]> {
  const bytes = await zip.bytes(name);
  if (extensionOf(name).startsWith("mht")) {
    const { html = "" } = await (await import("postal-mime")).default.parse(bytes);
    return (await import("@/lib/documents/readers/html/html-blocks")).blocksOfHtml(html);
  }
  const file = await open(await identify(bytes, name), bytes, { name });
  const parts: Block[][] = [];
  for (let part = 1; part <= file.parts; part++) parts.push((await file.read(part)).blocks);
  await file.close?.();
  return parts.flat();
}
