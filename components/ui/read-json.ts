import type { Result } from "@/app/actions/result";
import { settle } from "./use-action";

const PATIENCE_MS = 30_000;

/** Calls the HTTP API. A lost connection is a failure like any other, and so is a read that stays silent for long. */
export function readJson<Value>(url: string, init: RequestInit = {}): Promise<Result<Value>> {
  const signals = [init.signal, !init.body && AbortSignal.timeout(PATIENCE_MS)].filter((signal) => !!signal);
  return settle(
    fetch(url, { ...init, signal: AbortSignal.any(signals) }).then(async (response) =>
      response.ok ? { value: await response.json() } : { error: (await response.json()).error },
    ),
  );
}
