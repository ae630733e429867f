import { singleton } from "./singleton";

type Level = "info" | "warn" | "error";

/** Names, ids and numbers, and never what a person wrote. The server's log leaves out what an `error` quotes. */
type Fields = { error?: unknown } & Record<string, unknown>;

/** A server's processes put a JSON log here. Commands have none. */
export function logSink(): { write?: (level: Level, message: string, fields: Fields) => void } {
  return singleton("log", () => ({}));
}

export function log(level: Level, message: string, fields: Fields = {}): void {
  logSink().write?.(level, message, fields);
}
