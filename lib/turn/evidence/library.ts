import { setTimeout as sleep } from "node:timers/promises";
import { type Document, isSearchable, listAttached } from "@/lib/documents/documents";
import { type IndexedDocument, withIndexes } from "@/lib/documents/outline";
import { minuteList } from "@/lib/documents/places";
import { budgetFor, estimateTokens } from "@/lib/models/budget";
import type { ChatModel } from "@/lib/models/chat-model";
import { answeringModel } from "@/lib/models/choose";
import { clip, count } from "@/lib/text";
import type { Request } from "@/lib/turn/understand/request";
import { SURE, type Task, type Understanding } from "@/lib/turn/understand/understanding";
import type { Background } from "../background";
import type { TurnContext } from "../state";
import { type Paste, toPaste } from "./pastes";

/** What a turn can read, and the model that will read it. */
export interface Library {
  documents: IndexedDocument[];
  /** Attached, but damaged, locked or still being read. */
  unreadable: Document[];
  /** Long ones, which are read as documents are. */
  pastes: Paste[];
  /** Undefined is quote mode. */
  model: ChatModel | undefined;
}

/** A message is a long paste from so many tokens, or from this share of a small prompt. Quote mode can quote any. */
const LONG = { tokens: 1_500, share: 0.25, inQuoteMode: 150 };
/** Text that comes with any other task goes to the model as it was typed. */
const READING_TASKS: Task[] = ["question", "document", "summarise", "list", "compare"];
const WAIT_MS = { forMore: 20_000, forAny: 120_000 };

export const hasTexts = ({ documents, pastes }: Library): boolean => documents.length + pastes.length > 0;

/** Why a document cannot be read, as the end of a sentence. */
export function whyUnreadable({ status, view, error }: Document): string {
  if (status === "failed") return `could not be read. ${error ?? ""}`.trim();
  return status === "reading"
    ? `was still being ${view === "recording" ? "transcribed" : "read"}, so it was not searched.`
    : "needs its password, so it was not searched.";
}

const NAMED = 2;
const MANY = {
  reading: "were still being read, so they were not searched.",
  needs_password: "need their passwords, so they were not searched.",
  failed: "could not be read.",
};

function namesOf(documents: Document[]): string {
  const names = documents.slice(0, documents.length > NAMED + 1 ? NAMED : undefined).map(({ name }) => name);
  const others = documents.length - names.length;
  return new Intl.ListFormat("en-GB").format(others ? [...names, count(others, "other document")] : names);
}

/** One for each reason, however many documents have it. */
function noticesOf(documents: Document[]): string[] {
  const unreadable = Object.entries(MANY).flatMap(([status, many]) => {
    const group = documents.filter((document) => document.status === status);
    return group[0] ? `${namesOf(group)} ${group[1] ? many : whyUnreadable(group[0])}` : [];
  });
  const searched = documents.filter(isSearchable);
  const recordings = searched.filter(({ view }) => view === "recording");
  const waiting = (group: Document[], noun: string, verb: string): string[] => {
    const unfinished = group.filter(({ scannedPages }) => scannedPages.length);
    const parts = unfinished.reduce((sum, { scannedPages }) => sum + scannedPages.length, 0);
    return parts ? [`${count(parts, noun)} of ${namesOf(unfinished)} had not been ${verb} yet.`] : [];
  };
  return [
    ...unreadable,
    ...waiting(
      searched.filter((each) => !recordings.includes(each)),
      "scanned page",
      "read",
    ),
    ...waiting(recordings, "minute", "transcribed"),
    ...recordings
      .filter(({ unreadPages }) => unreadPages.length)
      .map(({ name, unreadPages }) => `In ${name}, ${clip(minuteList(unreadPages), 120)} could not be transcribed.`),
  ];
}

/** People ask as soon as they have dropped a file in, so a turn waits a while for documents that are still being read. */
async function waitForReading({ actor, threadId, live }: TurnContext, attached: Document[]): Promise<Document[]> {
  const started = Date.now();
  let documents = attached;
  for (let shown = ""; ; ) {
    const [reading, another] = documents.filter(
      ({ status, scannedPages }) => status === "reading" || scannedPages.length > 0,
    );
    if (!reading || Date.now() - started > (documents.some(isSearchable) ? WAIT_MS.forMore : WAIT_MS.forAny)) break;
    const awaited = another ? "your documents" : reading.name;
    if (shown !== awaited)
      live.step(`Waiting for ${awaited} to be ${!another && reading.view === "recording" ? "transcribed" : "read"}`);
    shown = awaited;
    await sleep(250, undefined, { signal: live.signal });
    documents = await listAttached(actor, threadId);
  }
  for (const notice of noticesOf(documents)) live.notice(notice);
  return documents;
}

function longPastes(
  { question }: TurnContext,
  background: Background,
  request: Request,
  { task, confidence }: Understanding,
  model?: ChatModel,
): Paste[] {
  const prompt = model && budgetFor(model.profile).promptTokens;
  const long = prompt ? Math.min(LONG.tokens, prompt * LONG.share) : LONG.inQuoteMode;
  const said = background.conversation.messages.filter(({ role }) => role === "user");
  const earlier = [...background.folded, ...said].filter(({ text }) => estimateTokens(text) > long);
  // Where the task is in doubt, the text goes as it was typed unless it would be cut.
  const least = prompt && confidence < SURE ? prompt / 2 : long;
  const isLong = READING_TASKS.includes(task) && estimateTokens(question.text) > least;
  return [
    ...earlier.map((message) => toPaste(message)),
    ...(isLong && request.pasted ? [toPaste(question, request.pasted)] : []),
  ];
}

export async function openDocuments(
  turn: TurnContext,
  background: Background,
  { wait }: { wait: boolean },
): Promise<Pick<Library, "documents" | "unreadable">> {
  const attached = wait ? await waitForReading(turn, background.documents) : background.documents;
  return {
    documents: await withIndexes(turn.actor, attached),
    unreadable: attached.filter((each) => !isSearchable(each)),
  };
}

export async function openLibrary(
  turn: TurnContext,
  background: Background,
  request: Request,
  understanding: Understanding,
  options: { wait: boolean },
): Promise<Library> {
  const [opened, model] = await Promise.all([openDocuments(turn, background, options), answeringModel(turn.choice)]);
  return { ...opened, model, pastes: longPastes(turn, background, request, understanding, model) };
}
