import type { Transaction } from "@/lib/db/client";
import { FootnoteError, notFound } from "@/lib/errors";
import { parseId } from "@/lib/input";

export interface Approval {
  id: string;
  kind: "web";
  query: string;
  provider: string;
}

export type ApprovalRequest = Omit<Approval, "id">;

export interface ApprovalRecord {
  threadId: string;
  questionId: string;
  /** Where the graph stopped to ask. */
  checkpointId: string;
  request: ApprovalRequest;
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

export async function waitingApproval(tx: Transaction, threadId: string): Promise<Approval | null> {
  const [row] = await tx<{ id: string; request: ApprovalRequest }[]>`
    select id, request from approvals where thread_id = ${threadId} and status = 'waiting'`;
  return row ? { id: row.id, ...row.request } : null;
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

export async function declineWaiting(tx: Transaction, threadId: string): Promise<void> {
  await tx`update approvals set status = 'declined', decided_at = now() where thread_id = ${threadId} and status = 'waiting'`;
}
