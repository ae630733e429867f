import { equationText } from "../equation";
import { lookOfField } from "../fields";
import { type Drafted, Flow, withLabel } from "../flow";
import type { Row } from "../table";
import { inFont, type Look } from "../words";
import { child, childrenOf, descendants, type Element, isOn, settingOf, textIn } from "../xml";
import { type Graphics, preferredOf } from "./graphics";
import type { Relations } from "./relations";
import type { Lists } from "./word-lists";
import { lookOf, roleOfOutline, type Styles } from "./word-styles";
import { wordRow, wordTable } from "./word-table";

export interface StoryContext {
  styles: Styles;
  lists: Lists;
  relations: Relations;
  graphics: Graphics;
  /** By entry, the blocks of the files that are inserted whole. */
  inserted?: Map<string | undefined, Drafted[]>;
  /** Writes what an element refers to in another entry: a note or a comment. */
  follow?(reference: Element, flow: Flow, ownMark: string): void;
}

const SIGNS: Record<string, string> = { tab: "\t", ptab: "\t", br: "\n", cr: "\n", noBreakHyphen: "-" };
const UNREAD = new Set(["del", "moveFrom", "rt", "pPr", "rPr", "tcPr", "sdtPr", "sdtEndPr", "sectPr"]);

/** A check box's state, or what is chosen in a list, in a form. */
function formValue(data: Element | undefined): string {
  const box = child(data, "checkBox");
  if (box) return isOn(child(box, "checked") ?? child(box, "default")) ? "☒" : "☐";
  const list = child(data, "ddList");
  const chosen = Number(settingOf(list, "result") ?? settingOf(list, "default") ?? 0);
  return childrenOf(list, "listEntry")[chosen]?.attributes.val ?? "";
}

/** Reads what Word calls a story: the body, a header, or the notes. */
export class Story {
  /** The open fields, outermost first. One has no look until its code has ended. */
  private readonly fields: { code: string; look?: Look }[] = [];

  constructor(private readonly context: StoryContext) {}

  blocksIn(container: Element | undefined): Drafted[] {
    const flow = new Flow();
    this.readAll(container, flow, {});
    return flow.end();
  }

  row(row: Element): Row[] {
    return wordRow(row, (cell) => this.blocksIn(cell));
  }

  read(element: Element, flow: Flow, look: Look = {}): void {
    const { name, attributes } = element;
    const { relations, styles } = this.context;
    if (UNREAD.has(name) || (name === "sdt" && isOn(child(element, "sdtPr", "showingPlcHdr")))) return;
    if (name === "p") this.paragraph(element, flow);
    else if (name === "r") this.run(element, flow, look);
    else if (name === "tbl") {
      const rows = descendants(element, "tr").flatMap((row) => this.row(row));
      flow.add(wordTable(element, rows, styles));
    } else if (name === "hyperlink") {
      const address = relations.target(attributes.id);
      const link = address && attributes.anchor ? `${address}#${attributes.anchor}` : address;
      this.readAll(element, flow, { ...look, link });
    } else if (name === "fldSimple") this.readAll(element, flow, { ...look, ...lookOfField(attributes.instr ?? "") });
    else if (name === "oMath" || name === "oMathPara") flow.write(equationText(element));
    else if (name === "commentRangeStart") flow.beginCommented(attributes.id ?? "");
    else if (name === "altChunk") flow.add(this.context.inserted?.get(relations.target(attributes.id)) ?? []);
    else this.readAll(name === "AlternateContent" ? preferredOf(element) : element, flow, look);
  }

  private readAll(container: Element | undefined, flow: Flow, look: Look): void {
    for (const each of childrenOf(container)) this.read(each, flow, look);
  }

  private paragraph(paragraph: Element, flow: Flow): void {
    const properties = child(paragraph, "pPr");
    const style = this.context.styles(settingOf(properties, "pStyle"));
    const role = roleOfOutline(properties) ?? style.role;
    this.readAll(paragraph, flow, role.kind === "heading" ? { ...style.look, bold: false } : style.look);
    // A paragraph whose own mark is deleted runs on into the next, and takes no number.
    if (child(properties, "rPr", "del") || child(properties, "rPr", "moveFrom")) return;
    const isHidden = lookOf(child(properties, "rPr")).hidden ?? style.look.hidden;
    const takesNumber = !isHidden || child(properties, "rPr", "specVanish");
    flow.endParagraph(withLabel(role, takesNumber ? this.context.lists.next(properties, style) : undefined));
  }

  private run(run: Element, flow: Flow, inherited: Look): void {
    const properties = child(run, "rPr");
    const style = settingOf(properties, "rStyle");
    const own: Look = { ...inherited, ...(style && this.context.styles(style).look), ...lookOf(properties) };
    const font = child(properties, "rFonts")?.attributes.ascii;
    const contents = childrenOf(run).flatMap((each) =>
      each.name === "AlternateContent" ? childrenOf(preferredOf(each)) : each,
    );
    for (const element of contents) {
      const { name, attributes } = element;
      const field = this.fields.at(-1);
      if (name === "fldChar") this.fieldMark(element, flow, own);
      if (name === "instrText" && field) field.code += textIn(element);
      const look: Look = Object.assign({}, own, ...this.fields.map((each) => each.look ?? { hidden: true }));
      if (look.hidden) continue;

      if (name === "t") flow.write(inFont(font, textIn(element).replaceAll("\n", " ")), look);
      else if (name === "sym")
        flow.write(
          inFont(attributes.font, String.fromCharCode(Number.parseInt(attributes.char ?? "", 16) || 32)),
          look,
        );
      else if (name === "ruby") this.readAll(element, flow, look);
      else if (name === "drawing" || name === "pict" || name === "object") this.drawing(element, flow, "");
      else if (name.endsWith("Reference")) {
        const hasOwnMark = ["1", "true"].includes(attributes.customMarkFollows ?? "");
        const mark = hasOwnMark ? textIn(child(run, "t")) : "";
        this.context.follow?.(element, flow, mark);
        if (mark) return;
      } else flow.write(SIGNS[name] ?? "", look);
    }
  }

  private fieldMark(mark: Element, flow: Flow, look: Look): void {
    const field = this.fields.at(-1);
    if (mark.attributes.fldCharType === "begin") {
      flow.write(formValue(child(mark, "ffData")), look);
      this.fields.push({ code: "" });
    } else if (mark.attributes.fldCharType === "end") this.fields.pop();
    else if (field) field.look = lookOfField(field.code);
  }

  /** Finds the text boxes, pictures and charts in a drawing. */
  private drawing(element: Element, flow: Flow, described: string): void {
    const { name, attributes } = element;
    const { relations, graphics } = this.context;
    const facts = (child(element, "docPr") ?? child(element, "nvPicPr", "cNvPr"))?.attributes;
    const description = facts?.descr || facts?.title || attributes.alt || described;
    if (facts?.hidden === "1") return;
    if (name === "txbxContent") flow.attach(new Story(this.context).blocksIn(element));
    else if (name === "blip" || name === "imagedata")
      flow.picture(relations.target(attributes.embed ?? attributes.id), description);
    else if (name === "textpath") flow.write(attributes.string ?? "");
    else {
      if (name === "graphicData") flow.attach(graphics(element));
      for (const each of childrenOf(name === "AlternateContent" ? preferredOf(element) : element))
        this.drawing(each, flow, description);
    }
  }
}
