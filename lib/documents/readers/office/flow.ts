import type { Block } from "@/lib/documents/blocks";
import { PICTURE } from "@/lib/documents/places";
import { clip, oneLine } from "@/lib/text";
import { inOneLine, joined, type Look, type Span, wordsOf } from "./words";

/** A block, with the package's entries of the pictures that stand in it. It may have pictures and no text. */
export type Drafted = Block & { pictures?: string[] };

export interface ParagraphRole {
  kind?: "paragraph" | "heading" | "item" | "quote" | "code";
  level?: number;
  /** Its bullet or number, as that is shown. */
  label?: string;
}

const LONGEST_QUOTE = 80;
/** Contracts often give whole clauses the style of a heading, for its numbers. */
const LONGEST_HEADING = 200;

/** Gathers the blocks of a body, a cell, a note or a text box, paragraph by paragraph. */
export class Flow {
  readonly blocks: Drafted[] = [];
  private spans: Span[] = [];
  private pictures: string[] = [];
  private asides: Drafted[] = [];
  /** By a comment's id, the words that it is about so far. */
  private readonly commented = new Map<string, string>();

  write(text: string, look: Look = {}): void {
    if (!text || look.hidden) return;
    this.spans.push({ ...look, text });
    for (const [id, words] of this.commented) if (words.length <= LONGEST_QUOTE) this.commented.set(id, words + text);
  }

  picture(entry: string | undefined, description = ""): void {
    if (entry) this.pictures.push(entry);
    // Some programs describe a picture by its file's name.
    if (description.trim() && !/\.(png|jpe?g|gif|webp|bmp|tiff?|svg|[ew]mf)$/i.test(description))
      this.write(`${this.spans.length ? " " : ""}${PICTURE}: ${oneLine(description)}] `);
  }

  /** Blocks that hang on the open paragraph, such as a text box's. They follow it. */
  attach(blocks: Drafted[]): void {
    for (const block of blocks) this.asides.push(block);
  }

  /** Blocks that stand between paragraphs. */
  add(blocks: Drafted[]): void {
    this.endParagraph();
    for (const block of blocks) this.blocks.push(block);
  }

  /** A footnote or an endnote: its mark here, and its text after the paragraph. */
  note(noun: "Footnote" | "Endnote", mark: string, blocks: Block[]): void {
    this.write(` [${noun.toLowerCase()} ${mark}]`);
    this.attach(labelled("note", `${noun} ${mark}`, blocks));
  }

  beginCommented(id: string): void {
    this.commented.set(id, "");
  }

  /** The words since `beginCommented`. */
  endCommented(id: string): string {
    const words = this.commented.get(id) ?? "";
    this.commented.delete(id);
    return words;
  }

  endParagraph(role: ParagraphRole = {}): void {
    const { level, label } = role;
    let { kind = "paragraph" } = role;
    const spans = this.spans.splice(0);
    let words = kind === "code" ? { text: spans.reduce((all, { text }) => all + text, "").trimEnd() } : wordsOf(spans);
    if (kind === "heading" && words.text.length > LONGEST_HEADING) kind = label ? "item" : "paragraph";
    // Tabs mean cells to what reads the text later, so they stay only where they do set columns apart.
    if (kind === "heading") words.text = words.text.replace(/[\t\n]/g, " ");
    else if (kind !== "code" && words.text.split(/\t+/).length < 3) words.text = words.text.replaceAll("\t", " ");
    if (label && words.text) words = joined([{ text: label }, words], " ");
    // A table's first column often has nothing but its automatic number.
    else if (label && label !== "•") words = { text: label };

    const block: Drafted = { ...words, kind: !words.text ? "paragraph" : kind, ...(level && { level }) };
    if (this.pictures.length) block.pictures = this.pictures.splice(0);
    const last = this.blocks.at(-1);
    if (block.kind === "code" && last?.kind === "code") last.text += `\n${block.text}`;
    else if (block.text || block.pictures) this.blocks.push(block);
    for (const aside of this.asides.splice(0)) this.blocks.push(aside);
    for (const [id, words] of this.commented) if (words.length <= LONGEST_QUOTE) this.commented.set(id, `${words} `);
  }

  /** All of its blocks, with whatever was left open. */
  end(): Drafted[] {
    this.endParagraph();
    return this.blocks;
  }
}

/** Blocks as one, after a name that says what they are. Nothing, if they have no text. */
export function labelled(kind: Block["kind"], name: string, blocks: Block[]): Block[] {
  const words = inOneLine(blocks);
  return words.text ? [{ ...joined([{ text: `${name}:` }, words], " "), kind }] : [];
}

export function commentOf(author: string | undefined, blocks: Block[], about = ""): Block[] {
  const by = author?.trim() ? ` by ${oneLine(author)}` : "";
  const on = about.trim() ? ` on “${clip(oneLine(about), LONGEST_QUOTE)}”` : "";
  return labelled("comment", `Comment${by}${on}`, blocks);
}

/** What is printed at the top or the foot of the pages, each once. One that held only the page's number is left out. */
export function marginsOf(name: "Header" | "Footer", each: Block[][]): Block[] {
  const blocks = each.filter((own) => own.some(({ text }) => /[\p{L}\d]/u.test(text)));
  const byText = new Map(blocks.flatMap((own) => labelled("note", name, own)).map((block) => [block.text, block]));
  return [...byText.values()];
}

/** By the names that Word and LibreOffice give their own styles, in every language. */
export function roleOfStyle(name: string): ParagraphRole | undefined {
  const level = /^heading ([1-9])$/i.exec(name)?.[1];
  if (level || /^title$/i.test(name)) return { kind: "heading", level: Number(level ?? 1) };
  if (/^((intense )?quote|quotations|block text)$/i.test(name)) return { kind: "quote" };
  if (/^(html preformatted|preformatted text|source code)$/i.test(name)) return { kind: "code" };
  return undefined;
}

/** A style's role, with the number or bullet that a list gives the paragraph. A heading stays one. */
export function withLabel(role: ParagraphRole, item: { label: string; level: number } | undefined): ParagraphRole {
  if (!item?.label) return role;
  return role.kind === "heading" ? { ...role, label: item.label } : { kind: "item", ...item };
}
