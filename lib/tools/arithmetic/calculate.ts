import type { ChildProcess } from "node:child_process";
import { FootnoteError } from "@/lib/errors";
import { startProgram } from "@/lib/programs";
import { singleton } from "@/lib/singleton";
import type { Calculation } from "./evaluate";

/** A short expression can take for ever, so expressions are worked out in a process that can be killed. */

type Reply = "ready" | Calculation | { error: string };

const SECONDS = 2;
const IDLE_MS = 120_000;
const TOO_HARD = `This takes more than the calculator’s ${SECONDS} seconds, or more than its memory. Try something smaller.`;

interface Desk {
  child?: ChildProcess;
  idle?: NodeJS.Timeout;
  queue: Promise<unknown>;
}

/** Resolves to nothing if the child ends first. */
function nextReply(child: ChildProcess): Promise<Reply | undefined> {
  return new Promise((resolve) => {
    const settle = (reply: Reply | number | null): void => {
      child.off("message", settle).off("exit", settle);
      resolve(typeof reply === "number" ? undefined : (reply ?? undefined));
    };
    child.on("message", settle).on("exit", settle);
  });
}

async function ask(desk: Desk, expression: string): Promise<Calculation> {
  clearTimeout(desk.idle);
  if (!desk.child?.connected || desk.child.killed) {
    desk.child = startProgram("calculator");
    if (!(await nextReply(desk.child))) throw new Error("The calculator did not start.");
  }
  const { child } = desk;
  const kill = (): boolean => child.kill("SIGKILL");
  const limit = setTimeout(kill, SECONDS * 1_000);
  child.send(expression);
  const reply = await nextReply(child);
  clearTimeout(limit);
  desk.idle = setTimeout(kill, IDLE_MS).unref();
  if (typeof reply !== "object") throw new FootnoteError("too_large", TOO_HARD);
  if ("error" in reply) throw new FootnoteError("invalid_request", reply.error);
  return reply;
}

export function calculate(expression: string): Promise<Calculation> {
  const desk = singleton("calculator", (): Desk => ({ queue: Promise.resolve() }));
  const answer = desk.queue.then(() => ask(desk, expression));
  desk.queue = answer.catch(() => {});
  return answer;
}
