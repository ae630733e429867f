import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { FootnoteError, systemCodeOf } from "@/lib/errors";
import { settings } from "@/lib/settings";
import { CHECKPOINTS_SCHEMA, checkpointer, tieCheckpointsToThreads } from "./checkpoints";
import { asServer, only, type Transaction } from "./client";
import { JOBS_SCHEMA, migrateQueues } from "./jobs";

/** Held to the end of the transaction, which is all that a transaction pooler can promise. */
export async function lockSchema(tx: Transaction): Promise<void> {
  await tx`select pg_advisory_xact_lock(hashtext('footnote schema'))`;
}

/** This Footnote's migrations: each version's file, oldest first. */
export async function knownMigrations(): Promise<Map<string, string>> {
  const folder = join(settings().FOOTNOTE_PACKAGE_DIR, "supabase", "migrations");
  const files = (await readdir(folder)).filter((name) => name.endsWith(".sql")).sort();
  return new Map(files.map((file) => [file.slice(0, file.indexOf("_")), join(folder, file)]));
}

export async function appliedMigrations(tx: Transaction): Promise<string[]> {
  const { tracked } = only(
    await tx<{ tracked: boolean }[]>`select to_regclass('footnote.migrations') is not null as tracked`,
  );
  const rows = tracked ? await tx<{ version: string }[]>`select version from footnote.migrations order by version` : [];
  return rows.map(({ version }) => version);
}

/** Applies those that are missing: all, or only those of some versions. */
export async function applyMigrations(tx: Transaction, versions?: string[]): Promise<void> {
  const known = await knownMigrations();
  await lockSchema(tx);
  const applied = await appliedMigrations(tx);
  if (applied.some((version) => !known.has(version))) {
    throw new FootnoteError("conflict", "The database was written by a newer Footnote. Upgrade this copy.");
  }
  for (const [version, file] of known) {
    if (applied.includes(version) || !(versions?.includes(version) ?? true)) continue;
    // A table cannot be altered while rows that were written earlier in the transaction wait for a deferred check.
    await tx.unsafe("set constraints all immediate; set constraints all deferred").simple();
    await tx.unsafe(await readFile(file, "utf8")).simple();
  }
}

/** The libraries' set-ups can collide with themselves in another process. They are repeatable, so the loser goes again. */
async function migrateLibraries(attemptsLeft = 10): Promise<void> {
  try {
    await checkpointer().setup();
    await migrateQueues();
  } catch (error) {
    if (!/^(23505|40P01|42P0[67]|42710)$/.test(systemCodeOf(error)) || attemptsLeft === 0) throw error;
    await migrateLibraries(attemptsLeft - 1);
  }
}

/** With row-level security on and no policy, the libraries' tables are closed to every role but their owner. */
async function closeLibraryTables(tx: Transaction): Promise<void> {
  const open = await tx<{ schemaname: string; tablename: string }[]>`
    select schemaname, tablename from pg_tables
    where schemaname in (${JOBS_SCHEMA}, ${CHECKPOINTS_SCHEMA}) and not rowsecurity`;
  for (const { schemaname, tablename } of open) {
    await tx`alter table ${tx(schemaname)}.${tx(tablename)} enable row level security`;
  }
  // Supabase's roles for its Data API, which default privileges may have let in.
  const schemas = ["footnote", JOBS_SCHEMA, CHECKPOINTS_SCHEMA];
  const admitted = await tx<{ role: string; schema: string }[]>`
    select rolname as role, nspname as schema from pg_roles r, pg_namespace n
    where rolname in ('anon', 'authenticated') and nspname = any(${schemas}::text[]) and has_schema_privilege(r.oid, n.oid, 'usage')`;
  for (const { role, schema } of admitted) await tx`revoke all on schema ${tx(schema)} from ${tx(role)}, public`;
}

/** Brings the database up to date. Safe to run from several processes at once. */
export async function migrate(): Promise<void> {
  await asServer(applyMigrations);
  await migrateLibraries();
  await asServer(async (tx) => {
    await lockSchema(tx);
    await closeLibraryTables(tx);
    await tieCheckpointsToThreads(tx);
  });
}
