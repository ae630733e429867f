import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { migrate } from "@/lib/db/migrate";
import { startProgram } from "@/lib/programs";
import { settings } from "@/lib/settings";

/** A folder that goes when this process does. */
export function scratchFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), "footnote-scratch-"));
  process.on("exit", () => rmSync(folder, { recursive: true, force: true, maxRetries: 3 }));
  return folder;
}

/** Points this process at an embedded database of its own, apart from anyone's real data. Resolves to what stops it. */
export async function openScratchDatabase(folder: string = scratchFolder()): Promise<() => Promise<void>> {
  mkdirSync(folder, { recursive: true });
  const socket = process.platform === "win32" ? `\\\\.\\pipe\\footnote-${randomUUID()}` : join(scratchFolder(), "db");
  const own = { FOOTNOTE_DATA_DIR: folder, FOOTNOTE_DB_SOCKET: socket };
  Object.assign(process.env, own, { DATABASE_URL: "", SUPABASE_DB_URL: "" });
  Object.assign(settings(), own, { databaseUrl: undefined });
  const server = startProgram("database", { nodeFlags: ["--stack-size=7000"] });
  const exited = once(server, "exit");
  if (await Promise.race([once(server, "message").then(() => false), exited.then(() => true)]))
    throw new Error("the scratch database could not be started.");
  await migrate();
  return async () => {
    server.disconnect();
    await exited;
  };
}
