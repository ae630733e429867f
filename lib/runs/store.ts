import { type Actor, only, type Transaction } from "@/lib/db/client";
import { enqueue } from "@/lib/db/jobs";
import { FootnoteError } from "@/lib/errors";
import { singleton } from "@/lib/singleton";
import { storable } from "@/lib/text";
import { appendMessage, reopenMessage, retractMessage } from "@/lib/threads/messages";
import type { AnswerDetails } from "@/lib/turn/answer";
import { settleCalls } from "@/lib/turn/tools/calls";
import type { RunEvent } from "./events";
import type { LiveRun } from "./live-run";

export type RunStatus = "running" | "done" | "awaiting_approval" | "stopped" | "failed" | "interrupted";

export interface Run {
  id: string;
  threadId: string;
  questionId: string;
  answerId: string | null;
  status: RunStatus;
  /** Its process has not been heard from for the length of a lease. */
  expired: boolean;
}

export interface Progress {
  text: string;
  details: AnswerDetails;
  /** The events that are not stored yet, and the number of the first. */
  events: RunEvent[];
  firstNumber: number;
}

const LEASE = "10 seconds";
const INTERRUPTED = "Footnote stopped before this answer was finished.";
const columns = (tx: Transaction) =>
  tx`id, thread_id, question_id, answer_id, status, lease_until < clock_timestamp() as expired`;

/** The runs that this process is carrying out, by id. */
export function liveRuns(): Map<string, LiveRun> {
  return singleton("live runs", () => new Map());
}

/** Adds a run that writes a new answer under a message, or goes on with an answer. The thread must be locked. */
export async function openRun(
  tx: Transaction,
  threadId: string,
  questionId: string,
  place: { parentId: string } | { answerId: string },
  { approvalId, idempotencyKey }: { approvalId?: string; idempotencyKey?: string } = {},
): Promise<Run & { answerId: string }> {
  const answerId = await ("answerId" in place
    ? reopenMessage(tx, place.answerId)
    : appendMessage(tx, threadId, { ...place, role: "assistant", text: "", status: "running" }));
  const rows = await tx<Run[]>`
    insert into runs (thread_id, question_id, answer_id, approval_id, idempotency_key, lease_until)
    values (${threadId}, ${questionId}, ${answerId}, ${approvalId ?? null}, ${idempotencyKey ?? null}, clock_timestamp() + ${LEASE}::text::interval) returning ${columns(tx)}`;
  return { ...only(rows), answerId };
}

export async function readRun(tx: Transaction, id: string): Promise<Run | undefined> {
  return (await tx<Run[]>`select ${columns(tx)} from runs where id = ${id}`)[0];
}

/** The run that a message with this key has already begun. The same key with another message is a mistake. */
export async function findSent(
  tx: Transaction,
  threadId: string,
  key: string,
  text: string,
): Promise<string | undefined> {
  const [run] = await tx<{ id: string; isSame: boolean }[]>`
    select r.id, r.thread_id = ${threadId} and text in (${text}, '') as is_same from runs r join messages m on m.id = question_id where idempotency_key = ${key}`;
  if (run && !run.isSame)
    throw new FootnoteError("conflict", "That idempotency key has been used for another message.");
  return run?.id;
}

export async function findRunning(tx: Transaction, threadId: string): Promise<Run | undefined> {
  return (await tx<Run[]>`select ${columns(tx)} from runs where thread_id = ${threadId} and status = 'running'`)[0];
}

/** The message under which the thread's last run left off, whichever branch is current now. A waiting approval belongs there. */
export async function whereLastRunEnded(tx: Transaction, threadId: string): Promise<string | undefined> {
  const [run] = await tx<{ id: string }[]>`
    select coalesce(answer_id, question_id) as id from runs where thread_id = ${threadId} order by created_at desc limit 1`;
  return run?.id;
}

export async function requestStop(tx: Transaction, id: string): Promise<void> {
  await tx`update runs set stop_requested = true where id = ${id}`;
}

/** Renews the lease and stores the answer so far. A run that has been ended elsewhere can write nothing more. */
export async function storeProgress(
  tx: Transaction,
  run: Run,
  progress: Progress,
): Promise<"continue" | "stop" | "ended"> {
  const [held] = await tx<{ stopRequested: boolean }[]>`
    update runs set lease_until = clock_timestamp() + ${LEASE}::text::interval where id = ${run.id} and status = 'running' returning stop_requested`;
  if (!held) return "ended";
  if (progress.events.length) {
    await tx`
      with answer as (
        update messages set text = ${progress.text},
          details = ${JSON.stringify(progress.details)}::text::jsonb - case when forgotten then '{reasoning,tools}' else '{}' end::text[]
        where id = ${run.answerId})
      insert into run_events (run_id, number, size, events)
      values (${run.id}, ${progress.firstNumber}, ${progress.events.length}, ${JSON.stringify(progress.events)})
      on conflict (run_id, number) do update set size = excluded.size, events = excluded.events`;
  }
  return held.stopRequested ? "stop" : "continue";
}

export async function readEvents(tx: Transaction, id: string, from: number): Promise<RunEvent[]> {
  const batches = await tx<{ number: number; events: string }[]>`
    select number, events from run_events where run_id = ${id} and number + size > ${from} order by number`;
  return batches.flatMap(({ number, events }) => (JSON.parse(events) as RunEvent[]).slice(Math.max(0, from - number)));
}

/** Ends a run and queues what follows a turn. The thread must be locked. */
export async function closeRun(
  tx: Transaction,
  actor: Actor,
  run: Run,
  status: Exclude<RunStatus, "running">,
  error?: string,
): Promise<void> {
  await tx`update runs set status = ${status} where id = ${run.id}`;
  const finished = status === "done" || status === "awaiting_approval";
  const [answer] = await tx<{ id: string; empty: boolean; parentId: string }[]>`
    update messages set status = ${finished ? "done" : status}, details = (details - ${status === "awaiting_approval" ? "" : "thoughts"}::text) || ${tx.json(error ? { error: storable(error) } : {})}, updated_at = clock_timestamp()
    where id = ${run.answerId} returning id, parent_id,
      text = '' and not details ? 'calls' and coalesce(details->>'provider', 'none') = 'none' as empty`;
  if (answer && status !== "awaiting_approval") await settleCalls(tx, answer.id);
  if (finished && answer?.empty) {
    // The run only asked for an approval, or was told not to search. Its turn is whatever had been answered before.
    await tx`update runs set answer_id = nullif(${answer.parentId}::uuid, question_id) where id = ${run.id}`;
    await retractMessage(tx, answer.id);
  }
  const again = await tx`select from runs where question_id = ${run.questionId} and id <> ${run.id}`;
  if (!again.count) await enqueue(tx, actor, "extract-memories", run.questionId);
  await enqueue(tx, actor, "title-thread", run.threadId);
  await enqueue(tx, actor, "summarise-thread", run.threadId);
  await enqueue(tx, actor, "embed-recall", actor.profileId);
}

/** Marks a run whose process has died as interrupted, keeping its partial answer. The thread must be locked. */
export async function settleAbandoned(tx: Transaction, actor: Actor, threadId: string): Promise<void> {
  const run = await findRunning(tx, threadId);
  if (run?.expired && !liveRuns().has(run.id)) await closeRun(tx, actor, run, "interrupted", INTERRUPTED);
}
