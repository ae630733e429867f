import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { DATABASE_OPTIONS, startProgram } from "@/lib/programs";
import { settings } from "@/lib/settings";

/** A folder that goes when this process does. */
export function scratchFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), "footnote-scratch-"));
  process.on("exit", () => rmSync(folder, { recursive: true, force: true, maxRetries: 3 }));
  return folder;
}

/** Starts the embedded database in a folder for this process alone, and points the process at it. Resolves to what stops it. */
export async function openOwnDatabase(folder: string): Promise<() => Promise<void>> {
  const socket = process.platform === "win32" ? `\\\\.\\pipe\\footnote-${randomUUID()}` : join(scratchFolder(), "db");
  settings().FOOTNOTE_DB_SOCKET = socket;
  const env = { FOOTNOTE_DATA_DIR: folder, FOOTNOTE_DB_SOCKET: socket };
  const server = startProgram("database", { ...DATABASE_OPTIONS, env });
  const exited = new Promise((resolve) => server.once("exit", resolve));
  if (await Promise.race([once(server, "message").then(() => false), exited.then(() => true)]))
    throw new Error(`the database in ${folder} could not be opened.`);
  return async () => {
    if (server.connected) server.disconnect();
    await exited;
  };
}
