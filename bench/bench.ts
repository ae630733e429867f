import { resolve } from "node:path";
import { Argument, Command } from "commander";
import { messageOf } from "@/lib/errors";
import { runRounds } from "./faults/rounds";
import { type Double, startDouble } from "./rig/double";
import { median, percentile } from "./rig/figures";
import { measureBigFiles } from "./scale/big-files";
import { measureGrowth } from "./scale/growth";
import { soak } from "./scale/soak";
import { measureStreams } from "./scale/streams";
import { measureVectors } from "./scale/vectors";
import { measureBeside } from "./speed/beside";
import { measureFairness } from "./speed/fairness";
import { measureFirstToken } from "./speed/first-token";
import { measureMarks } from "./speed/marks";

interface Options {
  documents?: string;
  conversations?: string;
  rounds: number;
  seed: number;
  minutes: number;
}

async function measureFaults(double: Double, { rounds, seed }: Options): Promise<void> {
  const on = async (database: "embedded" | "postgres"): Promise<void> => {
    const { attempts, cutOff, seconds } = await runRounds(double, { database, rounds, seed });
    console.log(
      `${database}: ${rounds} kills during ${attempts} actions, ${cutOff} of them cut off. Nothing lost, doubled or stuck. All was checked ${median(seconds)} s after a kill at p50, and ${percentile(seconds, 1)} s at most.`,
    );
  };
  const results = await Promise.allSettled([on("embedded"), on("postgres")]);
  const failures = results.flatMap((result) => (result.status === "rejected" ? messageOf(result.reason) : []));
  if (failures.length) throw new Error(failures.join("\n"));
}

type Part = [run: (double: Double, options: Options) => Promise<void>, mostMinutes: (options: Options) => number];

const PARTS: Record<string, Part> = {
  "first-token": [measureFirstToken, () => 15],
  marks: [measureMarks, () => 10],
  fairness: [measureFairness, () => 15],
  "open-webui": [measureBeside, () => 45],
  streams: [measureStreams, () => 15],
  "big-files": [measureBigFiles, () => 20],
  growth: [measureGrowth, () => 25],
  faults: [measureFaults, ({ rounds }) => 5 + rounds * 2],
  soak: [soak, ({ minutes }) => minutes + 10],
  vectors: [measureVectors, () => 30],
};

async function runParts(names: string[], options: Options): Promise<never> {
  const double = await startDouble();
  let failed = false;
  for (const [name, [run, mostMinutes]] of Object.entries(PARTS)) {
    if (names.length && !names.includes(name)) continue;
    console.log(`\n# ${name}`);
    const overdue = setTimeout(() => {
      console.error(`This part has taken more than its ${mostMinutes(options)} minutes.`);
      process.exit(1);
    }, mostMinutes(options) * 60_000);
    await run(double, options).catch((error: unknown) => {
      console.error(messageOf(error));
      failed = true;
    });
    clearTimeout(overdue);
  }
  return process.exit(failed ? 1 : 0);
}

/** `npm run bench`: the whole product's speed, scale and recovery, against doubles on loopback. */
export async function main(root: string, args: string[]): Promise<void> {
  Object.assign(process.env, {
    FOOTNOTE_PACKAGE_DIR: root,
    DATABASE_URL: "",
    SUPABASE_DB_URL: "",
    EMBEDDING_PROVIDER: "",
  });
  for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => process.exit(130));
  const path = (given: string): string => resolve(process.env.INIT_CWD ?? ".", given);
  await new Command("npm run bench --")
    .addArgument(new Argument("[parts...]", "by default all").choices(Object.keys(PARTS)))
    .option("--documents <folder>", "real PDFs: holds questions.jsonl and pdfs/", path)
    .option("--conversations <folder>", "real text for the vectors: holds import JSON, with questions", path)
    .option("--rounds <count>", "of kills, on each database", Number, 30)
    .option("--seed <number>", "for their moments", Number, 1)
    .option("--minutes <count>", "of steady use", Number, 60)
    .action(runParts)
    .parseAsync(args, { from: "user" });
}
