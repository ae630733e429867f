import { equationText } from "../equation";
import { lookOfField } from "../fields";
import { commentOf, type Drafted, type ParagraphRole, roleOfStyle } from "../flow";
import { numeral } from "../numerals";
import { type Element, textIn } from "../xml";
import { Fonts } from "./fonts";
import { type Group, roleOfOutline } from "./group";
import { Story } from "./story";

/** Groups that hold no text of the document's, or a second copy of some for older programs. */
const UNREAD = new Set(
  `colortbl info listtable listoverridetable revtbl filetbl nonshppict shprslt nonesttables mmathPict pn xe tc txe
  ftnsep ftnsepc ftncn aftnsep aftnsepc aftncn objdata`.split(/\s+/),
);
/** Groups that are looked into for their text boxes and descriptions. */
const DRAWINGS = new Set(["pict", "shpinst", "do", "picprop", "shppict", "upr"]);

/** RTF calls a group a destination if its first word sends its text somewhere of its own. This keeps what they gather. */
export class Destinations {
  readonly fonts = new Fonts();
  readonly styles = new Map<number | undefined, ParagraphRole | undefined>();
  readonly margins: Record<"header" | "footer", Drafted[][]> = { header: [], footer: [] };
  private readonly notes = { Footnote: 0, Endnote: 0 };
  /** What small groups have said for a later one: a comment's author and id, and the name of a shape's property. */
  private readonly said = new Map<string, string>();
  /** Set by `\ftnalt`, within the note. */
  isEndnote = false;

  /** Whether a group that begins with this word is read. One marked as optional is read only if it is known. */
  enter(group: Group, word: string, isOptional: boolean): boolean {
    const { flow } = group.story;
    const margin = /^(header|footer)[lrf]?$/.exec(word)?.[1] as "header" | "footer" | undefined;
    if (UNREAD.has(word)) return false;
    if (DRAWINGS.has(word)) group.sink = null;
    else if (word === "ud") group.sink = group.within || group.field ? null : undefined;
    else if (margin) this.story(group, (blocks) => this.margins[margin].push(blocks));
    else if (word === "shptxt" || word === "dptxbxtext") this.story(group, (blocks) => flow.attach(blocks));
    else if (word === "footnote") this.note(group);
    else if (word === "annotation")
      this.story(group, (blocks) =>
        flow.attach(commentOf(this.said.get("atnauthor"), blocks, flow.endCommented(this.said.get("atnref") ?? ""))),
      );
    else if (word === "atrfstart") this.gather(group, (id) => flow.beginCommented(id));
    else if (word === "atnauthor" || word === "atnref" || word === "sn")
      this.gather(group, (text) => this.said.set(word, text));
    else if (word === "sv" && this.said.get("sn") === "wzDescription")
      this.gather(group, (text) => flow.picture(undefined, text));
    else if (word === "listtext" || word === "pntext")
      this.gather(group, (label) => Object.assign(group.story, { label }));
    else if (word === "field") group.field = { code: "", look: group.field?.look };
    else if (word === "fldinst") this.gather(group, (code) => Object.assign(group.field ?? {}, { code }));
    else if (word === "fldrslt")
      group.field = { code: "", look: { ...group.field?.look, ...lookOfField(group.field?.code ?? "") } };
    else if (word === "fonttbl")
      Object.assign(group, { within: "fonts", sink: (text: string) => this.fonts.name(text) });
    else if (word === "stylesheet") Object.assign(group, { within: "styles", sink: null });
    else if (word === "nesttableprops") group.within = "nested row";
    else if (word === "mmath" || (group.equation && word.startsWith("m"))) this.equation(group, word.slice(1));
    else if (isOptional) return false;
    else if (group.within === "styles")
      this.gather(group, (name) =>
        this.styles.set(group.paragraph.style, roleOfStyle(name.replace(/[,;].*/, "")) ?? roleOfOutline(group)),
      );
    return true;
  }

  private gather(group: Group, use: (text: string) => void): void {
    let gathered = "";
    group.sink = (text) => {
      gathered += text;
    };
    group.onEnd = () => use(gathered.trim());
  }

  private story(group: Group, use: (blocks: Drafted[]) => void): void {
    const isShown = !group.isDeleted && !group.look.hidden;
    const story = new Story();
    Object.assign(group, { story, sink: undefined, look: {}, paragraph: {}, field: undefined });
    if (isShown) group.onEnd = () => use(story.end());
  }

  private note(group: Group): void {
    const { flow } = group.story;
    this.isEndnote = false;
    this.story(group, (blocks) => {
      const noun = this.isEndnote ? "Endnote" : "Footnote";
      flow.note(noun, numeral(++this.notes[noun], this.isEndnote ? "lowerRoman" : "decimal"), blocks);
    });
  }

  /** An equation's groups are named after the elements that it has in a Word file, with an "m" in front. */
  private equation(group: Group, name: string): void {
    const [outer, element]: [Element | undefined, Element] = [group.equation, { name, attributes: {}, children: [] }];
    outer?.children.push(element);
    group.equation = element;
    group.sink = (text) => element.children.push({ name: "t", attributes: {}, children: [text] });
    group.onEnd = () => {
      element.attributes.val = textIn(element);
      if (!outer && !group.isDeleted) group.story.flow.write(equationText(element));
    };
  }
}
