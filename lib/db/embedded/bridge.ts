import type { Socket } from "node:net";
import { setImmediate } from "node:timers/promises";
import type { PGlite } from "@electric-sql/pglite";
import { Framer, greeting, message, READY_AND_IDLE, typeOf } from "./wire";

const PROTOCOL_MAJOR_VERSION = 3;
const CANCEL_REQUEST = 80877102;
/** A client that keeps the database this long without a word is cut off, so that it cannot stall all the others. */
const SILENCE_LIMIT_MS = 30_000;

/**
 * Serves PGlite's single backend to many connections, as a transaction pooler would: a client has the database
 * from its first message until Postgres reports that it is idle.
 */
export class Bridge {
  private line: Promise<void> = Promise.resolve();

  constructor(
    private readonly engine: PGlite,
    private readonly serverVersion: string,
  ) {}

  /** Runs `work` between clients' transactions. */
  async exclusively<Result>(work: (engine: PGlite) => Promise<Result>): Promise<Result> {
    const release = await this.acquire();
    try {
      return await work(this.engine);
    } finally {
      release();
    }
  }

  /** Serves one connection until it closes. Never throws. */
  async serve(socket: Socket): Promise<void> {
    let release: (() => void) | undefined;
    socket.on("timeout", () => socket.destroy()).on("error", () => {});
    try {
      for await (const { bytes, asksForReady } of this.requests(socket)) {
        release ??= await this.acquire();
        const reply = await this.execute(bytes);
        socket.write(reply);
        if (asksForReady && reply.subarray(-READY_AND_IDLE.length).equals(READY_AND_IDLE)) {
          release();
          release = undefined;
        }
        socket.setTimeout(release ? SILENCE_LIMIT_MS : 0);
      }
    } catch {
      // A broken connection or a malformed message ends this client alone.
    }
    socket.destroy();
    if (release) {
      // ROLLBACK ends an open transaction. After an error Postgres skips it, and all else, until a Sync.
      await this.execute(Buffer.concat([message("Q", "rollback\0"), message("S"), message("Q", "rollback\0")]));
      release();
    }
  }

  /** Answers the handshake, then groups messages up to each one at which the client expects a reply. */
  private async *requests(socket: Socket): AsyncGenerator<{ bytes: Buffer; asksForReady: boolean }> {
    const framer = new Framer();
    let pending: Buffer[] = [];
    for await (const chunk of socket) {
      for (const frame of framer.push(chunk)) {
        const type = typeOf(frame);
        if (type === "X" || (type === "\0" && frame.readInt32BE(4) === CANCEL_REQUEST)) return;
        if (type === "\0") {
          // Anything but a start-up message is a request for encryption, which "N" declines.
          socket.write(frame.readInt16BE(4) === PROTOCOL_MAJOR_VERSION ? greeting(this.serverVersion) : "N");
          continue;
        }
        pending.push(frame);
        if (type === "S" || type === "Q" || type === "H") {
          yield { bytes: Buffer.concat(pending), asksForReady: type !== "H" };
          pending = [];
        }
      }
    }
  }

  private async acquire(): Promise<() => void> {
    const ahead = this.line;
    const { promise, resolve } = Promise.withResolvers<void>();
    this.line = promise;
    await ahead;
    // The engine blocks the event loop, so let the other sockets be read and written between turns.
    await setImmediate();
    return resolve;
  }

  private async execute(bytes: Buffer): Promise<Buffer> {
    const parts: Buffer[] = [];
    // The streaming call is the only one that does not keep every reply in memory.
    await this.engine.execProtocolRawStream(bytes, {
      syncToFs: false,
      onRawData: (data) => parts.push(Buffer.from(data)),
    });
    return Buffer.concat(parts);
  }
}
