import { type Actor, asActor, type Transaction } from "@/lib/db/client";
import { notFound } from "@/lib/errors";
import type { ProviderName } from "@/lib/models/chat-model";
import type { Verdict } from "@/lib/search/evaluator";
import { type Message, type MessageStatus, readBranch, readMessages } from "@/lib/threads/messages";
import { readThread, type ThreadName } from "@/lib/threads/threads";
import { type Approval, maySearchUnasked, waitingApproval } from "./approvals";
import { readSources, type Source } from "./evidence";
import { findRunning, type RunStatus, readRun, settleAbandoned } from "./runs/store";

import type { Doubt } from "./support";

/** Threads and turns as the pages and the HTTP API show them. */

export type Route = "direct" | "documents" | "hybrid" | "web";

export interface AnswerDetails {
  route?: Route;
  verdict?: Verdict;
  /** What the documents or the web were searched for. */
  query?: string;
  /** The passages that the evaluator scored, whether or not they were kept. */
  considered?: { id: string; name: string; page: number; score: number }[];
  doubts?: Doubt[];
  /** `none` is quote mode. Absent when Footnote itself replied, as it does to "Remember that…". */
  provider?: ProviderName | "none";
  model?: string;
  /** Things that the person should know about this answer, such as that their message was shortened. */
  notices?: string[];
  error?: string;
  /** Its text was deleted along with a memory. */
  erased?: boolean;
}

export interface MessageView extends AnswerDetails {
  id: string;
  role: Message["role"];
  text: string;
  status: MessageStatus;
  sources: Source[];
  at: Date;
  /** Of an imported message. */
  externalId?: string;
  speaker?: string;
}

export interface ThreadView extends ThreadName {
  alwaysSearch: boolean;
  memoryPaused: boolean;
  messages: MessageView[];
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
  doubts?: Doubt[];
  approval?: Approval;
  error?: string;
}

async function withSources(tx: Transaction, messages: Message<AnswerDetails>[]): Promise<MessageView[]> {
  const sources = await readSources(
    tx,
    messages.map(({ id }) => id),
  );
  return messages.map(({ id, role, text, status, details, createdAt, externalId, speaker }) => ({
    id,
    role,
    text,
    status,
    at: createdAt,
    externalId: externalId ?? undefined,
    speaker: speaker ?? undefined,
    sources: sources.get(id) ?? [],
    ...details,
  }));
}

export function viewThread(actor: Actor, threadId: string): Promise<ThreadView> {
  return asActor(actor, async (tx) => {
    // Under the lock no run can end between these reads, and leave them disagreeing.
    const thread = await readThread(tx, threadId, { lock: true });
    const { id, title, titled, headId, memoryPaused } = thread;
    const alwaysSearch = maySearchUnasked(thread);
    await settleAbandoned(tx, actor, id);
    const messages = await withSources(tx, await readBranch<AnswerDetails>(tx, headId));
    return {
      id,
      title,
      titled,
      alwaysSearch,
      memoryPaused,
      messages,
      approval: await waitingApproval(tx, id),
      runId: (await findRunning(tx, id))?.id ?? null,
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
      doubts: answer?.doubts,
      approval: approval ?? undefined,
      error: answer?.error,
    };
  });
}
