/** What passes between the web or the worker, and the one process that holds the built-in model: lines of JSON over a socket. */

export interface ModelSpec {
  path: string;
  window: number;
}

export interface Generation {
  messages: { role: "system" | "user" | "assistant"; content: string }[];
  maxTokens: number;
  /** A JSON schema, which a grammar holds the reply to. */
  schema?: object;
}

/** A connection carries one request, and closing it stops the work. With no `generation`, the model is only loaded. */
export interface EngineRequest {
  model: ModelSpec;
  generation?: Generation;
}

export interface Outcome {
  inputTokens: number;
  /** Of those, how many were still in the cache from the request before. */
  cachedTokens: number;
  outputTokens: number;
  cutShort: boolean;
}

export type Piece = { type: "text" | "reasoning"; text: string };

export type EngineReply = Piece | { type: "done"; outcome?: Outcome } | { type: "error"; error: string };
