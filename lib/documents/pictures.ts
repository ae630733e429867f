import { LRUCache } from "lru-cache";
import { type Actor, asActor } from "@/lib/db/client";
import { FootnoteError, isFootnoteError, notFound } from "@/lib/errors";
import { singleton } from "@/lib/singleton";
import { type Document, getDocument } from "./documents";
import { readPieces } from "./files";
import type { Placement } from "./layout/layout";
import type { Box } from "./layout/lines";
import { returnReader, takeReader } from "./reading/pool";
import { type ReaderProcess, Stalled } from "./reading/reader-process";

/** Parts of documents as JPEG pictures: for a model that sees, and for the answer that shows them. */

/** Providers scale a larger one down. */
const LONG_SIDE = 1_400;
/** Rules and page furniture stay below this share of a page. */
const FIGURE_INK = 0.008;

/** An answer's picture is asked for again at once, by the page that shows it. */
const recent = (): LRUCache<string, Buffer> =>
  singleton(
    "drawn parts",
    () =>
      new LRUCache({
        maxSize: 16 * 2 ** 20,
        sizeCalculation: ({ length }) => length,
        ttl: 120_000,
        ttlAutopurge: true,
      }),
  );
/** By person: the drawing that their next must wait for, so that nobody starts many readers. */
const latest = (): Map<string, Promise<unknown>> => singleton("drawings", () => new Map());

/** Undefined if the file cannot be opened, as a protected one cannot once it has been read. */
function withOpen<Result>(
  actor: Actor,
  { id, name, format }: Document,
  work: (reader: ReaderProcess) => Promise<Result>,
): Promise<Result | undefined> {
  const { profileId } = actor;
  const run = async (): Promise<Result | undefined> => {
    const reader = takeReader(profileId);
    try {
      const opened = await reader.open(readPieces(actor, id), { name, format: format ?? undefined });
      return "pages" in opened ? await work(reader) : undefined;
    } catch (error) {
      if (error instanceof Stalled || isFootnoteError(error)) return undefined;
      throw error;
    } finally {
      returnReader(profileId, reader);
    }
  };
  const mine = (latest().get(profileId) ?? Promise.resolve()).then(run, run);
  latest().set(profileId, mine);
  return mine.finally(() => latest().get(profileId) === mine && latest().delete(profileId));
}

/** Of a document that the actor has just read. Undefined if the part cannot be drawn. */
export async function drawPart(actor: Actor, document: Document, page: number): Promise<Buffer | undefined> {
  const key = `${document.id} ${page}`;
  const picture = recent().get(key) ?? (await withOpen(actor, document, (reader) => reader.draw(page, LONG_SIDE)));
  if (picture) recent().set(key, picture);
  return picture;
}

export async function getPicture(actor: Actor, id: string, page: number): Promise<Buffer> {
  const document = await getDocument(actor, id);
  if (!Number.isInteger(page) || page < 1 || page > (document.pages ?? 0)) throw notFound("page");
  const picture = await drawPart(actor, document, page);
  if (!picture)
    throw new FootnoteError("conflict", "This part of the document has no picture, or its file is protected.");
  return picture;
}

/** The first few of these parts that show something besides their text. */
export async function partsWithFigures(
  actor: Actor,
  document: Document,
  pages: number[],
  most: number,
): Promise<number[]> {
  const rows = await asActor(
    actor,
    (tx) => tx<{ page: number; placements: Placement[] }[]>`
      select page, placements from document_pages where document_id = ${document.id} and page = any(${pages}::int[])`,
  );
  const found: number[] = [];
  await withOpen(actor, document, async (reader) => {
    for (const page of pages) {
      const text = rows.find((row) => row.page === page)?.placements.map(([, , ...box]): Box => box) ?? [];
      if ((await reader.measureInk(page, text)) >= FIGURE_INK && found.push(page) >= most) break;
    }
  });
  return found;
}
