import { type ChildProcess, execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";

export interface Running {
  pid: number;
  parent: number;
  megabytes: number;
  command: string;
}

/** A process and all that it started. */
export function processTree(root: number | undefined): Running[] {
  const all = execFileSync("ps", ["-A", "-ww", "-o", "pid=,ppid=,rss=,args="], { encoding: "utf8" })
    .split("\n")
    .map((line) => {
      const [pid, parent, rss, ...words] = line.trim().split(/\s+/);
      return { pid: Number(pid), parent: Number(parent), megabytes: Number(rss) / 1024, command: words.join(" ") };
    });
  const tree = all.filter(({ pid }) => pid === root);
  for (const { pid } of tree) tree.push(...all.filter(({ parent }) => parent === pid));
  return tree;
}

/** The processor time that a tree's processes have used, with that of their children that have ended. Linux counts it in hundredths of a second. */
export function processorSeconds(root: number | undefined): number {
  return processTree(root).reduce((total, { pid }) => {
    try {
      const fields = readFileSync(`/proc/${pid}/stat`, "utf8").split(") ").at(-1)?.split(" ") ?? [];
      return total + fields.slice(11, 15).reduce((sum, field) => sum + Number(field), 0) / 100;
    } catch {
      return total;
    }
  }, 0);
}

/** Proportional set size where Linux gives it, which counts a shared page once. */
export function megabytesOf(tree: Running[]): number {
  const sizes = tree.map(({ pid, megabytes }) => {
    try {
      return Number(/^Pss: +(\d+)/m.exec(readFileSync(`/proc/${pid}/smaps_rollup`, "utf8"))?.[1] ?? 0) / 1024;
    } catch {
      return megabytes;
    }
  });
  return Math.round(sizes.reduce((total, size) => total + size, 0));
}

/** Has a child end with this process at the latest, and returns what ends it sooner. */
export function owned(child: ChildProcess, signal: NodeJS.Signals = "SIGTERM"): () => Promise<void> {
  const end = (): void => void child.kill(signal);
  const exited = new Promise((resolve) => child.once("exit", resolve).once("error", resolve));
  process.once("exit", end);
  void exited.then(() => process.off("exit", end));
  return async () => {
    end();
    await exited;
  };
}

export async function freePort(): Promise<number> {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), "close");
  return port;
}

/** Tries until there is a result. A failure counts as none, and the last is reported if time runs out. */
export async function until<Result>(
  what: string,
  attempt: () => Promise<Result | false | undefined>,
  seconds = 120,
): Promise<Result> {
  let cause: unknown;
  for (const end = Date.now() + seconds * 1_000; Date.now() < end; await sleep(150)) {
    const result = await attempt().catch((error: unknown) => {
      cause = error;
    });
    if (result) return result;
  }
  throw new Error(`Waited ${seconds} s in vain until ${what}${cause ? ` (${cause})` : ""}`);
}
