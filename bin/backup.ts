import { constants, existsSync, mkdirSync, renameSync, rmSync, statSync } from "node:fs";
import { cp, open } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import { asServer, leaveDatabase } from "@/lib/db/client";
import { lockFolder } from "@/lib/db/embedded/folder-lock";
import { snapshot } from "@/lib/db/embedded/snapshot";
import { findSocket } from "@/lib/db/embedded/socket-pointer";
import { closeQueue } from "@/lib/db/jobs";
import { applyMigrations } from "@/lib/db/migrate";
import { messageOf } from "@/lib/errors";
import { newBackupPath, timeInName } from "@/lib/lifecycle/backup/folder";
import type { Manifest } from "@/lib/lifecycle/backup/format";
import { type Backup, readBackup } from "@/lib/lifecycle/backup/read";
import { restoreBackup } from "@/lib/lifecycle/backup/restore";
import { applyWithdrawals, readWithdrawals, type Withdrawals } from "@/lib/lifecycle/backup/withdrawals";
import { writeBackup } from "@/lib/lifecycle/backup/write";
import { settings } from "@/lib/settings";
import { count } from "@/lib/text";
import { claimDataFolder } from "./launcher/preflight";
import { openOwnDatabase } from "./own-database";

export { writeBackup };

const databaseIn = (folder: string): string => join(folder, "postgres");

/** A folder beside the data, which goes when this process does. */
function workFolder(): string {
  const folder = newBackupPath("work");
  mkdirSync(folder);
  process.on("exit", () => rmSync(folder, { recursive: true, force: true, maxRetries: 3 }));
  return folder;
}

/** Does some work on the embedded database in a folder, or with none on the outside one. */
async function onDatabase<Result>(folder: string | undefined, work: () => Promise<Result>): Promise<Result> {
  const stop = folder === undefined ? undefined : await openOwnDatabase(folder);
  try {
    return await work();
  } finally {
    await closeQueue();
    await leaveDatabase();
    await stop?.();
  }
}

/** A running embedded database would stand still for as long as it was read, so a copy of it is read. */
async function folderToRead(): Promise<string> {
  const { FOOTNOTE_DATA_DIR } = settings();
  if (!existsSync(databaseIn(FOOTNOTE_DATA_DIR)))
    throw new Error(
      `there is no database in ${FOOTNOTE_DATA_DIR}. Set FOOTNOTE_DATA_DIR or DATABASE_URL as for Footnote.`,
    );
  const socket = await findSocket(FOOTNOTE_DATA_DIR);
  if (!socket) {
    claimDataFolder(FOOTNOTE_DATA_DIR);
    return FOOTNOTE_DATA_DIR;
  }
  const copy = workFolder();
  await snapshot(socket, databaseIn(FOOTNOTE_DATA_DIR), databaseIn(copy));
  return copy;
}

export async function backUp(path: string, options?: { automatic: boolean }): Promise<Manifest> {
  return onDatabase(settings().databaseUrl ? undefined : await folderToRead(), () => writeBackup(path, options));
}

function contentsOf({ tables }: Manifest): string {
  const rows = (name: string): number => tables.find((table) => table.name === `footnote.${name}`)?.rows ?? 0;
  const counts = ["profile", "thread", "message", "document"].map((thing) => count(rows(`${thing}s`), thing));
  return new Intl.ListFormat("en-GB").format(counts);
}

/** Otherwise a signal would end the process without its copies being cleared away. */
function exitOnSignals(): void {
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => process.exit(130));
}

export async function backupCommand(given = "."): Promise<void> {
  exitOnSignals();
  const intoFolder = statSync(given, { throwIfNoEntry: false })?.isDirectory();
  const path = resolve(given, intoFolder ? `footnote-backup-${timeInName()}.zip` : "");
  if (existsSync(path)) throw new Error(`${path} exists already. Choose another name.`);
  if (!existsSync(dirname(path))) throw new Error(`there is no folder ${dirname(path)}.`);
  console.log(`Wrote ${contentsOf(await backUp(path))} to ${path}`);
}

/** Read from a copy, which can be migrated. A database that is damaged must not stand in the way of its own restore. */
async function withdrawalsIn(database: string): Promise<Withdrawals | undefined> {
  const copy = workFolder();
  try {
    await cp(database, databaseIn(copy), { recursive: true, mode: constants.COPYFILE_FICLONE });
    return await onDatabase(copy, () => asServer(applyMigrations).then(() => asServer(readWithdrawals)));
  } catch (error) {
    console.log(
      `The database that is there cannot be read (${messageOf(error)}), so what it has revoked or forgotten since the backup comes back.`,
    );
    return undefined;
  } finally {
    rmSync(copy, { recursive: true, force: true });
  }
}

/** The new database is built beside the old one, which is touched only once that has worked. */
async function restoreEmbedded(backup: Backup, replace: boolean): Promise<number> {
  const { FOOTNOTE_DATA_DIR, FOOTNOTE_BACKUP_DAYS } = settings();
  const place = databaseIn(FOOTNOTE_DATA_DIR);
  claimDataFolder(FOOTNOTE_DATA_DIR);
  if (!lockFolder(FOOTNOTE_DATA_DIR, "database", 15_000)) throw new Error("another process has the database open.");
  if (existsSync(place) && !replace)
    throw new Error(`${FOOTNOTE_DATA_DIR} has a database already. To set it aside, add --replace.`);
  const withdrawals = existsSync(place) ? await withdrawalsIn(place) : undefined;
  const draft = workFolder();
  const lost = await onDatabase(draft, async () => {
    const lost = await restoreBackup(backup);
    if (withdrawals) await applyWithdrawals(withdrawals);
    return lost;
  });
  if (existsSync(place)) {
    const aside = newBackupPath("replaced");
    renameSync(place, aside);
    console.log(`The database that was there is kept for ${count(FOOTNOTE_BACKUP_DAYS || 1, "day")}, as ${aside}`);
  }
  renameSync(databaseIn(draft), place);
  return lost;
}

export async function restoreCommand(path: string, { replace = false }: { replace?: boolean }): Promise<void> {
  exitOnSignals();
  if (!existsSync(path)) throw new Error(`there is no file ${path}.`);
  const file = await open(path);
  try {
    const backup = await readBackup(file);
    const lost = await (settings().databaseUrl
      ? onDatabase(undefined, () => restoreBackup(backup))
      : restoreEmbedded(backup, replace));
    console.log(`Restored ${contentsOf(backup.manifest)}, as they were at ${backup.manifest.createdAt}`);
    if (lost)
      console.log(
        `${count(lost, "stored key")} cannot be opened until FOOTNOTE_SECRET, or the file "secret" in the data folder, is what it was for the backup.`,
      );
  } finally {
    await file.close();
  }
}
