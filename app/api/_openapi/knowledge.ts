import { z } from "zod";
import { sharing } from "@/lib/access/spaces";
import { placedBlock } from "@/lib/documents/block-schema";
import { type Document, documentName, unlocking } from "@/lib/documents/documents";
import { finding } from "@/lib/documents/find";
import { FORMATS, type Format, type View } from "@/lib/documents/formats";
import { passageParts } from "@/lib/documents/highlights";
import { PART_NOUNS } from "@/lib/documents/views";
import { importedThread } from "@/lib/lifecycle/import/api-json";
import type { ImportReport } from "@/lib/lifecycle/import/report";
import { forgetting } from "@/lib/memory/forget";
import type { Kept } from "@/lib/memory/keeper";
import { KIND_FIELDS, KINDS, memoryFields } from "@/lib/memory/kinds";
import { type Memory, memoryListing, newMemory } from "@/lib/memory/memories";
import { recallRequest } from "@/lib/memory/recall/recall";
import { type Hit, RECALL_TYPES } from "@/lib/memory/recall/recallable";
import type { EntityGraph } from "@/lib/memory/relations";
import type { MemoryStatistics } from "@/lib/memory/statistics";
import type { ThreadMemories } from "@/lib/memory/thread-memories";
import { pageQuery } from "@/lib/paging";
import { searchRequest } from "@/lib/turn/evidence/thread-search";
import { shared } from "./chat";
import {
  describing,
  flag,
  id,
  inSpace,
  listOf,
  number,
  type Operations,
  ok,
  pageOf,
  text,
  time,
  whole,
} from "./operation";

const document = describing<Document>()(
  z.object({
    ...{
      id,
      spaceId: id,
      sharedBy: text.nullable(),
      name: text,
      address: text.nullable(),
      pages: whole.nullable(),
      bytes: whole,
      progress: number,
      unreadPages: z.array(whole),
      ocrDownload: z.object({ language: text, bytes: whole, totalBytes: whole.nullable() }).nullable(),
      ocrProblem: text.nullable(),
      error: text.optional(),
    },
    format: z.enum(Object.keys(FORMATS) as Format[]).nullable(),
    view: z.enum(Object.keys(PART_NOUNS) as View[]).nullable(),
    status: z.enum(["reading", "searchable", "ready", "needs_password", "failed"]),
  }),
);
const memory = describing<Memory>()(
  z.object({
    ...{
      id,
      spaceId: id,
      shared,
      kind: z.enum(KINDS),
      content: text,
      importance: number,
      pinned: flag,
      uses: whole,
      validFrom: time,
      validTo: time.nullable(),
    },
    status: z.enum(["current", "superseded", "review"]),
    fields: z.record(text, z.union([text, z.array(text)])),
    media: z.object({ documentId: id, name: text, format: text }).nullable(),
    metadata: z.record(text, z.unknown()),
    source: z.object({ threadId: id, messageId: id, text }).nullable(),
  }),
);
const kept = describing<Kept>()(
  z.object({
    id: id.nullable(),
    outcome: z.enum(["added", "reinforced", "superseded", "outdated", "review", "rejected"]),
  }),
);
const hit = describing<Hit>()(
  z.object({
    type: z.enum(RECALL_TYPES),
    outdated: flag.optional(),
    id,
    externalId: text.optional(),
    text,
    at: time,
    validTo: time.optional(),
    url: text.nullish(),
    shared,
    score: number,
    parts: z.record(text, number),
  }),
);
const brief = z.object({ id, content: text });
const kindFields: z.ZodRawShape = Object.assign(
  {},
  ...Object.values(KIND_FIELDS).map((fields) => Object(fields).shape),
);
const counts = { threads: whole, messages: whole, memories: whole, documents: whole, alreadyHere: whole };

export const KNOWLEDGE_SHAPES = { Document: document, Memory: memory, Kept: kept, Hit: hit };

export const DOCUMENTS: Operations = {
  "GET /v1/documents": {
    summary: "List documents",
    query: pageQuery.extend(inSpace.shape),
    reply: pageOf("documents", document),
  },
  "POST /v1/documents": { summary: "Upload a file to a space", query: inSpace, upload: ["password"], reply: document },
  "GET /v1/documents/{id}": { summary: "Read a document's state", reply: document },
  "PATCH /v1/documents/{id}": { summary: "Rename a document", body: documentName, reply: document },
  "DELETE /v1/documents/{id}": { summary: "Delete a document everywhere", reply: ok },
  "POST /v1/documents/{id}/password": { summary: "Read a protected document again", body: unlocking, reply: document },
  "POST /v1/documents/{id}/retry": { summary: "Read a document again that ran out of time", reply: document },
  "POST /v1/documents/{id}/share": { summary: "Copy a document to a space", body: sharing, reply: document },
  "GET /v1/documents/{id}/file": {
    summary: "The file, whole or by Range",
    query: z.object({ download: text.optional() }),
    media: [...new Set(Object.values(FORMATS).map(({ mime }) => mime))],
  },
  "GET /v1/documents/{id}/pages/{page}": {
    summary: "The text of one part, and its structure",
    reply: z.object({ text, label: text.nullable(), blocks: z.array(placedBlock) }),
  },
  "GET /v1/documents/{id}/transcript": {
    summary: "What has been transcribed of a recording, with times in seconds",
    reply: listOf("lines", z.object({ text, from: number, to: number, page: whole, start: whole })),
  },
  "GET /v1/documents/{id}/pages/{page}/picture": { summary: "One part as a picture", media: ["image/jpeg"] },
  "GET /v1/documents/{id}/find": {
    summary: "The first 1,000 places where a document has some words",
    query: finding,
    reply: z.object({
      matches: z.array(z.object({ page: whole, ranges: z.array(z.array(whole)), boxes: z.array(z.array(number)) })),
      more: z.boolean(),
      unread: whole,
    }),
  },
  "GET /v1/documents/{id}/passages/{passageId}": {
    summary: "Where a passage is drawn, or some stretches of its text",
    query: passageParts,
    reply: z.object({ page: whole, ranges: z.array(z.array(whole)), boxes: z.array(z.array(number)) }),
  },
  "GET /v1/threads/{id}/documents": {
    summary: "List a thread's documents",
    query: pageQuery,
    reply: pageOf("documents", document),
  },
  "POST /v1/threads/{id}/documents": { summary: "Upload a file to a thread", upload: ["password"], reply: document },
  "PUT /v1/threads/{id}/documents/{documentId}": { summary: "Attach a document", reply: document },
  "DELETE /v1/threads/{id}/documents/{documentId}": { summary: "Detach a document", reply: ok },
  "POST /v1/threads/{id}/search": {
    summary: "Search a thread's documents",
    body: searchRequest,
    reply: listOf("passages", z.object({ id, documentId: id, page: whole, text, score: number })).extend({
      verdict: z.enum(["strong", "partial", "weak"]),
    }),
  },
};

export const MEMORY: Operations = {
  "GET /v1/memories": { summary: "List memories", query: memoryListing, reply: pageOf("memories", memory) },
  "POST /v1/memories": { summary: "Add a memory, through the keeper", body: newMemory.extend(kindFields), reply: kept },
  "GET /v1/memories/{id}": {
    summary: "Read a memory with its history",
    reply: memory.extend({ history: z.array(memory), copies: z.array(z.object({ id, spaceId: id, space: text })) }),
  },
  "PATCH /v1/memories/{id}": {
    summary: "Edit a memory, or accept one that waits for review",
    body: memoryFields.partial().extend(kindFields),
    reply: memory,
  },
  "DELETE /v1/memories/{id}": { summary: "Forget a memory", query: forgetting, reply: ok },
  "POST /v1/memories/{id}/undo": { summary: "Remove a memory, and restore what it replaced", reply: ok },
  "POST /v1/memories/{id}/share": { summary: "Copy a memory to a space", body: sharing, reply: kept },
  "GET /v1/memories/graph": {
    summary: "A space's entity graph",
    query: inSpace,
    reply: describing<EntityGraph>()(
      z.object({
        entities: z.array(z.object({ key: text, name: text })),
        relations: z.array(
          z.object({ from: text, predicate: text, to: text.nullable(), object: text, memoryId: id.nullable() }),
        ),
      }),
    ),
  },
  "GET /v1/memories/statistics": {
    summary: "Count a space's memories",
    query: inSpace,
    reply: describing<MemoryStatistics>()(
      z.object({
        ...{ current: whole, review: whole, superseded: whole, mostUsed: z.array(brief) },
        kinds: z.array(z.object({ kind: text, count: whole })),
        weeks: z.array(z.object({ week: text, held: whole, uses: whole })),
      }),
    ),
  },
  "GET /v1/threads/{id}/memories": {
    summary: "The memories that a thread has made",
    reply: describing<ThreadMemories>()(
      z.object({ remembered: z.array(brief), onlyHere: z.array(brief), pending: flag }),
    ),
  },
  "POST /v1/recall": {
    summary: "Search memories, messages and events",
    body: recallRequest,
    reply: listOf("hits", hit),
  },
  "GET /v1/recall/progress": {
    summary: "How much has a vector",
    reply: z.object({ model: text.nullable(), indexed: whole, total: whole }),
  },
  "POST /v1/import": {
    summary: "Import a history or an archive",
    body: listOf("threads", importedThread),
    upload: [],
    reply: describing<ImportReport>()(
      z.object({
        ...counts,
        skipped: z.array(z.object({ reason: text, what: text, count: whole })),
        notes: z.array(text),
      }),
    ),
    media: ["application/x-ndjson"],
  },
  "GET /v1/export": { summary: "Export the profile", media: ["application/zip"] },
};
