import { setTimeout as sleep } from "node:timers/promises";
import { type Diagnosis, diagnose } from "./failures";
import type { ModelServer } from "./servers";

const BACKOFF_SECONDS = [0.5, 1.5, 4];

export interface Wait {
  seconds: number;
  reason: "rate" | "transient";
}

export function waitLabel({ reason }: Wait): string {
  return reason === "rate" ? "The provider is at its rate limit. Waiting" : "The provider did not answer. Trying again";
}

export interface RetryOptions {
  signal?: AbortSignal;
  /** The longest that all the waits together may take. Zero means a single attempt. */
  patienceSeconds: number;
  onWait?(wait: Wait): void;
}

/** How long to wait after a failure, given the waits so far, or undefined to give up. */
export function nextWait(
  { kind, waitSeconds }: Omit<Diagnosis, "error">,
  earlier: Wait[],
  patienceSeconds: number,
): Wait | undefined {
  if (kind === "final") return undefined;
  const attempt = earlier.filter(({ reason }) => reason === kind).length;
  const seconds = kind === "rate" ? (waitSeconds ?? 2 * 2 ** attempt) : BACKOFF_SECONDS[attempt];
  const waited = earlier.reduce((total, wait) => total + wait.seconds, 0);
  return seconds !== undefined && waited + seconds <= patienceSeconds ? { seconds, reason: kind } : undefined;
}

/** Throws the signal's reason when aborted, and otherwise an error that is fit to show. */
export async function withRetries<Result>(
  server: ModelServer,
  options: RetryOptions,
  attempt: () => Promise<Result>,
): Promise<Result> {
  const waits: Wait[] = [];
  for (;;) {
    try {
      return await attempt();
    } catch (error) {
      options.signal?.throwIfAborted();
      const diagnosis = diagnose(server, error);
      const wait = nextWait(diagnosis, waits, options.patienceSeconds);
      if (!wait) throw diagnosis.error;
      waits.push(wait);
      options.onWait?.(wait);
      // The extra keeps callers that failed together from coming back together.
      await sleep(wait.seconds * 1000 + Math.random() * 250, undefined, { signal: options.signal });
    }
  }
}
