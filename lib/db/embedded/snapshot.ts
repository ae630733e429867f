import { constants } from "node:fs";
import { copyFile, mkdir, readdir, rm, stat, statfs } from "node:fs/promises";
import { dirname, join, relative } from "node:path";
import postgres from "postgres";
import { systemCodeOf } from "@/lib/errors";

/** A file that was written this shortly before it was copied may have been written again without its time changing. */
const CLOCK_SLACK_MS = 50;

/** What each copied file was like. An empty string is a copy that cannot be trusted. */
type Copied = Map<string, string>;

async function copyChanges(from: string, to: string, before: Copied): Promise<Copied> {
  const now: Copied = new Map();
  const copy = async (name: string): Promise<void> => {
    const { size, mtimeMs, ino } = await stat(join(from, name));
    const state = `${ino} ${size} ${mtimeMs}`;
    // Some file systems keep time in whole seconds, or in twos.
    const settled = Date.now() - mtimeMs > (mtimeMs % 1_000 ? CLOCK_SLACK_MS : 2_100);
    if (before.get(name) !== state) {
      await mkdir(dirname(join(to, name)), { recursive: true });
      await copyFile(join(from, name), join(to, name), constants.COPYFILE_FICLONE);
    }
    now.set(name, settled ? state : "");
  };
  const entries = await readdir(from, { recursive: true, withFileTypes: true });
  for (let start = 0; start < entries.length; start += 32) {
    const copies = entries.slice(start, start + 32).map((entry) => {
      const name = relative(from, join(entry.parentPath, entry.name));
      return (entry.isDirectory() ? mkdir(join(to, name), { recursive: true }) : copy(name)).catch((error: unknown) => {
        if (systemCodeOf(error) !== "ENOENT") throw error;
      });
    });
    await Promise.all(copies);
  }
  for (const name of before.keys()) if (!now.has(name)) await rm(join(to, name), { force: true });
  return now;
}

/** A copy that filled the disk would stop the database that it is meant to protect. */
async function assertRoom(from: string, to: string): Promise<void> {
  const names = await readdir(from, { recursive: true });
  const files = await Promise.all(names.map((name) => stat(join(from, name)).catch(() => ({ size: 0 }))));
  const needed = 2 * files.reduce((total, { size }) => total + size, 0); // the copy, and what is made from it
  const { bavail, bsize } = await statfs(dirname(to));
  if (bavail * bsize < needed)
    throw new Error(`a backup needs ${Math.ceil(needed / 2 ** 20)} MB free beside the database. Free some space.`);
}

/**
 * Copies a running embedded database. It is copied twice while it works, and then held for only what changed since. The
 * result is what a crash at that moment would have left, which Postgres opens whole.
 */
export async function snapshot(socket: string, from: string, to: string): Promise<void> {
  await assertRoom(from, to);
  const copied = await copyChanges(from, to, await copyChanges(from, to, new Map()));
  const sql = postgres({ path: socket, user: "postgres", max: 1, prepare: false, fetch_types: false });
  try {
    // It serves one transaction at a time, so an open one keeps it still. The commit fails if it was lost meanwhile.
    await sql.begin(() => copyChanges(from, to, copied));
  } finally {
    await sql.end({ timeout: 0 });
  }
}
