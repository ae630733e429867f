import type { Box } from "@/lib/documents/layout/lines";
import { refusal, type Sound } from "@/lib/documents/readers/reader";
import { OUT_OF_MEMORY, startProgram } from "@/lib/programs";
import type {
  DetectedScript,
  Opening,
  OpenResult,
  PageResult,
  ReaderRequest,
  RecognisedPage,
  Recognition,
} from "./protocol";

const STEP_LIMIT_MS = 60_000;
const TICKS = 60;
/** What a scan, or a minute of sound, counts for in the memory that a reader has used. */
const PAGES_PER_SCAN = 10;

/** A step has run out of time. That may be the machine's fault, so it is no refusal. */
export class Stalled extends Error {}

/** Reads one file at a time in a child process with a memory limit and a time limit, so that a hostile file fails alone. */
export class ReaderProcess {
  private readonly child = startProgram("reader", {
    background: true,
  });
  private settle: { resolve(reply: unknown): void; reject(error: Error): void } | undefined;
  private failure: Error | undefined;
  readonly used = { files: 0, bytes: 0, pages: 0 };

  constructor(private readonly stepLimitMs = STEP_LIMIT_MS) {
    this.child.on("message", (reply: { refused?: string }) =>
      reply.refused ? this.settle?.reject(refusal(reply.refused)) : this.settle?.resolve(reply),
    );
    this.child.once("exit", (code, signal) => {
      // Only the file is ever blamed for these. After any other exit, such as a shutdown, the job is tried again.
      const exhausted =
        signal === OUT_OF_MEMORY || signal === "SIGABRT" || (code === 1 && process.platform === "win32");
      this.fail(
        exhausted
          ? refusal("This file needs more memory to read than is allowed. Save it anew, or split it.")
          : new Error("the reader was stopped"),
      );
    });
  }

  async open(pieces: AsyncIterable<Uint8Array>, opening: Opening): Promise<OpenResult> {
    if (this.used.files++) await this.ask({ type: "clear" });
    for await (const bytes of pieces) {
      this.used.bytes += bytes.length;
      await this.ask({ type: "piece", bytes });
    }
    return this.ask({ type: "open", ...opening });
  }

  /** A page's own text. */
  page(page: number): Promise<PageResult> {
    this.used.pages++;
    return this.ask({ type: "read", page });
  }

  recognise(recognition: Recognition): Promise<RecognisedPage> {
    this.used.pages += PAGES_PER_SCAN;
    return this.ask({ type: "recognise", ...recognition });
  }

  /** Of the part of a page's picture that is outside the `known` boxes. */
  async detectScript(page: number, known: Box[]): Promise<DetectedScript | undefined> {
    this.used.pages += PAGES_PER_SCAN;
    return (await this.ask<{ found?: DetectedScript }>({ type: "detect", page, known })).found;
  }

  /** Undefined if that part of the recording is damaged. */
  async listen(page: number): Promise<Sound | undefined> {
    this.used.pages += PAGES_PER_SCAN;
    return (await this.ask<{ sound?: Sound }>({ type: "listen", page })).sound;
  }

  /** A part as a JPEG picture, if it can be drawn. */
  async draw(page: number, longSide: number): Promise<Buffer | undefined> {
    this.used.pages += PAGES_PER_SCAN;
    const { jpeg } = await this.ask<{ jpeg?: Uint8Array }>({ type: "draw", page, longSide });
    return jpeg && Buffer.from(jpeg);
  }

  /** The share of a part's picture that has ink outside these boxes. */
  async measureInk(page: number, text: Box[]): Promise<number> {
    this.used.pages++;
    return (await this.ask<{ ink: number }>({ type: "measure", page, text })).ink;
  }

  get hasFailed(): boolean {
    return this.failure !== undefined;
  }

  close(): void {
    this.child.kill("SIGKILL");
  }

  private fail(error: Error): void {
    this.failure ??= error;
    this.settle?.reject(this.failure);
  }

  private ask<Reply>(request: ReaderRequest): Promise<Reply> {
    if (this.failure) return Promise.reject(this.failure);
    const { promise, resolve, reject } = Promise.withResolvers<Reply>();
    this.settle = { resolve, reject };
    // Ticks are counted, and not the clock, which runs on while the process is paused or the machine sleeps.
    let ticks = 0;
    const timer = setInterval(() => ++ticks >= TICKS && this.fail(new Stalled()), this.stepLimitMs / TICKS);
    this.child.send(request);
    return promise.finally(() => clearInterval(timer));
  }
}
