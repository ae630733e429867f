import { createWriteStream, rmSync } from "node:fs";
import { rename } from "node:fs/promises";
import { type PassThrough, Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { ZipFile } from "yazl";
import { CHECKPOINT_TABLES, CHECKPOINTS_SCHEMA } from "@/lib/db/checkpoints";
import { asServer, asServerAtOneMoment, only, type Transaction } from "@/lib/db/client";
import { JOBS_SCHEMA, unfinishedJobs } from "@/lib/db/jobs";
import { appliedMigrations } from "@/lib/db/migrate";
import { folderSecret } from "@/lib/db/sealing";
import { MANIFEST, type Manifest, tablePath, VERSION } from "./format";
import { keepValuesExact, readTables, type Table } from "./tables";

const BATCH_CHARACTERS = 4 * 2 ** 20;

async function* linesOf(tx: Transaction, { name, columns }: Table, counted: { rows: number }): AsyncGenerator<string> {
  const values = columns.map((column) => `${column.name}::text`);
  await tx.unsafe(
    `declare backup no scroll cursor for select array_to_json(array[${values}])::text as line from ${name}`,
  );
  // A row can be a megabyte of a file.
  const most = columns.some(({ type }) => type === "bytea") ? 8 : 256;
  for (let size = 8; ; ) {
    const rows = await tx.unsafe<{ line: string }[]>(`fetch ${size} from backup`);
    if (!rows.length) break;
    const text = rows.map(({ line }) => `${line}\n`).join("");
    counted.rows += rows.length;
    size = text.length > BATCH_CHARACTERS ? Math.ceil(size / 2) : Math.min(most, size * 2);
    yield text;
  }
  await tx`close backup`;
}

async function writeZip(tx: Transaction, path: string, secret: string | undefined): Promise<Manifest> {
  await keepValuesExact(tx);
  const migrations = await appliedMigrations(tx);
  if (!migrations.length) throw new Error("this database holds nothing of Footnote’s.");
  const { queued } = only(
    await tx<{ queued: boolean }[]>`select to_regclass(${`${JOBS_SCHEMA}.job`}) is not null as queued`,
  );
  const manifest: Manifest = {
    format: "footnote-backup",
    version: VERSION,
    createdAt: new Date().toISOString(),
    migrations,
    tables: [],
    jobs: queued ? await unfinishedJobs(tx) : [],
    secret,
  };

  const zip = new ZipFile();
  const output = zip.outputStream as PassThrough;
  const fail = (error: Error): void => void output.destroy(error);
  const add = (name: string, content: () => AsyncIterable<string> | Iterable<string>): void =>
    zip.addReadStreamLazy(name, { compressionLevel: 3 }, (use) =>
      use(null, Readable.from(content(), { objectMode: false }).on("error", fail)),
    );
  for (const table of await readTables(tx)) {
    const entry = { name: table.name, columns: table.columns.map(({ name }) => name), rows: 0 };
    manifest.tables.push(entry);
    add(tablePath(table), () => linesOf(tx, table, entry));
  }
  add(MANIFEST, () => [JSON.stringify(manifest, null, 2)]);
  zip.on("error", fail).end();
  await pipeline(output, createWriteStream(path, { mode: 0o600, flush: true }));
  return manifest;
}

/** What must not outlast the minute or the half hour that it is promised. An older schema may have none of it. */
async function removeShortLived(tx: Transaction): Promise<void> {
  const columns = (await readTables(tx)).flatMap(({ name, columns }) => columns.map((each) => `${name}.${each.name}`));
  if (columns.includes("footnote.forgettings.id")) await tx`delete from forgettings`;
  if (!columns.includes("footnote.threads.temporary")) return;
  const threads = await tx<{ id: string }[]>`delete from threads where temporary returning id`;
  await tx`delete from documents where temporary`;
  for (const table of CHECKPOINT_TABLES.filter((name) => columns.includes(`${CHECKPOINTS_SCHEMA}.${name}.thread_id`)))
    await tx`delete from ${tx(CHECKPOINTS_SCHEMA)}.${tx(table)} where thread_id = any(${threads.map(({ id }) => id)}::text[])`;
}

/** Of the embedded database, which serves one transaction at a time. What it leaves out is deleted, and that is then undone. */
function writeAutomatic(path: string): Promise<Manifest> {
  return asServer(async (tx) => {
    await tx`savepoint whole`;
    await removeShortLived(tx);
    const manifest = await writeZip(tx, path, undefined);
    await tx`rollback to savepoint whole`;
    return manifest;
  });
}

/**
 * Writes the database as it is at one moment. The file gets its name only when it is whole. An `automatic` one has
 * neither the secret nor temporary chats.
 */
export async function writeBackup(path: string, { automatic = false } = {}): Promise<Manifest> {
  const draft = `${path}.partial`;
  const discard = (): void => rmSync(draft, { force: true });
  process.on("exit", discard);
  try {
    discard();
    const manifest = await (automatic
      ? writeAutomatic(draft)
      : asServerAtOneMoment((tx) => writeZip(tx, draft, folderSecret())));
    await rename(draft, path);
    return manifest;
  } finally {
    process.off("exit", discard);
    discard();
  }
}
