import { type Block, parseBlocks } from "@/lib/language/markdown";
import type { Turn } from "@/lib/runs/views";
import { applyEdits, citationsIn, citedIn } from "@/lib/turn/evidence/citations";
import { footnoteLine } from "@/lib/turn/evidence/source-labels";
import { keyOf, type Source } from "@/lib/turn/evidence/sources";
import { wordingOf } from "@/lib/turn/verify/verdicts";

/** A bracket waits until so much text has followed it, or its line has ended: only that shows whether it is a citation. */
const UNDECIDED = /[[<【［][^\n]{0,40}$/;

/** Prepares a streaming answer for a terminal, where nothing can be taken back: its footnotes count from 1 as they come. */
export class AnswerPrinter {
  /** In the order of the streamed numbers. */
  sources: Source[] = [];
  private text = "";
  private passed = 0;
  private blocks: Block[] = [];
  /** In the order of the printed numbers. */
  private readonly footnotes: Source[] = [];
  private readonly printed: { at: number; source: Source }[] = [];

  /** Returns what can be printed now. */
  push(delta: string): string {
    this.text += delta;
    const pending = this.text.slice(this.passed);
    return this.release(this.passed + (UNDECIDED.exec(pending)?.index ?? pending.length));
  }

  flush(): string {
    return this.release(this.text.length);
  }

  retract(length: number): void {
    this.text = this.text.slice(0, length);
    this.passed = Math.min(this.passed, length);
  }

  /** The footnotes that were printed and those that the check added, then the sentences whose citations it changed. */
  closingLines(turn: Turn): string[] {
    const cited = citedIn(turn).flatMap((number) => turn.sources[number - 1] ?? []);
    const wasPrinted = this.footnotes.length > 0;
    const numbers = (sources: Source[]): string =>
      [...new Set(sources.map((source) => `[${this.numberOf(source)}]`))].join("");
    numbers(cited);
    const changes = (wasPrinted ? (turn.sentences ?? []) : []).flatMap((sentence) => {
      const words = wordingOf(sentence, turn.text, turn.sources.length);
      const own = citedIn({ ...turn, text: turn.text.slice(sentence.start, sentence.end) }).flatMap(
        (number) => turn.sources[number - 1] ?? [],
      );
      const start = this.text.indexOf(turn.text.slice(sentence.start, sentence.end).split(/ ?[[【]/)[0] ?? "");
      const streamed = this.printed.filter(({ at }) => at >= start && at <= start + sentence.end - sentence.start);
      const isCorrected =
        start >= 0 &&
        streamed.length > 0 &&
        !streamed.some(({ source }) => own.some((each) => keyOf(each) === keyOf(source)));
      return isCorrected && own.length ? `The source of “${words}” is ${numbers(own)}.` : [];
    });
    return [...this.footnotes.map((source, at) => footnoteLine(at + 1, source)), ...changes];
  }

  private numberOf(source: Source): number {
    return this.footnotes.findIndex((each) => keyOf(each) === keyOf(source)) + 1 || this.footnotes.push(source);
  }

  private release(wanted: number): string {
    const from = this.passed;
    const hasBracket = /[[<【［]/.test(this.text.slice(from, wanted));
    if (hasBracket) this.blocks = parseBlocks(this.text, this.blocks);
    const all = hasBracket ? citationsIn(this.text, this.sources.length, this.blocks) : [];
    const citations = all.filter(({ start }) => start >= from && start < wanted);
    this.passed = Math.max(wanted, citations.at(-1)?.end ?? 0);
    const edits = citations.map(({ start, end, numbers }) => {
      const sources = numbers.flatMap((number) => this.sources[number - 1] ?? []);
      this.printed.push(...sources.map((source) => ({ at: start, source })));
      return {
        start: start - from,
        end: end - from,
        text: sources.map((source) => `[${this.numberOf(source)}]`).join(""),
      };
    });
    return applyEdits(this.text.slice(from, this.passed), edits);
  }
}
