import type { Fragment } from "postgres";
import { type Actor, asActor, type Transaction } from "@/lib/db/client";
import { inBatches } from "@/lib/lifecycle/import/batches";
import { type Linked, parentsFirst } from "@/lib/lifecycle/import/tree";
import { columnsOf, type Table } from "./format";

/** A profile's tables as JSON lines. They are read in small transactions, so a slow download holds nobody up. */

const THREADS_PER_READ = 50;
const PAGES_PER_READ = 20;
const EXPENSES_PER_READ = 1_000;

/** Postgres writes the JSON, which keeps times to the microsecond. `from` continues "select … from". */
async function lines(actor: Actor, table: Table, from: (tx: Transaction) => Fragment): Promise<string> {
  const rows = await asActor(actor, async (tx) => {
    await tx`select set_config('timezone', 'UTC', true)`;
    return tx<{ line: string }[]>`
      select row_to_json(listed)::text as line from (select ${tx(columnsOf(table))} from ${from(tx)}) listed`;
  });
  return rows.map(({ line }) => `${line}\n`).join("");
}

const inOrderOf = (tx: Transaction, rows: { id: string }[]): Fragment =>
  tx`join unnest(${rows.map(({ id }) => id)}::uuid[]) with ordinality as wanted (id, place) using (id) order by place`;

const OF_THREADS = {
  threads: (tx, ids) => tx`threads where id = ${ids} order by created_at`,
  summaries: (tx, ids) => tx`
    summaries s, lateral (select count(*) as forgotten_messages from messages where thread_id = s.thread_id and forgotten) f
    where thread_id = ${ids}`,
  web_results: (tx, ids) => tx`web_results where thread_id = ${ids}`,
  thread_documents: (tx, ids) => tx`thread_documents where thread_id = ${ids}`,
  sources: (tx, ids) => tx`sources where message_id in (select id from messages where thread_id = ${ids})`,
} satisfies Partial<Record<Table, (tx: Transaction, ids: Fragment) => Fragment>>;

export const THREAD_TABLES = Object.keys(OF_THREADS) as (keyof typeof OF_THREADS)[];

export async function* threadLines(
  actor: Actor,
  table: keyof typeof OF_THREADS,
  threadIds: string[],
): AsyncGenerator<string> {
  for await (const ids of inBatches(threadIds, () => 0, THREADS_PER_READ))
    yield await lines(actor, table, (tx) => OF_THREADS[table](tx, tx`any(${ids}::uuid[])`));
}

/** Thread by thread, and each after its parent. */
export async function* messageLines(actor: Actor, threadIds: string[]): AsyncGenerator<string> {
  for await (const ids of inBatches(threadIds, () => 0, THREADS_PER_READ)) {
    const tree = await asActor(
      actor,
      (tx) => tx<(Linked & { size: number })[]>`
      select id, parent_id, octet_length(text) as size from messages where thread_id = any(${ids}::uuid[]) order by thread_id, created_at`,
    );
    for await (const batch of inBatches(parentsFirst(tree), ({ size }) => size))
      yield await lines(actor, "messages", (tx) => tx`messages ${inOrderOf(tx, batch)}`);
  }
}

/** Each after the one that superseded it, and those that wait for review last. */
export async function* memoryLines(actor: Actor): AsyncGenerator<string> {
  const all = await asActor(
    actor,
    (tx) => tx<Linked[]>`
    select id, superseded_by as parent_id from memories where space_id = actor() order by status = 'review', created_at`,
  );
  const withSources = (tx: Transaction): Fragment => tx`(
    select *, (
      select coalesce(jsonb_agg(jsonb_build_object('message_id', message_id, 'withdrawn', forgotten or off_record)), '[]')
      from memory_sources join messages on id = message_id where memory_id = m.id) as sources
    from memories m) memories`;
  for await (const batch of inBatches(parentsFirst(all), () => 0))
    yield await lines(actor, "memories", (tx) => tx`${withSources(tx)} ${inOrderOf(tx, batch)}`);
}

const parsed = <Row>(text: string): Row[] =>
  text.split("\n").flatMap((line): Row[] => (line ? [JSON.parse(line)] : []));

/** Amounts are written as text, which no reader of JSON rounds. */
export async function* expenseLines(actor: Actor): AsyncGenerator<string> {
  for (let after: number | undefined = 0; after !== undefined; ) {
    const from: number = after;
    const text: string = await lines(
      actor,
      "expenses",
      (tx) => tx`(
        select id, number, date, amount::text, currency, category, description, created_at from expenses) e
        where number > ${from} order by number limit ${EXPENSES_PER_READ}`,
    );
    yield text;
    after = parsed<{ number: number }>(text).at(-1)?.number;
  }
}

/** Those that are stored whole. */
export async function readToolFiles(
  actor: Actor,
  threadIds: string[],
): Promise<{ text: string; files: Omit<Listed, "pages">[] }> {
  const text = await lines(
    actor,
    "tool_files",
    (tx) => tx`tool_files f where thread_id = any(${threadIds}::uuid[])
      and bytes = (select coalesce(sum(octet_length(p.bytes)), 0) from tool_file_pieces p where file_id = f.id)`,
  );
  return { text, files: parsed(text) };
}

export interface Listed {
  id: string;
  bytes: number;
  pages: number | null;
}

/** The documents are read first and at once, so that each row describes the files that follow it. */
export async function readDocuments(actor: Actor): Promise<{ text: string; documents: Listed[] }> {
  const text = await lines(
    actor,
    "documents",
    (tx) =>
      tx`documents where space_id = actor() and not temporary and status not in ('uploading', 'failed') order by created_at`,
  );
  return { text, documents: parsed(text) };
}

export async function* pageLines(actor: Actor, table: Table, { id, pages }: Listed): AsyncGenerator<string> {
  for (let first = 1; first <= (pages ?? 0); first += PAGES_PER_READ) {
    yield await lines(
      actor,
      table,
      (tx) =>
        tx`${tx(table)} where document_id = ${id} and page >= ${first} and page < ${first + PAGES_PER_READ} order by page`,
    );
  }
}
