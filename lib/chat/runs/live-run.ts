import { setTimeout as sleep } from "node:timers/promises";
import { type Actor, asActor, type Transaction } from "@/lib/db/client";
import { isFootnoteError, logError } from "@/lib/errors";
import { clip, storable } from "@/lib/text";
import { readThread } from "@/lib/threads/threads";
import { type ApprovalRecord, openApproval } from "../approvals";
import { type Source, storeSources } from "../evidence";
import type { AnswerDetails, ToolUse } from "../views";
import { type RunEvent, TEXT_ID, withToolUse } from "./events";
import { closeRun, liveRuns, type Progress, type Run, storeProgress } from "./store";

const TICK_MS = 200;
/** Long enough for the launcher to bring back a database that died. */
const CLOSE_ATTEMPTS = 60;
/** How much of its workings an answer keeps. */
const KEPT = { steps: 50, reasoningCharacters: 40_000, payloadCharacters: 8_000 };

export type Ending =
  | { status: "done" | "stopped" }
  | { status: "failed" | "interrupted"; error: string }
  | { status: "awaiting_approval"; approval: ApprovalRecord };

/** A run in the process that carries it out. Followers here get events at once; the database gets them every tick. */
export class LiveRun {
  readonly events: RunEvent[] = [];
  /** Resolves when the ending has been stored. */
  readonly ended: Promise<void>;
  text = "";
  private details: AnswerDetails = {};
  private reasoning = "";
  private storedEvents = 0;
  private over = false;
  private changed = Promise.withResolvers<void>();
  private readonly controller = new AbortController();
  readonly signal: AbortSignal = this.controller.signal;

  /** `work` must never throw, and must end soon after the signal aborts. */
  constructor(
    readonly actor: Actor,
    readonly run: Run & { answerId: string },
    work: (live: LiveRun) => Promise<Ending>,
  ) {
    liveRuns().set(run.id, this);
    this.emit({ type: "start", messageId: run.answerId });
    this.emit({ type: "start-step" });
    this.ended = this.carryOut(work);
  }

  /** Resolves at the next event. */
  next(): Promise<void> {
    return this.changed.promise;
  }

  /** `interrupted` is for a server that is shutting down. */
  stop(reason: "stopped" | "interrupted" = "stopped"): Promise<void> {
    this.controller.abort(reason);
    return this.ended;
  }

  step(label: string, waitSeconds?: number): void {
    const until = waitSeconds === undefined ? undefined : Date.now() + waitSeconds * 1000;
    this.details.steps = [...new Set([...(this.details.steps ?? []), label])].slice(0, KEPT.steps);
    this.emit({ type: "data-step", data: { label, until }, transient: true });
  }

  think(delta: string): void {
    if (!delta || this.over || this.signal.aborted || this.reasoning.length > KEPT.reasoningCharacters) return;
    this.reasoning += delta;
    this.emit({ type: "data-reasoning", data: delta, transient: true });
  }

  /** Records a call to a tool, or its outcome. */
  use({ id, name, input, output, error }: ToolUse): void {
    const kept = (text: string): string => clip(storable(text), KEPT.payloadCharacters);
    const use = {
      id: kept(id),
      name: kept(name),
      input: kept(input),
      output: output && kept(output),
      error: error && kept(error),
    };
    this.details.tools = withToolUse(this.details.tools, use);
    this.emit({ type: "data-tool", id: use.id, data: use });
  }

  notice(text: string): void {
    this.details.notices = [...new Set([...(this.details.notices ?? []), text])];
  }

  describe(details: AnswerDetails): void {
    Object.assign(this.details, details);
  }

  /** Records what the answer is given, before its first word. */
  async give(sources: Source[]): Promise<void> {
    this.signal.throwIfAborted();
    await asActor(this.actor, (tx) => storeSources(tx, this.run.answerId, sources));
    this.emit({ type: "data-answer", id: "answer", data: { ...this.details, sources } });
  }

  write(delta: string): void {
    if (!delta || this.over || this.signal.aborted) return;
    if (!this.text) this.emit({ type: "text-start", id: TEXT_ID });
    this.text += delta;
    this.emit({ type: "text-delta", id: TEXT_ID, delta });
  }

  private emit(event: RunEvent): void {
    if (this.over) return;
    this.events.push(event);
    this.wakeFollowers();
  }

  private wakeFollowers(): void {
    this.changed.resolve();
    this.changed = Promise.withResolvers();
  }

  private progress(): Progress {
    return {
      text: storable(this.text),
      details: { ...this.details, reasoning: storable(this.reasoning).trim() || undefined },
      events: this.events.slice(this.storedEvents),
      firstNumber: this.storedEvents,
    };
  }

  private async carryOut(work: (live: LiveRun) => Promise<Ending>): Promise<void> {
    let storing: Promise<void> | undefined;
    const timer = setInterval(() => {
      storing ??= this.tick().finally(() => {
        storing = undefined;
      });
    }, TICK_MS);
    const ending = await work(this);
    clearInterval(timer);
    if (this.text) this.emit({ type: "text-end", id: TEXT_ID });
    this.emit({ type: "finish-step" });
    this.over = true;
    await storing;

    for (let attempt = 1; attempt <= CLOSE_ATTEMPTS; attempt++) {
      try {
        await asActor(this.actor, (tx) => this.close(tx, ending));
        break;
      } catch (error) {
        if (isFootnoteError(error)) break; // the thread has been deleted
        if (attempt === 1) logError("storing an answer", error);
        await sleep(1_000);
      }
    }
    liveRuns().delete(this.run.id);
    this.wakeFollowers();
  }

  private async tick(): Promise<void> {
    const progress = this.progress();
    try {
      const order = await asActor(this.actor, (tx) => storeProgress(tx, this.run, progress));
      this.storedEvents += progress.events.length;
      if (order !== "continue") void this.stop();
    } catch {
      // The answer goes on while the database is away, and the next tick stores all that this one could not.
    }
  }

  private async close(tx: Transaction, ending: Ending): Promise<void> {
    await readThread(tx, this.run.threadId, { lock: true });
    if ((await storeProgress(tx, this.run, this.progress())) === "ended") return;
    await closeRun(tx, this.actor, this.run, ending.status, "error" in ending ? ending.error : undefined);
    if ("approval" in ending) await openApproval(tx, ending.approval);
  }
}
