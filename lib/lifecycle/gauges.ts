import { Gauge, Registry } from "prom-client";
import { asServer, only } from "@/lib/db/client";
import { JOB_STATES, queueDepths } from "@/lib/db/jobs";
import { liveRuns } from "@/lib/runs/store";

const readDatabase = () =>
  asServer(async (tx) => ({
    queues: await queueDepths(tx),
    ...only(
      await tx<{ bytes: number; connections: number }[]>`
      select pg_database_size(current_database())::float8 as bytes,
        (select count(*)::int from pg_stat_activity where datname = current_database()) as connections`,
    ),
  }));

/** The state of the queue and the database just now. While the database is away, it says only that. */
export async function readGauges(): Promise<Registry> {
  const registry = new Registry();
  const gauge = (name: string, help: string, ...labelNames: string[]): Gauge =>
    new Gauge({ name: `footnote_${name}`, help, labelNames, registers: [registry] });
  const state = await readDatabase().catch(() => undefined);
  gauge("answers_running", "Answers that this process is writing").set(liveRuns().size);
  gauge("database_up", "1 if the database answers").set(state ? 1 : 0);
  if (!state) return registry;
  gauge("database_size_bytes", "The database on disk").set(state.bytes);
  gauge("database_connections", "Connections to it").set(state.connections);
  const jobs = gauge("queue_jobs", "Unfinished jobs, and those that failed in the last hour", "queue", "state");
  const waits = gauge("queue_wait_seconds", "How long the oldest due job has waited", "queue");
  for (const { queue, wait, ...counts } of state.queues) {
    for (const each of JOB_STATES) jobs.set({ queue, state: each }, counts[each]);
    waits.set({ queue }, wait);
  }
  return registry;
}
