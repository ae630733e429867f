import { collectDefaultMetrics } from "prom-client";
import { logError } from "@/lib/errors";
import { settings } from "@/lib/settings";
import { startLogging } from "@/lib/telemetry/json-log";
import { metrics } from "@/lib/telemetry/metrics";

/**
 * Starts a web's or a worker's log, metrics and traces. Resolves to what sends the last spans. An uncaught exception
 * ends the process, unless it `servesOn`.
 */
export async function startTelemetry(
  program: "web" | "worker",
  servesOn = (): boolean => false,
): Promise<() => Promise<void>> {
  startLogging(program, { buffered: true });
  const current = settings();
  // Node and libraries print errors whole, with whatever they quote.
  if (!process.argv.includes("--dev"))
    console.error = (...parts: unknown[]) => logError("library", parts.find((part) => part instanceof Error) ?? {});
  process.on("unhandledRejection", (error) => logError("unhandled rejection", error));
  process.on("uncaughtException", (error) => {
    logError("uncaught exception", error);
    if (!servesOn()) process.exit(1);
  });
  if (current.FOOTNOTE_METRICS_TOKEN) collectDefaultMetrics({ register: metrics().registry });

  const base = current.OTEL_EXPORTER_OTLP_ENDPOINT;
  const url = current.OTEL_EXPORTER_OTLP_TRACES_ENDPOINT ?? (base && `${base}/v1/traces`);
  if (!url) return async () => {};
  const { startTracing }: typeof import("@/lib/telemetry/exporter") = await import(
    new URL("tracing.js", import.meta.url).href
  );
  return startTracing(`footnote-${program}`, url, current.OTEL_EXPORTER_OTLP_HEADERS);
}
