const LIST_MARKER = /^\s*(\d+[.)]|[-*+])\s+/;
/** A chorus, or the empty rows of a table, must not count as a loop. */
const LOOP = { rounds: 4, leastLines: 10, longestCycle: 20, leastLetters: 20 };

/**
 * Notices a reply that goes round and round the same lines, as a small model's can until its cap. A penalty on repeats
 * does not serve: the model goes on with the list, and invents its items.
 */
export class LoopDetector {
  private readonly lines: string[] = [];
  private unfinished = "";

  /** Takes the next piece of the reply, and says whether it is now in a loop. */
  push(text: string): boolean {
    const [first = "", ...others] = text.split("\n");
    const ended = [this.unfinished + first, ...others];
    this.unfinished = ended.pop() ?? "";
    for (const line of ended) if (line.trim()) this.lines.push(line.replace(LIST_MARKER, ""));
    return ended.length > 0 && Array.from({ length: LOOP.longestCycle }).some((_, index) => this.repeats(index + 1));
  }

  private repeats(cycle: number): boolean {
    const length = Math.max(LOOP.leastLines, cycle * LOOP.rounds);
    const last = this.lines.slice(-length);
    return (
      last.length === length &&
      last.every((line, index) => line === last[index % cycle]) &&
      [...new Set(last)].join("").replace(/\P{L}/gu, "").length >= LOOP.leastLetters
    );
  }
}
