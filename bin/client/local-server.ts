import { type ChildProcess, fork } from "node:child_process";
import { once } from "node:events";
import { type AddressInfo, createServer } from "node:net";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Health } from "@/lib/lifecycle/health";
import { findAddress } from "@/lib/server-address";
import { settings } from "@/lib/settings";
import { CommandError, EXIT, progress } from "./terminal";

/** The server on this machine: the one that is running on the data folder, or one that lasts as long as this command. */

const PATIENCE_MS = { jobs: 10_000, others: 300_000 };

let own: { child: ChildProcess; url: string } | undefined;

export const healthOf = (url: string): Promise<Health | undefined> =>
  fetch(`${url}/api/health`, { signal: AbortSignal.timeout(10_000) })
    .then((reply) => (reply.ok ? reply.json() : undefined))
    .catch(() => undefined);

/** The usual port if it is free, so that the browser finds this server too. */
async function freePort(wanted: number): Promise<number> {
  const probe = createServer().listen(wanted, "127.0.0.1");
  if (
    await once(probe, "listening").then(
      () => false,
      () => true,
    )
  )
    return freePort(0);
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), "close");
  return port;
}

/** Resolves to nothing once it is running, or to what it said as it failed. */
async function start(): Promise<string | undefined> {
  const { FOOTNOTE_PACKAGE_DIR, PORT } = settings();
  const port = await freePort(PORT);
  const child = fork(join(FOOTNOTE_PACKAGE_DIR, "bin", "footnote.js"), ["serve"], {
    env: { ...process.env, PORT: String(port), FOOTNOTE_HOST: "127.0.0.1", FOOTNOTE_LOG_LEVEL: "warn" },
    stdio: ["ignore", "pipe", "pipe", "ipc"],
    detached: process.platform !== "win32", // Ctrl+C is for the command. The server goes when their channel closes.
    execArgv: [],
  });
  let said = "";
  return new Promise((resolve) => {
    child.stderr?.on("data", (data) => {
      said = (said + data).slice(-2_000);
    });
    child.stdout?.on("data", (data) => {
      if (!String(data).includes("is running at")) return;
      own = { child, url: `http://127.0.0.1:${port}` };
      resolve(undefined);
    });
    child.on("close", () => resolve(said.trim() || "Footnote stopped as it started."));
  });
}

export async function localServer(): Promise<string> {
  for (let attempt = 0; ; attempt++) {
    const url = findAddress(settings().FOOTNOTE_DATA_DIR);
    if (url && (await healthOf(url))) return url;
    progress("Starting Footnote…");
    const problem = await start();
    if (!problem && own) return own.url;
    // Another command's server is starting, or stopping.
    if (!problem?.includes("another copy") || attempt >= 20)
      throw new CommandError(problem ?? "", EXIT.unreachable, "unavailable");
    await sleep(1_000);
  }
}

/** Lets other commands' answers finish, and for a while the jobs. What is left is done at the next start. */
export async function stopOwnServer(): Promise<void> {
  if (own?.child.exitCode !== null) return;
  for (const since = Date.now(); ; await sleep(200)) {
    const { busy, pendingJobs } = (await healthOf(own.url)) ?? {};
    if (Date.now() - since >= (busy ? PATIENCE_MS.others : pendingJobs ? PATIENCE_MS.jobs : 0)) break;
    progress(busy ? "Waiting for others who are using this server…" : "Finishing…");
  }
  progress();
  own.child.kill("SIGTERM");
  await once(own.child, "exit");
}
