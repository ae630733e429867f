import { z } from "zod";
import { allowAnswer } from "@/lib/access/allowances";
import { audit } from "@/lib/access/audit";
import { hasCheckpoint } from "@/lib/db/checkpoints";
import { type Actor, asActor, only, type Transaction } from "@/lib/db/client";
import { FootnoteError, notFound } from "@/lib/errors";
import { idempotencyKeySchema, parseId, parseInput, textSchema } from "@/lib/input";
import { LIMITS, MESSAGE_TOO_LONG } from "@/lib/limits";
import {
  type ApprovalRecord,
  approvalBehind,
  changeProvider,
  claimApproval,
  declineWaiting,
  readApproval,
  type ToolRequest,
  type WebRequest,
} from "@/lib/runs/approvals";
import { withPlace } from "@/lib/runs/capacity";
import { execute, type Resumption } from "@/lib/runs/execute";
import { LiveRun } from "@/lib/runs/live-run";
import { stopRun } from "@/lib/runs/stop";
import { closeRun, findRunning, findSent, openRun, whereLastRunEnded } from "@/lib/runs/store";
import { appendMessage, readMessages } from "@/lib/threads/messages";
import { allowSearching, readThread, type Thread } from "@/lib/threads/threads";
import { type Link, readTree } from "@/lib/threads/tree";
import { allowTool } from "@/lib/tools/permissions";
import { searchProvider } from "@/lib/tools/web-search/search";
import type { AnswerDetails, QuestionDetails } from "@/lib/turn/answer";
import type { Correction, Decision, UserMessage } from "@/lib/turn/state";
import { callsMadeFor, settleCalls } from "@/lib/turn/tools/calls";
import { assistantGraph } from "./assistant/graph";

/** What a person can do to a thread's conversation. Starting a run returns its id at once: the run belongs to the server. */

const BUSY = new Error("The thread has a run.");

interface Opening {
  question: UserMessage;
  /** The message that a new answer goes under, or the answer to go on with. */
  place: { parentId: string } | { answerId: string };
  resumption?: Resumption;
  correction?: Correction;
  typedQuery?: string;
  idempotencyKey?: string;
  /** What the answer starts with. */
  already?: { text: string; details: AnswerDetails };
}

async function endRunning(tx: Transaction, actor: Actor, threadId: string): Promise<void> {
  const run = await findRunning(tx, threadId);
  if (run) await closeRun(tx, actor, run, "stopped");
}

type Prepare = (tx: Transaction, thread: Thread) => Promise<Opening>;
/** The run that this very request has begun before, if it has. */
type Replay = (tx: Transaction, thread: Thread) => Promise<string | undefined>;

async function start(actor: Actor, threadId: string, prepare: Prepare, replay?: Replay): Promise<string> {
  const begun = await asActor(actor, async (tx) => {
    const thread = await readThread(tx, threadId, { lock: true });
    const earlier = await replay?.(tx, thread);
    if (earlier) return earlier;
    const { idempotencyKey, ...opening } = await prepare(tx, thread);
    await endRunning(tx, actor, thread.id);
    await declineWaiting(tx, thread.id);
    const cause = { approvalId: opening.resumption?.approvalId, idempotencyKey };
    return { ...opening, thread, run: await openRun(tx, thread.id, opening.question.id, opening.place, cause) };
  });
  if (typeof begun === "string") return begun;
  const { thread, run, question, already, ...how } = begun;
  return new LiveRun(actor, run, (live) => execute(assistantGraph(), live, thread, question, how), already).run.id;
}

/** Starts an answer in place of whatever the thread is doing. */
function startAfresh(actor: Actor, threadId: string, prepare: Prepare, replay?: Replay): Promise<string> {
  return withPlace(async () => {
    await allowAnswer(actor);
    // There is rarely a run to stop, so no transaction is spent on asking.
    const unlessBusy: Prepare = async (tx, thread) => {
      if (await findRunning(tx, thread.id)) throw BUSY;
      return prepare(tx, thread);
    };
    return start(actor, threadId, unlessBusy, replay).catch(async (error: unknown) => {
      if (error !== BUSY) throw error;
      await stopRun(actor, threadId);
      return start(actor, threadId, prepare, replay);
    });
  });
}

async function findMessage(tx: Transaction, thread: Thread, id: string, role: Link["role"]): Promise<Link> {
  const [link] = await tx<Link[]>`
    select id, parent_id, role from messages where id = ${parseId(id, "message")} and thread_id = ${thread.id}`;
  if (!link) throw notFound("message");
  if (link.role !== role)
    throw new FootnoteError(
      "invalid_request",
      role === "user" ? "Only your own messages can be edited." : "That message is not an answer.",
    );
  return link;
}

export const newMessage = z.object({
  text: textSchema(Number.MAX_SAFE_INTEGER),
  edits: z.string().optional(),
  seen: z.string().optional(),
  check: z.boolean().optional(),
  idempotencyKey: idempotencyKeySchema,
});

/** The end of the branch that the sender is looking at, which another device may have switched away from. */
async function endOfBranch(tx: Transaction, { id, headId }: Thread, seen: string | undefined): Promise<string | null> {
  if (!seen || seen === headId) return headId;
  const tree = await readTree(tx, id);
  return !tree.get(seen) || tree.branchTo(headId).some((link) => link.id === seen) ? headId : tree.latestEndBelow(seen);
}

/**
 * Stores the message, then answers it. A run in progress is stopped, and a waiting approval is declined. With `edits`,
 * the message begins a new branch beside that one. With `check`, it is a draft whose sentences are checked.
 */
export async function sendMessage(actor: Actor, threadId: string, input: unknown): Promise<string> {
  const { text, edits, seen, check, idempotencyKey } = parseInput(newMessage, input);
  if (text.length > LIMITS.messageCharacters) throw new FootnoteError("too_large", MESSAGE_TOO_LONG);
  const replay: Replay = async (tx, { id }) => (idempotencyKey ? findSent(tx, id, idempotencyKey, text) : undefined);
  const prepare: Prepare = async (tx, thread) => {
    const parentId =
      edits === undefined
        ? await endOfBranch(tx, thread, seen)
        : (await findMessage(tx, thread, edits, "user")).parentId;
    const [edited] = edits === undefined ? [] : await readMessages<QuestionDetails>(tx, [edits]);
    // A draft is often in another's voice, so nothing in it becomes a memory.
    const draft = (check ?? edited?.details.check) ? { details: { check: true }, offRecord: true } : {};
    const id = await appendMessage(tx, thread.id, { parentId, role: "user", text, status: "done", ...draft });
    return { question: only(await readMessages(tx, [id])), place: { parentId: id }, idempotencyKey };
  };
  return startAfresh(actor, threadId, prepare, replay);
}

export const retrying = z.object({
  messageId: z.string().optional(),
  rewrite: z.int().min(0).optional(),
  query: textSchema(LIMITS.webQueryCharacters).optional(),
});

async function correctionOf(tx: Transaction, answerId: string, start: number): Promise<Correction> {
  const { details, forgotten } = only(await readMessages<AnswerDetails>(tx, [answerId]));
  if (forgotten)
    throw new FootnoteError("conflict", "That answer rests on something that has been forgotten. Ask again.");
  if (!details.sentences?.some((each) => each.start === start && each.verdict === "contradicted" && each.grounds))
    throw new FootnoteError("invalid_request", "No contradicted sentence of that answer starts there.");
  return { answerId, start };
}

/**
 * Answers a question again: the thread's last, or that of the answer `messageId`. The earlier answer stays, as a sibling.
 * One that came from a search repeats it, or searches for `query`. What tools have done is not repeated: their results carry over.
 * With `rewrite`, only the contradicted sentence that starts there is written anew.
 */
export async function retryAnswer(actor: Actor, threadId: string, input: unknown = {}): Promise<string> {
  const { messageId, rewrite, query } = parseInput(retrying, input);
  return startAfresh(actor, threadId, async (tx, thread) => {
    const lastId = messageId === undefined ? thread.headId : (await findMessage(tx, thread, messageId, "assistant")).id;
    const branch = (await readTree(tx, thread.id)).branchTo(lastId);
    const asked = branch.findLast(({ role }) => role === "user");
    const [question] = await readMessages<QuestionDetails>(tx, asked ? [asked.id] : []);
    if (!question) throw new FootnoteError("conflict", "This thread has no message to answer yet.");
    if (!question.text) throw new FootnoteError("conflict", "That question has been deleted. Ask it again.");
    if (question.forgotten)
      throw new FootnoteError(
        "conflict",
        "You had me forget what this message says. To bring that back, send it as a new message.",
      );
    const last = branch.at(-1) ?? question;
    if (rewrite !== undefined)
      return {
        question,
        place: { parentId: last.parentId ?? question.id },
        correction: await correctionOf(tx, last.id, rewrite),
      };
    const calls = await callsMadeFor(tx, question.id);
    const already = calls.length ? { text: "", details: { calls } } : undefined;
    const approved = await approvalBehind(tx, last.id);
    // An older question's checkpoint is gone, so it starts over, and asks again before it searches.
    if (
      approved?.request.provider !== searchProvider().name ||
      !(await hasCheckpoint(tx, thread.id, approved.checkpointId))
    )
      return { question, already, typedQuery: query, place: { parentId: question.id } };
    const { id: approvalId, checkpointId, request } = approved;
    return {
      question,
      already,
      place: { parentId: last.parentId ?? question.id },
      resumption: { approvalId, checkpointId, decision: "approved", query: query ?? request.query },
    };
  });
}

export const decisionSchema = z.object({
  decision: z.enum(["approve", "always", "decline"]),
  query: textSchema(LIMITS.webQueryCharacters).optional(),
});

type Choice = z.output<typeof decisionSchema>;

const outcomeOf = ({ decision }: Choice): Decision => (decision === "decline" ? "declined" : "approved");

/** The answer that waited goes on, in a new run. */
async function decideCall(
  actor: Actor,
  id: string,
  record: ApprovalRecord<ToolRequest>,
  choice: Choice,
): Promise<string> {
  const { threadId, questionId, checkpointId, request } = record;
  // Going on would put the answer so far, and with it what was forgotten, back in a prompt.
  const withdrawn = await asActor(actor, async (tx) => {
    await readThread(tx, threadId, { lock: true });
    if (!only(await readMessages(tx, [request.messageId])).forgotten) return false;
    await claimApproval(tx, id, "declined", request);
    await settleCalls(tx, request.messageId);
    return true;
  });
  if (withdrawn)
    throw new FootnoteError(
      "conflict",
      "This answer used a memory that has been forgotten, so nothing was run. Ask again.",
    );
  return start(actor, threadId, async (tx) => {
    await claimApproval(tx, id, outcomeOf(choice), request);
    await audit(tx, actor, `approval.${choice.decision}`, { details: { tool: request.tool } });
    const { text, details } = only(await readMessages<AnswerDetails>(tx, [request.messageId]));
    const call = details.calls?.find((each) => each.id === request.callId);
    if (call && choice.decision === "always") await allowTool(tx, call);
    return {
      question: only(await readMessages(tx, [questionId])),
      place: { answerId: request.messageId },
      already: { text, details },
      resumption: { approvalId: id, checkpointId, decision: outcomeOf(choice), query: details.query },
    };
  });
}

async function decideSearch(
  actor: Actor,
  id: string,
  record: ApprovalRecord<WebRequest>,
  choice: Choice,
): Promise<string> {
  const { threadId, questionId, checkpointId, request } = record;
  const { decision, query = request.query } = choice;
  const outcome = outcomeOf(choice);
  const provider = searchProvider().name;
  const changed = outcome === "approved" && provider !== request.provider;
  if (changed && (await asActor(actor, (tx) => changeProvider(tx, id, { ...request, provider })))) {
    throw new FootnoteError(
      "conflict",
      `The search provider is now ${provider}, so nothing was sent. Approve again to search there.`,
    );
  }
  return start(actor, threadId, async (tx, thread) => {
    await claimApproval(tx, id, outcome, { ...request, query });
    await audit(tx, actor, `approval.${decision}`, { details: { search: provider } });
    if (decision === "always") await allowSearching(tx, threadId, provider);
    const question = only(await readMessages<QuestionDetails>(tx, [questionId]));
    return {
      question,
      place: { parentId: (await whereLastRunEnded(tx, thread.id)) ?? questionId },
      resumption: { approvalId: id, checkpointId, decision: outcome, query },
    };
  });
}

/** "Always" allows this fetch and nothing more. */
async function decideFetch(
  actor: Actor,
  id: string,
  record: ApprovalRecord<WebRequest>,
  choice: Choice,
): Promise<string> {
  const { threadId, questionId, checkpointId, request } = record;
  const outcome = outcomeOf(choice);
  if (outcome === "approved" && (choice.query ?? request.query) !== request.query)
    throw new FootnoteError("invalid_request", "An address cannot be changed here. Send the other one as a message.");
  return start(actor, threadId, async (tx) => {
    await claimApproval(tx, id, outcome, request);
    await audit(tx, actor, outcome === "approved" ? "approval.approve" : "approval.decline", {
      details: { what: "a fetch from the web" },
    });
    return {
      question: only(await readMessages<QuestionDetails>(tx, [questionId])),
      place: { parentId: questionId },
      resumption: { approvalId: id, checkpointId, decision: outcome, addresses: request.addresses },
    };
  });
}

export async function decideApproval(actor: Actor, id: string, input: unknown): Promise<string> {
  const choice = parseInput(decisionSchema, input);
  return withPlace(async () => {
    const { request, ...record } = await asActor(actor, (tx) => readApproval(tx, id));
    if (request.kind === "tool") return decideCall(actor, id, { ...record, request }, choice);
    return (request.addresses ? decideFetch : decideSearch)(actor, id, { ...record, request }, choice);
  });
}
