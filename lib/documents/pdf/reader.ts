import { FootnoteError } from "@/lib/errors";
import { startProgram } from "@/lib/programs";
import type { OpenResult, PageResult, ReaderRequest } from "./protocol";

const HEAP_MEGABYTES = 768;
const STEP_LIMIT_MS = 60_000;

/** Parses one PDF in a child process with a memory limit and a time limit, so that a hostile file fails alone. */
export class PdfReader {
  private readonly child = startProgram("pdf-reader", {
    nodeFlags: [`--max-old-space-size=${HEAP_MEGABYTES}`],
    background: true,
  });
  private settle: { resolve(reply: unknown): void; reject(error: Error): void } | undefined;
  private failure: Error | undefined;

  constructor() {
    this.child.on("message", (reply) => this.settle?.resolve(reply));
    this.child.once("exit", () =>
      this.fail("This PDF needs more memory to read than is allowed. Print it to a new PDF, or split it."),
    );
  }

  async open(pieces: AsyncIterable<Uint8Array>, password: string | undefined): Promise<OpenResult> {
    for await (const bytes of pieces) await this.ask({ type: "piece", bytes });
    return this.ask({ type: "open", password });
  }

  read(page: number): Promise<PageResult> {
    return this.ask({ type: "page", page });
  }

  close(): void {
    this.child.kill("SIGKILL");
  }

  private fail(message: string): void {
    this.failure ??= new FootnoteError("invalid_request", message);
    this.settle?.reject(this.failure);
  }

  private ask<Reply>(request: ReaderRequest): Promise<Reply> {
    if (this.failure) return Promise.reject(this.failure);
    const { promise, resolve, reject } = Promise.withResolvers<Reply>();
    this.settle = { resolve, reject };
    const timer = setTimeout(
      () => this.fail("Reading this PDF stalled. Print it to a new PDF, and upload that."),
      STEP_LIMIT_MS,
    );
    this.child.send(request);
    return promise.finally(() => clearTimeout(timer));
  }
}
