import { commentOf, type Drafted, Flow, type ParagraphRole, withLabel } from "../flow";
import { tableOf } from "../table";
import type { Look } from "../words";
import { bounded, child, childrenOf, type Element, textIn } from "../xml";
import { type Counter, Counters, DEEPEST } from "./lists";
import { formulaText, type Objects } from "./objects";
import type { Styles } from "./styles";
import { rowsIn } from "./table";

interface OpenList {
  counter: Counter;
  style: string | undefined;
  level: number;
}

const MOST_SPACES = 40;
/** Deleted text is kept in `tracked-changes`. The others are settings, labels that are counted anew here, and fields that say nothing without pages. */
const UNREAD = new Set(
  `tracked-changes forms event-listeners binary-data script number ruby-text page-number page-count placeholder
  hidden-paragraph sequence-decls creator date creator-initials date-string desc`.split(/\s+/),
);
const SIGNS: Record<string, string> = { tab: "\t", "line-break": "\n" };
const SHAPES = new Set([
  "frame",
  "custom-shape",
  "rect",
  "ellipse",
  "circle",
  "polygon",
  "path",
  "caption",
  "line",
  "connector",
]);

export const isShape = ({ name }: Element): boolean => SHAPES.has(name);
export const isHidden = ({ attributes }: Element): boolean =>
  attributes.display === "none" || attributes["is-hidden"] === "true";

/** Reads OpenDocument's text, which documents and slides share. It counts lists, and so must be shown them in order. */
export class TextReader {
  private readonly counters = new Counters();
  /** By name, the comments whose stretch of text has not yet ended. */
  private readonly comments = new Map<string, { annotation: Element; block: Drafted | undefined }>();

  constructor(
    private readonly styles: Styles,
    private readonly objects: Objects,
  ) {}

  readonly blocksIn = (container: Element | undefined): Drafted[] => {
    const flow = new Flow();
    for (const each of childrenOf(container)) this.block(each, flow);
    return flow.end();
  };

  block(element: Element, flow: Flow): void {
    const { name } = element;
    if (UNREAD.has(name) || isHidden(element) || name.endsWith("-source")) return;
    if (name === "p" || name === "h") this.paragraph(element, flow);
    else if (name === "list") this.list(element, flow);
    else if (name === "table") flow.add(tableOf(rowsIn(element, this.blocksIn)));
    else if (isShape(element)) {
      this.shape(element, flow);
      flow.endParagraph();
    } else for (const each of childrenOf(element)) this.block(each, flow);
  }

  /** A frame has its content first, and then pictures of it for programs that cannot show that. */
  shape(shape: Element, flow: Flow): void {
    const [object, image] = [child(shape, "object"), child(shape, "image")];
    const formula = child(object, "math");
    const embedded = formula ? formulaText(formula) : this.objects(object?.attributes.href);
    if (typeof embedded === "string") flow.write(embedded);
    else if (embedded.length) flow.attach(embedded);
    else if (image && !child(shape, "table")) {
      const raster = childrenOf(shape, "image").at(-1)?.attributes.href;
      flow.picture(raster, textIn(child(shape, "desc")) || textIn(child(shape, "title")));
    }
    flow.attach(this.blocksIn(shape));
  }

  comment(annotation: Element, about?: string): Drafted[] {
    return commentOf(textIn(child(annotation, "creator")), this.blocksIn(annotation), about);
  }

  private paragraph(paragraph: Element, flow: Flow, item?: { label: string; level: number }): void {
    const { attributes } = paragraph;
    const style = this.styles.of("paragraph", attributes["style-name"]);
    if (childrenOf(paragraph, "hidden-paragraph").some(isHidden)) return;
    const level = bounded(attributes["outline-level"], 1, DEEPEST);
    const role: ParagraphRole = paragraph.name === "h" ? { kind: "heading", level } : { ...style.role };
    const isInOutline = paragraph.name === "h" && !item && style.list !== "" && attributes["is-list-header"] !== "true";
    if (isInOutline && this.styles.outline) {
      const restartAt = attributes["restart-numbering"] === "true" ? (attributes["start-value"] ?? "1") : undefined;
      const label = this.counters.headings.next(this.styles.outline, level, restartAt);
      if (label !== "•") role.label = label;
    }
    this.inline(paragraph, flow, role.kind === "heading" ? { ...style.look, bold: false } : style.look);
    flow.endParagraph(withLabel(role, item));
  }

  private list(list: Element, flow: Flow, outer?: OpenList): void {
    const open: OpenList = {
      counter: outer?.counter ?? this.counters.of(list),
      style: list.attributes["style-name"] ?? outer?.style,
      level: Math.min(DEEPEST, (outer?.level ?? 0) + 1),
    };
    for (const item of childrenOf(list)) {
      const contents = childrenOf(item).filter(({ name }) => name === "p" || name === "h" || name === "list");
      for (const [at, each] of contents.entries()) {
        if (each.name === "list") this.list(each, flow, open);
        else if (at || item.name === "list-header") this.paragraph(each, flow, { label: "", level: open.level });
        else {
          const name =
            item.attributes["style-override"] ??
            open.style ??
            this.styles.of("paragraph", each.attributes["style-name"]).list;
          const label = open.counter.next(this.styles.list(name), open.level, item.attributes["start-value"]);
          this.paragraph(each, flow, { label, level: open.level });
        }
      }
    }
  }

  private inline(container: Element, flow: Flow, look: Look): void {
    for (const each of container.children) {
      if (typeof each === "string") flow.write(each.replace(/[ \t\r\n]+/g, " "), look);
      else if (each.name === "span")
        this.inline(each, flow, { ...look, ...this.styles.of("text", each.attributes["style-name"]).look });
      else if (!look.hidden && !isHidden(each)) this.inlineElement(each, flow, look);
    }
  }

  private inlineElement(element: Element, flow: Flow, look: Look): void {
    const { name, attributes } = element;
    if (SIGNS[name]) flow.write(SIGNS[name], look);
    else if (name === "s") flow.write(" ".repeat(bounded(attributes.c, 1, MOST_SPACES)), look);
    else if (name === "a")
      this.inline(element, flow, attributes.href?.startsWith("#") ? look : { ...look, link: attributes.href });
    else if (name === "note") {
      const noun = attributes["note-class"] === "endnote" ? "Endnote" : "Footnote";
      flow.note(noun, textIn(child(element, "note-citation")), this.blocksIn(child(element, "note-body")));
    } else if (name === "annotation") this.beginComment(element, flow);
    else if (name === "annotation-end") this.endComment(attributes.name ?? "", flow);
    else if (name === "g") flow.attach(this.blocksIn(element));
    else if (isShape(element)) this.shape(element, flow);
    else if (name === "date" || !UNREAD.has(name)) this.inline(element, flow, look);
  }

  /** It may never end, so it is placed at once, and written again when the words that it is about are known. */
  private beginComment(annotation: Element, flow: Flow): void {
    const blocks = this.comment(annotation);
    const { name } = annotation.attributes;
    flow.attach(blocks);
    if (!name) return;
    this.comments.set(name, { annotation, block: blocks[0] });
    flow.beginCommented(name);
  }

  private endComment(name: string, flow: Flow): void {
    const { annotation, block } = this.comments.get(name) ?? {};
    this.comments.delete(name);
    if (annotation && block) Object.assign(block, this.comment(annotation, flow.endCommented(name))[0]);
  }
}
