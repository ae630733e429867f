import { existsSync, mkdirSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { settings } from "@/lib/settings";

/** The backups that Footnote makes by itself. Each has its time in its name, which copying the folder does not change. */

export const DAY_MS = 86_400_000;
/** A migration that fails makes one at each start. */
const MOST_BEFORE_MIGRATION = 3;
/** `work` is a copy of the database that a backup or a restore is using. */
type Kind = "daily" | "before-migration" | "replaced" | "work";
const OWN_NAME =
  /^(daily|before-migration|replaced|work)-(\d{4}-\d\d-\d\dT\d\d)-(\d\d)-(\d\d)Z(?:-\d+|\.zip(\.partial)?)?$/;

export const timeInName = (): string => `${new Date().toISOString().slice(0, 19).replaceAll(":", "-")}Z`;

const folder = (): string => join(settings().FOOTNOTE_DATA_DIR, "backups");

export function newBackupPath(kind: Kind): string {
  mkdirSync(folder(), { recursive: true, mode: 0o700 });
  return join(
    folder(),
    `${kind}-${timeInName()}${{ work: `-${process.pid}`, replaced: "" }[kind as string] ?? ".zip"}`,
  );
}

/** Files with other names are someone's own, and are left alone. */
function listOwn(): { path: string; kind: string; age: number }[] {
  if (!existsSync(folder())) return [];
  return readdirSync(folder()).flatMap((name) => {
    const [, kind, hour, minute, second, partial] = OWN_NAME.exec(name) ?? [];
    const age = Date.now() - Date.parse(`${hour}:${minute}:${second}Z`);
    return kind ? { path: join(folder(), name), kind: partial ? "work" : kind, age } : [];
  });
}

export const hasDailyBackup = (): boolean =>
  listOwn().some(({ kind, age }) => kind === "daily" && Math.abs(age) < DAY_MS);

/** Old backups hold text that has been forgotten since. Work that a crash left behind goes after a day. */
export function expireBackups(): void {
  const days = settings().FOOTNOTE_BACKUP_DAYS;
  const own = listOwn().sort((a, b) => a.age - b.age);
  const old = own.filter(({ kind, age }) => age >= (kind === "work" ? 1 : Math.max(1, days)) * DAY_MS);
  const surplus = own.filter(({ kind }) => kind === "before-migration").slice(MOST_BEFORE_MIGRATION);
  for (const { path } of [...old, ...surplus]) rmSync(path, { recursive: true, force: true });
}
