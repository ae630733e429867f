import { existsSync, mkdirSync, readdirSync, readFileSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import postgres from "postgres";
import { expect, it, onTestFinished } from "vitest";
import { FIXTURE, rowsIn } from "../support/backups";
import { freshDatabase, isolated, ROOT, scratchFolder } from "../support/environment";
import { client, footnote, launch, newProfile } from "../support/launch";
import { KETTLE, makePdf } from "../support/pdfs";

const bare = (database) => isolated({ ...database, EMBEDDING_PROVIDER: "none" });
const daysAgo = (days) => new Date(Date.now() - days * 86_400_000);

it("backs up while it is written to, and restores in its place and into Postgres", { timeout: 300_000 }, async () => {
  const settings = bare(await freshDatabase("embedded"));
  let app = await launch(settings);
  onTestFinished(() => app.stop());
  const ada = await newProfile(app);
  const pdf = await makePdf(KETTLE, { padding: 3 * 2 ** 20 });
  const document = await ada.upload(await ada.thread(), pdf);
  const titles = [];
  const write = async () =>
    titles.push((await ada.post("/threads", { title: `Zoë's "\\N" 🫖 ${titles.length}` })).title);
  await write();
  let writing = true;
  const writer = (async () => {
    while (writing) await write().then(() => sleep(100));
  })();
  const file = join(scratchFolder(), "my backup.zip");
  const made = await footnote(settings, "backup", file).finally(() => {
    writing = false;
  });
  await writer;
  expect(made).toEqual({
    code: 0,
    output: expect.stringMatching(/^Wrote 1 profile, \d+ threads, 0 messages and 1 document/),
  });
  expect(statSync(file).mode & 0o077).toBe(0);
  expect(readdirSync(join(settings.FOOTNOTE_DATA_DIR, "backups"))).toEqual([]);
  expect((await footnote(settings, "backup", file)).output).toContain("exists already");
  expect((await footnote(settings, "restore", file, "--replace")).output).toContain("another copy is already using");
  await app.stop();
  expect((await footnote(settings, "restore", file)).output).toContain("add --replace");

  const outside = process.env.TEST_POSTGRES_URL ? [bare(await freshDatabase("postgres"))] : [];
  for (const target of [settings, ...outside]) {
    expect(await footnote(target, "restore", file, "--replace")).toMatchObject({ code: 0 });
    app = await launch(target);
    const again = client(app, ada.profileId);
    const kept = (await again.get("/threads?limit=200")).threads
      .map(({ title }) => title)
      .filter((title) => title?.startsWith("Zoë"));
    // As at one moment: the first so many, and not the last.
    expect(kept.toReversed()).toEqual(titles.slice(0, Math.min(titles.length - 1, kept.length || 1)));
    expect(
      Buffer.from(await (await again.request("GET", `/documents/${document.id}/file`)).arrayBuffer()).equals(pdf),
    ).toBe(true);
    await expect.poll(async () => (await again.get(`/documents/${document.id}`)).status).toBe("ready");
    await app.stop();
  }
  expect(readdirSync(join(settings.FOOTNOTE_DATA_DIR, "backups"))).toEqual([expect.stringMatching(/^replaced-/)]);
});

it.each([
  ["an empty file", () => "", /not a file from `footnote backup`/],
  ["one that was cut short", (bytes) => bytes.subarray(0, bytes.length / 2), /cut short/],
  [
    "one that is damaged",
    (bytes) => bytes.fill(0, bytes.length >> 1, (bytes.length >> 1) + 200),
    /damaged.*Nothing was changed/,
  ],
])("refuses to restore %s, in one line", async (_, spoil, line) => {
  const FOOTNOTE_DATA_DIR = scratchFolder();
  writeFileSync(join(FOOTNOTE_DATA_DIR, "b.zip"), spoil(readFileSync(FIXTURE)));
  const { code, output } = await footnote(bare({ FOOTNOTE_DATA_DIR }), "restore", "b.zip");
  expect([code, output.trim().split("\n")]).toEqual([1, [expect.stringMatching(line)]]);
  expect(existsSync(join(FOOTNOTE_DATA_DIR, "postgres"))).toBe(false);
});

it("backs itself up before a migration and daily, and deletes what is a week old", { timeout: 300_000 }, async () => {
  const settings = bare(await freshDatabase("embedded"));
  const folder = join(settings.FOOTNOTE_DATA_DIR, "backups");
  let app = await launch(settings);
  onTestFinished(() => app.stop());
  const sql = postgres({
    path: join(settings.FOOTNOTE_DATA_DIR, "run", "db"),
    user: "postgres",
    prepare: false,
    fetch_types: false,
    onnotice() {},
  });
  const first = readFileSync(join(ROOT, "supabase", "migrations", "20261225000000_initial.sql"), "utf8");
  const id = "00000000-0000-4000-8000-000000000001";
  await sql.begin((tx) =>
    tx.unsafe(`drop schema footnote cascade; ${first}
      insert into profiles (id, name) values ('${id}', 'Ada');
      insert into spaces (id, kind, name, owner_id) values ('${id}', 'personal', 'Personal', '${id}');
      insert into memberships values ('${id}', '${id}', 'admin')`),
  );
  await sql.end();
  await app.stop();

  const named = (days) => `daily-${daysAgo(days).toISOString().slice(0, 19).replaceAll(":", "-")}Z.zip`;
  const [expired, recent] = [named(7.1), named(6.9)];
  mkdirSync(folder, { recursive: true });
  for (const name of [expired, recent, "mine.zip"]) writeFileSync(join(folder, name), "");
  utimesSync(join(settings.FOOTNOTE_DATA_DIR, "postgres", "PG_VERSION"), daysAgo(9), daysAgo(9));
  app = await launch(settings);
  await expect
    .poll(() => readdirSync(folder).sort(), { timeout: 120_000 })
    .toEqual([
      expect.stringMatching(/^before-migration-.*zip$/),
      recent,
      expect.stringMatching(/^daily-.*zip$/),
      "mine.zip",
    ]);
  const [old, , daily] = readdirSync(folder)
    .sort()
    .map((name) => join(folder, name));
  expect((await rowsIn(daily))["footnote.profiles"]).toMatchObject([{ name: "Ada", memory_paused: "false" }]);
  expect((await rowsIn(old))["footnote.profiles"][0]).not.toHaveProperty("memory_paused");

  const target = bare(
    process.env.TEST_POSTGRES_URL ? await freshDatabase("postgres") : { FOOTNOTE_DATA_DIR: scratchFolder() },
  );
  expect(await footnote(target, "restore", old)).toEqual({
    code: 0,
    output: expect.stringContaining("Restored 1 profile"),
  });
  expect((await footnote(target, "backup", "upgraded.zip")).code).toBe(0);
  expect((await rowsIn(join(target.FOOTNOTE_DATA_DIR, "upgraded.zip")))["footnote.profiles"]).toEqual(
    (await rowsIn(daily))["footnote.profiles"],
  );
});
