import type { JSONValue } from "ai";
import type { Transaction } from "@/lib/db/client";
import { FootnoteError, notFound } from "@/lib/errors";
import { parseId } from "@/lib/input";
import type { Thread } from "@/lib/threads/threads";
import { pagesPerSearch } from "@/lib/tools/web-pages/policy";
import { searchProvider } from "@/lib/tools/web-search/search";
import { settleCalls } from "@/lib/turn/tools/calls";

export type WebRequest = {
  kind: "web";
  query: string;
  provider: string;
  /** Set when the thread may always search: why the person is asked all the same. */
  caution?: string;
  /** How many of the results' pages the search will fetch, if any. */
  pages?: number;
  /** These are to be fetched, and nothing is searched for. `query` and `provider` repeat them and their hosts, for programs that know only searches. */
  addresses?: string[];
};

export type ToolRequest = {
  kind: "tool";
  tool: string;
  input: JSONValue;
  /** The answer that waits, and its call. */
  messageId: string;
  callId: string;
  /** Set when the tool is always allowed: why the person is asked all the same. */
  caution?: string;
  /** The record that the call would change or delete, as it is now. */
  record?: Record<string, string>;
  /** What an earlier version of the message has done, which editing it has not undone. */
  earlier?: { title: string; input: string }[];
};

export type ApprovalRequest = WebRequest | ToolRequest;
export type Approval<Request = ApprovalRequest> = Request & { id: string };

export interface ApprovalRecord<Request = ApprovalRequest> {
  threadId: string;
  questionId: string;
  /** Where the graph stopped to ask. */
  checkpointId: string;
  request: Request;
}

export async function openApproval(
  tx: Transaction,
  { threadId, questionId, checkpointId, request }: ApprovalRecord,
): Promise<void> {
  await tx`
    insert into approvals (thread_id, question_id, checkpoint_id, request)
    values (${threadId}, ${questionId}, ${checkpointId}, ${tx.json(request)})`;
}

export async function readApproval(tx: Transaction, id: string): Promise<ApprovalRecord> {
  const [record] = await tx<ApprovalRecord[]>`
    select thread_id, question_id, checkpoint_id, request from approvals where id = ${parseId(id, "approval")}`;
  if (!record) throw notFound("approval");
  return record;
}

/** The approved search from which an answer was written, if it was written from one. */
export async function approvalBehind(
  tx: Transaction,
  answerId: string,
): Promise<(ApprovalRecord<WebRequest> & { id: string }) | undefined> {
  const [record] = await tx<(ApprovalRecord<WebRequest> & { id: string })[]>`
    select id, thread_id, question_id, checkpoint_id, request from approvals
    where status = 'approved' and request->>'kind' = 'web' and not request ? 'addresses'
      and id in (select approval_id from runs where answer_id = ${answerId})`;
  return record;
}

export async function waitingApproval(tx: Transaction, threadId: string): Promise<Approval | null> {
  const [row] = await tx<{ id: string; request: ApprovalRequest }[]>`
    select id, request from approvals where thread_id = ${threadId} and status = 'waiting'`;
  if (!row) return null;
  const { id, request } = row;
  // By the settings of now, which are those that the search will go by.
  const pages = request.kind === "web" && !request.addresses ? pagesPerSearch() : 0;
  return { id, ...request, ...(pages > 0 && { pages }) };
}

/** Of any number of clicks, exactly one gets past this. LangGraph would resume for each of them. */
export async function claimApproval(
  tx: Transaction,
  id: string,
  status: "approved" | "declined",
  request: ApprovalRequest,
): Promise<void> {
  const { count } = await tx`
    update approvals set status = ${status}, request = ${tx.json(request)}, decided_at = now() where id = ${id} and status = 'waiting'`;
  if (!count) throw new FootnoteError("conflict", "This request has already been decided.");
}

/** A permission names a provider, and does not carry over when the settings change to another. */
export function maySearchUnasked(thread: Thread): boolean {
  return thread.searchProvider === searchProvider().name;
}

/** Returns whether the approval still waits, and so now names the new provider. */
export async function changeProvider(tx: Transaction, id: string, request: ApprovalRequest): Promise<boolean> {
  const { count } =
    await tx`update approvals set request = ${tx.json(request)} where id = ${id} and status = 'waiting'`;
  return count > 0;
}

export async function declineWaiting(tx: Transaction, threadId: string): Promise<void> {
  const [declined] = await tx<{ request: ApprovalRequest }[]>`
    update approvals set status = 'declined', decided_at = now() where thread_id = ${threadId} and status = 'waiting' returning request`;
  if (declined?.request.kind === "tool") await settleCalls(tx, declined.request.messageId);
}
