import { statSync } from "node:fs";
import { join } from "node:path";
import { asServer } from "@/lib/db/client";
import { appliedMigrations, knownMigrations } from "@/lib/db/migrate";
import { logError, messageOf } from "@/lib/errors";
import { DAY_MS, expireBackups, hasDailyBackup, newBackupPath } from "@/lib/lifecycle/backup/folder";
import { startProgram } from "@/lib/programs";
import { settings } from "@/lib/settings";

/** When the embedded database backs itself up. */

const LOOK_INTERVAL_MS = 3_600_000;

export async function backUpBeforeMigrating(): Promise<void> {
  const applied = await asServer(appliedMigrations);
  const pending = [...(await knownMigrations()).keys()].some((version) => !applied.includes(version));
  if (!applied.length || !pending || !settings().FOOTNOTE_BACKUP_DAYS) return;
  const { writeBackup }: typeof import("@/bin/backup") = await import(new URL("backup.js", import.meta.url).href);
  await writeBackup(newBackupPath("before-migration"), { automatic: true }).catch((error: unknown) => {
    throw new Error(
      `the backup before this upgrade failed (${messageOf(error)}), so nothing was changed. Put that right, or set FOOTNOTE_BACKUP_DAYS=0 to go without.`,
    );
  });
  expireBackups();
}

/**
 * Now and every hour: deletes old backups, also after a move to Postgres. Makes one of the embedded database if the last,
 * or the database itself, is a day old.
 */
export function keepBackups(): void {
  let running = false;
  const look = (): void => {
    try {
      expireBackups();
      const { FOOTNOTE_DATA_DIR, FOOTNOTE_BACKUP_DAYS, databaseUrl } = settings();
      if (databaseUrl) return;
      const age = Date.now() - statSync(join(FOOTNOTE_DATA_DIR, "postgres", "PG_VERSION")).mtimeMs;
      if (running || !FOOTNOTE_BACKUP_DAYS || age < DAY_MS || hasDailyBackup()) return;
      running = true;
      startProgram("daily-backup", { background: true }).once("exit", () => {
        running = false;
      });
    } catch (error) {
      logError("keeping backups", error);
    }
  };
  look();
  setInterval(look, LOOK_INTERVAL_MS);
}
