/** As much of the Postgres wire protocol as the bridge needs: where messages end, and the greeting. */

const MAX_MESSAGE_BYTES = 64 * 1024 * 1024;

/** The `application_name` of a client that nobody is waiting for. */
export const BACKGROUND_CLIENT = "footnote worker";

export function message(type: string, body: Buffer | string = ""): Buffer {
  const head = Buffer.from(`${type}\0\0\0\0`);
  head.writeInt32BE(Buffer.byteLength(body) + 4, 1);
  return Buffer.concat([head, Buffer.from(body)]);
}

export function typeOf(frame: Buffer): string {
  return String.fromCharCode(frame[0] ?? 0);
}

/** ReadyForQuery, outside any transaction. */
export const READY_AND_IDLE: Buffer = message("Z", "I");

export function greeting(serverVersion: string): Buffer {
  const parameters = {
    server_version: serverVersion,
    client_encoding: "UTF8",
    DateStyle: "ISO, MDY",
    TimeZone: "UTC",
    integer_datetimes: "on",
    standard_conforming_strings: "on",
  };
  return Buffer.concat([
    message("R", Buffer.alloc(4)),
    ...Object.entries(parameters).map(([name, value]) => message("S", `${name}\0${value}\0`)),
    message("K", Buffer.alloc(8)),
    READY_AND_IDLE,
  ]);
}

/** Cuts a client's bytes into whole messages, however they were split on the way. */
export class Framer {
  private chunks: Buffer[] = [];
  private size = 0;
  private needed = 5;

  /** Throws on a length that no real message has. */
  push(chunk: Buffer): Buffer[] {
    this.chunks.push(chunk);
    this.size += chunk.length;
    if (this.size < this.needed) return [];

    const frames: Buffer[] = [];
    let rest = Buffer.concat(this.chunks);
    this.needed = 5;
    while (rest.length >= 5) {
      // Messages that open a connection have no type byte, and so start with the zero of a small length.
      const length = rest[0] === 0 ? rest.readInt32BE(0) : rest.readInt32BE(1) + 1;
      if (length < (rest[0] === 0 ? 8 : 5) || length > MAX_MESSAGE_BYTES)
        throw new Error(`Impossible message length ${length}`);
      if (rest.length < length) {
        this.needed = length;
        break;
      }
      frames.push(rest.subarray(0, length));
      rest = rest.subarray(length);
    }
    this.chunks = [rest];
    this.size = rest.length;
    return frames;
  }
}
