import { open } from "node:fs/promises";
import { join } from "node:path";
import { readBackup } from "@/lib/lifecycle/backup/read";
import { ROOT } from "./environment";

/** Made by the first release that had backups, from made-up data. It never changes: every later release must open it. */
export const FIXTURE = join(ROOT, "tests", "fixtures", "backup-1.zip");

export async function withBackup(path, work) {
  const file = await open(path);
  try {
    return await work(await readBackup(file));
  } finally {
    await file.close();
  }
}

/** Each table's rows, as objects. Sealed values are left out, since each server seals them anew. */
export function rowsIn(path) {
  return withBackup(path, async ({ manifest, lines }) => {
    const tables = {};
    for (const table of manifest.tables) {
      const rows = (await Array.fromAsync(lines(table))).sort().map((line) => JSON.parse(line));
      tables[table.name] = rows.map((values) =>
        Object.fromEntries(
          table.columns.map((name, n) => [name, values[n]]).filter(([name]) => !/sealed|former_secret/.test(name)),
        ),
      );
    }
    return tables;
  });
}
