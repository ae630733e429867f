/** What passes between a process and its inference child, which holds one model. */

export interface LocalModelSpec {
  task: "embed" | "rerank" | "entail";
  /** Hugging Face names or folders, best first. The first that loads is used. */
  candidates: string[];
  /** It serves the languages that the default for its task does not. */
  multilingual?: boolean;
  /** It yields the processor, even in the web process. */
  background?: boolean;
  /** It leaves memory after so long without work. */
  idleSeconds?: number;
}

export type Work =
  | { type: "embed"; texts: string[] }
  | { type: "rerank"; query: string; texts: string[] }
  | { type: "entail"; premise: string; hypothesis: string };

/** The probabilities that a premise bears a hypothesis out, and that it rules it out. */
export interface Entailment {
  entails: number;
  contradicts: number;
}

export type Request = (Work | { type: "cancel" }) & { id: number };

export interface Outcome {
  vectors?: number[][];
  logits?: number[];
  entailment?: Entailment;
}

export type LoadStatus =
  | { state: "loading"; model: string; downloaded?: number }
  | { state: "ready"; model: string }
  | { state: "failed"; model: string; error: string };

export type Reply =
  | { type: "status"; status: LoadStatus }
  | { type: "done"; id: number; outcome: Outcome }
  | { type: "error"; id: number; error: string };
