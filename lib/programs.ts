import { type ChildProcess, fork } from "node:child_process";
import { randomUUID } from "node:crypto";
import { chmodSync, mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { flushCompileCache } from "node:module";
import { constants, setPriority, tmpdir } from "node:os";
import { join } from "node:path";
import { Worker } from "node:worker_threads";
import { settings } from "./settings";

/** The entry points in `bin/`, which are built outside Next. */
export type Program =
  "database" | "web" | "worker" | "reader" | "inference" | "chat-model" | "calculator" | "tables" | "daily-backup";

export interface ProgramOptions {
  args?: string[];
  nodeFlags?: string[];
  env?: Record<string, string>;
  /** Yields the processor to whatever a person is waiting for. */
  background?: boolean;
}

/** The larger stack lets Postgres's own depth check fire before the engine's does. */
export const DATABASE_OPTIONS: ProgramOptions = { nodeFlags: ["--stack-size=7000"] };

export function startProgram(
  program: Program,
  { args = [], nodeFlags = [], env, background }: ProgramOptions = {},
): ChildProcess {
  const child = fork(join(settings().FOOTNOTE_PACKAGE_DIR, "dist", `${program}.js`), args, {
    execArgv: ["--disable-warning=ExperimentalWarning", ...nodeFlags],
    env: { NODE_COMPILE_CACHE: join(settings().cacheDir, "compiled"), ...process.env, ...env },
    serialization: "advanced",
    stdio: ["ignore", "inherit", "inherit", "ipc"],
  });
  // Sending to a child that has just died raises "error"; its "exit" follows, and that is where callers react.
  child.on("error", () => {});
  if (background && child.pid) setPriority(child.pid, constants.priority.PRIORITY_BELOW_NORMAL);
  return child;
}

/** A path for a socket that has no authentication, in a folder that only this user can enter: `wanted`, or a temporary one. */
export function privateSocket(name: string, wanted?: string): string {
  if (process.platform === "win32") return `\\\\.\\pipe\\footnote-${randomUUID()}`;
  // A socket's path can have about a hundred bytes.
  const folder = wanted && Buffer.byteLength(wanted) <= 90 ? wanted : mkdtempSync(join(tmpdir(), "footnote-"));
  if (folder !== wanted) process.on("exit", () => rmSync(folder, { recursive: true, force: true }));
  mkdirSync(folder, { recursive: true });
  chmodSync(folder, 0o700);
  return join(folder, name);
}

/**
 * Ties a program's life to its parent's, even a parent that is killed outright. Signals often reach the whole process
 * group, and are ignored here so that the launcher can stop its children in order. Before that it may send
 * "finish", and the program then ends by itself once `finish` has resolved.
 */
export function stopWithParent(cleanUp: () => Promise<void> | void = () => {}, finish?: () => Promise<void>): void {
  let stopping = false;
  const stop = async (): Promise<void> => {
    if (stopping) return;
    stopping = true;
    setTimeout(() => process.exit(1), 5_000);
    try {
      await cleanUp();
    } finally {
      process.exit(0);
    }
  };
  process.on("disconnect", stop);
  if (finish) process.on("message", (message) => message === "finish" && finish().then(stop, stop));
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => {});
  if (process.send && !process.connected) void stop();
  // Node would write its cache of compiled code at exit, and most programs are killed.
  for (const delay of [0, 10_000]) setTimeout(flushCompileCache, delay).unref();
}

/** Sends to the parent, unless it has gone. */
export function tellParent(message: object | string): void {
  if (process.connected) process.send?.(message);
}

/** The signal by which a program that outgrew its memory ends, which tells that apart from being shut down. */
export const OUT_OF_MEMORY: NodeJS.Signals = process.platform === "win32" ? "SIGKILL" : "SIGUSR2";

/**
 * Ends this process when it holds more than so much memory. V8's own limit leaves out buffers, which is where a
 * decompression bomb goes, and the check has a thread of its own because the main one would be busy inflating it.
 */
export function limitMemory(megabytes: number): void {
  const watch = `setInterval(() => process.memoryUsage.rss() > ${megabytes * 2 ** 20} && process.kill(process.pid, "${OUT_OF_MEMORY}"), 50)`;
  new Worker(watch, { eval: true }).unref();
}
