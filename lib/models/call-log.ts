import { setTimeout as sleep } from "node:timers/promises";
import { type Actor, asActor } from "@/lib/db/client";
import { logError } from "@/lib/errors";
import { singleton } from "@/lib/singleton";
import { metrics } from "@/lib/telemetry/metrics";
import { type Attributes, measured } from "@/lib/telemetry/spans";

export interface Call {
  actor: Actor;
  purpose: string;
  provider: string;
  model?: string;
  signal?: AbortSignal;
  /** Someone is waiting for the queries that follow it, so its record is written after those. */
  preparatory?: boolean;
  /** The tokens that it has cost so far, for a call that is stopped or whose provider reports none. */
  estimate?(): number;
}

export interface Usage {
  inputTokens?: number;
  outputTokens?: number;
}

const PREPARATION_MS = 250;

const unwritten = () => singleton("unwritten calls", () => new Set<Promise<unknown>>());

/** Keeps track of a write that nobody waits for. It must not reject. */
export function writeBehind(writing: Promise<unknown>): void {
  unwritten().add(writing);
  void writing.then(() => unwritten().delete(writing));
}

/** Resolves once the calls that have ended are on record. A process waits for this before it goes. */
export async function finishCallLog(): Promise<void> {
  await Promise.all(unwritten());
}

function record(call: Call, outcome: string, seconds: number, { inputTokens, outputTokens }: Usage = {}): Attributes {
  const { purpose, provider } = call;
  metrics().calls.observe({ purpose, provider, outcome }, seconds);
  if (inputTokens) metrics().tokens.inc({ purpose, provider, direction: "input" }, Math.max(0, inputTokens));
  if (outputTokens) metrics().tokens.inc({ purpose, provider, direction: "output" }, Math.max(0, outputTokens));
  const estimate = outcome === "failed" ? undefined : call.estimate?.();
  const store = (): Promise<unknown> =>
    asActor(
      call.actor,
      (tx) => tx`
    insert into calls (purpose, provider, model, outcome, milliseconds, input_tokens, output_tokens, estimated_tokens)
    values (${purpose}, ${provider}, ${call.model ?? null}, ${outcome}, ${Math.round(seconds * 1_000)},
      ${inputTokens || null}, ${outputTokens || null}, ${estimate ?? null})`,
    ).catch((error) => logError("logging a call", error));
  writeBehind(call.preparatory ? sleep(PREPARATION_MS).then(store) : store());
  return {
    "gen_ai.provider.name": provider,
    "gen_ai.usage.input_tokens": inputTokens,
    "gen_ai.usage.output_tokens": outputTokens,
  };
}

/** Runs a model or tool call and records its purpose, time and tokens, never its text. The caller does not wait for the record. */
export function logged<Result extends { usage?: Usage; failed?: boolean }>(
  call: Call,
  work: () => Promise<Result>,
): Promise<Result> {
  return measured<Result>(
    {
      name: `call ${call.purpose}`,
      ended(seconds, result) {
        const outcome =
          result && !result.value.failed ? "done" : !result && call.signal?.aborted ? "stopped" : "failed";
        return { ...record(call, outcome, seconds, result?.value.usage), outcome };
      },
    },
    work,
  );
}
