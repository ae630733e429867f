import { availableParallelism } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import { PgBoss, type SendOptions } from "pg-boss";
import { logError } from "@/lib/errors";
import { log } from "@/lib/log";
import { singleton } from "@/lib/singleton";
import { type Cause, causedBy, currentCause } from "@/lib/telemetry/context";
import { metrics } from "@/lib/telemetry/metrics";
import { measured } from "@/lib/telemetry/spans";
import { type Actor, asActor, asServer, libraryPool, only, type Transaction, withServerRole } from "./client";

export const JOBS_SCHEMA = "footnote_jobs";

/** Each task's queue. Queues run side by side, so a long document holds up no memory and a slow model no document. */
const QUEUE_OF = {
  "read-document": "documents",
  "recognise-document": "scans",
  "embed-document": "vectors",
  "embed-recall": "recall",
  "link-memories": "memories",
  "extract-imported": "imports",
  "remove-thread": "erasure",
  "settle-forgetting": "erasure",
  "apply-retention": "erasure",
  "extract-memories": "memories",
  "extract-by-model": "extraction",
  "read-delivery": "deliveries",
  "title-thread": "threads",
  "summarise-thread": "threads",
} as const;
type Queue = (typeof QUEUE_OF)[Task];
const QUEUES = [...new Set(Object.values(QUEUE_OF))];
/** Jobs that call a chat model spend their time waiting, so many run at once, and one that stalls holds up no others. */
const JOBS_AT_ONCE: Partial<Record<Queue, number>> = { threads: 16, extraction: 16 };
/** Those in which one person can put hundreds of jobs. Nobody gets all of their places, and people take turns at them. */
const FAIR: Queue[] = ["documents", "scans", "vectors", "recall", "deliveries", "imports", "erasure"];
const PLACES = { each: Math.min(3, Math.max(1, availableParallelism() >> 1)), spare: 2 };
const LOOK_INTERVAL_MS = 150;
/** A second longer each time, since every try takes the processor from the local model that the job is waiting for. */
const POSTPONE_SECONDS = { first: 2, most: 20 };

/** Thrown by a job that should be run again in a moment, with no attempt counted against it. */
export class Postponed extends Error {}

export type Task = keyof typeof QUEUE_OF;

export const isTask = (name: string): name is Task => Object.hasOwn(QUEUE_OF, name);

/** A job holds ids and no text, runs as the actor that it records, and must be safe to run twice. */
export type TaskHandler = (actor: Actor, id: string) => Promise<void>;

export interface JobData extends Pick<Actor, "profileId">, Cause {
  task: Task;
  id: string;
  /** How many times. */
  postponed?: number;
}

type Purpose = "migrate" | "send" | "work";

function createBoss(purpose: Purpose): PgBoss {
  const boss = new PgBoss({
    db: { executeSql: (text, values) => libraryPool().query(text, values) },
    schema: JOBS_SCHEMA,
    migrate: purpose === "migrate",
    supervise: purpose === "work",
    schedule: false,
    reindex: false,
    monitorVacuum: false,
    registerInstance: false,
    // With the heartbeat below, a killed worker's job is taken up again within about twenty seconds.
    superviseIntervalSeconds: 5,
    monitorIntervalSeconds: 5,
  });
  return boss.on("error", (error) => logError("job queue", error));
}

export async function migrateQueues(): Promise<void> {
  const boss = await createBoss("migrate").start();
  for (const queue of QUEUES) {
    await boss.createQueue(queue, {
      policy: "short", // at most one waiting job for a task and an id
      heartbeatSeconds: 10,
      expireInSeconds: 3600,
      deleteAfterSeconds: 3600,
      retryLimit: 5,
      retryDelay: 2,
      retryBackoff: true,
    });
  }
  await boss.stop({ graceful: false });
}

const queue = (): { boss?: PgBoss; closed?: boolean } => singleton("queue", () => ({}));

/** Call at start-up. Starting needs a connection of its own, so it cannot wait until a transaction enqueues. */
export async function openQueue(purpose: "send" | "work"): Promise<PgBoss> {
  const state = queue();
  state.boss ??= await createBoss(purpose).start();
  return state.boss;
}

/** Takes no more jobs, and resolves when those in hand are done. */
export async function finishJobs(): Promise<void> {
  await Promise.all(QUEUES.map((name) => queue().boss?.offWork(name, { wait: true })));
}

/** Jobs that are still running go back in the queue. */
export async function closeQueue(): Promise<void> {
  queue().closed = true;
  await queue().boss?.stop({ graceful: false });
}

/** Enqueues inside the actor's transaction: the job exists if and only if its cause does. */
export function enqueue(tx: Transaction, actor: Actor, task: Task, id: string, delaySeconds = 0): Promise<void> {
  return send(tx, { task, id, profileId: actor.profileId, ...currentCause() }, delaySeconds);
}

async function send(tx: Transaction, data: JobData, delaySeconds: number): Promise<void> {
  const { boss } = queue();
  if (!boss) throw new Error("The job queue has not been opened.");
  const { task, id } = data;
  const db = {
    executeSql: async (text: string, values: unknown[] = []) => ({ rows: await tx.unsafe(text, values as string[]) }),
  };
  await withServerRole(tx, async () => {
    const turn = FAIR.includes(QUEUE_OF[task]) && (await placeInLine(tx, data));
    await boss.send(QUEUE_OF[task], data, { db, singletonKey: `${task}:${id}`, startAfter: delaySeconds, ...turn });
  });
}

/** A person's tenth waiting job goes after everybody's ninth. */
async function placeInLine(tx: Transaction, { task, profileId }: JobData): Promise<SendOptions> {
  const { waiting } = only(
    await tx<{ waiting: number }[]>`
      select count(*)::int as waiting from ${tx(JOBS_SCHEMA)}.job
      where name = ${QUEUE_OF[task]} and state < 'active' and not blocked and group_id = ${profileId}`,
  );
  return { priority: -waiting, group: { id: profileId } };
}

const ofActor = (tx: Transaction, { profileId }: Actor, tasks: Task[]) => tx`
  name = any(${tasks.map((task) => QUEUE_OF[task])}::text[]) and data->>'task' = any(${tasks}::text[]) and data->>'profileId' = ${profileId}`;

/** The ids for which the actor has a job of one of these tasks waiting or running. */
export async function queuedIds(tx: Transaction, actor: Actor, tasks: Task[]): Promise<string[]> {
  const rows = await withServerRole(
    tx,
    () => tx<{ id: string }[]>`
      select distinct data->>'id' as id from ${tx(JOBS_SCHEMA)}.job where state <= 'active' and ${ofActor(tx, actor, tasks)}`,
  );
  return rows.map(({ id }) => id);
}

/** Makes the actor's postponed jobs of these tasks due, and their next postponement short again. */
export async function hasten(tx: Transaction, actor: Actor, tasks: Task[]): Promise<void> {
  await withServerRole(
    tx,
    () => tx`
      update ${tx(JOBS_SCHEMA)}.job set start_after = now(), data = data - 'postponed'
      where state < 'active' and data ? 'postponed' and ${ofActor(tx, actor, tasks)}`,
  );
}

export async function cancelJobs(tx: Transaction, { profileId }: Actor): Promise<void> {
  await withServerRole(tx, () => tx`delete from ${tx(JOBS_SCHEMA)}.job where data->>'profileId' = ${profileId}`);
}

/** The queues in which a job is due, of a person who has a place left. The conditions are those of the queue's own index. */
async function dueQueues(): Promise<string[]> {
  const { rows } = await libraryPool().query<{ name: string }>(
    `select distinct name from (
       select distinct name, group_id from ${JOBS_SCHEMA}.job where state < 'active' and not blocked and start_after <= now()) due
     where group_id is null or ${PLACES.each} > (
       select count(*) from ${JOBS_SCHEMA}.job where name = due.name and group_id = due.group_id and state = 'active')`,
  );
  return rows.map((row) => row.name);
}

/** For each queue, its workers that have no job in hand. */
type IdleWorkers = Map<string, Set<string>>;

/** A worker's own poll is a costly statement, so this one cheap look, until the queue closes, stands in for them all. */
async function wakeWorkers(boss: PgBoss, idle: IdleWorkers): Promise<void> {
  const state = queue();
  for (let failing = false; !state.closed; ) {
    try {
      for (const name of await dueQueues()) {
        const [worker] = idle.get(name) ?? [];
        if (worker) boss.notifyWorker(worker);
      }
      failing = false;
    } catch (error) {
      if (!state.closed && !failing) logError("job queue", error);
      failing = true;
    }
    await sleep(LOOK_INTERVAL_MS);
  }
}

function runJob({ task, id, profileId, postponed = 0, ...cause }: JobData, handler: TaskHandler): Promise<void> {
  const ended = (seconds: number, result?: object): { outcome: string } => {
    const outcome = result ? "done" : "failed";
    metrics().jobs.observe({ task, outcome }, seconds);
    log("info", "job", { task, id, outcome, ms: Math.round(seconds * 1_000) });
    return { outcome };
  };
  const delay = Math.min(POSTPONE_SECONDS.first + postponed, POSTPONE_SECONDS.most);
  const work = (): Promise<void> =>
    handler({ profileId }, id).catch((error: unknown) => {
      if (error instanceof Postponed)
        return asActor({ profileId }, (tx) =>
          send(tx, { ...cause, task, id, profileId, postponed: postponed + 1 }, delay),
        );
      logError(task, error);
      // The queue stores what is thrown, and the original may quote a person's text.
      throw new Error(`${task} failed`);
    });
  return causedBy(cause, () => measured({ name: `job ${task}`, kind: "job", ended }, work));
}

export async function workJobs(handlers: Record<Task, TaskHandler>): Promise<void> {
  const boss = await openQueue("work");
  const idle: IdleWorkers = new Map();
  for (const name of QUEUES) {
    const workers = new Set<string>();
    const size = FAIR.includes(name) ? PLACES.each + PLACES.spare : (JOBS_AT_ONCE[name] ?? 1);
    const options = {
      pollingIntervalSeconds: 30 * size,
      ...(FAIR.includes(name) && { groupConcurrency: PLACES.each }),
    };
    idle.set(name, workers);
    for (let made = 0; made < size; made++) {
      const worker: string = await boss.work<JobData>(name, options, async (jobs) => {
        workers.delete(worker);
        try {
          for (const { data } of jobs) await runJob(data, handlers[data.task]);
        } finally {
          workers.add(worker);
        }
        boss.notifyWorker(worker);
      });
      workers.add(worker);
    }
  }
  void wakeWorkers(boss, idle);
}

/** Jobs that are running, due now, or postponed for a moment. */
export function countPendingJobs(): Promise<number> {
  return asServer(async (tx) => {
    const rows = await tx<{ pending: number }[]>`
      select count(*)::int as pending from ${tx(JOBS_SCHEMA)}.job
      where state = 'active' or (state < 'active' and (start_after <= now() or data ? 'postponed'))`;
    return only(rows).pending;
  });
}

/** `retrying` jobs wait for their next attempt, and `failed` ones have had their last. */
export const JOB_STATES = ["due", "running", "retrying", "failed"] as const;

type Depth = { queue: string; wait: number } & Record<(typeof JOB_STATES)[number], number>;

/** For each queue: its jobs by state, and how long the oldest due one has waited. Needs the server's role. */
export function queueDepths(tx: Transaction): Promise<Depth[]> {
  const due = tx`state < 'active' and start_after <= now()`;
  return tx`
    select queue, count(*) filter (where ${due})::int as due, count(*) filter (where state = 'active')::int as running,
      count(*) filter (where state = 'retry' and start_after > now())::int as retrying,
      count(*) filter (where state = 'failed')::int as failed,
      coalesce(extract(epoch from now() - min(start_after) filter (where ${due})), 0)::float8 as wait
    from unnest(${QUEUES}::text[]) queue left join ${tx(JOBS_SCHEMA)}.job on name = queue and state <> 'completed'
    group by queue`;
}

/** Every job that is not done yet. Needs the server's role. */
export function unfinishedJobs(tx: Transaction): Promise<JobData[]> {
  return tx`
    select data->>'task' as task, data->>'id' as id, data->>'profileId' as profile_id
    from ${tx(JOBS_SCHEMA)}.job where state <= 'active'`;
}

/** The ids for which a job of this task is waiting or running. Needs the server's role. */
export async function idsInQueue(tx: Transaction, task: Task): Promise<Set<string>> {
  const rows = await tx<{ id: string }[]>`
    select data->>'id' as id from ${tx(JOBS_SCHEMA)}.job where state <= 'active' and data->>'task' = ${task}`;
  return new Set(rows.map((row) => row.id));
}
