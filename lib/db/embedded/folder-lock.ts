import { join } from "node:path";
import { messageOf } from "@/lib/errors";

// Collecting a connection would close it, and release its lock.
const held = new Set<object>();

/**
 * Takes a named lock in a folder and returns what releases it, or undefined if another process has it.
 * SQLite is Node's only way to the operating system's file locks, which a crash releases and which cannot go stale.
 */
export function lockFolder(folder: string, name: string, waitMilliseconds: number): (() => void) | undefined {
  const file = new (process.getBuiltinModule("node:sqlite").DatabaseSync)(join(folder, `${name}.lock`));
  try {
    file.exec(`pragma busy_timeout = ${waitMilliseconds}; pragma journal_mode = memory; begin exclusive`);
  } catch (error) {
    file.close();
    if (messageOf(error).includes("locked")) return undefined;
    throw error;
  }
  held.add(file);
  return () => {
    held.delete(file);
    file.close();
  };
}
