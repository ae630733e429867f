import { createInterface } from "node:readline";
import { progress, safe } from "./terminal";

/** Reads lines, whether they are typed or piped. */
export class Prompter {
  private readonly reader = createInterface({
    input: process.stdin,
    output: process.stdin.isTTY ? process.stderr : undefined,
  });
  private readonly lines: string[] = [];
  private ended = false;
  private wake?: () => void;

  constructor() {
    this.reader.on("line", (line) => {
      this.lines.push(line);
      this.wake?.();
    });
    this.reader.on("close", () => {
      this.ended = true;
      if (process.stdin.isTTY) process.stderr.write("\n");
      this.wake?.();
    });
    this.reader.on("SIGINT", () => (this.reader.line ? this.clearLine() : process.emit("SIGINT", "SIGINT")));
  }

  /** Undefined at the end of the input. */
  next(prompt: string): Promise<string | undefined> {
    return this.take(0, prompt);
  }

  /**
   * The answer to a question. On a terminal it must be typed after the question is shown. In a pipe, a line that does
   * not fit is no answer, and stays for whatever reads next.
   */
  async answer(prompt: string, fits = /./): Promise<string | undefined> {
    if (process.stdin.isTTY) return (await this.take(this.lines.length, prompt))?.trim();
    const line = await this.take(0, prompt);
    if (line === undefined || fits.test(line.trim())) return line?.trim();
    this.lines.unshift(line);
    return undefined;
  }

  private clearLine(): void {
    for (const name of ["e", "u"]) this.reader.write(null, { ctrl: true, name });
  }

  private async take(place: number, prompt: string): Promise<string | undefined> {
    progress();
    if (process.stdin.isTTY && !this.ended && this.lines.length <= place) {
      this.reader.setPrompt(safe(prompt));
      this.reader.prompt(true);
    }
    while (this.lines.length <= place && !this.ended)
      await new Promise<void>((resolve) => {
        this.wake = resolve;
      });
    return this.lines.splice(place, 1)[0];
  }
}
