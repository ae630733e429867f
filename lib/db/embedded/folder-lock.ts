import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { messageOf } from "@/lib/errors";

// Collecting a connection would close it, and release its lock.
const held: DatabaseSync[] = [];

/**
 * Takes a named lock in a folder for the life of this process, or returns false if another process has it.
 * SQLite is Node's only way to the operating system's file locks, which a crash releases and which cannot go stale.
 */
export function lockFolder(folder: string, name: string, waitMilliseconds: number): boolean {
  const file = new DatabaseSync(join(folder, `${name}.lock`));
  try {
    file.exec(`pragma busy_timeout = ${waitMilliseconds}; pragma journal_mode = memory; begin exclusive`);
  } catch (error) {
    file.close();
    if (messageOf(error).includes("locked")) return false;
    throw error;
  }
  held.push(file);
  return true;
}
