import { setTimeout as sleep } from "node:timers/promises";
import { type Actor, asActor, type Transaction } from "@/lib/db/client";
import { isFootnoteError, logError } from "@/lib/errors";
import { log } from "@/lib/log";
import { metrics } from "@/lib/telemetry/metrics";
import { measured } from "@/lib/telemetry/spans";
import { clip, storable } from "@/lib/text";
import { readThread } from "@/lib/threads/threads";
import type { AnswerDetails, AnswerWriter, Revision, ToolUse } from "@/lib/turn/answer";
import { reorderSources, type Source, storeSources } from "@/lib/turn/evidence/sources";
import type { ToolCall } from "@/lib/turn/tools/calls";
import { type ApprovalRecord, openApproval } from "./approvals";
import { type RunEvent, TEXT_ID, withToolUse } from "./events";
import { isTimeToStore, TICK_MS } from "./pace";
import { closeRun, liveRuns, type Progress, type Run, storeProgress } from "./store";

/** Long enough for the launcher to bring back a database that died. */
const CLOSE_ATTEMPTS = 60;
/** How much of its workings an answer keeps. */
const KEPT = { steps: 50, reasoningCharacters: 40_000, payloadCharacters: 8_000 };

export type Ending =
  | { status: "done" | "stopped" }
  | { status: "failed" | "interrupted"; error: string }
  | { status: "awaiting_approval"; approval: ApprovalRecord };

/** A run in the process that carries it out. Followers here get events at once; the database gets them every tick. */
export class LiveRun implements AnswerWriter {
  readonly events: RunEvent[] = [];
  /** Resolves when the ending has been stored. */
  readonly ended: Promise<void>;
  text = "";
  private readonly details: AnswerDetails;
  private reasoning = "";
  private revision?: Revision;
  private storedEvents = 0;
  private storedAt = performance.now();
  /** Stops the clock on the wait for the first text. */
  private firstText?: () => void;
  private storing?: Promise<unknown>;
  private hasWritten = false;
  private over = false;
  private changed = Promise.withResolvers<void>();
  private readonly controller = new AbortController();
  readonly signal: AbortSignal = this.controller.signal;

  /** `work` must never throw, and must end soon after the signal aborts. The events begin with what the answer has `already`. */
  constructor(
    readonly actor: Actor,
    readonly run: Run & { answerId: string },
    work: (live: LiveRun) => Promise<Ending>,
    already: Pick<Progress, "text" | "details"> = { text: "", details: {} },
  ) {
    this.details = already.details;
    liveRuns().set(run.id, this);
    this.emit({ type: "start", messageId: run.answerId });
    this.emit({ type: "start-step" });
    this.think(already.details.reasoning ? `${already.details.reasoning}\n\n` : "");
    this.write(already.text);
    for (const use of already.details.tools ?? []) this.use(use);
    for (const call of this.calls) this.record(call);
    this.firstText = already.text ? undefined : metrics().firstTokens.startTimer();
    this.ended = this.carryOut(work);
  }

  get calls(): ToolCall[] {
    return this.details.calls ?? [];
  }

  get thoughts(): Record<number, string> {
    return this.details.thoughts ?? {};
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

  /** Adds a call to the answer, or brings it up to date. */
  record(call: ToolCall): void {
    this.details.calls = withToolUse(this.details.calls, call);
    this.emit({ type: "data-call", id: call.id, data: call });
  }

  /** Stores the answer so far, now. If the run has been stopped or ended elsewhere, its signal aborts. */
  async store(): Promise<void> {
    while (this.storing) await this.storing;
    if (this.over) return;
    const progress = this.progress();
    const writing = asActor(this.actor, (tx) => storeProgress(tx, this.run, progress)).then((order) => {
      this.storedEvents += progress.events.length;
      if (order !== "continue") void this.stop();
    });
    const release = (): void => {
      this.storing = undefined;
      this.storedAt = performance.now();
    };
    this.storing = writing.then(release, release);
    return writing;
  }

  /** Records the use of one of the turn's own tools, or its outcome. */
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
  async recordSources(sources: Source[]): Promise<void> {
    this.signal.throwIfAborted();
    await asActor(this.actor, (tx) => storeSources(tx, this.run.answerId, sources));
    const { calls: _, thoughts: __, ...details } = this.details; // each call has events of its own
    this.emit({ type: "data-answer", id: "answer", data: { ...details, sources } });
  }

  write(written: string): void {
    // Here and not only when it is stored, since marks and calls are placed by their offsets.
    const delta = written.replaceAll("\0", "");
    if (!delta || this.over || this.signal.aborted) return;
    if (!this.hasWritten) {
      this.hasWritten = true;
      this.firstText?.();
      this.emit({ type: "text-start", id: TEXT_ID });
    }
    this.text += delta;
    this.emit({ type: "text-delta", id: TEXT_ID, delta });
  }

  /** Takes back the text from a place on, which has turned out to be reasoning. */
  retract(from: number): void {
    this.text = this.text.slice(0, from);
    this.emit({ type: "data-retract", data: from, transient: true });
  }

  revise(revision: Revision): void {
    this.revision = revision;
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

  private report(seconds: number, ending?: Ending): { outcome: string } {
    const status = ending?.status ?? "failed";
    metrics().runs.observe({ status }, seconds);
    const fields = { runId: this.run.id, status, code: this.details.errorCode, ms: Math.round(seconds * 1_000) };
    log(status === "failed" ? "warn" : "info", "run", fields);
    return { outcome: status };
  }

  private async carryOut(work: (live: LiveRun) => Promise<Ending>): Promise<void> {
    // The answer goes on while the database is away, and the next tick stores all that this one could not.
    const timer = setInterval(
      () => isTimeToStore(this.storedAt) && (this.storing ?? this.store().catch(() => {})),
      TICK_MS,
    );
    const ending = await measured<Ending>(
      { name: "run", ended: (seconds, result) => this.report(seconds, result?.value) },
      () => work(this),
    );
    clearInterval(timer);
    if (this.hasWritten) this.emit({ type: "text-end", id: TEXT_ID });
    this.emit({ type: "finish-step" });
    this.over = true;
    await this.storing;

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

  private async close(tx: Transaction, ending: Ending): Promise<void> {
    await readThread(tx, this.run.threadId, { lock: true });
    const progress = this.progress();
    const { text = progress.text, details, order = [] } = this.revision ?? {};
    const last = { ...progress, text: storable(text), details: { ...progress.details, ...details } };
    if ((await storeProgress(tx, this.run, last)) === "ended") return;
    await reorderSources(tx, this.run.answerId, order);
    await closeRun(tx, this.actor, this.run, ending.status, "error" in ending ? ending.error : undefined);
    if ("approval" in ending) await openApproval(tx, ending.approval);
  }
}
