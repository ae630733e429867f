import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { messageOf } from "@/lib/errors";
import { settings } from "@/lib/settings";
import { clip, oneLine } from "@/lib/text";
import { type Engine, loadEngine } from "./engines";
import type { LocalModelSpec, Reply, Request } from "./protocol";

async function loadFirst(spec: LocalModelSpec, send: (reply: Reply) => void): Promise<Engine | undefined> {
  const errors: string[] = [];
  // The candidates are the same model by several names, and one on disk will do.
  const onDisk = (model: string): number => Number(existsSync(resolve(settings().FOOTNOTE_MODELS_DIR, model, "onnx")));
  for (const model of spec.candidates.toSorted((a, b) => onDisk(b) - onDisk(a))) {
    let percent = -1;
    try {
      const engine = await loadEngine(spec.task, model, (downloaded, totalBytes) => {
        if (Math.floor(downloaded * 100) === percent) return;
        percent = Math.floor(downloaded * 100);
        send({ type: "status", status: { state: "loading", model, downloaded, totalBytes } });
      });
      send({ type: "status", status: { state: "ready", model } });
      return engine;
    } catch (error) {
      errors.push(clip(oneLine(messageOf(error)), 200));
    }
  }
  send({ type: "status", status: { state: "failed", model: spec.candidates[0] ?? "", error: errors[0] ?? "" } });
  return undefined;
}

/** The inference child's side: loads the model, and returns the handler for requests, which it serves in order. */
export function hostModel(spec: LocalModelSpec, send: (reply: Reply) => void): (request: Request) => void {
  const loading = loadFirst(spec, send);
  const running = new Map<number, AbortController>();
  let line: Promise<unknown> = loading;

  return (request) => {
    const { id } = request;
    if (request.type === "cancel") return running.get(id)?.abort();
    const controller = new AbortController();
    running.set(id, controller);
    line = line.then(async () => {
      try {
        const engine = await loading;
        if (!engine) throw new Error("the model is not loaded");
        controller.signal.throwIfAborted();
        const outcome = await engine(request, controller.signal);
        send({ type: "done", id, outcome });
      } catch (error) {
        send({ type: "error", id, error: messageOf(error) });
      }
      running.delete(id);
    });
  };
}
