import type { Box } from "@/lib/documents/layout/lines";
import { Flow } from "../flow";
import type { Shape } from "../slide";
import { child, childrenOf, descendants, type Element } from "../xml";
import { type Graphics, preferredOf } from "./graphics";
import type { Relations } from "./relations";
import { isTrue, slideTable, textOf } from "./slide-text";

export interface SlideContext {
  relations: Relations;
  graphics: Graphics;
  layout?: Element;
  master?: Element;
}

const SHAPES = new Set(["sp", "pic", "graphicFrame", "grpSp"]);
const TITLES = new Set(["title", "ctrTitle"]);
/** Placeholders that the program fills in. */
const AUTOMATIC = new Set(["sldNum", "dt", "sldImg"]);

const factsOf = (shape: Element): Element | undefined => childrenOf(shape).find(({ name }) => name.startsWith("nv"));
export const placeholderOf = (shape: Element): Element["attributes"] | undefined =>
  child(factsOf(shape), "nvPr", "ph")?.attributes;
const transformOf = (shape: Element | undefined): Element | undefined =>
  child(shape, "spPr", "xfrm") ?? child(shape, "grpSpPr", "xfrm") ?? child(shape, "xfrm");
/** A master has one placeholder for all kinds of title, and one for all kinds of content. */
const familyOf = (type = "body"): string =>
  TITLES.has(type) ? "title" : ["ftr", "hdr"].includes(type) ? type : "body";

function boxOf(transform: Element | undefined, offset = "off", extent = "ext"): Box | undefined {
  const { x, y } = child(transform, offset)?.attributes ?? {};
  const { cx, cy } = child(transform, extent)?.attributes ?? {};
  if (!Number(cx) && !Number(cy)) return undefined;
  return [Number(x), Number(y), Number(x) + Number(cx), Number(y) + Number(cy)];
}

/** A group has coordinates of its own for what is in it. */
function outOfGroup(frame: Box | undefined, group: Element): Box | undefined {
  const [outer, inner] = [boxOf(transformOf(group)), boxOf(transformOf(group), "chOff", "chExt")];
  if (!frame || !outer || !inner) return frame;
  const x = (at: number): number => outer[0] + ((at - inner[0]) * (outer[2] - outer[0])) / (inner[2] - inner[0]);
  const y = (at: number): number => outer[1] + ((at - inner[1]) * (outer[3] - outer[1])) / (inner[3] - inner[1]);
  return [x(frame[0]), y(frame[1]), x(frame[2]), y(frame[3])];
}

/** The shapes of the layout and the master from which a placeholder takes what it does not set itself. */
function ancestorsOf({ type, idx }: Element["attributes"], { layout, master }: SlideContext): (Element | undefined)[] {
  const find = (root: Element | undefined, test: (other: Element["attributes"]) => boolean): Element | undefined =>
    descendants(root, "sp").find((shape) => {
      const other = placeholderOf(shape);
      return other && !AUTOMATIC.has(other.type ?? "") && test(other);
    });
  const isAlike = (other: Element["attributes"]): boolean => familyOf(other.type) === familyOf(type);
  return [find(layout, (other) => other.idx === idx && isAlike(other)) ?? find(layout, isAlike), find(master, isAlike)];
}

function shapeOf(shape: Element, context: SlideContext): Shape {
  const { relations, graphics, master } = context;
  const placeholder = placeholderOf(shape);
  const ancestors = placeholder ? ancestorsOf(placeholder, context) : [];
  const isBody = placeholder && familyOf(placeholder.type) === "body";
  const styles = ancestors.map((each) => child(each, "txBody", "lstStyle"));
  if (isBody && placeholder.type !== "subTitle") styles.push(child(master, "txStyles", "bodyStyle"));

  const flow = new Flow();
  const data = child(shape, "graphic", "graphicData");
  const table = child(data, "tbl");
  const [picture] = table ? [] : descendants(shape, "blip");
  const { descr, title } = child(factsOf(shape), "cNvPr")?.attributes ?? {};
  if (picture) flow.picture(relations.target(picture.attributes.embed), descr || title);
  flow.add(table ? slideTable(table, relations) : graphics(data));
  flow.add(textOf(child(shape, "txBody"), relations, styles));
  return {
    blocks: flow.end(),
    frame: [shape, ...ancestors].map((each) => boxOf(transformOf(each))).find(Boolean),
    isTitle: TITLES.has(placeholder?.type ?? ""),
  };
}

/** The shapes that are shown, taken out of their groups. */
export const shapesIn = (tree: Element | undefined, context: SlideContext): Shape[] =>
  childrenOf(tree).flatMap((element): Shape[] => {
    if (element.name === "AlternateContent") return shapesIn(preferredOf(element), context);
    if (!SHAPES.has(element.name) || isTrue(child(factsOf(element), "cNvPr")?.attributes.hidden)) return [];
    if (element.name === "grpSp")
      return shapesIn(element, context).map((shape) => ({ ...shape, frame: outOfGroup(shape.frame, element) }));
    return AUTOMATIC.has(placeholderOf(element)?.type ?? "") ? [] : [shapeOf(element, context)];
  });
