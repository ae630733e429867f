import { Readable } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import type { Actor } from "@/lib/db/client";
import { PassageSplitter } from "@/lib/documents/passages";
import { refusal } from "@/lib/documents/readers/reader";
import { returnReader, takeReader } from "@/lib/documents/reading/pool";
import { type ReaderProcess, Stalled } from "@/lib/documents/reading/reader-process";
import { FootnoteError } from "@/lib/errors";
import { LIMITS, sizeOf } from "@/lib/limits";
import { singleton } from "@/lib/singleton";
import type { WebFile } from "./web-file";

/** Reads the beginning of a fetched file while a turn waits, in the reader's process, and stores nothing. */

export interface Reading {
  /** Of a web page. */
  title: string | undefined;
  passages: { text: string; section: string }[];
}

const MOST = { parts: 40, characters: 200_000 };
/** Each person has one reader at a time, and all together so many. */
const MOST_READERS = 4;
/** A page with a field for a password and no more text than this is a login form. */
const LOGIN_CHARACTERS = 600;
const PASSWORD_FIELD = /<input\s[^<>]{0,500}\btype\s?=\s?["']?password/i;

const readingFor = (): Set<string> => singleton("people with a reader", () => new Set());

export const lengthOf = ({ passages }: Reading): number => passages.reduce((sum, { text }) => sum + text.length, 0);

export async function bytesOf({ content }: WebFile): Promise<Buffer> {
  const pieces: Uint8Array[] = [];
  let size = 0;
  for await (const piece of content) {
    size += piece.length;
    if (size > LIMITS.webPageBytes)
      throw new FootnoteError("too_large", `It is larger than ${sizeOf(LIMITS.webPageBytes)}, the limit for a page.`);
    pieces.push(piece);
  }
  return Buffer.concat(pieces);
}

async function readWith(reader: ReaderProcess, { name, format, address }: WebFile, bytes: Buffer): Promise<Reading> {
  const opened = await reader.open(Readable.from([bytes]), { name, format, address });
  if (!("pages" in opened)) throw refusal("It is protected by a password.");
  const splitter = new PassageSplitter();
  const reading: Reading = { title: undefined, passages: [] };
  for (let page = 1; page <= Math.min(opened.pages, MOST.parts) && lengthOf(reading) < MOST.characters; page++) {
    const { layout, label } = await reader.page(page);
    if (page === 1 && format === "html") reading.title = label;
    reading.passages.push(...splitter.split({ ...layout, text: layout.text.slice(0, MOST.characters) }));
  }
  if (format === "html" && lengthOf(reading) < LOGIN_CHARACTERS && PASSWORD_FIELD.test(bytes.toString("latin1")))
    throw refusal("It is behind a login. Save it from your browser, and attach the file.");
  return reading;
}

export async function readNow(
  { profileId }: Actor,
  file: WebFile,
  bytes: Buffer,
  signal: AbortSignal,
): Promise<Reading> {
  const busy = readingFor();
  while (busy.has(profileId) || busy.size >= MOST_READERS) await sleep(20, undefined, { signal });
  signal.throwIfAborted();
  const reader = takeReader(profileId);
  const stop = (): void => reader.close();
  busy.add(profileId);
  signal.addEventListener("abort", stop);
  try {
    return await readWith(reader, file, bytes);
  } catch (error) {
    signal.throwIfAborted();
    throw error instanceof Stalled ? refusal("Reading it ran out of time.") : error;
  } finally {
    signal.removeEventListener("abort", stop);
    busy.delete(profileId);
    if (!signal.aborted) returnReader(profileId, reader);
  }
}
