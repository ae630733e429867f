import type { Socket } from "node:net";
import type { PGlite } from "@electric-sql/pglite";
import { Turns } from "./turns";
import { BACKGROUND_CLIENT, Framer, greeting, message, READY_AND_IDLE, typeOf } from "./wire";

const PROTOCOL_MAJOR_VERSION = 3;
const CANCEL_REQUEST = 80877102;
/** A client that keeps the database this long without a word is cut off, so that it cannot stall all the others. */
const SILENCE_LIMIT_MS = 30_000;

interface Request {
  bytes: Buffer;
  asksForReady: boolean;
  isBackground: boolean;
}

/**
 * Serves PGlite's single backend to many connections, as a transaction pooler would: a client has the database
 * from its first message until Postgres reports that it is idle.
 */
export class Bridge {
  private readonly turns = new Turns();

  constructor(
    private readonly engine: PGlite,
    private readonly serverVersion: string,
  ) {}

  /** Runs `work` between clients' transactions. */
  async exclusively<Result>(work: (engine: PGlite) => Promise<Result>): Promise<Result> {
    const release = await this.turns.take();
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
      for await (const { bytes, asksForReady, isBackground } of this.requests(socket)) {
        release ??= await (isBackground ? this.turns.takeInBackground() : this.turns.takeForPerson());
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
  private async *requests(socket: Socket): AsyncGenerator<Request> {
    const framer = new Framer();
    let pending: Buffer[] = [];
    let isBackground = false;
    for await (const chunk of socket) {
      for (const frame of framer.push(chunk)) {
        const type = typeOf(frame);
        if (type === "X" || (type === "\0" && frame.readInt32BE(4) === CANCEL_REQUEST)) return;
        if (type === "\0") {
          isBackground = frame.includes(`application_name\0${BACKGROUND_CLIENT}\0`);
          // Anything but a start-up message is a request for encryption, which "N" declines.
          socket.write(frame.readInt16BE(4) === PROTOCOL_MAJOR_VERSION ? greeting(this.serverVersion) : "N");
          continue;
        }
        pending.push(frame);
        if (type === "S" || type === "Q" || type === "H") {
          yield { bytes: Buffer.concat(pending), asksForReady: type !== "H", isBackground };
          pending = [];
        }
      }
    }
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
