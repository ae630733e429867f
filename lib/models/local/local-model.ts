import type { ChildProcess } from "node:child_process";
import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { logError } from "@/lib/errors";
import { startProgram } from "@/lib/programs";
import { settings } from "@/lib/settings";
import { singleton } from "@/lib/singleton";
import { weightFilesOf } from "./default-models";
import type { LoadStatus, LocalModelSpec, Outcome, Reply, Request, Work } from "./protocol";

const RETRY_AFTER_MS = 5 * 60_000;
/** Reading a model from disk takes about a second, which is worth waiting for. A download is not. */
const LOAD_WAIT_MS = 5_000;

interface Call {
  resolve(outcome: Outcome): void;
  reject(error: unknown): void;
}

const registry = (): { background: boolean; models: Map<string, LocalModel> } =>
  singleton("local models", () => ({ background: false, models: new Map() }));

/** An ONNX model in a child process, so that its work, its memory and its crashes stay out of this one. */
export class LocalModel {
  status: LoadStatus | undefined;
  private child: ChildProcess | undefined;
  private failedAt = 0;
  private nextId = 0;
  private idleTimer: NodeJS.Timeout | undefined;
  private readonly calls = new Map<number, Call>();

  constructor(readonly spec: LocalModelSpec) {}

  get isOnDisk(): boolean {
    return this.spec.candidates.some((name) =>
      weightFilesOf(this.spec.task, name).some((files) =>
        files.every((file) => existsSync(resolve(settings().FOOTNOTE_MODELS_DIR, name, file))),
      ),
    );
  }

  /** Starts downloading and loading in the background, unless that is under way or done. */
  load(): void {
    if (this.child) return;
    const model = this.spec.candidates[0] ?? "";
    const background = this.spec.background || registry().background;
    // With a fixed threshold glibc gives back the copies that loading makes, which for a large model are about 400 MB.
    const isLarge = ["entail", "transcribe"].includes(this.spec.task) || this.spec.multilingual;
    const env = isLarge ? { MALLOC_MMAP_THRESHOLD_: "131072" } : undefined;
    const child = startProgram("inference", { args: [JSON.stringify(this.spec)], background, env });
    this.child = child;
    this.status = { state: "loading", model };
    child.on("message", (reply: Reply) => this.receive(reply));
    child.once("exit", () => {
      if (this.child !== child) return;
      // A model that had loaded is loaded again when next needed. One that dies while loading would only die again.
      const loading = this.status?.state === "loading";
      this.stop(
        loading ? { state: "failed", model, error: "it crashed while loading; memory may be short" } : undefined,
      );
    });
  }

  /** Whether the model can be used. Background work waits for a download; a person's request does not. */
  async ready(waitMs = LOAD_WAIT_MS): Promise<boolean> {
    if (this.status?.state !== "failed" || Date.now() - this.failedAt > RETRY_AFTER_MS) this.load();
    const deadline = Date.now() + waitMs;
    while (this.status?.state === "loading") {
      if (!registry().background && (this.status.downloaded !== undefined || Date.now() >= deadline)) break;
      await sleep(25);
    }
    return this.status?.state === "ready";
  }

  run(work: Work, { signal }: { signal?: AbortSignal } = {}): Promise<Outcome> {
    this.load();
    const id = this.nextId++;
    const send = (request: Request): unknown => this.child?.send(request);
    const { promise, resolve, reject } = Promise.withResolvers<Outcome>();
    const cancel = (): void => {
      send({ type: "cancel", id });
      reject(signal?.reason);
    };
    this.calls.set(id, { resolve, reject });
    send({ ...work, id });
    if (signal?.aborted) cancel();
    signal?.addEventListener("abort", cancel);
    return promise.finally(() => {
      this.calls.delete(id);
      signal?.removeEventListener("abort", cancel);
    });
  }

  stop(status?: LoadStatus): void {
    this.child?.kill("SIGKILL");
    this.child = undefined;
    this.status = status;
    for (const call of this.calls.values()) call.reject(new Error("the local model stopped"));
    if (status?.state !== "failed") return;
    this.failedAt = Date.now();
    logError(`${status.model} could not be loaded`, status.error);
  }

  private receive(reply: Reply): void {
    const { idleSeconds } = this.spec;
    clearTimeout(this.idleTimer);
    if (idleSeconds)
      this.idleTimer = setTimeout(
        () => this.status?.state === "ready" && !this.calls.size && this.stop(),
        idleSeconds * 1_000,
      ).unref();
    if (reply.type === "status") {
      if (reply.status.state === "failed") this.stop(reply.status);
      else this.status = reply.status;
      return;
    }
    const call = this.calls.get(reply.id);
    if (reply.type === "done") call?.resolve(reply.outcome);
    else call?.reject(new Error(reply.error));
  }
}

export function localModel(spec: LocalModelSpec): LocalModel {
  const { models } = registry();
  const key = `${spec.task} ${spec.candidates[0]}`;
  const model = models.get(key) ?? new LocalModel(spec);
  models.set(key, model);
  return model;
}

export function localModels(): LocalModel[] {
  return [...registry().models.values()];
}

/** For the worker: its models run at low priority, so a person's query goes ahead of indexing. */
export function runLocalModelsInBackground(): void {
  registry().background = true;
}
