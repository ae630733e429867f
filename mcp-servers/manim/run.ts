import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Readable, Writable } from "node:stream";
import { json } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { z } from "zod";
import { logError } from "@/lib/errors";
import type { Limits } from "./limits";
import { type Sandbox, SCENE_FOLDER, sandboxArguments } from "./sandbox";
import { syscallFilter } from "./syscall-filter";
import { limitPassed } from "./usage";

export interface Command {
  program: string;
  args: string[];
  /** All that the program gets, but for a home and a temporary folder. */
  variables: Record<string, string | undefined>;
  input: string;
  limits: Limits;
  /** Ends the program, as having run out of time. */
  signal: AbortSignal;
}

export interface Ending {
  stdout: Buffer;
  /** The end of standard error. */
  printed: string;
  /** Null if a signal ended it. */
  status: number | null;
  /** The limit for which it was ended. */
  passed?: keyof Limits;
}

const [INFO_FD, FILTER_FD] = [3, 4];
const KEPT_BYTES = 2_000;
/** Room for the line that comes before the video. */
const REPORT_BYTES = 16_384;
const WATCH_MS = 100;

function kill(pid: number): void {
  try {
    process.kill(pid, "SIGKILL");
  } catch {
    // It has already gone.
  }
}

async function supervise(command: Command, folder: string, sandbox?: { filter?: Buffer }): Promise<Ending> {
  const { limits, signal } = command;
  if (signal.aborted) return { stdout: Buffer.alloc(0), printed: "", status: null, passed: "seconds" };
  const windows = process.platform === "win32";
  // Bubblewrap gets the clean environment too, since a scene can read that of the sandbox's first process.
  const env: Command["variables"] = { ...command.variables, HOME: folder, TMPDIR: folder };
  const child = spawn(command.program, command.args, {
    cwd: sandbox ? "/" : folder,
    env: (windows ? { ...env, USERPROFILE: folder, TEMP: folder } : env) as NodeJS.ProcessEnv,
    detached: !windows,
    stdio: Array<"pipe">(sandbox ? (sandbox.filter ? FILTER_FD : INFO_FD) + 1 : 3).fill("pipe"),
  });
  await once(child, "spawn");
  const closed = once(child, "close");
  // A program that ends early breaks its pipes, and its status says more than that does.
  for (const stream of child.stdio) stream?.on("error", () => {});

  let running = true;
  let passed: Ending["passed"];
  const killGroup = (): void => void (child.pid && kill(windows ? child.pid : -child.pid));
  child.on("exit", () => {
    running = false;
    if (!windows) killGroup();
  });
  const firstProcess = sandbox
    ? json(child.stdio[INFO_FD] as Readable)
        .then((info) => z.object({ "child-pid": z.int().positive() }).parse(info)["child-pid"])
        .catch(() => undefined)
    : undefined;
  async function stop(limit: keyof Limits): Promise<void> {
    passed ??= limit;
    // The first process takes the whole sandbox with it. Killing bubblewrap alone could orphan one that is starting.
    const pid = await firstProcess;
    if (running && pid) kill(pid);
    else if (running) killGroup();
    child.stdout?.destroy();
    child.stderr?.destroy();
  }
  void firstProcess?.then(async (pid) => {
    while (pid && running && !passed) {
      const limit = await limitPassed(pid, limits).catch(() => undefined);
      await (limit ? stop(limit) : sleep(WATCH_MS));
    }
  });

  const chunks: Buffer[] = [];
  let [resultBytes, printedBytes, printed] = [0, 0, Buffer.alloc(0)];
  child.stdout?.on("data", (chunk: Buffer) => {
    resultBytes += chunk.length;
    if (resultBytes > limits.resultBytes + REPORT_BYTES) void stop("resultBytes");
    else chunks.push(chunk);
  });
  child.stderr?.on("data", (chunk: Buffer) => {
    printedBytes += chunk.length;
    printed = Buffer.concat([printed, chunk]).subarray(-KEPT_BYTES);
    if (printedBytes > limits.printedBytes) void stop("printedBytes");
  });
  if (sandbox?.filter) (child.stdio[FILTER_FD] as Writable).end(sandbox.filter);
  child.stdin?.end(command.input);

  const outOfTime = (): void => void stop("seconds");
  if (signal.aborted) outOfTime();
  signal.addEventListener("abort", outOfTime);
  const [status] = await closed.finally(() => signal.removeEventListener("abort", outOfTime));
  return { stdout: Buffer.concat(chunks), printed: printed.toString(), status, passed };
}

/** Runs a program in an empty folder, within the limits, and resolves once it has gone. */
export async function run(command: Command, sandbox: Sandbox | undefined): Promise<Ending> {
  if (sandbox) {
    const filter = syscallFilter();
    const args = [
      ...sandboxArguments(sandbox, command.limits),
      ...["--info-fd", String(INFO_FD), ...(filter ? ["--seccomp", String(FILTER_FD)] : [])],
      ...["--", command.program, ...command.args],
    ];
    return supervise({ ...command, program: sandbox.bubblewrap, args }, SCENE_FOLDER, { filter });
  }
  const folder = await mkdtemp(join(tmpdir(), "footnote-scene-"));
  try {
    return await supervise(command, folder);
  } finally {
    await rm(folder, { recursive: true, force: true, maxRetries: 2 }).catch((error) =>
      logError("removing a scene's folder", error),
    );
  }
}
