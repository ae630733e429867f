import { z } from "zod";
import { type Actor, asActor, type Transaction } from "@/lib/db/client";
import { FootnoteError, notFound } from "@/lib/errors";
import { parseInput } from "@/lib/input";
import { type Message, type MessageStatus, readMessages } from "@/lib/threads/messages";
import { readThread, type Thread } from "@/lib/threads/threads";
import { type Link, readTree } from "@/lib/threads/tree";
import type { AnswerDetails, Route } from "@/lib/turn/answer";
import { readSources, type Source } from "@/lib/turn/evidence/sources";
import type { ToolCall } from "@/lib/turn/tools/calls";
import { type CheckedSentence, type Doubt, doubtsIn, withQuotes } from "@/lib/turn/verify/verdicts";
import { type Approval, maySearchUnasked, waitingApproval } from "./approvals";
import { findRunning, type RunStatus, readRun, settleAbandoned, whereLastRunEnded } from "./store";

/** Threads and turns as the pages and the HTTP API show them. */

export interface MessageView extends AnswerDetails {
  id: string;
  parentId: string | null;
  /** Where there are other versions of this message: all their ids, oldest first. */
  siblings?: string[];
  role: Message["role"];
  text: string;
  status: MessageStatus;
  sources: Source[];
  at: Date;
  /** Of an imported message. */
  externalId?: string;
  speaker?: string;
}

export interface ThreadView extends Omit<Thread, "headId" | "searchProvider" | "sentTo"> {
  alwaysSearch: boolean;
  messages: MessageView[];
  /** Whether the branch goes on before, and after, these messages. */
  earlier: boolean;
  later: boolean;
  /** One that waits at the end of this branch. */
  approval: Approval | null;
  /** The run that is writing the last message, if one is. */
  runId: string | null;
}

export interface Turn {
  status: Exclude<RunStatus, "running" | "interrupted">;
  text: string;
  route: Route;
  sources: Source[];
  notices?: string[];
  figures?: AnswerDetails["figures"];
  sentences?: CheckedSentence[];
  doubts?: Doubt[];
  calls?: ToolCall[];
  approval?: Approval;
  error?: string;
}

function marksOf({ sentences, doubts }: AnswerDetails, sources: Source[]): Pick<AnswerDetails, "sentences" | "doubts"> {
  if (sentences) return { sentences: withQuotes(sentences, sources), doubts: doubtsIn(sentences) };
  return doubts?.length ? { sentences: doubts.map((doubt) => ({ ...doubt, verdict: "unsupported" })) } : {};
}

async function withSources(tx: Transaction, messages: Message<AnswerDetails>[]): Promise<MessageView[]> {
  const sources = await readSources(
    tx,
    messages.map(({ id }) => id),
  );
  return messages.map(({ id, parentId, role, text, status, details, createdAt, externalId, speaker }) => ({
    id,
    parentId,
    role,
    text,
    status,
    at: createdAt,
    externalId: externalId ?? undefined,
    speaker: speaker ?? undefined,
    sources: sources.get(id) ?? [],
    ...details,
    ...marksOf(details, sources.get(id) ?? []),
    thoughts: undefined,
  }));
}

export const messagePaging = z.object({
  limit: z.coerce.number().int().min(1).max(5_000).optional(),
  before: z.string().optional(),
  after: z.string().optional(),
  around: z.string().optional(),
});
export type Paging = z.output<typeof messagePaging>;

/** Where a page of a branch starts and ends. With no message named it is the end, and with no limit it is all. */
function pageOf(branch: Link[], { limit = branch.length, before, after, around }: Paging): [number, number] {
  const named = before ?? after ?? around;
  const place = named === undefined ? branch.length : branch.findIndex(({ id }) => id === named);
  if (place < 0) throw new FootnoteError("conflict", "That message is not on the thread's current branch.");
  if (named === undefined || before !== undefined) return [Math.max(0, place - limit), place];
  const start = after !== undefined ? place + 1 : Math.max(0, Math.min(place - (limit >> 1), branch.length - limit));
  return [start, start + limit];
}

/** A thread with its current branch, or one page of that. */
export async function viewThread(actor: Actor, threadId: string, input: unknown = {}): Promise<ThreadView> {
  const page = parseInput(messagePaging, input);
  return asActor(actor, async (tx) => {
    // Under the lock no run can end between these reads, and leave them disagreeing.
    const thread = await readThread(tx, threadId, { lock: true });
    const { headId, searchProvider: _, sentTo: __, ...shown } = thread;
    await settleAbandoned(tx, actor, thread.id);
    const tree = await readTree(tx, thread.id);
    const branch = tree.branchTo(headId);
    const [start, end] = pageOf(branch, page);
    const ids = branch.slice(start, end).map(({ id }) => id);
    const messages = await withSources(tx, await readMessages<AnswerDetails>(tx, ids));
    const approval = await waitingApproval(tx, thread.id);
    return {
      ...shown,
      alwaysSearch: maySearchUnasked(thread),
      messages: messages.map((message) => {
        const siblings = tree.siblingsOf(message);
        return siblings.length > 1 ? { ...message, siblings } : message;
      }),
      earlier: start > 0,
      later: end < branch.length,
      approval: approval && (await whereLastRunEnded(tx, thread.id)) === headId ? approval : null,
      runId: (await findRunning(tx, thread.id))?.id ?? null,
    };
  });
}

/** The outcome of a run that has ended. */
export function viewTurn(actor: Actor, runId: string): Promise<Turn> {
  return asActor(actor, async (tx) => {
    const run = await readRun(tx, runId);
    if (!run) throw notFound("thread");
    const [answer] = await withSources(tx, await readMessages<AnswerDetails>(tx, run.answerId ? [run.answerId] : []));
    const approval = run.status === "awaiting_approval" ? await waitingApproval(tx, run.threadId) : null;
    return {
      status: run.status === "running" || run.status === "interrupted" ? "failed" : run.status,
      text: answer?.text ?? "",
      route: answer?.route ?? (run.status === "awaiting_approval" ? "web" : "direct"),
      sources: answer?.sources ?? [],
      notices: answer?.notices,
      figures: answer?.figures,
      sentences: answer?.sentences,
      doubts: answer?.doubts,
      calls: answer?.calls,
      approval: approval ?? undefined,
      error: answer?.error,
    };
  });
}
