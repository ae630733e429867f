import { watchFile } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { closeDatabase } from "@/lib/db/client";
import { publishSocket } from "@/lib/db/embedded/socket-pointer";
import { migrate } from "@/lib/db/migrate";
import { isFootnoteError, messageOf } from "@/lib/errors";
import { DATABASE_OPTIONS, privateSocket } from "@/lib/programs";
import { publishAddress } from "@/lib/server-address";
import { settings } from "@/lib/settings";
import { startLogging } from "@/lib/telemetry/json-log";
import { backUpBeforeMigrating, keepBackups } from "./backups";
import { preflight, type Role } from "./preflight";
import { Supervised } from "./supervised";

const NO_TELEMETRY = {
  NEXT_TELEMETRY_DISABLED: "1",
  ORT_DISABLE_TELEMETRY: "1",
  ...Object.fromEntries(
    ["LANGSMITH", "LANGCHAIN"].flatMap((name) => [
      [`${name}_TRACING`, "false"],
      [`${name}_TRACING_V2`, "false"],
    ]),
  ),
};

async function migrateOrExplain(): Promise<void> {
  try {
    await migrate();
  } catch (error) {
    const { databaseUrl, SUPABASE_DB_URL } = settings();
    if (!databaseUrl || isFootnoteError(error)) throw error;
    const name = SUPABASE_DB_URL ? "SUPABASE_DB_URL" : "DATABASE_URL";
    throw new Error(
      `the database at ${name} cannot be used (${messageOf(error)}). It must be a reachable Postgres 15 or later with pgvector 0.8.`,
    );
  }
  await closeDatabase();
}

/** A second signal ends the wait. npm passes on the first one, which the terminal has sent as well. */
function onShutdown(finish: () => Promise<unknown>, seconds: number, stop: () => Promise<void>): void {
  const hurry = Promise.withResolvers<void>();
  let askedAt: number | undefined;
  const shutDown = async (): Promise<void> => {
    if (askedAt) return void (Date.now() - askedAt > 500 && hurry.resolve());
    askedAt = Date.now();
    await Promise.race([finish(), sleep(seconds * 1_000), hurry.promise]);
    await stop();
    process.exit(0);
  };
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, shutDown);
}

/** Starts the database, the web and the worker, or `only` one of the last two, keeps them running, and takes them down in order. */
export async function serve({ dev = false, only }: { dev?: boolean; only?: Role }): Promise<void> {
  await preflight({ only });
  const current = settings();
  const embedded = !current.databaseUrl;
  const sockets = embedded ? join(current.FOOTNOTE_DATA_DIR, "run") : undefined;
  Object.assign(process.env, NO_TELEMETRY, {
    FOOTNOTE_MODEL_SOCKET: privateSocket("model", sockets),
    NODE_ENV: dev ? "development" : "production",
    NEXT_MANUAL_SIG_HANDLE: "true",
  });

  const database = new Supervised("database", DATABASE_OPTIONS);
  const web = new Supervised("web", { args: dev ? ["--dev"] : [] });
  const worker = new Supervised("worker");
  const stop = async (): Promise<void> => {
    await Promise.all([web.stop(), worker.stop()]);
    await database.stop();
  };
  // Where no other worker would take a job over, it is simply done again at the next start.
  const finish = (): Promise<void> => (only === "worker" ? worker : web).finish();
  onShutdown(finish, current.FOOTNOTE_SHUTDOWN_SECONDS ?? (only ? 25 : 5), stop);
  startLogging("launcher");

  try {
    if (embedded) {
      current.FOOTNOTE_DB_SOCKET = privateSocket("db", sockets);
      process.env.FOOTNOTE_DB_SOCKET = current.FOOTNOTE_DB_SOCKET;
      await database.start();
      await backUpBeforeMigrating();
    }
    await migrateOrExplain();
    if (embedded && current.FOOTNOTE_DB_SOCKET) {
      process.on("exit", publishSocket(current.FOOTNOTE_DATA_DIR, current.FOOTNOTE_DB_SOCKET));
    }
    await Promise.all([only !== "worker" && web.start(), only !== "web" && worker.start()]);
  } catch (error) {
    await stop();
    throw error;
  }

  if (only === "worker") return console.log("Footnote’s worker is running");
  keepBackups();
  if (dev) watchFile(join(current.FOOTNOTE_PACKAGE_DIR, "dist", "worker.js"), { interval: 500 }, () => worker.reload());
  const host = /^(0\.0\.0\.0|::)$/.test(current.FOOTNOTE_HOST) ? "localhost" : current.FOOTNOTE_HOST;
  const url = `http://${host.includes(":") ? `[${host}]` : host}:${current.PORT}`;
  process.on("exit", publishAddress(current.FOOTNOTE_DATA_DIR, url));
  console.log(`Footnote is running at ${url}`);
}
