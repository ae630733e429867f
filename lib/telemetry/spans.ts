import { singleton } from "@/lib/singleton";
import { causedBy, currentCause } from "./context";

/** Names, ids and numbers. Never anything that a person or a model wrote. */
export type Attributes = Record<string, string | number | undefined>;

export interface OpenSpan {
  traceparent: string;
  end(failed: boolean, attributes: Attributes): void;
}

export type SpanKind = "request" | "job" | "step";

/** Filled in by `startTracing`, so that a server with no endpoint never loads OpenTelemetry. */
export function tracing(): { open?: (name: string, kind: SpanKind, parent: string | undefined) => OpenSpan } {
  return singleton("tracing", () => ({}));
}

export interface Measurement<Result> {
  name: string;
  kind?: SpanKind;
  /** Records how it went, with no result if it threw, and returns what its span should say. */
  ended(seconds: number, result?: { value: Result }): Attributes & { outcome: string };
}

/** Times some work, and traces it where traces are on. */
export async function measured<Result>(
  { name, kind = "step", ended }: Measurement<Result>,
  work: () => Promise<Result>,
): Promise<Result> {
  const cause = currentCause();
  const span = tracing().open?.(name, kind, cause.traceparent);
  const started = performance.now();
  let result: { value: Result } | undefined;
  try {
    result = { value: await (span ? causedBy({ ...cause, traceparent: span.traceparent }, work) : work()) };
    return result.value;
  } finally {
    const attributes = ended((performance.now() - started) / 1_000, result);
    span?.end(attributes.outcome === "failed", attributes);
  }
}
