import { setTimeout as sleep } from "node:timers/promises";
import { type Double, tagged } from "@/bench/rig/double";
import { median, percentile, repeated, tenths } from "@/bench/rig/figures";
import { Person, Refused } from "@/bench/rig/person";
import { startPooler, startPostgres } from "@/bench/rig/postgres";
import { megabytesOf, processorSeconds, processTree } from "@/bench/rig/processes";
import { type Product, startProduct } from "@/bench/rig/product";

const STREAMS = 200;
const PEOPLE = 50;

/** A thread for each stream, among several people and over all the webs. */
async function seats(webs: Product[], count: number): Promise<{ person: Person; thread: string }[]> {
  const people = await repeated(PEOPLE, (n) => Person.at(webs[n % webs.length]?.url ?? ""));
  return repeated(count, async (n) => {
    const person = people[n % PEOPLE] as Person;
    return { person, thread: await person.thread() };
  });
}

/** Sends them all at once. Once all are streaming, `extra` more are sent. */
async function burst(name: string, webs: Product[], extra: number): Promise<void> {
  const all = await seats(webs, STREAMS + extra);
  for (const { person, thread } of all.slice(0, 6)) await person.say(thread, tagged("warm").text);
  await webs[0]?.settled();
  const full = Promise.withResolvers<void>();
  let [streaming, most] = [0, 0];
  const hear = async ({ person, thread }: (typeof all)[number], n: number) => {
    const { text, answer } = tagged(`s${n}`, n < STREAMS ? 400 : 100, 100);
    const started = performance.now();
    const began = (): void => {
      most = Math.max(most, ++streaming);
      if (most === STREAMS) full.resolve();
    };
    try {
      const { firstToken, streamed, turn } = await person.say(thread, text, { text: began });
      if (streamed) streaming--;
      if (streamed !== answer || turn?.text !== answer)
        throw new Error(`Stream ${n} went wrong: ${JSON.stringify(turn)}`);
      return { firstToken };
    } catch (error) {
      if (n < STREAMS || !(error instanceof Refused) || error.status !== 503) throw error;
      return { refusal: performance.now() - started };
    }
  };
  const first = Promise.all(all.slice(0, STREAMS).map(hear));
  await Promise.race([full.promise, first]);
  const [atOnce, megabytes] = [most, megabytesOf(webs.flatMap(({ launcher }) => processTree(launcher)))];
  const more = await Promise.all(
    all.slice(STREAMS).map((seat, n) => sleep(n * 10).then(() => hear(seat, STREAMS + n))),
  );
  const waits = (await first).flatMap(({ firstToken }) => firstToken ?? []);
  const refusals = more.flatMap(({ refusal }) => refusal ?? []);
  console.log(
    `${name}: ${atOnce} streams at once, each whole and its own, in ${megabytes} MB. First token p50 ${median(waits)} ms, p95 ${percentile(waits, 0.95)} ms.`,
  );
  if (extra)
    console.log(
      `  Of ${extra} more, ${refusals.length} got 503, in p50 ${median(refusals)} ms, p95 ${percentile(refusals, 0.95)} ms.`,
    );
}

/** What a turn with an answer of 300 tokens costs each part, with the jobs that follow it. */
async function costs(webs: Product[], parts: Record<string, (number | undefined)[]>): Promise<void> {
  const all = await seats(webs, 20);
  const rounds = (count: number): Promise<unknown> =>
    Promise.all(
      all.map(({ person, thread }, n) =>
        repeated(count, (turn) => person.say(thread, tagged(`c${n}x${turn}`, 300, 20).text)),
      ),
    ).then(() => webs[0]?.settled());
  const used = (): number[] =>
    Object.values(parts).map((pids) => pids.reduce<number>((sum, pid) => sum + processorSeconds(pid), 0));
  await webs[0]?.settled();
  const before = used();
  await rounds(5);
  const each = used().map((seconds, n) => `${Object.keys(parts)[n]} ${tenths((seconds - (before[n] ?? 0)) * 10)}`);
  console.log(`Processor time for a turn in ms, over 100 turns, 20 at a time: ${each.join(", ")}`);
}

export async function measureStreams(double: Double): Promise<void> {
  const alone = await startProduct(double.settings);
  await burst("Embedded", [alone], 150).finally(alone.stop);

  const database = await startPostgres();
  const pooler = await startPooler(database.url);
  const settings = { ...double.settings, DATABASE_URL: pooler.url };
  const pair = (command: string): Promise<Product[]> => Promise.all([0, 1].map(() => startProduct(settings, command)));
  const [webs, workers] = await Promise.all([pair("web"), pair("worker")]);
  try {
    await burst("Two webs and two workers, through PgBouncer", webs, 0);
    const pids = (products: Product[]) => products.map(({ launcher }) => launcher);
    await costs(webs, {
      webs: pids(webs),
      workers: pids(workers),
      Postgres: [database.pid()],
      PgBouncer: [pooler.pid()],
    });
  } finally {
    await Promise.all([...webs, ...workers].map(({ stop }) => stop()));
    await pooler.stop();
    await database.stop();
  }
}
