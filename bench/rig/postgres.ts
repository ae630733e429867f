import { execFileSync, spawn } from "node:child_process";
import { chmodSync, chownSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import postgres from "postgres";
import { scratchFolder } from "@/bin/own-database";
import { variable } from "@/lib/settings";
import { freePort, owned, processTree, until } from "./processes";

/** Neither program will run as root. */
const USER = process.getuid?.() === 0 ? { uid: 65_534, gid: 65_534 } : undefined;

function openFolder(): string {
  const folder = scratchFolder();
  chmodSync(folder, 0o755);
  return folder;
}

let programs = variable("POSTGRES_BIN");

/** The folder that POSTGRES_BIN names, or else conda-forge's build, for as long as this process lasts. */
function postgresPrograms(): string {
  if (programs) return programs;
  const prefix = join(openFolder(), "env");
  const packages = ["--override-channels", "-c", "conda-forge", "postgresql", "pgvector>=0.8"];
  try {
    execFileSync("micromamba", ["create", "--yes", "--quiet", "--prefix", prefix, ...packages]);
  } catch {
    throw new Error("This needs micromamba, or POSTGRES_BIN: the folder with initdb, of a Postgres that has pgvector.");
  }
  programs = join(prefix, "bin");
  return programs;
}

async function answers(url: string): Promise<boolean> {
  const sql = postgres(url, { max: 1, prepare: false, fetch_types: false, connect_timeout: 2, backoff: () => 0 });
  return sql`select 1`.then(() => true).finally(() => sql.end({ timeout: 0 }));
}

export interface Server {
  url: string;
  pid(): number | undefined;
  stop(): Promise<void>;
}

export interface Postgres extends Server {
  /** SIGKILL for every one of its processes. */
  crash(): Promise<void>;
  start(): Promise<void>;
}

/** A Postgres of its own, with its default settings, so with fsync on. */
export async function startPostgres(...flags: string[]): Promise<Postgres> {
  const [bin, data, port] = [postgresPrograms(), join(openFolder(), "data"), await freePort()];
  mkdirSync(data);
  if (USER) chownSync(data, USER.uid, USER.gid);
  const options = { ...USER, cwd: data, stdio: "ignore" } as const;
  const init = "--username postgres --auth trust --encoding UTF8 --locale C.UTF-8 --no-sync".split(" ");
  execFileSync(join(bin, "initdb"), ["-D", data, ...init], options);

  const url = `postgres://postgres@127.0.0.1:${port}/postgres`;
  const args = ["-D", data, "-h", "127.0.0.1", "-p", String(port), "-k", "", ...flags.flatMap((flag) => ["-c", flag])];
  let child: ReturnType<typeof spawn> | undefined;
  let stop = async (): Promise<void> => {};
  // It refuses to start while a process of the last one is still dying.
  const attempt = (): Promise<boolean> => {
    if (!child || child.exitCode !== null || child.signalCode) {
      child = spawn(join(bin, "postgres"), args, options);
      stop = owned(child, "SIGQUIT");
    }
    return answers(url);
  };
  const start = async (): Promise<void> => void (await until("Postgres answers", attempt));
  await start();
  return {
    url,
    start,
    pid: () => child?.pid,
    stop: () => stop().then(() => rmSync(dirname(data), { recursive: true, force: true })),
    async crash() {
      for (const { pid } of processTree(child?.pid)) {
        try {
          process.kill(pid, "SIGKILL");
        } catch {} // it saw the first one go
      }
      await stop();
    },
  };
}

/** PgBouncer in transaction mode, with few connections behind it, so that clients do share them. */
export async function startPooler(databaseUrl: string, connections = 20): Promise<Server> {
  const [url, folder, port] = [new URL(databaseUrl), openFolder(), await freePort()];
  const target = `host=${url.hostname} port=${url.port || 5432} user=${url.username}`;
  const lines = [
    "[databases]",
    `* = ${target}${url.password && ` password=${decodeURIComponent(url.password)}`}`,
    "[pgbouncer]",
    "listen_addr = 127.0.0.1",
    `listen_port = ${port}`,
    "unix_socket_dir =",
    "auth_type = any",
    "pool_mode = transaction",
    `default_pool_size = ${connections}`,
    "max_client_conn = 1000",
  ];
  writeFileSync(join(folder, "pgbouncer.ini"), `${lines.join("\n")}\n`);
  const env = { ...process.env, PATH: `${variable("PATH")}:/usr/sbin` };
  const child = spawn("pgbouncer", ["pgbouncer.ini"], { ...USER, cwd: folder, env, stdio: "ignore" });
  const stop = owned(child, "SIGKILL");
  if (!child.pid) throw new Error("This needs pgbouncer on the path.");
  url.host = `127.0.0.1:${port}`;
  await until("PgBouncer answers", () => answers(url.href), 20);
  return { url: url.href, pid: () => child.pid, stop: () => stop().then(() => rmSync(folder, { recursive: true })) };
}
