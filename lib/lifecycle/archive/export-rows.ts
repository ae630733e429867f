import type { Fragment } from "postgres";
import type { Transaction } from "@/lib/db/client";
import type { Format } from "@/lib/documents/formats";
import { pageRuns } from "@/lib/documents/page-runs";
import { FootnoteError } from "@/lib/errors";
import { inBatches } from "@/lib/lifecycle/import/batches";
import { type Linked, parentsFirst } from "@/lib/lifecycle/import/tree";
import { columnsOf, type Table } from "./format";

/** A profile's tables as JSON lines. */

const MESSAGES_PER_READ = 2_000;
const PAGES_PER_READ = 20;

/** Runs a read: in the transaction of the export's moment, or later in a small one, so that a slow download holds nobody up. */
export type Read = <Result>(work: (tx: Transaction) => Promise<Result>) => Promise<Result>;

/** Postgres writes the JSON, which keeps times to the microsecond. `from` continues "select … from". */
async function lines(tx: Transaction, table: Table, from: Fragment, expected?: number): Promise<string> {
  await tx`select set_config('timezone', 'UTC', true)`;
  const rows = await tx<{ line: string }[]>`
    select row_to_json(listed)::text as line from (select ${tx(columnsOf(table))} from ${from}) listed`;
  if (rows.length !== (expected ?? rows.length))
    throw new FootnoteError("conflict", "A thread was deleted while it was being exported. Export again.");
  return rows.map(({ line }) => `${line}\n`).join("");
}

const inOrderOf = (tx: Transaction, rows: { id: string }[]): Fragment =>
  tx`join unnest(${rows.map(({ id }) => id)}::uuid[]) with ordinality as wanted (id, place) using (id) order by place`;

const parsed = <Row>(text: string): Row[] =>
  text.split("\n").flatMap((line): Row[] => (line ? [JSON.parse(line)] : []));

const keptThreads = (tx: Transaction): Fragment =>
  tx`(select id from threads where deleted_at is null and not temporary)`;

/** Each after the one that superseded it, and those that wait for review last. */
async function memoryLines(tx: Transaction): Promise<string> {
  const all = await tx<Linked[]>`
    select id, superseded_by as parent_id from memories where space_id = actor() order by status = 'review', created_at`;
  const withSources = tx`(
    select *, (
      select coalesce(jsonb_agg(jsonb_build_object('message_id', message_id, 'withdrawn', forgotten or off_record)), '[]')
      from memory_sources join messages on id = message_id where memory_id = m.id) as sources
    from memories m) memories`;
  return lines(tx, "memories", tx`${withSources} ${inOrderOf(tx, parentsFirst(all))}`);
}

export interface Listed {
  id: string;
  bytes: number;
  pages: number | null;
}

export type ListedMessage = Linked & { size: number };

/** All that can change, and a list of all that cannot. */
export interface Snapshot {
  tables: Partial<Record<Table, string>>;
  /** Thread by thread, and each after its parent. */
  messages: ListedMessage[];
  webResultIds: string[];
  queryResultIds: string[];
  documents: (Listed & { format: Format | null })[];
  toolFiles: Listed[];
}

export async function readSnapshot(tx: Transaction): Promise<Snapshot> {
  const ofThreads = tx`thread_id in ${keptThreads(tx)}`;
  const tables = {
    threads: await lines(tx, "threads", tx`threads where id in ${keptThreads(tx)} order by created_at`),
    summaries: await lines(
      tx,
      "summaries",
      tx`summaries s, lateral (select count(*) as forgotten_messages from messages where thread_id = s.thread_id and forgotten) f where ${ofThreads}`,
    ),
    thread_documents: await lines(tx, "thread_documents", tx`thread_documents where ${ofThreads}`),
    memories: await memoryLines(tx),
    // Amounts are written as text, which no reader of JSON rounds.
    expenses: await lines(
      tx,
      "expenses",
      tx`(select id, number, date, amount::text, currency, category, description, created_at from expenses) e order by number`,
    ),
    tool_files: await lines(
      tx,
      "tool_files",
      tx`tool_files f where ${ofThreads} and bytes = (select coalesce(sum(octet_length(p.bytes)), 0) from tool_file_pieces p where file_id = f.id)`,
    ),
    // A file that ran out of time is read again where it arrives.
    documents: await lines(
      tx,
      "documents",
      tx`(select id, name, format, address, redirected_from, replace(status, 'failed', 'reading') as status, bytes, sha256, pages,
            -- Pages that lacked their OCR data wait to be read wherever the archive goes.
            case when ocr_problem is null then scanned_pages else unread_pages || scanned_pages end as scanned_pages,
            case when ocr_problem is null then unread_pages else '{}' end as unread_pages,
            case when status <> 'failed' then error end as error, created_at
          from documents where space_id = actor() and not temporary and status <> 'uploading' and bytes > 0) d order by created_at`,
    ),
  };
  const messages = await tx<ListedMessage[]>`
    select id, parent_id, octet_length(text) as size from messages where ${ofThreads} order by thread_id, created_at`;
  const results = await tx<{ id: string }[]>`select id from web_results where ${ofThreads}`;
  // What was computed from a shared document stays behind with it.
  const computed = await tx<{ id: string }[]>`
    select id from query_results where ${ofThreads} and document_ids <@ array(select id from documents where space_id = actor())`;
  return {
    tables,
    messages: parentsFirst(messages),
    webResultIds: results.map(({ id }) => id),
    queryResultIds: computed.map(({ id }) => id),
    documents: parsed(tables.documents),
    toolFiles: parsed(tables.tool_files),
  };
}

/** The tables that can be large. Only the rows of the snapshot are read. */
export function largeTables(
  read: Read,
  { messages, webResultIds, queryResultIds }: Snapshot,
): Partial<Record<Table, AsyncGenerator<string>>> {
  async function* inParts<Item>(
    batches: AsyncIterable<Item[]>,
    work: (tx: Transaction, batch: Item[]) => Promise<string>,
  ): AsyncGenerator<string> {
    for await (const batch of batches) yield await read((tx) => work(tx, batch));
  }
  return {
    messages: inParts(
      inBatches(messages, ({ size }) => size),
      (tx, batch) => lines(tx, "messages", tx`messages ${inOrderOf(tx, batch)}`, batch.length),
    ),
    sources: inParts(
      inBatches(messages, () => 0, MESSAGES_PER_READ),
      (tx, batch) => lines(tx, "sources", tx`sources where message_id = any(${batch.map(({ id }) => id)}::uuid[])`),
    ),
    query_results: inParts(
      inBatches(queryResultIds, () => 0),
      (tx, ids) => lines(tx, "query_results", tx`query_results where id = any(${ids}::uuid[])`),
    ),
    web_results: inParts(
      inBatches(webResultIds, () => 0),
      (tx, ids) => lines(tx, "web_results", tx`web_results where id = any(${ids}::uuid[])`),
    ),
  };
}

export async function* pageLines(read: Read, table: Table, { id, pages }: Listed): AsyncGenerator<string> {
  for (const [first, last] of pages ? await read((tx) => pageRuns(tx, id, PAGES_PER_READ)) : []) {
    const within = (tx: Transaction): Fragment =>
      tx`${tx(table)} where document_id = ${id} and page between ${first} and ${last} order by page`;
    yield await read((tx) => lines(tx, table, within(tx)));
  }
}
