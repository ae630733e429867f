/** What passes between a process and its inference child, which holds one model. */

export interface LocalModelSpec {
  task: "embed" | "rerank" | "entail" | "transcribe";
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
  | { type: "entail"; premise: string; hypothesis: string }
  /** At most 30 seconds, of one channel at 16 kHz. `language` was heard just before. */
  | { type: "transcribe"; samples: Float32Array; language?: string };

/** The probabilities that a premise bears a hypothesis out, and that it rules it out. */
export interface Entailment {
  entails: number;
  contradicts: number;
}

/** What Whisper made of one window of sound. */
export interface Heard {
  /** Times are seconds into the window. A segment that runs to the window's end has no `to`. */
  segments: { text: string; from: number; to?: number; logProbability: number }[];
  language: string;
  /** The probability that nobody speaks. */
  noSpeech: number;
  /** False if it was cut off, for a loop or for writing more than anyone can say in the time. */
  hasEnded: boolean;
}

export type Request = (Work | { type: "cancel" }) & { id: number };

export interface Outcome {
  vectors?: number[][];
  logits?: number[];
  entailment?: Entailment;
  heard?: Heard;
}

export type LoadStatus =
  | { state: "loading"; model: string; downloaded?: number; totalBytes?: number }
  | { state: "ready"; model: string }
  | { state: "failed"; model: string; error: string };

export type Reply =
  | { type: "status"; status: LoadStatus }
  | { type: "done"; id: number; outcome: Outcome }
  | { type: "error"; id: number; error: string };
