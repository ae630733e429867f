import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, it } from "vitest";
import { invite } from "@/lib/access/invitations";
import { createKey } from "@/lib/access/keys";
import { createSpace } from "@/lib/access/spaces";
import { asActor, asServer } from "@/lib/db/client";
import { enqueue } from "@/lib/db/jobs";
import { migrate } from "@/lib/db/migrate";
import { createWebhook } from "@/lib/integrations/webhooks/endpoints";
import { receiveDelivery } from "@/lib/integrations/webhooks/receive";
import { addMemory } from "@/lib/memory/memories";
import { searchDouble } from "../doubles/search";
import { ROOT } from "../support/environment";
import { configure, idle, newActor, newThread, runFootnote, sql } from "../support/in-process";
import { KETTLE, makePdf } from "../support/pdfs";
import { addToolRows } from "../support/tool-rows";
import { ISSUE, signed } from "../support/webhooks";

runFootnote();
const search = await searchDouble();
afterAll(() => search.close());

let thread;
let tables;
beforeAll(async () => {
  configure({ SEARXNG_URL: search.url });
  thread = await newThread();
  await thread.upload(await makePdf(KETTLE));
  await thread.say("Remember that I live in Bergen");
  await thread.decide((await thread.say("Search the web for the harbour regatta")).approval, "approve");
  for (let turn = 0; turn < 5; turn++) await thread.say("hello ".repeat(150));
  await addToolRows(thread);
  const withSheet = await newThread(thread.actor);
  await withSheet.upload(Buffer.from("Item,Price\nTea,3\nJam,4"), "prices.csv");
  await withSheet.say("What is the total price?");
  await addMemory(thread.actor, { content: "I work at Quillon." });
  await (await newThread(thread.actor)).say("Forget where I work");
  await createKey(thread.actor, { name: "Script" });
  const webhook = await createWebhook(thread.actor, { source: "github" });
  await receiveDelivery(webhook.id, signed(webhook, ISSUE));
  await invite(thread.actor, (await createSpace(thread.actor, { name: "Harbour" })).id, await newActor());
  await idle();
  tables = (
    await sql`select tablename from pg_tables where schemaname = 'footnote' and tablename not in ('migrations', 'scrubs', 'stored_settings', 'sessions', 'rate_windows')`
  ).map((row) => row.tablename);
});

it("has row-level security on every table, and no table in the public schema", async () => {
  const all =
    await sql`select schemaname, tablename, rowsecurity from pg_tables where schemaname not in ('pg_catalog', 'information_schema')`;
  expect(all.length).toBeGreaterThan(20);
  expect(all.filter(({ schemaname, rowsecurity }) => !rowsecurity || schemaname === "public")).toEqual([]);
});

it("shows a stranger none of a person's rows in any table, and lets them delete none", async () => {
  const stranger = { profileId: crypto.randomUUID() };
  for (const table of tables) {
    const rowsSeenBy = async (actor) => (await asActor(actor, (tx) => tx`select from ${tx(table)}`)).count;
    expect(await rowsSeenBy(stranger), table).toBe(0);
    await asActor(stranger, (tx) => tx`delete from ${tx(table)}`).catch(({ code }) => expect(code).toBe("42501"));
    expect(await rowsSeenBy(thread.actor), table).toBeGreaterThan(0);
  }
});

it("lets nobody write into another person's thread or space", async () => {
  const intruder = await newActor();
  const victim = thread.actor.profileId;
  for (const statement of [
    (tx) => tx`insert into messages (thread_id, role) values (${thread.id}, 'user')`,
    (tx) => tx`insert into messages (thread_id, profile_id, role) values (${thread.id}, ${victim}, 'user')`,
    (tx) => tx`insert into documents (space_id, name) values (${victim}, 'x')`,
    (tx) => tx`insert into memberships values (actor(), ${victim}, 'admin')`,
    (tx) => tx`select from footnote_checkpoints.checkpoints`,
    (tx) => tx`select from footnote_jobs.job`,
    (tx) => tx`select from stored_settings`,
    (tx) => tx`select from sessions`,
    (tx) => tx`delete from rate_windows`,
    (tx) => tx`update profiles set email = 'root@example.com', suspended = false`,
    (tx) => tx`delete from audit_log`,
    (tx) => tx`insert into audit_log (actor_id, action) values (${victim}, 'thread.erased')`,
  ]) {
    await expect(asActor(intruder, statement)).rejects.toThrow(/row-level security|foreign key|permission denied/);
  }
});

it.each(["only what is granted", "everything, as in older projects"])(
  "shows Supabase's roles nothing, where they get %s",
  async (regime) => {
    const relations =
      await sql`select table_schema, table_name from information_schema.tables where table_schema like 'footnote%'`;
    expect(relations.length).toBeGreaterThan(35);
    for (const role of ["anon", "authenticated"]) {
      if (!(await sql`select from pg_roles where rolname = ${role}`).count)
        await asServer((tx) => tx`create role ${tx(role)}`);
      const reading = (schema, name) =>
        asServer(async (tx) => {
          await tx`select set_config('role', ${role}, true)`;
          return (await tx`select from ${tx(schema)}.${tx(name)}`).count;
        }).catch(({ code }) => (code === "42501" ? "denied" : code));
      const outcomes = async () =>
        new Set(await Promise.all(relations.map((each) => reading(each.tableSchema, each.tableName))));
      if (regime.startsWith("everything")) {
        for (const schema of new Set(relations.map(({ tableSchema }) => tableSchema)))
          await asServer(async (tx) => {
            await tx`grant usage on schema ${tx(schema)} to ${tx(role)}`;
            await tx`grant all on all tables in schema ${tx(schema)} to ${tx(role)}`;
          });
        expect((await outcomes()).difference(new Set([0, "denied"]))).toEqual(new Set());
        await migrate();
      }
      expect(await outcomes()).toEqual(new Set(["denied"]));
    }
  },
);

it("keeps actors apart under concurrent transactions", async () => {
  const actors = [await newActor("One"), await newActor("Two"), await newActor("Three")];
  const names = await Promise.all(
    Array.from({ length: 300 }, (_, n) => asActor(actors[n % 3], (tx) => tx`select name from profiles`)),
  );
  expect(names.map((rows) => rows.map(({ name }) => name).join())).toEqual(
    names.map((_, n) => ["One", "Two", "Three"][n % 3]),
  );
});

it("enqueues a job only if its transaction commits, and is the actor again afterwards", async () => {
  const id = crypto.randomUUID();
  const attempt = asActor(thread.actor, async (tx) => {
    await enqueue(tx, thread.actor, "title-thread", id);
    throw new Error((await tx`select current_user as role`)[0].role);
  });
  await expect(attempt).rejects.toThrow("footnote_actor");
  expect(await sql`select from footnote_jobs.job where data->>'id' = ${id}`).toHaveLength(0);
});

it("can have its migrations applied again by another tool", async () => {
  const folder = join(ROOT, "supabase", "migrations");
  const files = readdirSync(folder);
  for (const file of files) await asServer((tx) => tx.unsafe(readFileSync(join(folder, file), "utf8")).simple());
  expect(await sql`select from migrations`).toHaveLength(files.length);
});

it("refuses a database from a newer Footnote", async () => {
  await sql`insert into migrations (version) values ('99990101000000')`;
  await expect(migrate()).rejects.toThrow(/newer Footnote/);
});
