import type { Fragment } from "postgres";
import type { Transaction } from "@/lib/db/client";
import { type Fields, type Media, searchableText } from "@/lib/memory/kinds";
import { mediaColumn, type Shared, sharedColumn } from "@/lib/memory/memories";
import type { SENDERS } from "@/lib/senders";
import { isoIn, zoneOfOffset } from "@/lib/time-zones";
import type { WebResult } from "@/lib/tools/web-search/search";

/** Something that an answer is given. Checkpoints and answers hold only this, so deleting a row deletes its text. */
export interface Evidence {
  type: Source["type"];
  id: string;
  /** Of a pasted text: the stretch of its message, in UTF-16 units. */
  span?: Span;
  score: number;
  /** Where not all of it fits a prompt, the lowest numbers go in. Without one, it is among the first. */
  priority?: number;
}

export type Span = [start: number, end: number];

/** Tells the passages of one pasted text apart, which share their message's id. */
export const keyOf = ({ id, span }: Pick<Evidence, "id" | "span">): string => (span ? `${id} ${span[0]}` : id);

export type Source = { id: string; span?: Span; text: string; score: number; removed?: true } & (
  | {
      type: "document";
      documentId: string;
      name: string;
      page: number;
      label?: string | null;
      /** Where it is, in words, unless that is a page. Empty if the name says all. */
      place?: string | null;
      /** Of a copy from the web: where it was fetched from, and when. */
      address?: string;
      at?: string;
    }
  /** What a query over a sheet gave. `text` is its header and rows, with tabs between cells, and `note` says what it ran over. */
  | {
      type: "query";
      documentId: string;
      name: string;
      page: number;
      place: string;
      sql: string;
      note: string;
      address?: string;
      at?: string;
    }
  /** Its text is a passage of the page as it was `at` that time, or else the search provider's snippet. */
  | { type: "web"; url: string; title: string; at?: string; fromPage?: boolean }
  /** `until` is set on a memory that is no longer true. `origin` is the message that it came from. */
  | {
      type: "memory";
      spaceId?: string;
      shared?: Shared | null;
      media?: Media | null;
      /** When it was last said. */
      at?: string;
      until?: string | null;
      origin?: { threadId: string; messageId: string } | null;
    }
  | { type: "event"; source: keyof typeof SENDERS; title: string; url: string | null; at: string }
  | { type: "message"; threadId: string; at: string; role?: "user" | "assistant"; speaker?: string | null }
);

/** Something recalled that is in someone else's words. */
export const isOthers = (source: Source): boolean =>
  source.type === "event" || (source.type === "memory" && source.shared?.own === false);

/** Of a document, or of a pasted text. */
export const isPassage = ({ type, span }: Pick<Evidence, "type" | "span">): boolean =>
  type === "document" || span !== undefined;

/** A document's passage, or what was computed from one. */
export const isFromDocument = ({ type }: Pick<Evidence, "type">): boolean => type === "document" || type === "query";

const ROWS_PER_WRITE = 500;

const COLUMN = {
  document: "passage_id",
  query: "query_result_id",
  web: "web_result_id",
  memory: "memory_id",
  message: "recalled_id",
  event: "event_id",
} as const;

/** Stands in for a source that has since been deleted, so that the numbers of the others still hold. */
function removed(type: Source["type"]): Source {
  const blank = { id: "", text: "", score: 0, removed: true } as const;
  if (type === "document") return { ...blank, type, documentId: "", name: "", page: 0 };
  if (type === "query") return { ...blank, type, documentId: "", name: "", page: 0, place: "", sql: "", note: "" };
  if (type === "event") return { ...blank, type, source: "standard", title: "", url: null, at: "" };
  if (type === "web") return { ...blank, type, url: "", title: "" };
  return type === "message" ? { ...blank, type, threadId: "", at: "" } : { ...blank, type };
}

/** Prompts, labels and exports all take a source's day from the beginning of its time. */
function withLocalTimes(source: Source, timeZone: string | undefined): Source {
  const local = (time: string): string => isoIn(new Date(time), timeZone);
  return {
    ...source,
    ...(source.at && { at: local(source.at) }),
    ...(source.type === "memory" && source.until && { until: local(source.until) }),
  };
}

/** By `keyOf`. Planning costs more than reading, so the statement has a part only for the types that are wanted. */
async function readTexts(
  tx: Transaction,
  wanted: Pick<Evidence, "type" | "id" | "span">[],
): Promise<Map<string, Source>> {
  if (!wanted.length) return new Map();
  const ids = tx`any(${wanted.map(({ id }) => id)}::uuid[])`;
  const pasted = [...new Set(wanted.flatMap(({ id, span }) => (span ? id : [])))];
  const parts: Record<Evidence["type"], Fragment> = {
    document: tx`
      select (jsonb_build_object('type', 'document', 'id', p.id, 'text', p.text, 'documentId', d.id, 'name', name, 'page', page, 'label', label, 'place', place)
        || case when address is null then '{}' else jsonb_build_object('address', address, 'at', d.created_at) end)::json as source
      from passages p join document_pages using (document_id, page) join documents d on d.id = p.document_id where p.id = ${ids}`,
    query: tx`
      select (jsonb_build_object('type', 'query', 'id', id, 'text', text, 'documentId', document_ids[1], 'page', page, 'place', place, 'sql', sql, 'note', note,
        'name', (select string_agg(name, ' and ' order by array_position(document_ids, d.id)) from documents d where d.id = any(document_ids)))
        || coalesce((select jsonb_build_object('address', address, 'at', d.created_at) from documents d where d.id = document_ids[1] and address is not null), '{}'))::json as source
      from query_results where id = ${ids}`,
    web: tx`
      select jsonb_strip_nulls(jsonb_build_object('type', 'web', 'id', id, 'text', text, 'url', url, 'title', title, 'at', created_at, 'fromPage', from_page))::json as source
      from web_results where id = ${ids}`,
    memory: tx`
      select json_build_object('type', 'memory', 'id', id, 'text', content, 'fields', fields, 'spaceId', space_id, 'shared', ${sharedColumn(tx)}, 'media', ${mediaColumn(tx)}, 'at', confirmed_at, 'until', valid_to, 'origin', (
        select json_build_object('threadId', thread_id, 'messageId', message_id) from memory_sources join messages said on said.id = message_id
        where memory_id = m.id order by said.created_at limit 1)) as source
      from memories m where id = ${ids}`,
    event: tx`
      select json_build_object('type', 'event', 'id', id, 'text', left(text, 1500), 'source', source, 'title', title, 'url', url, 'at', at) as source
      from events where id = ${ids}`,
    message: tx`
      select json_build_object('type', 'message', 'id', id, 'text', case when id = any(${pasted}::uuid[]) then text else left(text, 1500) end, 'threadId', thread_id, 'at', created_at, 'role', role, 'speaker', speaker, 'utcOffset', utc_offset) as source
      from messages where id = ${ids} and not forgotten and thread_id not in (select id from threads where deleted_at is not null)`,
  };
  const union = [...new Set(wanted.map(({ type }) => parts[type]))].reduce((all, part) => tx`${all} union all ${part}`);
  const rows = await tx<{ source: Source & { fields?: Fields; utcOffset?: number | null }; timeZone: string | null }[]>`
    select source, (select time_zone from profiles where id = actor()) from (${union}) found`;
  const whole = new Map<string, Source>(
    rows.map(({ source: { fields, utcOffset, ...source }, timeZone }) => [
      source.id,
      withLocalTimes(
        fields ? { ...source, text: searchableText({ content: source.text, fields }) } : source,
        zoneOfOffset(utcOffset, timeZone ?? undefined),
      ),
    ]),
  );
  return new Map(
    wanted.flatMap(({ id, span }): [string, Source][] => {
      const source = whole.get(id);
      if (!source) return [];
      return [
        [
          keyOf({ id, span }),
          span
            ? {
                ...source,
                span,
                text: source.text
                  .slice(...span)
                  .trim()
                  .toWellFormed(),
              }
            : source,
        ],
      ];
    }),
  );
}

/** In the given order. What has been deleted, or taken off the thread, is left out. */
export async function readEvidence(tx: Transaction, threadId: string, evidence: Evidence[]): Promise<Source[]> {
  const texts = await readTexts(tx, evidence);
  const attached = evidence.some(isFromDocument)
    ? await tx<{ documentId: string }[]>`select document_id from thread_documents where thread_id = ${threadId}`
    : [];
  return evidence.flatMap(({ score, ...item }) => {
    const source = texts.get(keyOf(item));
    texts.delete(keyOf(item)); // listed twice, it is given once
    const detached =
      source && "documentId" in source && !attached.some(({ documentId }) => documentId === source.documentId);
    return source && !detached ? [{ ...source, score }] : [];
  });
}

export async function storeSources(tx: Transaction, messageId: string, sources: Source[]): Promise<void> {
  const memoryIds = sources.flatMap(({ type, id }) => (type === "memory" && id ? id : []));
  // An answer counts once, and not for a memory that its own question made. A count is not worth waiting for a lock.
  if (memoryIds.length)
    await tx`
      update memories set uses = uses + 1, used_at = now() where id in (
        select id from memories m where id = any(${memoryIds}::uuid[])
          and not exists (select from sources where message_id = ${messageId} and memory_id = m.id)
          and not exists (select from memory_sources s join messages a on a.parent_id = s.message_id where a.id = ${messageId} and memory_id = m.id)
        for no key update skip locked)`;
  await tx`delete from sources where message_id = ${messageId}`;
  if (!sources.length) return;
  const none = Object.fromEntries(Object.values(COLUMN).map((column) => [column, null]));
  const rows = sources.map(({ type, id, span, score }, index) => ({
    ...none,
    [COLUMN[type]]: id || null,
    message_id: messageId,
    number: index + 1,
    start_at: span?.[0] ?? null,
    end_at: span?.[1] ?? null,
    type,
    score,
  }));
  for (let start = 0; start < rows.length; start += ROWS_PER_WRITE)
    await tx`insert into sources ${tx(rows.slice(start, start + ROWS_PER_WRITE))}`;
}

/** The sources of each of some answers, in the order in which they are cited. */
export async function readSources(tx: Transaction, messageIds: string[]): Promise<Map<string, Source[]>> {
  const rows = await tx<
    { messageId: string; type: Source["type"]; id: string | null; span: Span | null; score: number }[]
  >`
    select message_id, type, coalesce(passage_id, web_result_id, memory_id, recalled_id, event_id, query_result_id) as id, score,
      case when start_at is not null then json_build_array(start_at, end_at) end as span
    from sources where message_id = any(${messageIds}::uuid[]) order by number`;
  const texts = await readTexts(
    tx,
    rows.flatMap(({ type, id, span }) => (id ? { type, id, span: span ?? undefined } : [])),
  );
  const sources = new Map(messageIds.map((id): [string, Source[]] => [id, []]));
  for (const { messageId, type, id, span, score } of rows) {
    const source = texts.get(keyOf({ id: id ?? "", span: span ?? undefined }));
    sources.get(messageId)?.push(source ? { ...source, score } : removed(type));
  }
  return sources;
}

export async function storeWebResults(
  tx: Transaction,
  threadId: string,
  results: (WebResult & { score: number; fromPage?: boolean })[],
): Promise<Evidence[]> {
  const rows = results.map((result) => ({
    ...result,
    id: crypto.randomUUID(),
    thread_id: threadId,
    from_page: result.fromPage ?? false,
  }));
  if (rows.length)
    await tx`insert into web_results ${tx(rows, "id", "thread_id", "url", "title", "text", "from_page")}`;
  return rows.map(({ id, score }) => ({ type: "web", id, score }));
}

/** `order` has the present numbers of all of an answer's sources, in their new order. */
export async function reorderSources(tx: Transaction, messageId: string, order: number[]): Promise<void> {
  if (order.every((number, at) => number === at + 1)) return;
  // By way of negative numbers, since the key is checked row by row.
  await tx`update sources set number = -array_position(${order}::int[], number) where message_id = ${messageId}`;
  await tx`update sources set number = -number where message_id = ${messageId}`;
}
