import { mkdirSync } from "node:fs";
import { migrate } from "@/lib/db/migrate";
import { settings } from "@/lib/settings";
import { openOwnDatabase, scratchFolder } from "./own-database";

/** Points this process at an embedded database of its own, apart from anyone's real data. Resolves to what stops it. */
export async function openScratchDatabase(folder: string = scratchFolder()): Promise<() => Promise<void>> {
  mkdirSync(folder, { recursive: true });
  Object.assign(process.env, { FOOTNOTE_DATA_DIR: folder, DATABASE_URL: "", SUPABASE_DB_URL: "" });
  Object.assign(settings(), { FOOTNOTE_DATA_DIR: folder, databaseUrl: undefined });
  const stop = await openOwnDatabase(folder);
  await migrate();
  return stop;
}
