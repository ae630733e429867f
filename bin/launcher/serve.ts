import { randomUUID } from "node:crypto";
import { chmodSync, mkdirSync, mkdtempSync, rmSync, watchFile } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { closeDatabase } from "@/lib/db/client";
import { publishSocket } from "@/lib/db/embedded/socket-pointer";
import { migrate } from "@/lib/db/migrate";
import { isFootnoteError, messageOf } from "@/lib/errors";
import { publishAddress } from "@/lib/server-address";
import { settings } from "@/lib/settings";
import { preflight } from "./preflight";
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

/** The bridge has no authentication, so its socket lives in a folder that only this user can enter. */
function socketPath(dataDir: string): string {
  if (process.platform === "win32") return `\\\\.\\pipe\\footnote-${randomUUID()}`;
  let folder = join(dataDir, "run");
  // A socket's path can have about a hundred bytes.
  if (Buffer.byteLength(folder) > 90) {
    folder = mkdtempSync(join(tmpdir(), "footnote-"));
    process.on("exit", () => rmSync(folder, { recursive: true, force: true }));
  }
  mkdirSync(folder, { recursive: true });
  chmodSync(folder, 0o700);
  return join(folder, "db");
}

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

/** Starts the database, the web and the worker, keeps them running, and takes them down in order. */
export async function serve({ dev = false }: { dev?: boolean }): Promise<void> {
  await preflight();
  const current = settings();
  Object.assign(process.env, NO_TELEMETRY, {
    NODE_ENV: dev ? "development" : "production",
    NEXT_MANUAL_SIG_HANDLE: "true",
  });

  // The larger stack lets Postgres's own depth check fire before the engine's does.
  const database = new Supervised("database", { nodeFlags: ["--stack-size=7000"] });
  const web = new Supervised("web", { args: dev ? ["--dev"] : [] });
  const worker = new Supervised("worker");
  const stop = async (): Promise<void> => {
    await Promise.all([web.stop(), worker.stop()]);
    await database.stop();
  };
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => stop().then(() => process.exit(0)));

  try {
    if (!current.databaseUrl) {
      current.FOOTNOTE_DB_SOCKET = socketPath(current.FOOTNOTE_DATA_DIR);
      process.env.FOOTNOTE_DB_SOCKET = current.FOOTNOTE_DB_SOCKET;
      await database.start();
    }
    await migrateOrExplain();
    if (!current.databaseUrl && current.FOOTNOTE_DB_SOCKET) {
      process.on("exit", publishSocket(current.FOOTNOTE_DATA_DIR, current.FOOTNOTE_DB_SOCKET));
    }
    await Promise.all([web.start(), worker.start()]);
  } catch (error) {
    await stop();
    throw error;
  }

  if (dev) watchFile(join(current.FOOTNOTE_PACKAGE_DIR, "dist", "worker.js"), { interval: 500 }, () => worker.reload());
  const host = /^(0\.0\.0\.0|::)$/.test(current.FOOTNOTE_HOST) ? "localhost" : current.FOOTNOTE_HOST;
  const url = `http://${host.includes(":") ? `[${host}]` : host}:${current.PORT}`;
  process.on("exit", publishAddress(current.FOOTNOTE_DATA_DIR, url));
  console.log(`Footnote is running at ${url}`);
}
