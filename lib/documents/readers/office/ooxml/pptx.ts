import type { Block } from "@/lib/documents/blocks";
import { openPackage, type Package } from "@/lib/documents/readers/package";
import type { Reader } from "@/lib/documents/readers/reader";
import { commentOf } from "../flow";
import { fileWithPictures } from "../parts";
import { slidePart } from "../slide";
import { child, childrenOf, descendants, type Element, readXml, readXmlIfThere, textIn } from "../xml";
import { graphicsOf } from "./graphics";
import { mainEntry, type Relations, relationsOf } from "./relations";
import { placeholderOf, type SlideContext, shapesIn } from "./slide-shapes";
import { textOf } from "./slide-text";

type Template = Pick<SlideContext, "layout" | "master">;

async function templateOf(zip: Package, layout: string): Promise<Template> {
  const [master] = (await relationsOf(zip, layout)).ofType("slideMaster");
  return { layout: await readXmlIfThere(zip, layout), master: await readXmlIfThere(zip, master) };
}

async function notesOf(zip: Package, entry: string | undefined): Promise<Block[]> {
  if (!entry) return [];
  const relations = await relationsOf(zip, entry);
  return descendants(await readXmlIfThere(zip, entry), "sp")
    .filter((shape) => (placeholderOf(shape)?.type ?? "body") === "body")
    .flatMap((shape) => textOf(child(shape, "txBody"), relations));
}

/** Older comments have plain text, and newer ones have paragraphs and replies. */
async function commentsOf(zip: Package, relations: Relations, authors: Element[]): Promise<Block[]> {
  const comments: Element[] = [];
  for (const entry of relations.ofType("comments"))
    comments.push(...childrenOf(await readXmlIfThere(zip, entry), "cm"));
  return comments
    .flatMap((comment) => [comment, ...descendants(comment, "reply")])
    .flatMap((comment) =>
      commentOf(authors.find(({ attributes }) => attributes.id === comment.attributes.authorId)?.attributes.name, [
        { kind: "paragraph", text: textIn(child(comment, "text")).trim() },
        ...textOf(child(comment, "txBody"), relations),
      ]),
    );
}

export const readPptx: Reader = async (bytes) => {
  const zip = await openPackage(bytes);
  const main = await mainEntry(zip);
  const [presentation, listed] = [await readXml(zip, main), await relationsOf(zip, main)];
  const entries = childrenOf(child(presentation, "sldIdLst")).map(({ attributes }) => listed.target(attributes.id));
  const { cx = 12_192_000, cy = 6_858_000 } = child(presentation, "sldSz")?.attributes ?? {};
  const authors: Element[] = [];
  for (const entry of [...listed.ofType("commentAuthors"), ...listed.ofType("authors")])
    authors.push(...childrenOf(await readXmlIfThere(zip, entry)));
  const templates = new Map<string, Template>();

  return fileWithPictures(zip, entries.length, async (part) => {
    const entry = entries[part - 1] ?? "";
    const [slide, relations] = [await readXml(zip, entry), await relationsOf(zip, entry)];
    const [layout] = relations.ofType("slideLayout");
    if (layout && !templates.has(layout)) templates.set(layout, await templateOf(zip, layout));
    const context = { relations, graphics: await graphicsOf(zip, relations), ...templates.get(layout ?? "") };
    const shapes = shapesIn(child(slide, "cSld", "spTree"), context);
    // Some programs export each slide as a picture, and make that its background.
    const background = relations.target(descendants(child(slide, "cSld", "bg"), "blip")[0]?.attributes.embed);
    if (background && !shapes.length)
      shapes.push({ blocks: [{ kind: "paragraph", text: "", pictures: [background] }] });
    return slidePart({
      size: [Number(cx), Number(cy)],
      shapes,
      notes: await notesOf(zip, relations.ofType("notesSlide")[0]),
      comments: await commentsOf(zip, relations, authors),
      isHidden: ["0", "false"].includes(slide.attributes.show ?? ""),
    });
  });
};
