import { Socket } from "node:net";
import pg from "pg";
import postgres from "postgres";
import { logError } from "@/lib/errors";
import { watchedDisk } from "@/lib/outages";
import { goFirst } from "@/lib/pacing";
import { settings } from "@/lib/settings";
import { dropSingletons, singleton } from "@/lib/singleton";
import { metrics } from "@/lib/telemetry/metrics";
import { BACKGROUND_CLIENT } from "./embedded/wire";

export type Transaction = postgres.TransactionSql;

/** The person on whose behalf a query runs. Their personal space has the same id as their profile. */
export interface Actor {
  profileId: string;
  /** An API key narrows its owner's rights: to one space's memory and documents, or to reading. */
  key?: { id: string; spaceId: string | null; readOnly: boolean; expiresAt: Date | null };
  /** May change the server's providers and tools. In local mode everyone may. */
  administrator?: boolean;
  /** Set where it cannot be left to the profile: the request named one, or its key may not read the profile. */
  timeZone?: string;
}

/** Where what an actor adds goes, unless they name a space. */
export const homeSpace = ({ profileId, key }: Actor): string => key?.spaceId ?? profileId;

const ACTOR_ROLE = "footnote_actor";
const SEARCH_PATH = "footnote, extensions, public";
const EMBEDDED = { host: "localhost", user: "postgres", database: "postgres", ssl: false } as const;

/** A session pooler has few places, so a connection that is not in use gives its own back. */
const IDLE_SECONDS = 10;

/** How a process's connections to an outside database are shared between its two drivers. */
function poolSizes(): { own: number; libraries: number } {
  const { DATABASE_POOL_SIZE: size, databaseUrl = "" } = settings();
  const libraries = Math.floor(size / 3);
  return { own: Number(URL.parse(databaseUrl)?.searchParams.get("max")) || size - libraries, libraries };
}

const application = (): { application_name: string } =>
  singleton("database client", () => ({ application_name: "footnote" }));

/** Call before the first query. The embedded database then lets other processes go first. */
export function queryInBackground(): void {
  application().application_name = BACKGROUND_CLIENT;
}

function embeddedSocket(): string {
  const path = settings().FOOTNOTE_DB_SOCKET;
  if (!path) throw new Error("No database is running: start Footnote with `footnote serve`.");
  return path;
}

function client(): postgres.Sql {
  return singleton("sql", () => {
    const { databaseUrl, FOOTNOTE_DATA_DIR } = settings();
    if (!databaseUrl) watchedDisk().folder = FOOTNOTE_DATA_DIR;
    // The embedded database and transaction poolers share one backend among clients, so nothing may outlive a
    // transaction. Fetching types would use a second connection, which waits for the first one for ever.
    const options = {
      prepare: false,
      fetch_types: false,
      connect_timeout: 10,
      backoff: () => 0.25,
      onnotice: () => {},
      transform: { column: { from: postgres.toCamel }, undefined: null },
    };
    return databaseUrl
      ? postgres(databaseUrl, { ...options, max: poolSizes().own, idle_timeout: IDLE_SECONDS })
      : postgres({ ...options, ...EMBEDDED, path: embeddedSocket(), connection: application() });
  });
}

/** For a process that outlives the launcher, whose socket may be elsewhere after a restart. New connections go there. */
export function followEmbeddedSocket(path: string): void {
  settings().FOOTNOTE_DB_SOCKET = path;
  client().options.path = path;
}

/** The queue and the checkpointer are written for node-postgres, so they share a small pool of its own. */
export function libraryPool(): pg.Pool {
  return singleton("pg", () => {
    const { databaseUrl } = settings();
    const pool = new pg.Pool({ max: 4, ...(databaseUrl ? outsideOptions(databaseUrl) : embeddedOptions()) });
    // A connection that breaks also fails the query that is using it, which is where the failure is handled.
    pool.on("error", () => {}).on("connect", (connection) => connection.on("error", () => {}));
    return pool;
  });
}

function outsideOptions(databaseUrl: string): pg.PoolConfig {
  const url = new URL(databaseUrl);
  // Makes `sslmode` mean the same to both drivers.
  url.searchParams.set("uselibpqcompat", "true");
  return {
    connectionString: url.href,
    connectionTimeoutMillis: 10_000,
    max: poolSizes().libraries,
    idleTimeoutMillis: IDLE_SECONDS * 1_000,
  };
}

function embeddedOptions(): pg.PoolConfig {
  const stream = (): Socket => {
    const socket = new Socket();
    const connect = socket.connect.bind(socket);
    return Object.assign(socket, { connect: () => connect(embeddedSocket()) });
  };
  return { ...EMBEDDED, ...application(), stream };
}

async function transaction<Result>(
  role: string,
  { profileId, key }: Actor,
  work: (tx: Transaction) => Promise<Result>,
  mode = "",
): Promise<Result> {
  const local = {
    role,
    search_path: SEARCH_PATH,
    "footnote.profile": profileId,
    "footnote.space": key?.spaceId ?? "",
    "footnote.read_only": key?.readOnly ? "on" : "",
  };
  // With parameters, this would take two round trips.
  const preamble = Object.entries(local).map(
    ([name, value]) => `set_config('${name}', ${pg.escapeLiteral(value)}, true)`,
  );
  const stop = metrics().transactions.startTimer();
  try {
    const result = await goFirst(() =>
      client().begin(mode, async (tx) => {
        await tx.unsafe(`select ${preamble.join(", ")}`);
        return work(tx);
      }),
    );
    stop({ outcome: "committed" });
    return result as Result;
  } catch (error) {
    stop({ outcome: "undone" });
    throw error;
  }
}

/**
 * Runs `work` in one transaction, under row-level security. Inside it, never open another transaction and never
 * wait for a model or the network: the embedded database serves one transaction at a time.
 */
export function asActor<Result>(actor: Actor, work: (tx: Transaction) => Promise<Result>): Promise<Result> {
  return transaction(ACTOR_ROLE, actor, work);
}

/** Bypasses row-level security. Only for migrations, the queue, checkpoints, sweeps, backups, metrics, stored settings, seeing whether anyone waits for a model, limits, administration and finding out who is asking. */
export function asServer<Result>(work: (tx: Transaction) => Promise<Result>): Promise<Result> {
  return transaction("none", { profileId: "" }, work);
}

/** Every statement sees the database as the first one did. */
export function asServerAtOneMoment<Result>(work: (tx: Transaction) => Promise<Result>): Promise<Result> {
  return transaction("none", { profileId: "" }, work, "isolation level repeatable read read only");
}

export function asActorAtOneMoment<Result>(actor: Actor, work: (tx: Transaction) => Promise<Result>): Promise<Result> {
  return transaction(ACTOR_ROLE, actor, work, "isolation level repeatable read read only");
}

/** Lends the server's role to part of an actor's transaction, for what is nobody's own or reaches other people's rows. */
export async function withServerRole<Result>(tx: Transaction, work: () => Promise<Result>): Promise<Result> {
  await tx`select set_config('role', 'none', true)`;
  const result = await work();
  await tx`select set_config('role', ${ACTOR_ROLE}, true)`;
  return result;
}

/** The row of a statement that always returns one. */
export function only<Row>(rows: readonly Row[]): Row {
  const [row] = rows;
  if (row === undefined) throw new Error("A statement that must return a row returned none.");
  return row;
}

/** The next query opens it again, wherever the settings then point. */
export async function leaveDatabase(): Promise<void> {
  await closeDatabase();
  dropSingletons("sql", "pg");
}

export async function closeDatabase(): Promise<void> {
  await Promise.all([client().end({ timeout: 2 }), libraryPool().end()]).catch((error) =>
    logError("closing the database", error),
  );
}
