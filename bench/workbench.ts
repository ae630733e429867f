import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Readable } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import { Presets, SingleBar } from "cli-progress";
import { z } from "zod";
import { openScratchDatabase } from "@/bin/scratch";
import { createProfile, listProfiles } from "@/lib/access/profiles";
import type { Actor } from "@/lib/db/client";
import { openQueue, workJobs } from "@/lib/db/jobs";
import { type Document, getDocument } from "@/lib/documents/documents";
import { uploadDocument } from "@/lib/documents/upload";
import { messageOf } from "@/lib/errors";
import { HANDLERS } from "@/lib/lifecycle/handlers";
import { sweep } from "@/lib/lifecycle/sweep";
import { multilingualReady } from "@/lib/models/embedder";
import { modelStatus, modelsLoading } from "@/lib/models/status";
import { settings } from "@/lib/settings";
import { createThread } from "@/lib/threads/threads";

/** Starts an embedded database in a folder, a worker and the local models, all apart from anyone's real data. */
export async function openWorkbench(folder?: string, { work = true } = {}): Promise<Actor> {
  await openScratchDatabase(folder);
  await (work ? workJobs(HANDLERS) : openQueue("send"));
  await sweep();

  await modelStatus();
  while (modelsLoading()) await sleep(200);
  const { local } = await modelStatus();
  console.log(
    `Models: ${local.map(({ model, state }) => (state === "ready" ? model : `no ${model}`)).join(", ") || "none"}`,
  );
  if (local.some(({ task, state }) => task === "embed" && state !== "ready"))
    throw new Error("The embedder could not be loaded.");
  const [profile = await createProfile({ name: "Evaluation" })] = await listProfiles();
  return { profileId: profile.id };
}

export async function loadMultilingual(): Promise<void> {
  while (!(await multilingualReady()) && modelsLoading()) await sleep(200);
  if (!(await multilingualReady())) throw new Error("The multilingual embedder could not be loaded.");
}

/** Puts a PDF in a thread of its own. One that the database already has is not indexed again. */
export async function addFile(
  actor: Actor,
  name: string,
  bytes: Uint8Array,
  password?: string,
): Promise<{ threadId: string; id: string }> {
  const thread = await createThread(actor, { title: name });
  const { id } = await uploadDocument(actor, thread.id, {
    name,
    content: Readable.from([Buffer.from(bytes)]),
    password: async () => password,
  });
  return { threadId: thread.id, id };
}

export async function whenPast(
  actor: Actor,
  id: string,
  statuses: Document["status"][] = ["reading", "searchable"],
): Promise<Document> {
  for (;;) {
    const document = await getDocument(actor, id);
    if (!statuses.includes(document.status)) return document;
    await sleep(200);
  }
}

export async function withProgress<Item, Result>(
  label: string,
  items: Item[],
  work: (item: Item, index: number) => Promise<Result>,
): Promise<Result[]> {
  const bar = new SingleBar(
    { format: `${label} {bar} {value}/{total}`, noTTYOutput: true, notTTYSchedule: 60_000, clearOnComplete: true },
    Presets.shades_classic,
  );
  bar.start(items.length, 0);
  const results: Result[] = [];
  for (const [index, item] of items.entries()) bar.update(results.push(await work(item, index)));
  bar.stop();
  return results;
}

export function readJsonLines<Schema extends z.ZodType>(path: string, schema: Schema): z.output<Schema>[] {
  const lines = new TextDecoder().decode(readFileSync(path)).split(/\r\n?|\n/);
  return lines.flatMap((line, index) => {
    try {
      return line.trim() ? [schema.parse(JSON.parse(line))] : [];
    } catch (error) {
      throw new Error(
        `${path}, line ${index + 1}: ${error instanceof z.ZodError ? z.prettifyError(error) : messageOf(error)}`,
      );
    }
  });
}

export const dataFile = (name: string): string => join(settings().FOOTNOTE_PACKAGE_DIR, "bench", "data", name);
export const percent = (outcomes: boolean[]): number =>
  Math.round((1000 * outcomes.filter(Boolean).length) / outcomes.length) / 10;
