import { z } from "zod";
import { type Actor, asActor, type Transaction } from "@/lib/db/client";
import { parseInput, textSchema } from "@/lib/input";
import { languageOf } from "@/lib/language/detect";
import { patternOf, searchPatterns } from "./search-terms";
import { nameColumns, type Thread, type ThreadName } from "./threads";

export interface ListedThread extends ThreadName, Pick<Thread, "pinned" | "archived"> {
  updatedAt: Date;
  /** Its place in the list. A later place sorts lower as text, and `after` continues from one. */
  cursor: string;
  /** In a search, the message that has the words. */
  match?: { messageId: string; snippet: string };
  /** In a search, the words that were found in the title and the snippet, as they are written there. */
  marks?: string[];
}

const PLACE = /^([01])_(\d{4}-\d\d-\d\dT[\d:.]{15})_([\da-f-]{36})$/;
const flag = z.union([z.boolean(), z.stringbool()]);
export const threadListing = z.object({
  q: textSchema(200, 0).default(""),
  in: z.enum(["titles", "all"]).default("all"),
  archived: flag.optional(),
  after: z
    .string()
    .transform((cursor) => PLACE.exec(cursor)?.slice(1))
    .pipe(
      z.tuple([z.stringbool(), z.iso.datetime({ local: true }).regex(/^[^0]/), z.guid()], "must be a thread's cursor"),
    )
    .optional(),
  limit: z.coerce.number().int().min(1).max(5_000).default(500),
});
type Listing = z.output<typeof threadListing>;

/** A search reads this many threads in a transaction, so that the embedded database can serve others in between. */
const THREADS_PER_STEP = 250;
const SNIPPET = { before: 40, length: 200 };

const RECENT_MESSAGES = 50;

const hasAll = (tx: Transaction, column: string, patterns: string[]) =>
  tx`${tx(column)} ~ all (array(select jsonb_array_elements_text(${tx.json(patterns)})))`;

/** A word or two do not show their language, so they are stemmed in those that the person has lately written too. */
async function languagesFor(tx: Transaction, query: string): Promise<string[]> {
  const recent = await tx<{ text: string }[]>`
    select left(text, 200) as text from messages where profile_id = actor() and role = 'user'
    order by updated_at desc limit ${RECENT_MESSAGES}`;
  return [...new Set([query, ...recent.map(({ text }) => text)].map((text) => languageOf(text)))];
}

function readPage(tx: Transaction, { archived, after, limit }: Listing, titleWords: string[] = []) {
  return tx<ListedThread[]>`
    select ${nameColumns(tx)}, pinned, archived, updated_at,
      concat_ws('_', pinned::int, to_char(updated_at at time zone 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS.US'), id) as cursor
    from threads where deleted_at is null and not temporary
      ${archived === undefined ? tx`` : tx`and archived = ${archived}`}
      ${after ? tx`and (pinned, updated_at, id) < (${after[0]}, ${after[1]}::text::timestamp at time zone 'UTC', ${after[2]}::uuid)` : tx``}
      ${titleWords.length ? tx`and ${hasAll(tx, "title", titleWords)}` : tx``}
    order by pinned desc, updated_at desc, id desc limit ${limit}`;
}

/** Cut at words, and without the marks of Markdown and citations. */
function tidy(excerpt: string, cutBefore: boolean, cutAfter: boolean): string {
  const start = cutBefore ? excerpt.replace(/^\S{0,20}\s(?:\[\d{1,3}\][.,]? ?)*/, "") : excerpt;
  const whole = cutAfter ? start.replace(/\s\S{0,20}$/, "") : start;
  const plain = whole.replace(/ ?\[\d{1,3}\]|\*\*|```|^[#>]+ /gm, "").replace(/\s+/g, " ");
  return `${cutBefore ? "…" : ""}${plain.trim()}${cutAfter ? "…" : ""}`;
}

/** Of each thread, the latest message with the words: side by side if there is one, and otherwise anywhere in it. */
async function readMatches(tx: Transaction, ids: string[], q: string, words: string[]) {
  const whole = patternOf(q);
  const rows = await tx<{ threadId: string; id: string; start: number; excerpt: string; more: boolean }[]>`
    select thread_id, id, start, substr(text, start, ${SNIPPET.length}::int) as excerpt, length(text) >= start + ${SNIPPET.length} as more
    from (
      select distinct on (thread_id) thread_id, id, text from messages
      where thread_id = any(${ids}::uuid[]) and ${hasAll(tx, "text", words)}
      order by thread_id, text ~ ${whole} desc, created_at desc) found,
    lateral (select greatest(1, coalesce(nullif(regexp_instr(text, ${whole}), 0), regexp_instr(text, ${words[0] ?? ""})) - ${SNIPPET.before}::int) as start) place`;
  return new Map(
    rows.map(({ threadId, id, start, excerpt, more }) => [
      threadId,
      { messageId: id, snippet: tidy(excerpt, start > 1, more) },
    ]),
  );
}

/**
 * Row-level security keeps Postgres from using a text index, and words must match in any script and by any part. So
 * this reads the threads in the list's order, and stops when it has enough or nobody is waiting.
 */
async function search(actor: Actor, request: Listing, signal?: AbortSignal): Promise<ListedThread[]> {
  const { words, titled } = await asActor(actor, async (tx) => {
    const words = searchPatterns(request.q, await languagesFor(tx, request.q));
    return { words, titled: await readPage(tx, request, words) };
  });
  const any = new RegExp(words.join("|"), "g");
  const withMarks = (thread: ListedThread): ListedThread => ({
    ...thread,
    marks: [...new Set(`${thread.title}\0${thread.match?.snippet ?? ""}`.match(any))].filter(Boolean),
  });
  if (request.in === "titles") return titled.map(withMarks);

  const titledIds = new Set(titled.map(({ id }) => id));
  const found: ListedThread[] = [];
  for (let { after } = request; found.length < request.limit && !signal?.aborted; ) {
    const step = { ...request, after, limit: THREADS_PER_STEP };
    const { threads, matches } = await asActor(actor, async (tx) => {
      const threads = await readPage(tx, step);
      const ids = threads.map(({ id }) => id);
      return { threads, matches: await readMatches(tx, ids, request.q, words) };
    });
    for (const thread of threads)
      if (matches.has(thread.id) || titledIds.has(thread.id)) found.push({ ...thread, match: matches.get(thread.id) });
    if (threads.length < THREADS_PER_STEP) break;
    after = threadListing.shape.after.parse(threads.at(-1)?.cursor);
  }
  return found.slice(0, request.limit).map(withMarks);
}

/** Pinned threads, then the most recently used. `q` looks in titles and messages, those in the archive too. */
export async function listThreads(actor: Actor, input: unknown = {}, signal?: AbortSignal): Promise<ListedThread[]> {
  const request = parseInput(threadListing, input);
  if (request.q) return search(actor, request, signal);
  return [...(await asActor(actor, (tx) => readPage(tx, { ...request, archived: request.archived ?? false })))];
}
