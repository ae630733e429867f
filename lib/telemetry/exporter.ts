import { defaultTextMapGetter, ROOT_CONTEXT, SpanKind, SpanStatusCode } from "@opentelemetry/api";
import { parseKeyPairsIntoRecord, W3CTraceContextPropagator } from "@opentelemetry/core";
import { OTLPTraceExporter } from "@opentelemetry/exporter-trace-otlp-http";
import { resourceFromAttributes } from "@opentelemetry/resources";
import { BatchSpanProcessor, TracerProvider } from "@opentelemetry/sdk-trace";
import { tracing } from "./spans";

const KINDS = { request: SpanKind.SERVER, job: SpanKind.CONSUMER, step: SpanKind.INTERNAL };

/**
 * Sends spans over OTLP, and returns what sends the last of them. The provider is not made the global one: Next would
 * add spans of its own, and those have whole addresses, with search words and keys in them.
 */
export function startTracing(service: string, url: string, headerList?: string): () => Promise<void> {
  const headers = parseKeyPairsIntoRecord(headerList);
  const provider = new TracerProvider({
    resource: resourceFromAttributes({ "service.name": service }),
    spanProcessors: [new BatchSpanProcessor({ exporter: new OTLPTraceExporter({ url, headers }) })],
  });
  const tracer = provider.getTracer("footnote");
  const propagator = new W3CTraceContextPropagator();
  tracing().open = (name, kind, parent) => {
    const context = propagator.extract(ROOT_CONTEXT, { traceparent: parent }, defaultTextMapGetter);
    const span = tracer.startSpan(name, { kind: KINDS[kind] }, context);
    const { traceId, spanId, traceFlags } = span.spanContext();
    return {
      traceparent: `00-${traceId}-${spanId}-0${traceFlags & 1}`,
      end(failed, attributes) {
        if (failed) span.setStatus({ code: SpanStatusCode.ERROR });
        span.setAttributes(attributes).end();
      },
    };
  };
  return () => provider.shutdown().catch(() => {});
}
