import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Readable } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import { z } from "zod";
import { createProfile, listProfiles } from "@/lib/access/profiles";
import type { Actor } from "@/lib/db/client";
import { countPendingJobs } from "@/lib/db/jobs";
import { messageOf } from "@/lib/errors";
import { importHistory } from "@/lib/lifecycle/import/import";
import { indexProgress } from "@/lib/memory/recall/indexing";
import { recall } from "@/lib/memory/recall/recall";
import { Bm25Index, searchLexically } from "@/lib/search/bm25";
import { type Found, MEM0_VERSION, runMem0 } from "./mem0";
import { candidatesFor, fitMessageWeights } from "./message-weights";
import type { Ranking } from "./ranking-fit";
import { openWorkbench, withProgress } from "./workbench";

const conversationSchema = z.object({
  threads: z.array(
    z.looseObject({
      externalId: z.string(),
      messages: z.array(
        z.looseObject({ externalId: z.string(), role: z.string(), name: z.string().optional(), text: z.string() }),
      ),
    }),
  ),
  questions: z.array(
    z.object({ question: z.string(), category: z.string().default("all"), evidence: z.array(z.string()) }),
  ),
});
type Conversation = z.output<typeof conversationSchema> & { name: string };

const TOP = 10;

/** "beam-01.json" is of the set "beam". */
const setOf = (name: string): string => name.replace(/-?\d*\.json$/, "");

function readConversations(folder: string): Conversation[] {
  const names = readdirSync(folder)
    .filter((name) => name.endsWith(".json"))
    .sort();
  if (!names.length) throw new Error(`${folder} holds no .json file.`);
  return names.map((name) => {
    try {
      const { threads, questions } = conversationSchema.parse(
        JSON.parse(new TextDecoder().decode(readFileSync(join(folder, name)))),
      );
      return { name, threads, questions: questions.filter(({ evidence }) => evidence.length) };
    } catch (error) {
      throw new Error(`${name}: ${messageOf(error)}`);
    }
  });
}

/** Imports threads into the profile of that name, and waits until they are indexed. */
async function load(name: string, threads: Conversation["threads"]): Promise<Actor> {
  const { id } = (await listProfiles()).find((profile) => profile.name === name) ?? (await createProfile({ name }));
  const actor = { profileId: id };
  await importHistory(actor, { content: Readable.from([Buffer.from(JSON.stringify({ threads }))]) });
  while (await countPendingJobs()) await sleep(500);
  const { model, indexed, total } = await indexProgress(actor);
  if (model && indexed < total) throw new Error(`Only ${indexed} of ${total} messages were indexed.`);
  return actor;
}

async function timed(search: () => Promise<string[]> | string[]): Promise<Found> {
  const started = performance.now();
  return { ids: await search(), milliseconds: performance.now() - started };
}

const ask = (actor: Actor, query: string): Promise<Found> =>
  timed(async () =>
    (await recall(actor, { query, limit: TOP, types: ["message"] })).map((hit) => hit.externalId ?? ""),
  );

/** With the speaker's name, which is all that a plain text store can be told of it. */
const spoken = ({ threads }: Conversation) =>
  threads.flatMap(({ messages }) =>
    messages.map(({ externalId, role, name, text }) => ({ externalId, role, text: name ? `${name}: ${text}` : text })),
  );

async function byBm25(conversation: Conversation): Promise<Found[]> {
  const index = await new Bm25Index().addAll(spoken(conversation).map(({ externalId: id, text }) => ({ id, text })));
  const found: Found[] = [];
  for (const { question } of conversation.questions)
    found.push(
      await timed(() =>
        searchLexically([index], question)
          .slice(0, TOP)
          .map(({ id }) => id),
      ),
    );
  return found;
}

function percentiles(found: Found[]): string {
  const sorted = found.map(({ milliseconds }) => milliseconds).sort((a, b) => a - b);
  return [0.5, 0.95].map((share) => Math.round(sorted[Math.floor(sorted.length * share)] ?? 0)).join(" / ");
}

function report(conversations: Conversation[], systems: Record<string, Found[][]>, categories: boolean): void {
  const asked = conversations.flatMap(({ name, questions }, file) =>
    questions.map((question, index) => ({ ...question, set: setOf(name), file, index })),
  );
  const groups = [
    ...Map.groupBy(asked, ({ set }) => set),
    ...(categories ? Map.groupBy(asked, ({ set, category }) => `${set} ${category}`) : []),
  ];
  const rows = groups.map(([label, questions]) => {
    const cells = Object.entries(systems).flatMap(([system, results]) => {
      const found = questions.map(({ file, index }) => results[file]?.[index] as Found);
      const shares = questions.map(
        ({ evidence }, at) => new Set(evidence).intersection(new Set(found[at]?.ids)).size / new Set(evidence).size,
      );
      const mean = shares.reduce((sum, share) => sum + share) / shares.length;
      return [
        [system, Math.round(mean * 1000) / 10],
        ...(system === "BM25" ? [] : [[`${system} ms`, percentiles(found)]]),
      ];
    });
    return [label, { questions: questions.length, ...Object.fromEntries(cells) }];
  });
  console.log(`Message recall@${TOP}, and p50 / p95 of a search`);
  console.table(Object.fromEntries(rows));
}

/** One profile with the conversations over and over. Each copy's texts are marked, so that no two vectors are the same. */
async function measureAtScale(conversations: Conversation[], size: number): Promise<void> {
  const threads: Conversation["threads"] = [];
  for (let copy = 1, left = size; left > 0; copy++) {
    for (const [file, thread] of conversations.flatMap(({ threads: own }, at) =>
      own.map((each) => [at, each] as const),
    )) {
      const messages = thread.messages
        .slice(0, left)
        .map((message) => ({ ...message, text: `(${copy}) ${message.text}` }));
      left -= messages.length;
      if (messages.length) threads.push({ ...thread, externalId: `${copy} ${file} ${thread.externalId}`, messages });
    }
  }
  const started = performance.now();
  const actor = await load(`${size} messages`, threads);
  const seconds = Math.round((performance.now() - started) / 1000);
  const first = await ask(actor, "What did we decide?");
  const questions = conversations
    .flatMap((conversation) => conversation.questions)
    .filter((_, index) => index % 3 === 0);
  const found = await withProgress("Searching", questions, ({ question }) => ask(actor, question));
  console.log(
    `${size.toLocaleString("en")} messages in one profile: imported and indexed in ${seconds} s; first search ${Math.round(first.milliseconds)} ms; then p50 / p95 ${percentiles(found)} ms over ${found.length} questions`,
  );
}

async function fitTo(conversations: Conversation[]): Promise<void> {
  const rankings: Ranking[] = [];
  await withProgress("Conversations", conversations, async ({ name, threads, questions }) => {
    const actor = await load(name, threads);
    for (const { question, evidence } of questions) {
      const candidates = await candidatesFor(actor, question, evidence);
      rankings.push({ set: setOf(name), conversation: name, evidence: new Set(evidence).size, candidates });
    }
  });
  fitMessageWeights(rankings, TOP);
}

export interface Options {
  mem0: boolean;
  messages: number;
  categories?: boolean;
  keep?: string;
  fit?: boolean;
}

export async function evaluateMemory(
  folder: string,
  { mem0, messages, categories = false, keep, fit }: Options,
): Promise<void> {
  const conversations = readConversations(folder);
  if (fit && conversations.filter(({ questions }) => questions.length).length < 2)
    throw new Error("A fit needs at least two conversations with questions, so that one can be left out.");
  const owner = await openWorkbench(keep);
  if (fit) return fitTo(conversations);
  const footnote = await withProgress("Conversations", conversations, async ({ name, threads, questions }) => {
    const actor = await load(name, threads);
    const found: Found[] = [];
    for (const { question } of questions) found.push(await ask(actor, question));
    return found;
  });
  const systems: Record<string, Found[][]> = {
    BM25: await withProgress("BM25", conversations, byBm25),
    Footnote: footnote,
  };
  if (mem0) {
    const task = conversations.map((each) => ({
      messages: spoken(each),
      questions: each.questions.map(({ question }) => question),
    }));
    const peer = await runMem0(owner, task).catch((error) => console.error(messageOf(error)));
    if (peer) {
      systems.mem0 = peer.results;
      console.log(
        `mem0 ${MEM0_VERSION}: keyword search ${peer.keywords ? "on" : "off"}, spaCy ${peer.lemmas ? "on" : "off"}`,
      );
    }
  }
  report(conversations, systems, categories);
  if (messages > 0) await measureAtScale(conversations, messages);
}
