import { LRUCache } from "lru-cache";
import { type Actor, asActor } from "@/lib/db/client";
import { notFound } from "@/lib/errors";
import { estimateTokens } from "@/lib/models/budget";
import { Bm25Index } from "@/lib/search/bm25";
import { tokenise } from "@/lib/search/tokenise";
import { singleton } from "@/lib/singleton";
import { clip } from "@/lib/text";
import { readLanguage } from "./language";
import { pageRuns } from "./page-runs";
import { withContext } from "./passages";

export interface OutlineEntry {
  id: string;
  documentId: string;
  page: number;
  /** The number printed on its page, where that differs. */
  label: string | null;
  section: string;
  tokens: number;
  /** It begins in the middle of a sentence, which the page before began. */
  runsOn: boolean;
}

/** A document's words at four grains. Pages and titles are keyed by `pageKey`. */
export interface DocumentIndex {
  language: string;
  passages: Bm25Index;
  /** The first words of each passage, which tend to name its subject. */
  openings: Bm25Index;
  pages: Bm25Index;
  titles: Bm25Index;
  /** Each passage's page, by key. */
  pageOf: Map<string, string>;
  /** Every passage in reading order, without its text. */
  outline: OutlineEntry[];
  /** The start of its text, where a title and an abstract stand. */
  beginning: string;
}

interface Wanted {
  id: string;
  revision: number;
}

const PAGES_PER_READ = 50;
const OPENING_CHARACTERS = 50;
const BEGINNING_CHARACTERS = 2_000;
/** A small letter first, after a page number or a running head at most. */
const RUNS_ON = /^(?:.{0,100}\n)?\p{Ll}/u;
const CACHED_TERMS = 10_000_000;

export const pageKey = (documentId: string, page: number): string => `${documentId} ${page}`;

async function build(actor: Actor, { id }: Wanted): Promise<DocumentIndex> {
  const language = await asActor(actor, (tx) => readLanguage(tx, id));
  // Tables and headings are too easily taken for another language, so an English document is English throughout.
  const grain = (): Bm25Index => new Bm25Index(tokenise, language === "en" ? language : undefined);
  const index: DocumentIndex = {
    language,
    passages: grain(),
    openings: grain(),
    pages: grain(),
    titles: grain(),
    pageOf: new Map(),
    outline: [],
    beginning: "",
  };
  for (const [first, last] of await asActor(actor, (tx) => pageRuns(tx, id, PAGES_PER_READ))) {
    const { pages, passages } = await asActor(actor, async (tx) => {
      const range = () => tx`document_id = ${id} and page between ${first} and ${last}`;
      return {
        pages: await tx<
          { page: number; label: string | null; title: string; text: string }[]
        >`select page, label, title, text from document_pages where ${range()} order by page`,
        passages: await tx<
          { id: string; page: number; section: string; text: string }[]
        >`select id, page, section, text from passages where ${range()} order by page, position`,
      };
    });
    const titles = new Map(pages.map(({ page, title }) => [page, title]));
    const labels = new Map(pages.map(({ page, label }) => [page, label]));
    for (const { text, ...passage } of passages) {
      index.pageOf.set(passage.id, pageKey(id, passage.page));
      const label = labels.get(passage.page) ?? null;
      const runsOn = index.outline.at(-1)?.page === passage.page - 1 && RUNS_ON.test(text);
      index.outline.push({ ...passage, documentId: id, label, tokens: estimateTokens(text), runsOn });
    }
    index.beginning ||= clip(
      pages
        .map(({ text }) => text)
        .join("\n")
        .trim(),
      BEGINNING_CHARACTERS,
    );
    const texts = passages.map((passage) => ({
      id: passage.id,
      text: withContext({ ...passage, title: titles.get(passage.page) ?? "" }),
    }));
    await index.passages.addAll(texts);
    await index.openings.addAll(texts.map(({ id, text }) => ({ id, text: clip(text, OPENING_CHARACTERS) })));
    await index.pages.addAll(pages.map(({ page, text }) => ({ id: pageKey(id, page), text })));
    await index.titles.addAll(pages.map(({ page, title }) => ({ id: pageKey(id, page), text: title })));
  }
  // If its reader has lost the document meanwhile, the index has gaps, and must not be kept for others.
  if (!(await asActor(actor, (tx) => tx`select from documents where id = ${id}`)).count) throw notFound("document");
  return index;
}

type Cache = LRUCache<string, DocumentIndex, { actor: Actor; document: Wanted }>;

const cache = (): Cache =>
  singleton(
    "document indexes",
    (): Cache =>
      new LRUCache({
        maxSize: CACHED_TERMS,
        sizeCalculation: ({ passages }) => Math.min(CACHED_TERMS, 2 * passages.totalLength + 1),
        ignoreFetchAbort: true,
        fetchMethod: (_key, _stale, { context }) => build(context.actor, context.document),
      }),
  );

/**
 * A searchable document's index, rebuilt from the database when it is not in memory or its revision has moved on. The
 * cache is shared by everyone: pass only a document that the actor has just read.
 */
export function lexicalIndex(actor: Actor, document: Wanted): Promise<DocumentIndex> {
  const key = `${document.id} ${document.revision}`;
  if (!cache().has(key)) dropIndex(document.id);
  return cache().forceFetch(key, { context: { actor, document } });
}

export function dropIndex(documentId: string): void {
  for (const key of [...cache().keys()]) if (key.startsWith(documentId)) cache().delete(key);
}
