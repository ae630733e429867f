import { type Actor, asActor } from "@/lib/db/client";
import { logError } from "@/lib/errors";

export interface Call {
  actor: Actor;
  purpose: string;
  provider: string;
  model?: string;
  signal?: AbortSignal;
  /** The tokens that it has cost so far, for a call that is stopped or whose provider reports none. */
  estimate?(): number;
}

export interface Usage {
  inputTokens?: number;
  outputTokens?: number;
}

/** Runs a model or tool call and records its purpose, time and tokens, never its text. The caller does not wait for the record. */
export async function logged<Result extends { usage?: Usage; failed?: boolean }>(
  call: Call,
  work: () => Promise<Result>,
): Promise<Result> {
  const started = performance.now();
  const record = (outcome: string, usage: Usage = {}): void => {
    const milliseconds = Math.round(performance.now() - started);
    const estimate = outcome === "failed" ? undefined : call.estimate?.();
    asActor(
      call.actor,
      (tx) => tx`
      insert into calls (purpose, provider, model, outcome, milliseconds, input_tokens, output_tokens, estimated_tokens)
      values (${call.purpose}, ${call.provider}, ${call.model ?? null}, ${outcome}, ${milliseconds},
        ${usage.inputTokens || null}, ${usage.outputTokens || null}, ${estimate ?? null})`,
    ).catch((error) => logError("logging a call", error));
  };
  try {
    const result = await work();
    record(result.failed ? "failed" : "done", result.usage);
    return result;
  } catch (error) {
    record(call.signal?.aborted ? "stopped" : "failed");
    throw error;
  }
}
