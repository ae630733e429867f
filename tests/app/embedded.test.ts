import { once } from "node:events";
import { connect } from "node:net";
import { join } from "node:path";
import postgres from "postgres";
import { afterAll, beforeAll, expect, it, vi } from "vitest";
import { startEmbeddedServer } from "@/lib/db/embedded/server";
import { keepUp } from "@/lib/db/embedded/upkeep";
import { BACKGROUND_CLIENT, message } from "@/lib/db/embedded/wire";
import { freshDatabase } from "../support/environment";

const syncs = vi.hoisted(() => ({ count: 0 }));
vi.mock("node:fs", async (original) => {
  const fs = await original();
  return { ...fs, fsyncSync: (descriptor) => ++syncs.count && fs.fsyncSync(descriptor) };
});

let path;
let server;
let sql;
beforeAll(async () => {
  const { FOOTNOTE_DATA_DIR } = await freshDatabase();
  path = join(FOOTNOTE_DATA_DIR, "socket");
  server = await startEmbeddedServer(FOOTNOTE_DATA_DIR, path, (error) => expect.unreachable(String(error)));
  sql = postgres({ path, user: "postgres", prepare: false, fetch_types: false });
  await sql`create table notes (n int primary key, text text)`;
});
afterAll(async () => {
  await sql.end();
  await server.close();
});

it("syncs each commit to disk", async () => {
  const before = syncs.count;
  for (let n = 0; n < 20; n++) await sql`insert into notes values (${n}, 'x')`;
  expect(syncs.count - before).toBeGreaterThanOrEqual(20);
});

it("gives each of many concurrent clients its own rows and its own errors", async () => {
  const ask = (n) =>
    n % 7 ? sql`select ${n}::int as n` : n % 2 ? sql`select ${n}::int / 0` : sql`select from missing where n = ${n}`;
  const replies = await Promise.all(
    Array.from({ length: 700 }, (_, n) =>
      ask(n).then(
        ([row]) => row.n,
        (error) => error.code,
      ),
    ),
  );
  expect(replies).toEqual(replies.map((_, n) => (n % 7 ? n : n % 2 ? "22012" : "42P01")));
});

it("serves a request before the worker's waiting statements", async () => {
  const connection = { application_name: BACKGROUND_CLIENT };
  const worker = postgres({ path, user: "postgres", prepare: false, fetch_types: false, max: 3, connection });
  await sql`create table served (n serial, who text)`;
  await Promise.all([1, 2, 3].map(() => worker`select`));
  const waiting = [];
  await worker.begin(async (tx) => {
    waiting.push(...[1, 2].map(() => worker`insert into served (who) values ('job')`.execute()));
    await tx`select`;
    waiting.push(sql`insert into served (who) values ('request')`.execute());
    for (let n = 0; n < 5; n++) await tx`select`;
  });
  await Promise.all(waiting);
  await worker.end();
  expect((await sql`select who from served order by n`).map(({ who }) => who)).toEqual(["request", "job", "job"]);
});

it.each([
  ["in a transaction", message("Q", "begin; insert into notes values (900, 'lost')\0")],
  [
    "after an error",
    Buffer.concat([
      message("Q", "begin; insert into notes values (900, 'lost')\0"),
      message("P", "\0nonsense\0\0\0"),
      message("H"),
    ]),
  ],
])("rolls back a client that vanishes %s", async (_, bytes) => {
  const socket = connect(path);
  socket.write(bytes);
  await once(socket, "data");
  socket.destroy();
  expect(await sql`select from notes where n = 900`).toHaveLength(0);
});

it("vacuums and checkpoints, so that steady updates leave a table level", async () => {
  await sql`insert into notes select n, repeat('x', 200) from generate_series(1000, 2000) n`;
  const sizes = [];
  const checkpoints = new Set();
  for (let round = 0; round < 6; round++) {
    for (let n = 0; n < 5; n++) await sql`update notes set text = text`;
    await keepUp(server.bridge);
    const [{ size, lsn }] =
      await sql`select pg_relation_size('notes')::int as size, checkpoint_lsn::text as lsn from pg_control_checkpoint()`;
    sizes.push(size);
    checkpoints.add(lsn);
  }
  expect(sizes.at(-1)).toBeLessThan(sizes[0] * 1.5);
  expect(checkpoints.size).toBe(6);
  expect((await sql`select vacuum_count::int from pg_stat_user_tables where relname = 'notes'`)[0].vacuum_count).toBe(
    6,
  );
});

it("analyses a table that has outgrown its statistics, unasked", async () => {
  await sql`create schema if not exists footnote`;
  await sql`create table footnote.grown as select generate_series(1, 2000) as n`;
  const estimate = async () => (await sql`select reltuples from pg_class where relname = 'grown'`)[0].reltuples;
  await expect.poll(estimate, { timeout: 20_000 }).toBe(2000);
});
