import type { ChildProcess } from "node:child_process";
import { once } from "node:events";
import { log } from "@/lib/log";
import { type Program, type ProgramOptions, startProgram } from "@/lib/programs";

const STEADY_AFTER_MS = 30_000;

/** A child that is started again whenever it dies, until it is told to stop. */
export class Supervised {
  private child: ChildProcess | undefined;
  private restarting: NodeJS.Timeout | undefined;
  private quickDeaths = 0;
  private wanted = true;

  constructor(
    private readonly program: Program,
    private readonly options: ProgramOptions = {},
  ) {}

  /** Resolves when the child says that it is ready, and rejects if it dies first. */
  start(): Promise<void> {
    const child = startProgram(this.program, this.options);
    const startedAt = Date.now();
    this.child = child;
    return new Promise((resolve, reject) => {
      child.once("message", () => resolve());
      child.once("exit", (code, signal) => {
        this.child = undefined;
        reject(new Error(`the ${this.program} process stopped while starting.`));
        if (this.wanted) this.scheduleRestart(Date.now() - startedAt, signal ?? `exit code ${code}`);
      });
    });
  }

  /** Ends the child, which is then started again with whatever its program has become. */
  reload(): void {
    this.quickDeaths = 0;
    if (this.child?.connected) this.child.disconnect();
  }

  /** Has the child take no new work. Resolves when it has done what it had, and gone. */
  async finish(): Promise<void> {
    this.wanted = false;
    clearTimeout(this.restarting);
    if (!this.child?.connected) return;
    const { child } = this;
    await new Promise((resolve) => child.once("exit", resolve).send("finish", () => {}));
  }

  async stop(): Promise<void> {
    this.wanted = false;
    clearTimeout(this.restarting);
    const { child } = this;
    if (!child) return;
    const overdue = setTimeout(() => child.kill("SIGKILL"), 8_000);
    const exited = once(child, "exit");
    if (child.connected) child.disconnect();
    await exited;
    clearTimeout(overdue);
  }

  private scheduleRestart(lifetime: number, cause: string): void {
    this.quickDeaths = lifetime < STEADY_AFTER_MS ? this.quickDeaths + 1 : 0;
    const restart = (): void => {
      log("warn", `the ${this.program} process stopped; starting it again`, { cause });
      this.start().catch(() => {}); // its exit schedules the next attempt
    };
    this.restarting = setTimeout(restart, Math.min(100 * 2 ** this.quickDeaths, 5_000));
  }
}
