import { mkdirSync, readdirSync, statfsSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { snapshot } from "@/lib/db/embedded/snapshot";
import { expireBackups } from "@/lib/lifecycle/backup/folder";
import { settings } from "@/lib/settings";
import { scratchFolder } from "../support/environment";

it("keeps the newest three backups of a migration that fails at each start", () => {
  settings().FOOTNOTE_DATA_DIR = scratchFolder();
  const folder = join(settings().FOOTNOTE_DATA_DIR, "backups");
  mkdirSync(folder);
  const minutesAgo = (n) => new Date(Date.now() - n * 60_000).toISOString().slice(0, 19).replaceAll(":", "-");
  const names = [5, 4, 3, 2, 1].map((n) => `before-migration-${minutesAgo(n)}Z.zip`);
  for (const name of names) writeFileSync(join(folder, name), "");
  expireBackups();
  expect(readdirSync(folder).sort()).toEqual(names.slice(2));
});

it.runIf(process.platform === "linux")("does not begin a copy that would fill the disk", async () => {
  const [from, to] = [scratchFolder(), scratchFolder()];
  const { bavail, bsize } = statfsSync(to);
  writeFileSync(join(from, "sparse"), "");
  truncateSync(join(from, "sparse"), bavail * bsize);
  await expect(snapshot(join(from, "no socket"), from, join(to, "copy"))).rejects.toThrow(/needs \d+ MB free/);
  expect(readdirSync(to)).toEqual([]);
});
