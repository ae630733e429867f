import { globSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { rowsIn, withBackup } from "../support/backups";
import { freshDatabase, isolated, scratchFolder } from "../support/environment";
import { client, footnote, launch, newProfile } from "../support/launch";
import { makePdf } from "../support/pdfs";

const bare = async () => isolated({ ...(await freshDatabase("embedded")), EMBEDDING_PROVIDER: "none" });

it("keeps what was revoked and forgotten when a backup replaces the database", { timeout: 300_000 }, async () => {
  const settings = await bare();
  let app = await launch(settings);
  onTestFinished(() => app.stop());
  const [ada, bo] = [await newProfile(app), await newProfile(app, "Bo")];
  const [kept, revoked] = [await ada.post("/keys", { name: "kept" }), await ada.post("/keys", { name: "revoked" })];
  const child = await client(app, undefined, revoked.key).post("/keys", { name: "its child" });
  const space = await ada.post("/spaces", { name: "Harbour", kind: "team" });
  const invitation = await ada.post(`/spaces/${space.id}/invitations`, { profileId: bo.profileId, role: "member" });
  await bo.post(`/invitations/${invitation.id}`, { accept: true });
  const [thread, deleted] = [await ada.thread(), await ada.thread()];
  await ada.say(thread, "Remember that I live in Tromsø");
  await ada.post("/memories", { content: "I play the oboe." });
  const file = join(scratchFolder(), "backup.zip");
  expect((await footnote(settings, "backup", file)).code).toBe(0);

  await ada.delete(`/keys/${revoked.id}`);
  const statuses = () =>
    Promise.all(
      [kept, revoked, child].map(async ({ key }) => (await client(app, undefined, key).get("/profile")).http),
    );
  expect(await statuses()).toEqual([200, 401, 401]);
  await ada.delete(`/spaces/${space.id}/members/${bo.profileId}`);
  await ada.delete(`/memories/${(await ada.get("/memories?q=Troms")).memories[0].id}?messages=delete`);
  await ada.delete(`/threads/${deleted}`);
  await app.stop();
  expect(await footnote(settings, "restore", file, "--replace")).toMatchObject({ code: 0 });

  app = await launch(app.settings);
  expect(await statuses()).toEqual([200, 401, 401]);
  expect((await bo.get("/spaces")).spaces).toHaveLength(1);
  expect((await ada.get("/memories?status=all")).memories).toMatchObject([{ content: "I play the oboe." }]);
  expect(JSON.stringify((await ada.get(`/threads/${thread}`)).messages)).not.toContain("Tromsø");
  expect((await ada.get(`/threads/${deleted}`)).http).toBe(200);
});

it("leaves the secret and temporary chats out of an automatic backup", { timeout: 300_000 }, async () => {
  const settings = await bare();
  let app = await launch(settings);
  onTestFinished(() => app.stop());
  const ada = await newProfile(app);
  await ada.post("/webhooks", { source: "github" });
  await ada.say(await ada.thread(), "A lasting word");
  const { id } = await ada.post("/threads", { temporary: true });
  await ada.upload(id, await makePdf(["A fleeting page."]), "fleeting.pdf");
  await ada.say(id, "A fleeting word");
  await app.stop();
  const [folder, old] = [settings.FOOTNOTE_DATA_DIR, new Date(Date.now() - 2 * 86_400_000)];
  utimesSync(join(folder, "postgres", "PG_VERSION"), old, old);
  app = await launch(app.settings);

  const made = () => globSync("backups/daily-*.zip", { cwd: folder })[0];
  await expect.poll(made, { timeout: 120_000 }).toBeTruthy();
  const rows = JSON.stringify(await rowsIn(join(folder, made())));
  expect([rows.includes("lasting"), rows.includes("fleeting"), rows.includes(id)]).toEqual([true, false, false]);
  expect(await withBackup(join(folder, made()), ({ manifest }) => manifest.secret)).toBeUndefined();
  expect((await ada.get(`/threads/${id}`)).messages[0].text).toBe("A fleeting word");
  const elsewhere = isolated({ FOOTNOTE_DATA_DIR: scratchFolder() });
  expect(await footnote(elsewhere, "restore", join(folder, made()))).toEqual({
    code: 0,
    output: expect.stringContaining("1 stored key cannot be opened"),
  });
});

it("answers 503 to a health check while the database is frozen", async () => {
  const app = await launch(await bare());
  onTestFinished(() => app.stop());
  const database = app.pidOf("database");
  process.kill(database, "SIGSTOP");
  const frozen = await client(app)
    .get("/health")
    .finally(() => process.kill(database, "SIGCONT"));
  expect(frozen.http).toBe(503);
  await expect.poll(async () => (await client(app).get("/health")).http).toBe(200);
});

it("runs where directories cannot be synced, as on Windows", async () => {
  const preload = join(scratchFolder(), "windows.cjs");
  writeFileSync(
    preload,
    `const fs = require("node:fs"), sync = fs.fsyncSync;
     fs.fsyncSync = (fd) => { if (fs.fstatSync(fd).isDirectory()) { console.error("refused a sync"); throw Object.assign(new Error("EPERM"), { code: "EPERM" }); } sync(fd); };
     require("node:module").syncBuiltinESMExports();`,
  );
  const app = await launch({ ...(await bare()), NODE_OPTIONS: `--require ${preload}` });
  onTestFinished(() => app.stop());
  const [ada, database] = [await newProfile(app), app.pidOf("database")];
  // Clearing deleted text ends in a checkpoint.
  await ada.delete(`/threads/${await ada.thread()}`);
  await expect.poll(() => app.log).toContain("refused a sync");
  expect([(await ada.post("/threads", {})).http, app.pidOf("database")]).toEqual([200, database]);
});

it("refuses a .env in a Windows code page, and names the cause", async () => {
  const FOOTNOTE_DATA_DIR = scratchFolder();
  writeFileSync(join(FOOTNOTE_DATA_DIR, ".env"), Buffer.from("FOOTNOTE_MCP_CONFIG=Jürgen.json\r\n", "latin1"));
  const { code, output } = await footnote(isolated({ FOOTNOTE_DATA_DIR }), "serve");
  expect([code, output]).toEqual([1, expect.stringContaining("Save it as UTF-8")]);
});
