import { asActor, asServer, type Transaction } from "@/lib/db/client";
import { enqueue, isTask, openQueue } from "@/lib/db/jobs";
import { applyMigrations, lockSchema, migrate } from "@/lib/db/migrate";
import { seal, unseal } from "@/lib/db/sealing";
import { sealedAs } from "@/lib/integrations/webhooks/endpoints";
import { ensureVectorIndexes } from "@/lib/search/vectors";
import type { Manifest } from "./format";
import { type Backup, damagedBackup } from "./read";
import { keepValuesExact, readTables, type Table } from "./tables";

const BATCH_CHARACTERS = 2 * 2 ** 20;

async function fill(tx: Transaction, table: Table, saved: Manifest["tables"][number], backup: Backup): Promise<void> {
  // Names and types come from the catalogue. The file only says where each value stands in a line.
  const columns = saved.columns.map((name) => table.columns.find((column) => column.name === name));
  if (!columns.every((column) => column !== undefined)) throw damagedBackup(`${table.name} has an unknown column`);
  const insert = `
    insert into ${table.name} (${columns.map(({ name }) => name)}) overriding system value
    select ${columns.map(({ type }, index) => `(line->>${index})::${type}`)} from jsonb_array_elements($1::text::jsonb) line`;
  let [batch, size, rows] = [[] as string[], 0, 0];
  const flush = async (): Promise<void> => {
    if (batch.length) rows += (await tx.unsafe(insert, [`[${batch}]`])).count;
    [batch, size] = [[], 0];
  };
  for await (const line of backup.lines(table)) {
    batch.push(line);
    size += line.length;
    if (size > BATCH_CHARACTERS) await flush();
  }
  await flush();
  if (rows !== saved.rows) throw damagedBackup(`${table.name} has ${rows} of its ${saved.rows} rows`);
  for (const { name } of table.columns.filter(({ numbered }) => numbered))
    await tx.unsafe(`select setval(pg_get_serial_sequence($1, $2), max(${name})) from ${table.name}`, [
      table.name,
      name,
    ]);
}

/** Tables refer to each other in circles, so their foreign keys are taken off, and checked when they are put back. */
async function fillAll(tx: Transaction, backup: Backup): Promise<void> {
  const tables = await readTables(tx);
  const keys = await tx<{ owner: string; name: string; definition: string }[]>`
    select conrelid::regclass::text as owner, quote_ident(conname) as name, pg_get_constraintdef(oid) as definition
    from pg_constraint where contype = 'f' and connamespace = 'footnote'::regnamespace`;
  for (const { owner, name } of keys) await tx.unsafe(`alter table ${owner} drop constraint ${name}`);
  for (const { name } of tables) await tx.unsafe(`truncate ${name}; alter table ${name} disable trigger user`);
  for (const saved of backup.manifest.tables) {
    const table = tables.find(({ name }) => name === saved.name);
    if (!table) throw damagedBackup("it has an unknown table");
    await fill(tx, table, saved, backup);
  }
  for (const { name } of tables) await tx.unsafe(`alter table ${name} enable trigger user; analyze ${name}`);
  for (const { owner, name, definition } of keys)
    await tx.unsafe(`alter table ${owner} add constraint ${name} ${definition}`);
}

/** Puts the stored keys under this server's secret. Resolves to how many open with neither that nor the backup's. */
async function reseal(tx: Transaction, secret: string | undefined): Promise<number> {
  let lost = 0;
  const again = (name: string, sealed: string): string => {
    const text = unseal(name, sealed, secret) ?? unseal(name, sealed);
    if (text === undefined) lost++;
    return text === undefined ? sealed : seal(name, text);
  };
  for (const { name, sealed } of await tx`select name, sealed from stored_settings`)
    await tx`update stored_settings set sealed = ${again(name, sealed)} where name = ${name}`;
  for (const { id, sealedSecret, formerSecret } of await tx`select id, sealed_secret, former_secret from webhooks`)
    await tx`
      update webhooks set sealed_secret = ${again(sealedAs(id), sealedSecret)},
        former_secret = ${formerSecret && again(sealedAs(id), formerSecret)} where id = ${id}`;
  return lost;
}

async function resumeWork({ jobs }: Manifest): Promise<void> {
  await openQueue("send");
  for (const { task, id, profileId } of jobs)
    if (isTask(task)) await asActor({ profileId }, (tx) => enqueue(tx, { profileId }, task, id));
  const models = await asServer(
    (tx) => tx<{ model: string; dimensions: number }[]>`
    select model, max(vector_dims(embedding)) as dimensions from vectors where passage_id is null group by model`,
  );
  for (const { model, dimensions } of models)
    await ensureVectorIndexes({ model, vectors: [Array(dimensions).fill(0)], floor: 0 });
}

async function assertEmpty(tx: Transaction): Promise<void> {
  const made = await tx`select where to_regclass('footnote.profiles') is not null`;
  if (made.count && (await tx`select from profiles limit 1`).count)
    throw new Error("this database already has people’s data. Restore into a new, empty one.");
}

/**
 * Fills a database that has no profiles yet, in one transaction: the schema as it was, the rows, and then the later
 * migrations. Resolves to the number of stored keys that cannot be opened here.
 */
export async function restoreBackup(backup: Backup): Promise<number> {
  await asServer(assertEmpty); // before a database that is in use is migrated
  await migrate();
  const lost = await asServer(async (tx) => {
    await lockSchema(tx);
    await tx`lock table profiles`;
    await assertEmpty(tx);
    await keepValuesExact(tx);
    await tx`drop schema footnote cascade`;
    await applyMigrations(tx, backup.manifest.migrations);
    await fillAll(tx, backup);
    await applyMigrations(tx);
    return reseal(tx, backup.manifest.secret);
  });
  await migrate();
  await resumeWork(backup.manifest);
  return lost;
}
