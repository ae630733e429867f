import { fileOf, type Reader, refusal } from "@/lib/documents/readers/reader";
import { inParts } from "@/lib/documents/readers/running-text";
import { type Drafted, marginsOf, type ParagraphRole, withLabel } from "../flow";
import { bulletOf } from "../numerals";
import { Destinations } from "./destinations";
import { format, type Group, roleOfOutline } from "./group";
import { Story } from "./story";
import { type Token, tokensOf } from "./tokens";

const SIGNS = new Map(
  Object.entries({
    tab: "\t",
    line: "\n",
    page: "\n",
    column: "\n",
    emdash: "—",
    endash: "–",
    emspace: " ",
    enspace: " ",
    qmspace: " ",
    bullet: "•",
    lquote: "‘",
    rquote: "’",
    ldblquote: "“",
    rdblquote: "”",
    zwj: "\u200d",
    zwnj: "\u200c",
    "~": "\u00a0",
    _: "-",
  }),
);
const DEEPEST = 1_000;

/** Follows the tokens of one document. */
class Interpreter {
  private readonly destinations = new Destinations();
  private readonly outer: Group[] = [];
  private group: Group = { story: new Story(), look: {}, standIns: 1, paragraph: {} };
  /** Text waits here, since one character may be several bytes, each in a token of its own. */
  private bytes = "";
  private toSkip = 0;
  /** Set until the group's first word has been seen. */
  private start: "plain" | "optional" | undefined;
  /** How deep the tokens are in a group that is not read. */
  private unread = 0;

  read(source: string): Drafted[] {
    for (const token of tokensOf(source)) {
      if (this.unread) this.unread += token.type === "open" ? 1 : token.type === "close" ? -1 : 0;
      else if (token.type === "close" && this.outer.length === 1) return this.end();
      else this.take(token);
    }
    throw refusal("This RTF file is damaged: it ends too soon. Download or export it again.");
  }

  private end(): Drafted[] {
    this.flush();
    const { header, footer } = this.destinations.margins;
    return [...this.group.story.end(this.role()), ...marginsOf("Header", header), ...marginsOf("Footer", footer)];
  }

  private take(token: Token): void {
    const { start } = this;
    this.start = undefined;
    if (token.type === "bytes") {
      if (this.group.sink === null) return;
      const bytes = token.bytes.length > 1 ? token.bytes.replace(/[\r\n]/g, "") : token.bytes;
      this.bytes += bytes.slice(this.toSkip);
      this.toSkip = Math.max(0, this.toSkip - bytes.length);
      return;
    }
    this.flush();
    if (token.type !== "word") this.brace(token.type);
    else if (token.word === "*") this.start = start && "optional";
    else if (start && !this.destinations.enter(this.group, token.word, start === "optional")) {
      this.brace("close");
      this.unread = 1;
    } else if (this.toSkip && SIGNS.has(token.word)) this.toSkip--;
    else this.control(token.word, token.value);
  }

  private brace(type: "open" | "close"): void {
    this.toSkip = 0;
    if (type === "open") {
      if (this.outer.push(this.group) > DEEPEST) throw new Error("groups are nested too deep");
      this.group = { ...this.group, onEnd: undefined };
      this.start = "plain";
    } else {
      this.group.onEnd?.();
      this.group = this.outer.pop() ?? this.group;
    }
  }

  private control(word: string, value: number | undefined): void {
    const { group, destinations } = this;
    const { story, paragraph } = group;
    const nested = Math.max(2, paragraph.depth ?? 2);
    const sign = SIGNS.get(word);
    if (sign) this.write(sign);
    else if (word === "u") {
      this.write(destinations.fonts.character(value ?? 32, group.font));
      this.toSkip = group.standIns;
    } else if (word === "par" || word === "sect") {
      if (group.sink === undefined && !group.isDeleted) story.endParagraph(this.role(), paragraph.depth ?? 0);
    } else if (word === "cell" || word === "nestcell") story.endCell(this.role(), word === "cell" ? 1 : nested);
    else if (word === "row" || word === "nestrow") story.endRow(word === "row" ? 1 : nested);
    else if (word === "ftnalt") destinations.isEndnote = true;
    else {
      format(group, word, value);
      destinations.fonts.set(word, value ?? 0, group.within === "fonts");
      story.describeRow(word, value ?? 0, group.within === "nested row");
    }
  }

  private role(): ParagraphRole {
    const { story, paragraph } = this.group;
    const styled = roleOfOutline(this.group) ?? this.destinations.styles.get(paragraph.style);
    // A lone sign is a bullet, and so is the "o" that Word draws for one.
    const label = /^([^\p{L}\p{N}]|o)$/u.test(story.label) ? bulletOf(story.label) : story.label;
    return withLabel(styled?.kind === "code" ? {} : (styled ?? {}), { label, level: (paragraph.listLevel ?? 0) + 1 });
  }

  private flush(): void {
    if (!this.bytes) return;
    const { font, within } = this.group;
    this.write(within === "fonts" ? this.bytes : this.destinations.fonts.decode(this.bytes, font));
    this.bytes = "";
  }

  private write(text: string): void {
    const { sink, story, look, field, isDeleted } = this.group;
    if (sink !== undefined) sink?.(text);
    else if (!isDeleted) story.flow.write(text, field?.look ? { ...look, ...field.look } : look);
  }
}

export const readRtf: Reader = async (bytes) => fileOf(inParts(new Interpreter().read(bytes.toString("latin1"))));
