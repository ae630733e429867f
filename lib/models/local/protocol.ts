/** What passes between a process and its inference child, which holds one model. */

export interface LocalModelSpec {
  task: "embed" | "rerank";
  /** Hugging Face names or folders, best first. The first that loads is used. */
  candidates: string[];
}

export type Work = { type: "embed"; texts: string[] } | { type: "rerank"; query: string; texts: string[] };

export type Request = (Work | { type: "cancel" }) & { id: number };

export interface Outcome {
  vectors?: number[][];
  logits?: number[];
}

export type LoadStatus =
  | { state: "loading"; model: string; downloaded?: number }
  | { state: "ready"; model: string }
  | { state: "failed"; model: string; error: string };

export type Reply =
  | { type: "status"; status: LoadStatus }
  | { type: "done"; id: number; outcome: Outcome }
  | { type: "error"; id: number; error: string };
