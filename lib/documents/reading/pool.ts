import { singleton } from "@/lib/singleton";
import { ReaderProcess } from "./reader-process";

/** Starting a reader takes longer than reading a short file, so one is kept for a moment: only for the same person's next file. */

const IDLE_MS = 5_000;
/** Libraries do not give all of their memory back, and what one file left must not count against the next. */
const REUSED_UP_TO = { files: 50, bytes: 20 * 2 ** 20, pages: 200 };

const idle = (): Map<ReaderProcess, { profileId: string; timer: NodeJS.Timeout }> =>
  singleton("idle readers", () => new Map());

export function takeReader(profileId: string): ReaderProcess {
  for (const [reader, kept] of idle()) {
    if (kept.profileId !== profileId || reader.hasFailed) continue;
    clearTimeout(kept.timer);
    idle().delete(reader);
    return reader;
  }
  return new ReaderProcess();
}

export function returnReader(profileId: string, reader: ReaderProcess): void {
  const { files, bytes, pages } = reader.used;
  if (reader.hasFailed || files >= REUSED_UP_TO.files || bytes > REUSED_UP_TO.bytes || pages > REUSED_UP_TO.pages) {
    reader.close();
    return;
  }
  const close = (): void => {
    idle().delete(reader);
    reader.close();
  };
  idle().set(reader, { profileId, timer: setTimeout(close, IDLE_MS).unref() });
}
