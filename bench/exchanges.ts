import { appendFileSync, existsSync, mkdirSync } from "node:fs";
import { dirname } from "node:path";
import { z } from "zod";
import { createProfile } from "@/lib/access/profiles";
import { type Actor, asActor } from "@/lib/db/client";
import { cancelJobs } from "@/lib/db/jobs";
import { extractByModel, extractMemories } from "@/lib/memory/extraction/extract";
import { answeringModel } from "@/lib/models/choose";
import { appendMessage } from "@/lib/threads/messages";
import { createThread } from "@/lib/threads/threads";
import { dataFile, openWorkbench, percent, readJsonLines } from "./workbench";

/** Does memory end up right? Each exchange is a few messages of one person, with the facts that must then stand, and must not. */

const fact = z.object({ message: z.int(), words: z.array(z.string()) });
const exchangeSchema = z.object({
  kind: z.string(),
  threads: z.array(z.array(z.string())),
  kept: z.array(fact),
  gone: z.array(fact),
});
type Exchange = z.output<typeof exchangeSchema>;

/** `from` has the messages that said it, by their places in the exchange. */
const storedSchema = z.object({
  content: z.string(),
  status: z.string(),
  from: z.array(z.int()),
  /** The same, of the memories that it has replaced. */
  after: z.array(z.int()),
});
type Stored = z.output<typeof storedSchema>;
const resultSchema = z.object({ id: z.string(), memories: z.array(storedSchema) });

/** Sent side by side, so that a local model gets the calls with one prefix together. */
const AT_ONCE = 50;

async function play({ threads }: Exchange, hasModel: boolean): Promise<Stored[]> {
  const actor: Actor = { profileId: (await createProfile({ name: "Evaluation" })).id };
  const said: string[] = [];
  for (const texts of threads) {
    const thread = await createThread(actor, { title: "Evaluation" });
    let parentId: string | null = null;
    for (const text of texts) {
      const id = await asActor(actor, (tx) =>
        appendMessage(tx, thread.id, { parentId, role: "user", text, status: "done" }),
      );
      await extractMemories(actor, id);
      if (hasModel) await extractByModel(actor, id);
      // Nothing works the queue here, and a correction would wait for the job that has just been done by hand.
      await asActor(actor, (tx) => cancelJobs(tx, actor));
      said.push(id);
      parentId = id;
    }
  }
  const rows = await asActor(
    actor,
    (tx) => tx<(Stored & Record<"sources" | "earlier", string[]>)[]>`
      select content, status, (select coalesce(json_agg(message_id), '[]') from memory_sources where memory_id = m.id) as sources,
        (select coalesce(json_agg(message_id), '[]') from memory_sources join memories o on o.id = memory_id where o.superseded_by = m.id) as earlier
      from memories m order by created_at`,
  );
  const places = (ids: string[]): number[] => ids.map((id) => said.indexOf(id));
  return rows.map(({ sources, earlier, ...memory }) => ({ ...memory, from: places(sources), after: places(earlier) }));
}

const states = ({ content }: Stored, words: string[]): boolean =>
  words.every((word) => word.split("|").some((form) => content.toLowerCase().includes(form.toLowerCase())));

/** A fact is lost if it was stored and then replaced. One that was never stored is only missed. */
function score({ kept, gone }: Exchange, memories: Stored[]): Record<"right" | "lost" | "stale", boolean> {
  const having = (status: string, { message, words }: z.output<typeof fact>): Stored[] =>
    memories.filter((memory) => memory.status === status && memory.from.includes(message) && states(memory, words));
  // "I am a paralegal" lives on in the memory that corrects its town.
  const isCarriedOver = ({ message, words }: z.output<typeof fact>): boolean =>
    gone.some((each) => each.message === message) &&
    memories.some((memory) => memory.status === "current" && memory.after.includes(message) && states(memory, words));
  const missing = kept.filter((each) => !having("current", each).length && !isCarriedOver(each));
  const stale = gone.some((each) => having("current", each).some(({ from }) => Math.min(...from) === each.message));
  return { right: !missing.length && !stale, lost: missing.some((each) => having("superseded", each).length), stale };
}

export async function evaluateExchanges(options: { heldOut?: boolean; misses?: boolean; out?: string }): Promise<void> {
  const { heldOut, misses, out } = options;
  const set = heldOut ? "held-out" : "tuning";
  const exchanges = readJsonLines(dataFile(`exchanges-${set}.jsonl`), exchangeSchema).map((each, at) => ({
    ...each,
    id: `${set} ${at}`,
  }));
  await openWorkbench(undefined, { work: false });
  const model = await answeringModel(null);
  console.log(`Chat model: ${model?.id ?? "none"}`);
  const done = new Map(
    out && existsSync(out) ? readJsonLines(out, resultSchema).map(({ id, memories }) => [id, memories]) : [],
  );
  if (out) mkdirSync(dirname(out), { recursive: true });
  const due = exchanges.filter(({ id }) => !done.has(id));
  for (let start = 0; start < due.length; start += AT_ONCE) {
    const playing = due.slice(start, start + AT_ONCE).map(async (exchange) => {
      const memories = await play(exchange, model !== undefined);
      done.set(exchange.id, memories);
      if (out) appendFileSync(out, `${JSON.stringify({ id: exchange.id, memories })}\n`);
    });
    await Promise.all(playing);
  }

  const results = exchanges.map((exchange) => ({ ...exchange, ...score(exchange, done.get(exchange.id) ?? []) }));
  for (const { id, kind, threads, lost } of misses && !heldOut ? results.filter(({ right }) => !right) : []) {
    console.log(`${id}, ${kind}${lost ? ", lost" : ""}: ${threads.flat().join(" | ")}`);
    for (const { status, from, content } of done.get(id) ?? []) console.log(`    ${status} ${from}: ${content}`);
  }
  const row = (some: typeof results) => ({
    exchanges: some.length,
    "end right": percent(some.map(({ right }) => right)),
    "keep a false fact": percent(some.map(({ stale }) => stale)),
    "lose a true fact": percent(some.map(({ lost }) => lost)),
  });
  const groups = [...Map.groupBy(results, ({ kind }) => kind), [set, results] as const];
  console.table(Object.fromEntries(groups.map(([name, some]) => [name, row(some)])));
}
