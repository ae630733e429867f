import { z } from "zod";
import { threadDeletion } from "@/lib/lifecycle/erasure";
import { decisionSchema, newMessage, retrying } from "@/lib/modes/turns";
import type { Approval } from "@/lib/runs/approvals";
import { branchChoice } from "@/lib/runs/branches";
import { eventRange } from "@/lib/runs/follow";
import { messagePaging, type ThreadView, type Turn } from "@/lib/runs/views";
import { type ListedThread, threadListing } from "@/lib/threads/listing";
import { newThread, threadChanges } from "@/lib/threads/threads";
import type { Source } from "@/lib/turn/evidence/sources";
import type { ToolCall } from "@/lib/turn/tools/calls";
import { checkRequest } from "@/lib/turn/verify/check-text";
import { type CheckedSentence, VERDICTS } from "@/lib/turn/verify/verdicts";
import { describing, flag, id, listOf, number, type Operations, ok, text, time, whole } from "./operation";

export const shared = z.object({ space: text, author: text.nullable(), own: flag }).nullish();
export const model = z.object({ provider: text, id: text }).nullable();

const cited = z.object({ id: text, text, score: number, removed: z.literal(true).optional() });
const source = describing<Source>()(
  z.union([
    cited.extend({
      type: z.literal("document"),
      documentId: text,
      name: text,
      page: whole,
      address: text.optional(),
      at: text.optional(),
    }),
    cited.extend({ type: z.literal("web"), url: text, title: text, at: text.optional(), fromPage: flag.optional() }),
    cited.extend({
      type: z.literal("query"),
      documentId: text,
      name: text,
      page: whole,
      place: text,
      sql: text,
      note: text,
      address: text.optional(),
      at: text.optional(),
    }),
    cited.extend({ type: z.literal("memory"), until: text.nullish(), shared }),
    cited.extend({ type: z.literal("message"), threadId: text, at: text, span: z.array(whole).optional() }),
    cited.extend({ type: z.literal("event"), source: text, title: text, url: text.nullable(), at: text }),
  ]),
);
const approval = describing<
  Approval<Extract<Approval, { kind: "web" }> | Omit<Extract<Approval, { kind: "tool" }>, "input">>
>()(
  z.union([
    z.object({
      id,
      kind: z.literal("web"),
      query: text,
      provider: text,
      caution: text.optional(),
      pages: whole.optional(),
      addresses: z.array(text).optional(),
    }),
    z.object({
      id,
      kind: z.literal("tool"),
      tool: text,
      input: z.unknown().optional(),
      caution: text.optional(),
      record: z.record(text, text).optional(),
      earlier: z.array(z.object({ title: text, input: text })).optional(),
    }),
  ]),
);
const call = describing<ToolCall>()(
  z.object({
    ...{ id: text, name: text, title: text, server: text.optional(), input: text, at: whole, text: text.optional() },
    status: z.enum(["waiting", "running", "done", "failed", "unknown", "denied", "skipped"]),
    parts: z.array(z.object({ type: text })).optional(),
  }),
);
const route = z.enum(["direct", "documents", "hybrid", "web"]);
const span = z.array(whole);
const sentence = describing<CheckedSentence>()(
  z.object({
    ...{ start: whole, end: whole, verdict: z.enum(VERDICTS), reason: text.optional() },
    ...{ source: whole.optional(), quote: text.optional(), derived: flag.optional() },
    grounds: z.array(z.object({ source: whole, span, cells: z.array(span).optional() })).optional(),
  }),
);
const answer = {
  text,
  sources: z.array(source),
  notices: z.array(text).optional(),
  figures: z.array(z.object({ documentId: id, page: whole })).optional(),
  sentences: z.array(sentence).optional(),
  doubts: z.array(z.object({ start: whole, end: whole, reason: text })).optional(),
  calls: z.array(call).optional(),
  error: text.optional(),
};
const turn = describing<Omit<Turn, "approval">>()(
  z.object({
    status: z.enum(["done", "awaiting_approval", "stopped", "failed"]),
    route,
    approval: approval.optional(),
    ...answer,
  }),
);
const named = z.object({ id, title: text });
const thread = describing<Omit<ThreadView, "approval">>()(
  named.extend({
    ...{
      spaceId: id,
      globalMemory: flag,
      memoryPaused: flag,
      pinned: flag,
      archived: flag,
      temporary: flag,
      model,
      earlier: flag,
      later: flag,
    },
    messages: z.array(
      z.object({
        id,
        parentId: id.nullable(),
        role: z.enum(["user", "assistant"]),
        status: text,
        at: time,
        route: route.optional(),
        check: flag.optional(),
        ...answer,
      }),
    ),
    runId: id.nullable(),
  }),
).extend({ approval: approval.nullable() });
const listed = describing<ListedThread>()(
  named.extend({
    pinned: flag,
    archived: flag,
    updatedAt: time,
    cursor: text,
    match: z.object({ messageId: id, snippet: text }).optional(),
    marks: z.array(text).optional(),
  }),
);

export const CHAT_SHAPES = {
  Source: source,
  Approval: approval,
  Call: call,
  Sentence: sentence,
  Turn: turn,
  Thread: thread,
};

const run = { reply: turn, media: ["text/event-stream"] };
export const CHAT: Operations = {
  "GET /v1/threads": {
    summary: "List or search threads. `after` takes the last one's cursor",
    query: threadListing,
    reply: listOf("threads", listed),
  },
  "POST /v1/threads": { summary: "Create a thread", body: newThread, reply: named },
  "GET /v1/threads/{id}": {
    summary: "Read a thread's current branch, or a page of it",
    query: messagePaging,
    reply: thread,
  },
  "PATCH /v1/threads/{id}": { summary: "Change a thread", body: threadChanges, reply: named },
  "DELETE /v1/threads/{id}": { summary: "Delete a thread", query: threadDeletion, reply: ok },
  "POST /v1/threads/{id}/restore": { summary: "Undo a deletion", reply: ok },
  "GET /v1/threads/{id}/export": { summary: "The current branch as Markdown", media: ["text/markdown"] },
  "POST /v1/threads/{id}/messages": {
    summary: "Send a message. The reply is a stream, unless only JSON is accepted",
    body: newMessage,
    ...run,
  },
  "POST /v1/threads/{id}/retry": {
    summary: "Answer again, or rewrite one contradicted sentence",
    body: retrying,
    ...run,
  },
  "POST /v1/threads/{id}/branch": { summary: "Go to the branch that has a message", body: branchChoice, reply: ok },
  "POST /v1/threads/{id}/stop": { summary: "End the thread's run", reply: ok },
  "POST /v1/approvals/{id}": { summary: "Decide on a search or a tool's call", body: decisionSchema, ...run },
  "PUT /v1/dictation": { summary: "Start loading the speech model", reply: ok },
  "POST /v1/dictation": {
    summary: "Turn speech into text, and store nothing",
    accepts: "audio/pcm",
    reply: z.object({ text, language: text.nullable() }),
  },
  "POST /v1/check": {
    summary: "Check each sentence of a text against some sources",
    body: checkRequest,
    reply: listOf("sentences", sentence),
  },
  "GET /v1/runs/{id}/events": { summary: "Follow a run", query: eventRange, media: ["text/event-stream"] },
  "GET /v1/files/{id}": { summary: "A file that a tool returned", media: ["*/*"] },
};
