import { spawn } from "node:child_process";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { scratchFolder } from "@/bin/own-database";
import { settings } from "@/lib/settings";
import { freePort, owned, processTree, until } from "./processes";

const FOOTNOTE_METRICS_TOKEN = "only-for-this-benchmark";

export interface Product {
  /** The address of its pages. */
  url: string;
  dataDir: string;
  launcher: number | undefined;
  /** The last lines of its log, but for those of requests and jobs. */
  problems: string[];
  pidOf(program: string): number | undefined;
  /** Resolves when no job is waiting and no model is loading. */
  settled(seconds?: number): Promise<unknown>;
  /** The web's, in Prometheus's text format. */
  metrics(): Promise<string>;
  stop(): Promise<void>;
}

/** Starts the product as a person would: by default all of it, on an empty database. */
export async function startProduct(overrides: Record<string, string> = {}, command = "serve"): Promise<Product> {
  const port = await freePort();
  const url = `http://127.0.0.1:${port}`;
  const dataDir = overrides.FOOTNOTE_DATA_DIR || scratchFolder();
  const app = spawn(process.execPath, [join(settings().FOOTNOTE_PACKAGE_DIR, "bin", "footnote.js"), command], {
    env: { ...process.env, ...overrides, PORT: String(port), FOOTNOTE_DATA_DIR: dataDir, FOOTNOTE_METRICS_TOKEN },
    cwd: dataDir, // away from any .env
  });
  const stop = owned(app);
  const problems: string[] = [];
  createInterface(app.stderr).on("line", (line) => {
    if (!line.includes('"level":"info"') && problems.push(line) > 200) problems.shift();
  });
  await new Promise((resolve, reject) => {
    app.stdout.on("data", (data) => String(data).includes("is running") && resolve(undefined));
    app.once("close", () => reject(new Error(problems.join("\n"))));
  });
  const isSettled = async (): Promise<boolean> => {
    const { pendingJobs, modelsLoading } = await (await fetch(`${url}/api/health`)).json();
    return pendingJobs === 0 && !modelsLoading;
  };
  return {
    url,
    dataDir,
    launcher: app.pid,
    problems,
    pidOf: (program) =>
      processTree(app.pid).find(({ parent, command }) => parent === app.pid && command.includes(`/${program}.js`))?.pid,
    settled: (seconds = 600) => until("all jobs are done", isSettled, seconds),
    metrics: async () =>
      (await fetch(`${url}/metrics`, { headers: { authorization: `Bearer ${FOOTNOTE_METRICS_TOKEN}` } })).text(),
    stop,
  };
}
