import { createHash } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import type { Double } from "@/bench/rig/double";
import { Person } from "@/bench/rig/person";
import { type Postgres, startPostgres } from "@/bench/rig/postgres";
import { until } from "@/bench/rig/processes";
import { type Product, startProduct } from "@/bench/rig/product";
import { messageOf } from "@/lib/errors";
import { ACTIVITIES, type Attempt } from "./activities";

const VICTIMS = ["web", "worker", "database"] as const;
const LATEST_KILL_MS = 2_500;

export interface Plan {
  database: "embedded" | "postgres";
  rounds: number;
  seed: number;
  /** Waiting for recovery is most of a round, so CI checks several rounds at once. */
  checkEvery?: number;
  settings?: Record<string, string>;
}

export interface Outcome {
  attempts: number;
  cutOff: number;
  /** From each kill until everything had been checked. */
  seconds: number[];
}

const momentOf = (seed: number, round: number): number =>
  createHash("sha256").update(`${seed} ${round}`).digest().readUInt32BE() % LATEST_KILL_MS;

async function kill(victim: string, product: Product, postgres: Postgres | undefined): Promise<void> {
  if (victim === "database" && postgres) return postgres.crash().then(postgres.start);
  const pid = product.pidOf(victim);
  if (!pid) throw new Error(`The ${victim} was not running.`);
  process.kill(pid, "SIGKILL");
  await until(`the ${victim} is back`, async () => ![pid, undefined].includes(product.pidOf(victim)));
}

async function isIndexed(person: Person): Promise<boolean> {
  const { model, total, indexed } = await person.call<Record<string, unknown>>("/recall/progress");
  return !model || total === indexed;
}

async function assertJobsDone(product: Product): Promise<void> {
  const idle = async (): Promise<string | false> => {
    const text = await product.metrics();
    return text.includes("footnote_queue_jobs{") && !/state="(due|running|retrying)"\} [1-9]/.test(text) && text;
  };
  const failed = /.*state="failed"\} [1-9].*/.exec(await until("no job is left, or to be tried again", idle, 180));
  if (failed) throw new Error(`A job has failed for good: ${failed[0]}`);
}

/** In each round one person chats, uploads, imports and approves at once, and a process is killed. Throws at the first fault. */
export async function runRounds(
  double: Double,
  { database, rounds, seed, checkEvery = 1, settings }: Plan,
): Promise<Outcome> {
  const postgres = database === "postgres" ? await startPostgres() : undefined;
  const product = await startProduct({
    ...double.settings,
    ENTAILMENT_MODEL: "none",
    RERANKER_MODEL: "none",
    ...settings,
    DATABASE_URL: postgres?.url ?? "",
  });
  const attempts: Attempt[] = [];
  const people: Person[] = [];
  const outcome: Outcome = { attempts: 0, cutOff: 0, seconds: [] };
  let [checked, where] = [0, "the start"];
  try {
    await product.settled();
    // Each works with nothing killed, so that a failure later on can be put down to the kill.
    const first = await Person.at(product.url);
    for (const activity of ACTIVITIES) {
      const attempt = activity(first, double, 0);
      where = `an undisturbed ${attempt.name} (${database})`;
      await attempt.act();
      attempts.push(attempt);
    }
    for (let round = 0; round < rounds; round++) {
      const [victim, moment] = [VICTIMS[round % VICTIMS.length] as string, momentOf(seed, round)];
      where = `round ${round + 1} of seed ${seed} (${database}; the ${victim} killed after ${moment} ms)`;
      const person = await until("the web answers", () => Person.at(product.url));
      people.push(person);
      let killed = false;
      const acting = ACTIVITIES.map(async (activity) => {
        for (let n = 0; !killed; n++) {
          const attempt = activity(person, double, n);
          attempts.push(attempt);
          const failure = await attempt.act().catch((error: unknown) => error);
          if (failure) outcome.cutOff++;
          await sleep(failure ? 500 : 150);
        }
      });
      await sleep(moment);
      killed = true;
      const killedAt = Date.now();
      await Promise.all([kill(victim, product, postgres), ...acting]);
      if ((round + 1) % checkEvery && round + 1 < rounds) continue;

      await assertJobsDone(product);
      for (const attempt of attempts.slice(checked)) await attempt.check();
      checked = attempts.length;
      for (const each of people.splice(0)) await until("all has its vectors", () => isIndexed(each), 180);
      outcome.seconds.push((Date.now() - killedAt) / 1_000);
    }
    where = "the last check of all rounds";
    if (checkEvery < rounds) for (const attempt of attempts) await attempt.check();
    return { ...outcome, attempts: attempts.length };
  } catch (error) {
    throw new Error(`In ${where}: ${messageOf(error)}\n${product.problems.slice(-8).join("\n")}`, { cause: error });
  } finally {
    await product.stop();
    await postgres?.stop();
  }
}
