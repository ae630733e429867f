import { z } from "zod";
import { profileFields } from "@/lib/access/profiles";
import { placedBlock } from "@/lib/documents/block-schema";
import { FORMATS, type Format } from "@/lib/documents/formats";
import { LIMITS } from "@/lib/limits";
import { memoryFields } from "@/lib/memory/kinds";
import { choiceSchema } from "@/lib/models/choose";
import type { AnswerDetails } from "@/lib/turn/answer";
import { settled, type ToolCall } from "@/lib/turn/tools/calls";
import { VERDICTS } from "@/lib/turn/verify/verdicts";

/**
 * A Footnote archive, as docs/import-export.md describes it. Each table is a file of JSON lines, and these schemas are
 * the one list of its columns: the export writes what they name, and an import takes nothing else.
 */

/** Rises when an older Footnote could not read a new archive without loss. */
export const VERSION = 3;
export const MANIFEST = "footnote.json";

export const manifestSchema = z.object({
  format: z.literal("footnote"),
  version: z.literal([1, 2, VERSION]),
  exportedAt: z.string(),
  profile: profileFields.omit({ memoryToHosted: true }).extend({
    id: z.guid(),
    // Older archives have none, and a newer server may know more zones than this one.
    timeZone: profileFields.shape.timeZone.catch(null),
  }),
});
export type Manifest = z.output<typeof manifestSchema>;

const text = z.string();
const json = text.refine((value) => {
  try {
    return JSON.parse(value) !== undefined;
  } catch {
    return false;
  }
}, "must be JSON");
const flag = z.boolean();
const whole = z.int32().min(0);
const externalId = text.max(LIMITS.externalIdCharacters).nullable();
/** Postgres has no year 0, and no offset of 16 hours. */
const time = z.iso.datetime({ offset: true }).regex(/^(?!0000).*(Z|[+-](0\d|1[0-5]):\d\d)$/, "is out of range");
const pages = z.array(whole).max(LIMITS.fileParts);
/** What Postgres's `real` can hold. */
const score = z.number().min(-1e6).max(1e6).transform(Math.fround);

/** `moveId` turns every id into the one that it has in the importing profile. */
export function rowSchemas(moveId: (id: string) => string = (id) => id) {
  const id = z.guid().transform(moveId);
  const part = z.discriminatedUnion("type", [
    z.object({ type: z.literal("figure"), label: text, value: text, notes: z.array(text) }),
    z.object({ type: z.literal("text"), text, name: text.optional() }),
    z.object({ type: z.literal("data"), json }),
    z.object({ type: z.literal("link"), uri: text, name: text, description: text.optional() }),
    z.object({ type: z.literal("file"), id, name: text, mime: text, bytes: whole }),
  ]);
  const call = z
    .object({
      id: text,
      step: whole,
      at: whole,
      name: text,
      title: text,
      server: text.optional(),
      identity: text,
      input: text,
      code: z.record(text, text).optional(),
      status: z.enum(["waiting", "running", "done", "failed", "unknown", "denied", "skipped"]),
      text: text.optional(),
      parts: z.array(part).optional(),
      free: flag.optional(),
      foreign: flag.optional(),
      onlyReads: flag.optional(),
      caution: text.optional(),
      signature: json.optional(),
      withdrawn: z.boolean().optional(),
    } satisfies Record<keyof ToolCall, z.ZodType>)
    .transform(settled);
  const span = z.tuple([whole, whole]);
  // Pages trust these, and the API sends them beside the message's own fields.
  const details = z
    .object({
      route: z.enum(["direct", "documents", "hybrid", "web"]),
      verdict: z.enum(["strong", "partial", "weak"]),
      query: text,
      foundNothing: flag,
      considered: z.array(z.object({ id, name: text, page: whole, part: text.optional(), score: z.number() })),
      figures: z.array(z.object({ documentId: id, page: whole })),
      check: flag,
      sentences: z.array(
        z.object({
          ...{ start: whole, end: whole, verdict: z.enum(VERDICTS), reason: text.optional(), derived: flag.optional() },
          grounds: z.array(z.object({ source: whole, span, cells: z.array(span).optional() })).optional(),
        }),
      ),
      doubts: z.array(z.object({ start: whole, end: whole, reason: text })),
      provider: text,
      model: text,
      notices: z.array(text),
      steps: z.array(text),
      reasoning: text,
      tools: z.array(z.object({ id: text, name: text, input: text, output: text.optional(), error: text.optional() })),
      calls: z.array(call),
      error: text,
      errorCode: text,
      erased: flag,
      exposed: flag,
    } satisfies Record<
      Exclude<keyof AnswerDetails, "thoughts" | "forgetting" | "awaitsJobs" | "withheldFrom">,
      z.ZodType
    >)
    .partial();

  return {
    threads: z.object({
      id,
      external_id: externalId,
      title: text.nullable(),
      title_given: flag,
      memory_paused: flag,
      // Format 1 has none of these three.
      pinned: flag.default(false),
      archived: flag.default(false),
      model: choiceSchema.nullable().default(null),
      // Only a local server is taken: another would be a permission. Earlier archives do not say.
      sent_to: z
        .object({ provider: text, id: text, server: text.optional(), local: flag.optional() })
        .nullable()
        .transform((destination) => (destination?.local ? destination : null))
        .optional(),
      head_id: id.nullable(),
      created_at: time,
      updated_at: time,
    }),
    messages: z.object({
      id,
      thread_id: id,
      parent_id: id.nullable(),
      external_id: externalId,
      role: z.enum(["user", "assistant"]),
      speaker: text.nullable(),
      text,
      status: z
        .enum(["running", "done", "stopped", "failed", "interrupted"])
        .transform((status) => (status === "running" ? "interrupted" : status)),
      details,
      forgotten: flag,
      off_record: flag,
      awaits_extraction: flag,
      utc_offset: z.int().min(-1_440).max(1_440).nullable().default(null),
      created_at: time,
    }),
    summaries: z.object({ message_id: id, thread_id: id, text, forgotten_messages: whole }),
    web_results: z.object({
      id,
      thread_id: id,
      url: z.url({ protocol: /^https?$/ }),
      title: text,
      text,
      // Earlier archives have neither.
      from_page: flag.default(false),
      created_at: time.nullable().default(null),
    }),
    query_results: z.object({
      id,
      thread_id: id,
      document_ids: z.array(id).min(1),
      page: whole,
      place: text,
      sql: text,
      note: text,
      text,
    }),
    tool_files: z.object({
      id,
      thread_id: id,
      message_id: id,
      name: text.max(200),
      mime: text.regex(/^[\w.+-]{1,40}\/[\w.+-]{1,80}$/),
      bytes: whole.max(LIMITS.toolFileBytes),
    }),
    expenses: z.object({
      id,
      number: whole.min(1).max(1e9),
      date: z.iso.date().regex(/^(?!0000)/, "is out of range"),
      amount: text.regex(/^-?\d{1,12}(\.\d{1,3})?$/),
      currency: text.regex(/^[A-Z]{3}$/),
      category: text.max(200),
      description: text.max(2_000),
      created_at: time,
    }),
    thread_documents: z.object({ thread_id: id, document_id: id }),
    sources: z.object({
      message_id: id,
      number: whole,
      type: z.enum(["document", "web", "memory", "message", "event", "query"]),
      passage_id: id.nullable(),
      web_result_id: id.nullable(),
      memory_id: id.nullable(),
      recalled_id: id.nullable(),
      // Earlier archives have none of these.
      query_result_id: id.nullable().default(null),
      start_at: whole.nullable().default(null),
      end_at: whole.nullable().default(null),
      score,
    }),
    documents: z.object({
      id,
      name: text.max(200),
      // Earlier archives hold only PDFs.
      format: z
        .enum(Object.keys(FORMATS) as Format[])
        .nullable()
        .default("pdf"),
      address: z
        .url({ protocol: /^https?$/ })
        .nullable()
        .default(null),
      redirected_from: z.array(text).default([]),
      status: z.enum(["reading", "searchable", "ready", "needs_password"]),
      bytes: whole.max(LIMITS.fileBytes),
      sha256: z.hash("sha256"),
      pages: whole.max(LIMITS.fileParts).nullable(),
      scanned_pages: pages,
      unread_pages: pages,
      error: text.nullable(),
      created_at: time,
    }),
    document_pages: z.object({
      page: whole,
      label: text.nullable(),
      title: text,
      text,
      placements: z.array(z.array(z.number().nullable()).length(6)),
      blocks: z.array(placedBlock).nullable().default(null),
    }),
    passages: z.object({
      id,
      page: whole,
      position: whole,
      section: text,
      text,
      start_at: whole,
      end_at: whole,
      place: text.nullable().default(null),
    }),
    memories: z.object({
      id,
      kind: memoryFields.shape.kind,
      content: text.min(1).max(LIMITS.messageCharacters),
      fields: z.record(text, z.union([text, z.array(text)])),
      document_id: id.nullable().default(null),
      metadata: memoryFields.shape.metadata,
      importance: memoryFields.shape.importance,
      pinned: flag,
      status: z.enum(["current", "superseded", "review"]),
      slot: text.max(400).nullable(),
      slot_value: text.nullable(),
      superseded_by: id.nullable(),
      replaces_id: id.nullable(),
      reworded: flag,
      challenged: flag,
      local_only: flag.optional(),
      confirmations: whole,
      uses: whole,
      valid_from: time,
      valid_to: time.nullable(),
      confirmed_at: time,
      used_at: time.nullable(),
      created_at: time,
      updated_at: time,
      sources: z.array(z.object({ message_id: id, withdrawn: flag })),
    }),
  };
}

type Schemas = ReturnType<typeof rowSchemas>;
export type Table = keyof Schemas;
export type Row<Name extends Table> = z.output<Schemas[Name]>;

/** Each document has these in a folder of its own, beside its file. */
export const DOCUMENT_TABLES = ["document_pages", "passages"] as const satisfies Table[];

/** Format 1 has none of these. */
export const LATER_TABLES: Table[] = ["tool_files", "expenses"];

export const columnsOf = (table: Table): string[] => Object.keys(rowSchemas()[table].shape);
export const tablePath = (table: Table, documentId?: string): string =>
  `${documentId ? `documents/${documentId}/` : ""}${table}.jsonl`;
export const filePath = (documentId: string, format: Format | null): string =>
  `documents/${documentId}/file.${format ? FORMATS[format].extensions[0] : "zip"}`;
export const isFilePath = (path: string): boolean => /^documents\/[^/]+\/file\.\w+$/.test(path);
export const toolFilePath = (fileId: string): string => `tool_files/${fileId}`;
