import { threadOf } from "@/bench/chat-history";
import type { Double } from "@/bench/rig/double";
import { median, percentile, repeated } from "@/bench/rig/figures";
import { fact, threeHundredPages } from "@/bench/rig/made-up";
import { accepted, eventsOf, type Heard, Person } from "@/bench/rig/person";
import { type Product, startProduct } from "@/bench/rig/product";
import type { ModelStatus } from "@/lib/models/status";

const TURNS = 20;
const SUBJECTS = "autumn rivers bread trains owls glass maps snow chess tides".split(" ");

export const writingRequest = (n: number): string => `Write a short poem about ${SUBJECTS[n % 10]}, number ${n}.`;

/** Questions in a document's own words, from pages all through it. */
export function questionsOn(person: Person, id: string, count: number): Promise<string[]> {
  return repeated(count, async (n) => {
    const { text } = await person.call<{ text: string }>(`/documents/${id}/pages/${5 + Math.floor((n * 290) / count)}`);
    const words = text.match(/\p{L}{3,}/gu) ?? [];
    return `What does the document say about ${words.slice(words.length >> 1, (words.length >> 1) + 8).join(" ")}?`;
  });
}

/** Milliseconds to the first text of an OpenAI-style stream. */
export async function firstTokenAt(url: string, body: object, headers: Record<string, string> = {}): Promise<number> {
  const started = performance.now();
  const response = await accepted(
    fetch(url, {
      method: "POST",
      headers: { "content-type": "application/json", ...headers },
      body: JSON.stringify({ model: "paced", stream: true, ...body }),
    }),
  );
  let first: number | undefined;
  for await (const { choices } of eventsOf<{ choices?: { delta?: { content?: string } }[] }>(response))
    if (choices?.[0]?.delta?.content) first ??= performance.now() - started;
  if (first === undefined) throw new Error(`${url} sent no text.`);
  return first;
}

export const bareCall = ({ url }: Double): Promise<number> =>
  firstTokenAt(`${url}/v1/chat/completions`, { messages: [{ role: "user", content: "Hello" }] });

/** The milliseconds that the web's own metrics have summed so far, by what they were spent on. */
async function spent(product: Product): Promise<Record<string, number>> {
  const text = await product.metrics();
  const sums = text.matchAll(/^footnote_(\w+)_seconds_sum(?:\{(?:step|purpose)="([^"]+)".*\})? (\S+)$/gm);
  const totals: Record<string, number> = {};
  for (const [, metric = "", label, seconds] of sums) {
    const name = label ? `${metric === "model_call" ? "call " : ""}${label}` : metric;
    totals[name] = (totals[name] ?? 0) + Number(seconds) * 1_000;
  }
  return totals;
}

type Timing = Record<string, number>;

/** One turn and one bare call, with what the web's metrics put down to the turn. */
async function timeTurn(product: Product, double: Double, say: () => Promise<Heard>): Promise<Timing> {
  await product.settled(); // as when a person reads the last answer
  const [before, gates, bare] = [await spent(product), await double.count("gate"), await bareCall(double)];
  const { firstToken, turn } = await say();
  if (!firstToken || turn?.error) throw new Error(`A turn got no answer: ${JSON.stringify(turn)}`);
  const parts = Object.entries(await spent(product)).map(([part, sum]) => [part, sum - (before[part] ?? 0)]);
  return { ...Object.fromEntries(parts), firstToken, bare, gates: (await double.count("gate")) - gates };
}

export async function measureFirstToken(double: Double, { documents }: { documents?: string }): Promise<void> {
  const product = await startProduct(double.settings);
  try {
    const person = await Person.at(product.url);
    await product.settled();
    const { local } = await person.call<ModelStatus>("/models");
    console.log(`Models: ${local.map(({ model, state }) => (state === "ready" ? model : `no ${model}`)).join(", ")}`);
    const cold = await person.say(await person.thread(), writingRequest(0));
    await person.call("/import", { threads: Array.from({ length: 20 }, (_, n) => threadOf(`Thread ${n}`, 10, n)) });
    await repeated(50, (n) => person.call("/memories", { content: fact(n) }));
    const withPdf = await person.thread();
    const id = await person.upload(withPdf, await threeHundredPages(documents));
    await person.whenDocument(id, "ready");
    const questions = await questionsOn(person, id, TURNS + 2);

    const kinds: [name: string, thread: string, text: (n: number) => string][] = [
      ["Writing, no PDF", await person.thread(), writingRequest],
      ["About the person, no PDF", await person.thread(), (n) => `Where do I keep my kettle numbered ${n * 10}?`],
      ["Over 300 pages", withPdf, (n) => questions[n] ?? ""],
      ["Gate, no PDF", await person.thread(), (n) => `Why do people like ${SUBJECTS[n % 10]} more than ${n} cats?`],
      ["Gate, 300 pages", withPdf, (n) => `Why do poets like ${SUBJECTS[n % 10]} more than ${n} cats?`],
    ];
    for (const [, thread, text] of kinds) await repeated(2, (n) => person.say(thread, text(TURNS + n)));
    // The kinds take turns, so that a slow minute weighs on all alike.
    const rounds = await repeated(TURNS, async (n) => {
      const round: Record<string, Timing> = {};
      for (const [name, thread, text] of kinds)
        round[name] = await timeTurn(product, double, () => person.say(thread, text(n)));
      return round;
    });
    const [table, parts]: [Record<string, object>, Record<string, object>] = [{}, {}];
    for (const [name] of kinds) {
      const column = (part: string): number[] => rounds.map((round) => round[name]?.[part] ?? 0);
      const total = (part: string): number => column(part).reduce((sum, value) => sum + value);
      const mean = (part: string): number => Math.round(total(part) / TURNS);
      const [times, bare] = [column("firstToken"), column("bare")];
      table[name] = {
        p50: median(times),
        p95: percentile(times, 0.95),
        bare: median(bare),
        ratio: Number((median(times) / median(bare)).toFixed(2)),
        "gate calls": total("gates"),
      };
      const sum = (...steps: string[]): number => steps.reduce((all, step) => all + mean(step), 0);
      const gate = sum("understand", "retrieve", "grade", "gate");
      const evidence = sum("choosePath", "select", "readThrough");
      parts[name] = {
        "HTTP and storing": mean("firstToken") - mean("first_token"),
        context: mean("loadContext"),
        "search and gate": gate,
        "(reranker)": mean("call rerank"),
        "(its call)": mean("call gate"),
        evidence,
        "graph and prompt": mean("first_token") - mean("loadContext") - gate - evidence - median(bare),
        model: median(bare),
      };
    }
    console.log(
      `First token in ms, ${TURNS} turns each. The first turn after a start took ${Math.round(cold.firstToken)}.`,
    );
    console.table(table);
    console.log("Where the mean goes. What is in brackets is part of search and gate.");
    console.table(parts);
  } finally {
    await product.stop();
  }
}
