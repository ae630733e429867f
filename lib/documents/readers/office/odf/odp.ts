import type { Box } from "@/lib/documents/layout/lines";
import { openPackage } from "@/lib/documents/readers/package";
import type { Reader } from "@/lib/documents/readers/reader";
import { Flow } from "../flow";
import { type DraftedPart, fileWithPictures } from "../parts";
import { type Shape, type Slide, slidePart } from "../slide";
import { child, childrenOf, type Element, readXml, readXmlIfThere } from "../xml";
import { objectsOf } from "./objects";
import { Styles } from "./styles";
import { isHidden, isShape, TextReader } from "./text";

const MILLIMETRES: Record<string, number> = { mm: 1, cm: 10, in: 25.4, pt: 25.4 / 72, pc: 25.4 / 6, px: 25.4 / 96 };
/** Placeholders that the program fills in. */
const AUTOMATIC = new Set(["page-number", "date-time"]);

const lengthOf = (text = ""): number => Number.parseFloat(text) * (MILLIMETRES[text.slice(-2)] ?? 1);

function frameOf({ attributes }: Element): Box {
  // A shape that is turned has its place in its transform.
  const [, x = attributes.x, y = attributes.y] = /translate ?\((\S+) ([^)]+)\)/.exec(attributes.transform ?? "") ?? [];
  const [left, top] = [lengthOf(x ?? attributes.x1), lengthOf(y ?? attributes.y1)];
  return [left, top, left + lengthOf(attributes.width ?? "1"), top + lengthOf(attributes.height ?? "1")];
}

const shapesIn = (container: Element | undefined, reader: TextReader): Shape[] =>
  childrenOf(container).flatMap((element): Shape[] => {
    const { class: role = "", placeholder } = element.attributes;
    if (isHidden(element) || placeholder === "true" || AUTOMATIC.has(role)) return [];
    if (element.name === "g" || element.name === "a") return shapesIn(element, reader);
    if (!isShape(element)) return [];
    const flow = new Flow();
    reader.shape(element, flow);
    return [{ blocks: flow.end(), frame: frameOf(element), isTitle: role === "title" }];
  });

function sizeOf(page: Element, shared: Element | undefined): Slide["size"] {
  const named = (kind: string, name: string | undefined): Element | undefined =>
    childrenOf(shared)
      .flatMap((styles) => childrenOf(styles, kind))
      .find(({ attributes }) => attributes.name === name);
  const master = named("master-page", page.attributes["master-page-name"]);
  const layout = named("page-layout", master?.attributes["page-layout-name"]);
  const { "page-width": width = "28cm", "page-height": height = "15.75cm" } =
    child(layout, "page-layout-properties")?.attributes ?? {};
  return [lengthOf(width), lengthOf(height)];
}

export const readOdp: Reader = async (bytes) => {
  const zip = await openPackage(bytes);
  const shared = await readXmlIfThere(zip, "styles.xml");
  const styles = new Styles().add(child(shared, "styles"));
  const reader = new TextReader(styles, await objectsOf(zip));
  const parts: DraftedPart[] = [];
  await readXml(zip, "content.xml", (element, ancestors) => {
    if (element.name === "automatic-styles") styles.add(element);
    if (element.name !== "page" || ancestors.at(-1)?.name !== "presentation") return false;
    const slide: Slide = {
      size: sizeOf(element, shared),
      shapes: shapesIn(element, reader),
      notes: shapesIn(child(element, "notes"), reader).flatMap(({ blocks }) => blocks),
      comments: childrenOf(element, "annotation").flatMap((comment) => reader.comment(comment)),
      isHidden: styles.of("drawing-page", element.attributes["style-name"]).isHidden ?? false,
    };
    parts.push(slidePart(slide));
    return true;
  });
  return fileWithPictures(zip, parts.length, (part) => parts[part - 1]);
};
