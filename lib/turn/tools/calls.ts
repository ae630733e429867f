import { randomBytes } from "node:crypto";
import type { Transaction } from "@/lib/db/client";
import type { Part } from "@/lib/tools/parts";
import type { Named } from "@/lib/tools/permissions";
import { MAY_HAVE_RUN } from "@/lib/tools/run";

/**
 * A call to a tool, as its answer holds it. It goes from `waiting` to `running` once, in the run that holds its
 * approval or permission, and that is stored before the tool is called. It never returns to `waiting`, so it cannot run twice.
 */
export interface ToolCall extends Named {
  id: string;
  /** Which of the answer's rounds of calls it was in, and how much of the answer's text came before it. */
  step: number;
  at: number;
  /** JSON, exactly as it is sent. */
  input: string;
  /** The fields of the input that hold code, with their languages. */
  code?: Record<string, string>;
  status: "waiting" | "running" | "done" | "failed" | "unknown" | "denied" | "skipped";
  /** What the model is told: the result, or what went wrong. */
  text?: string;
  parts?: Part[];
  /** It needs no approval. */
  free?: boolean;
  /** It changes nothing, by its own or its server's word. */
  onlyReads?: boolean;
  /** Its result can hold other people's words. */
  foreign?: boolean;
  /** Why a standing permission does not cover it. */
  caution?: string;
  signature?: string;
  /** Its input and result are left out, because they may hold a memory that has been forgotten. */
  withdrawn?: boolean;
}

/** Nine letters and digits, which is all that some providers accept. */
export const newCallId = (): string => randomBytes(5).toString("hex").slice(1);

/** What a call comes to when its run is over. */
export function settled(call: ToolCall): ToolCall {
  if (call.status === "running" && !call.free)
    return { ...call, status: "unknown", text: `The answer ended while this was running. ${MAY_HAVE_RUN}` };
  const open = call.status === "running" || call.status === "waiting";
  return open ? { ...call, status: "skipped", text: "It was not run." } : call;
}

export async function readCalls(tx: Transaction, answerId: string): Promise<ToolCall[]> {
  const [row] = await tx<
    { calls: ToolCall[] | null }[]
  >`select details->'calls' as calls from messages where id = ${answerId}`;
  return row?.calls ?? [];
}

export async function settleCalls(tx: Transaction, answerId: string): Promise<void> {
  const calls = (await readCalls(tx, answerId)).map(settled);
  if (calls.length)
    await tx`update messages set details = details || ${JSON.stringify({ calls })}::text::jsonb where id = ${answerId}`;
}

const WITHDRAWN = {
  withdrawn: true,
  input: "{}",
  text: "This call was made. Its input and result have been forgotten.",
  parts: [],
  signature: undefined,
};

/** What has been done for a question, in any of its answers. Another answer starts from these, and does not repeat them. */
export async function callsMadeFor(tx: Transaction, questionId: string): Promise<ToolCall[]> {
  const rows = await tx<{ calls: ToolCall[]; forgotten: boolean }[]>`
    select details->'calls' as calls, forgotten from messages
    where details ? 'calls' and id in (select answer_id from runs where question_id = ${questionId}) order by created_at`;
  const calls = new Map(rows.flatMap(({ calls }) => calls.map((call) => [call.id, settled(call)])));
  const withdrawn = new Set(rows.flatMap((row) => (row.forgotten ? row.calls.map(({ id }) => id) : [])));
  return [...calls.values()]
    .filter(({ free, status }) => !free && (status === "done" || status === "unknown"))
    .map((call) => ({ ...call, step: 0, at: 0, ...(withdrawn.has(call.id) && WITHDRAWN) }));
}

/** What has been done for the other versions of a message that was edited. */
export async function callsOfOtherVersions(tx: Transaction, questionId: string): Promise<ToolCall[]> {
  const versions = await tx<{ id: string }[]>`
    select other.id from messages m join messages other using (thread_id, role)
    where m.id = ${questionId} and other.parent_id is not distinct from m.parent_id and other.id <> m.id order by other.created_at`;
  const calls: ToolCall[] = [];
  for (const { id } of versions) calls.push(...(await callsMadeFor(tx, id)));
  return calls.filter(({ onlyReads }) => !onlyReads);
}
