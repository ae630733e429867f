import { Counter, Histogram, Registry } from "prom-client";
import { singleton } from "@/lib/singleton";

const SECONDS = [0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 120];

/** Labels come from the code and the settings, never from a request, so they are few and hold nobody's words. */
function create() {
  const registry = new Registry();
  const timer = <Label extends string>(name: string, help: string, ...labelNames: Label[]): Histogram<Label> =>
    new Histogram({ name: `footnote_${name}_seconds`, help, labelNames, buckets: SECONDS, registers: [registry] });
  return {
    registry,
    requests: timer("http_request", "Requests, until their last byte", "method", "route", "status"),
    steps: timer("graph_step", "Steps of the chat graph", "step"),
    firstTokens: timer("first_token", "From the start of a run to its first text"),
    runs: timer("run", "Runs of the chat graph", "status"),
    calls: timer("model_call", "Calls to models and tools", "purpose", "provider", "outcome"),
    jobs: timer("job", "Background jobs", "task", "outcome"),
    transactions: timer("database_transaction", "Transactions, with their wait for a connection", "outcome"),
    tokens: new Counter({
      name: "footnote_model_tokens_total",
      help: "Tokens, as providers report them",
      labelNames: ["purpose", "provider", "direction"],
      registers: [registry],
    }),
  };
}

export const metrics = (): ReturnType<typeof create> => singleton("metrics", create);
