import { openPackage, type Package } from "@/lib/documents/readers/package";
import type { OpenFile } from "@/lib/documents/readers/reader";
import { commentOf, type Drafted, Flow, marginsOf } from "../flow";
import { numeral } from "../numerals";
import { documentOf } from "../parts";
import type { Row } from "../table";
import { child, childrenOf, type Element, isOn, readXml, readXmlIfThere, settingOf } from "../xml";
import { graphicsOf } from "./graphics";
import { type OpenInserted, readInserted } from "./inserted";
import { mainEntry, type Relations, relationsOf } from "./relations";
import { Lists } from "./word-lists";
import { Story, type StoryContext } from "./word-story";
import { stylesOf } from "./word-styles";
import { wordTable } from "./word-table";

type Shared = Pick<StoryContext, "styles" | "lists">;

const NOTES = {
  footnote: { noun: "Footnote", system: "decimal" },
  endnote: { noun: "Endnote", system: "lowerRoman" },
} as const;
/** What may lie around the body's own paragraphs. */
const WRAPPERS = new Set(["document", "body", "sdt", "sdtContent", "customXml"]);

async function storyOf(
  zip: Package,
  entry: string,
  context: Shared & Pick<StoryContext, "follow" | "inserted">,
): Promise<Story> {
  const relations = await relationsOf(zip, entry);
  return new Story({ ...context, relations, graphics: await graphicsOf(zip, relations) });
}

/** Reads the notes and comments, to put each where the body first refers to it. */
async function references(zip: Package, relations: Relations, shared: Shared): Promise<StoryContext["follow"]> {
  const settings = await readXmlIfThere(zip, relations.ofType("settings")[0]);
  const found = new Map<string, { blocks: Drafted[]; author?: string }>();
  for (const kind of ["footnote", "endnote", "comment"]) {
    const entry = relations.ofType(`${kind}s`).find(zip.has);
    if (!entry) continue;
    const story = await storyOf(zip, entry, shared);
    for (const each of childrenOf(await readXml(zip, entry), kind))
      found.set(`${kind} ${each.attributes.id}`, { blocks: story.blocksIn(each), author: each.attributes.author });
  }
  const counts = { footnote: 0, endnote: 0 };
  return ({ name, attributes: { id = "" } }, flow, ownMark) => {
    const kind = name.replace("Reference", "");
    const { blocks = [], author } = found.get(`${kind} ${id}`) ?? {};
    found.delete(`${kind} ${id}`);
    if (kind === "comment") flow.attach(commentOf(author, blocks, flow.endCommented(id)));
    if (kind !== "footnote" && kind !== "endnote") return;
    const properties = child(settings, `${kind}Pr`);
    const first = Number(settingOf(properties, "numStart") ?? 1);
    const mark = ownMark || numeral(first + counts[kind]++, settingOf(properties, "numFmt") ?? NOTES[kind].system);
    flow.note(NOTES[kind].noun, mark, blocks);
  };
}

/** Reads each paragraph, and each row of a table, as it ends, so that a long document's XML is never held whole. */
async function readBody(zip: Package, entry: string, story: Story, { styles }: Shared): Promise<Drafted[]> {
  const flow = new Flow();
  const rows: Row[] = [];
  const root = await readXml(zip, entry, (element, ancestors) => {
    const isRow = element.name === "tr";
    if (!isRow && !WRAPPERS.has(ancestors.at(-1)?.name ?? "")) return false;
    const around = ancestors.filter(({ name }) => !WRAPPERS.has(name));
    if (around.length !== (isRow ? 1 : 0) || element.name === "sdtPr" || ancestors.some(isUnfilled)) return false;
    if (isRow) rows.push(...story.row(element));
    else if (element.name === "tbl") flow.add(wordTable(element, rows.splice(0), styles));
    else story.read(element, flow);
    return true;
  });
  if (root.name !== "document") throw new Error("this is no Word document");
  return flow.end();
}

/** A form's field that still shows its prompt. */
const isUnfilled = (element: Element): boolean =>
  element.name === "sdt" && isOn(child(element, "sdtPr", "showingPlcHdr"));

export async function openDocx(bytes: Buffer, open: OpenInserted): Promise<OpenFile> {
  const zip = await openPackage(bytes);
  const entry = await mainEntry(zip);
  const relations = await relationsOf(zip, entry);
  const styles = stylesOf(await readXmlIfThere(zip, relations.ofType("styles")[0]));
  const numbering = await readXmlIfThere(zip, relations.ofType("numbering")[0]);
  // Lists outside the body are counted apart from those in it.
  const aside: Shared = { styles, lists: new Lists(numbering) };
  const margins = async (name: "Header" | "Footer"): Promise<Drafted[]> => {
    const each: Drafted[][] = [];
    for (const own of relations.ofType(name.toLowerCase()))
      each.push((await storyOf(zip, own, aside)).blocksIn(await readXmlIfThere(zip, own)));
    return marginsOf(name, each);
  };

  const inserted = new Map<string | undefined, Drafted[]>();
  for (const name of relations.ofType("aFChunk")) inserted.set(name, await readInserted(zip, name, open));
  const context = { styles, inserted, lists: new Lists(numbering), follow: await references(zip, relations, aside) };
  const body = await readBody(zip, entry, await storyOf(zip, entry, context), context);
  return documentOf(zip, [...body, ...(await margins("Header")), ...(await margins("Footer"))]);
}
