import type { Actor } from "@/lib/db/client";
import { attachDocument, getPageText } from "@/lib/documents/documents";
import { deleteThread } from "@/lib/lifecycle/erasure";
import { type Transcript, transcripts } from "@/lib/models/transcripts";
import { sendMessage } from "@/lib/modes/turns";
import { awaitTurn } from "@/lib/runs/follow";
import type { Turn } from "@/lib/runs/views";
import { createThread } from "@/lib/threads/threads";
import type { DocumentQuestion, DocumentSet } from "../document-set";
import { holds, isMatchable } from "./scoring";

const MOST_EVIDENCE_PAGES = 2;

/** Does something, and gives the requests that chat models got meanwhile. */
export async function withTranscripts<Result>(
  work: () => Promise<Result>,
): Promise<{ result: Result; calls: Transcript[]; seconds: number }> {
  const calls: Transcript[] = [];
  const listen = (call: unknown): void => void calls.push(call as Transcript);
  transcripts.subscribe(listen);
  const started = performance.now();
  try {
    return { result: await work(), calls, seconds: (performance.now() - started) / 1_000 };
  } finally {
    transcripts.unsubscribe(listen);
  }
}

interface Asked {
  turn: Turn;
  calls: Transcript[];
  seconds: number;
}

/** Sends a message in a new thread with no memory. A search that is offered is left unanswered. */
export async function askInThread(
  actor: Actor,
  text: string,
  prepare?: (threadId: string) => Promise<unknown>,
): Promise<Asked> {
  const { id } = await createThread(actor, { title: "Evaluation", memoryPaused: true });
  await prepare?.(id);
  const { result: turn, ...rest } = await withTranscripts(async () =>
    awaitTurn(actor, await sendMessage(actor, id, { text })),
  );
  await deleteThread(actor, id);
  return { turn, ...rest };
}

/** Asks a question in a new thread that has its PDF. */
export function askInNewThread({ actor, documents }: DocumentSet, { pdf, question }: DocumentQuestion): Promise<Asked> {
  return askInThread(actor, question, (threadId) => attachDocument(actor, threadId, documents.get(pdf)?.id ?? ""));
}

export const promptOf = ({ instructions, messages }: Transcript): string =>
  [
    instructions,
    ...messages.map(({ content }) => (typeof content === "string" ? content : JSON.stringify(content))),
  ].join("\n\n");

const lettersOf = (text: string): string => text.replace(/&\w+;|[^\p{L}\p{N}]/gu, "");

/** The pages of which a passage stood, word for word, in a request for the answer. */
export function pagesSent(turn: Turn, calls: Transcript[]): number[] {
  const sent = lettersOf(
    calls
      .filter(({ purpose }) => purpose === "answer")
      .map(promptOf)
      .join("\n"),
  );
  return turn.sources.flatMap((source) =>
    source.type === "document" && sent.includes(lettersOf(source.text)) ? source.page : [],
  );
}

/** The text of a question's evidence pages, if they are few, and its answer stands on them and would not turn up by chance. */
export async function answerPages(
  { actor, documents }: DocumentSet,
  { pdf, pages, answer, question }: DocumentQuestion,
): Promise<string | undefined> {
  if (!pages.length || pages.length > MOST_EVIDENCE_PAGES || !isMatchable(answer, question)) return undefined;
  const texts = await Promise.all(
    pages.map((page) => getPageText(actor, documents.get(pdf)?.id ?? "", page).catch(() => "")),
  );
  return holds(texts.join("\n"), answer) ? texts.join("\n\n") : undefined;
}
