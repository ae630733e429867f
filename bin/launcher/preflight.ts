import { once } from "node:events";
import { mkdirSync } from "node:fs";
import { createServer } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { lockFolder } from "@/lib/db/embedded/folder-lock";
import { messageOf, systemCodeOf } from "@/lib/errors";
import { findAddress } from "@/lib/server-address";
import { settings } from "@/lib/settings";

export type Role = "web" | "worker";

export function claimDataFolder(folder: string): void {
  let locked: boolean;
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    locked = lockFolder(folder, "launcher", 500) !== undefined;
  } catch (error) {
    throw new Error(`FOOTNOTE_DATA_DIR must be a folder that you can write to (${messageOf(error)}).`);
  }
  const address = findAddress(folder);
  if (!locked)
    throw new Error(
      `another copy is already using the data folder ${folder}${address ? `, at ${address}` : ""}. Stop it (a chat or mcp command may have started it), or set FOOTNOTE_DATA_DIR to a different folder.`,
    );
}

async function checkPort(host: string, port: number, setting: string, attemptsLeft = 6): Promise<void> {
  const probe = createServer();
  try {
    await once(probe.listen(port, host), "listening");
    await once(probe.close(), "close");
  } catch (error) {
    const code = systemCodeOf(error);
    if (code === "EACCES") throw new Error(`you may not listen on port ${port}. Set ${setting} to one above 1023.`);
    if (code !== "EADDRINUSE")
      throw new Error(`FOOTNOTE_HOST is not an address of this machine (${messageOf(error)}).`);
    if (!attemptsLeft) throw new Error(`port ${port} is in use. Stop what is using it, or set ${setting} to another.`);
    await sleep(250); // the web process of a copy that was just killed may still be closing
    await checkPort(host, port, setting, attemptsLeft - 1);
  }
}

/** Throws one clear line for a bad setting, a second copy or a busy port. Holds the data folder until this process ends. */
export async function preflight({ only }: { only?: Role } = {}): Promise<void> {
  const { FOOTNOTE_DATA_DIR, FOOTNOTE_HOST, PORT, FOOTNOTE_WORKER_METRICS_PORT, databaseUrl } = settings();
  if (only && !databaseUrl)
    throw new Error(`a ${only} of its own needs a shared Postgres. Set DATABASE_URL, or use \`footnote serve\`.`);
  // Any number of copies may share an outside database.
  if (!databaseUrl) claimDataFolder(FOOTNOTE_DATA_DIR);
  if (only !== "worker") await checkPort(FOOTNOTE_HOST, PORT, "PORT");
  if (only !== "web" && FOOTNOTE_WORKER_METRICS_PORT)
    await checkPort(FOOTNOTE_HOST, FOOTNOTE_WORKER_METRICS_PORT, "FOOTNOTE_WORKER_METRICS_PORT");
}
