import type { Block, Mark } from "@/lib/documents/blocks";

export type MarkedText = Pick<Block, "text" | "marks">;
export type Style = [style: Mark[2], address?: string];

/** With `between` between each two. */
export function joinMarked(pieces: MarkedText[], between: string): MarkedText {
  let at = 0;
  const marks = pieces.flatMap(({ text, marks = [] }) => {
    const shift = at;
    at += text.length + between.length;
    return marks.map(([start, end, ...style]): Mark => [start + shift, end + shift, ...style]);
  });
  return { text: pieces.map(({ text }) => text).join(between), ...(marks.length ? { marks } : {}) };
}

/** Gathers a block's text from its pieces. White space collapses as on a page, and none is left at either end. */
export class TextCollector {
  private text = "";
  private gap = "";
  private marks: Mark[] = [];
  private readonly open = new Map<Style, Mark>();

  /** Words with the same `Style` object, one after another, share a mark. */
  add(raw: string, styles: Style[]): void {
    const spaced = raw.replace(/[\0\u00AD\u200B\uFEFF]|\u034F/g, "").replace(/\s+/g, " ");
    const words = spaced.trim();
    if (spaced.startsWith(" ")) this.gap ||= " ";
    if (!words) return;
    if (this.text) this.text += this.gap;
    const start = this.text.length;
    this.text += words;
    this.gap = spaced.endsWith(" ") ? " " : "";
    for (const style of styles) {
      const mark: Mark = this.open.get(style) ?? [start, start, ...style];
      if (!this.open.has(style)) this.marks.push(mark);
      this.open.set(style, mark);
      mark[1] = this.text.length;
    }
  }

  /** False if the line is already broken, so that a second break can end the block. */
  breakLine(): boolean {
    const isFirst = this.gap !== "\n";
    this.gap = "\n";
    return isFirst;
  }

  take(): MarkedText {
    const { text, marks } = this;
    [this.text, this.gap, this.marks] = ["", "", []];
    if (this.open.size) this.open.clear();
    return marks.length ? { text, marks } : { text };
  }
}
