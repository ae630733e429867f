import { type ChildProcess, fork } from "node:child_process";
import { constants, setPriority } from "node:os";
import { join } from "node:path";
import { settings } from "./settings";

/** The entry points in `bin/`, which are built outside Next. */
export type Program = "database" | "web" | "worker" | "pdf-reader" | "inference";

export interface ProgramOptions {
  args?: string[];
  nodeFlags?: string[];
  /** Yields the processor to whatever a person is waiting for. */
  background?: boolean;
}

export function startProgram(
  program: Program,
  { args = [], nodeFlags = [], background }: ProgramOptions = {},
): ChildProcess {
  const child = fork(join(settings().FOOTNOTE_PACKAGE_DIR, "dist", `${program}.js`), args, {
    execArgv: ["--disable-warning=ExperimentalWarning", ...nodeFlags],
    serialization: "advanced",
    stdio: ["ignore", "inherit", "inherit", "ipc"],
  });
  // Sending to a child that has just died raises "error"; its "exit" follows, and that is where callers react.
  child.on("error", () => {});
  if (background && child.pid) setPriority(child.pid, constants.priority.PRIORITY_BELOW_NORMAL);
  return child;
}

/**
 * Ties a program's life to its parent's, even a parent that is killed outright. Ctrl-C reaches the whole process
 * group, and is ignored here so that the launcher can stop its children in order.
 */
export function stopWithParent(cleanUp: () => Promise<void> | void = () => {}): void {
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
  process.on("disconnect", stop).on("SIGTERM", stop);
  process.on("SIGINT", () => {});
  if (process.send && !process.connected) void stop();
}
