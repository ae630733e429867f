import { spawnSync } from "node:child_process";
import { createWriteStream, rmSync } from "node:fs";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { afterAll, expect, it, onTestFinished } from "vitest";
import { startPostgres } from "@/bench/rig/postgres";
import { processTree } from "@/bench/rig/processes";
import { modelDouble } from "../doubles/models";
import { freshDatabase, isolated, scratchFolder } from "../support/environment";
import { COMMAND, launch, newProfile } from "../support/launch";
import { KETTLE, makePdf } from "../support/pdfs";

const model = await modelDouble("openai");
afterAll(model.close);
const base = { ...model.settings, EMBEDDING_PROVIDER: "none" };
const canMount = spawnSync("bwrap", ["--dev-bind", "/", "/", "--size", "4096", "--tmpfs", "/mnt", "true"]).status === 0;

it.runIf(canMount)("says that the disk is full, and goes on with nothing lost once there is room", async () => {
  const [template, disk] = [(await freshDatabase("embedded")).FOOTNOTE_DATA_DIR, scratchFolder()];
  const small = ["bwrap", "--dev-bind", "/", "/", "--size", String(200 * 2 ** 20), "--tmpfs", disk];
  const command = [...small, "sh", "-c", 'cp -Rp "$0/postgres" "$1" && shift && exec "$@"', template, disk, ...COMMAND];
  const app = await launch(isolated({ ...base, FOOTNOTE_DATA_DIR: disk }), { command, cwd: template });
  onTestFinished(app.crash);
  const ada = await newProfile(app);
  const thread = await ada.thread();
  await ada.say(thread, "Write down that the gate code is 4471");

  const filler = join(`/proc/${processTree(app.child.pid)[1].pid}/root`, disk, "filler");
  async function* zeros() {
    for (;;) yield Buffer.alloc(2 ** 16);
  }
  await expect(pipeline(zeros, createWriteStream(filler))).rejects.toMatchObject({ code: "ENOSPC" });
  const pdf = await makePdf(KETTLE, { padding: 18 * 2 ** 20 });
  expect(await ada.upload(thread, pdf)).toMatchObject({
    http: 503,
    error: { message: expect.stringMatching(/disk .* is full/) },
  });

  rmSync(filler);
  await expect.poll(async () => (await ada.say(thread, "hello")).status).toBe("done");
  expect((await ada.get(`/threads/${thread}`)).messages[0].text).toContain("4471");
  const { id } = await ada.upload(thread, pdf);
  await expect.poll(async () => (await ada.get(`/documents/${id}`)).status).toBe("ready");
});

it.runIf(process.env.POSTGRES_BIN)(
  "says that the database is away, and stores the answer that ran meanwhile",
  async () => {
    const database = await startPostgres("fsync=off");
    onTestFinished(database.stop);
    const FOOTNOTE_METRICS_TOKEN = "0123456789abcdef";
    const app = await launch(
      isolated({ ...base, FOOTNOTE_DATA_DIR: scratchFolder(), DATABASE_URL: database.url, FOOTNOTE_METRICS_TOKEN }),
    );
    onTestFinished(app.stop);
    const ada = await newProfile(app);
    const thread = await ada.thread();
    const text = "and on ".repeat(100).trim();
    model.script.push({ text, delay: 20 });
    const answering = ada.say(thread, "Write a saga");
    await expect.poll(async () => (await ada.get(`/threads/${thread}`)).messages[1]?.text).toBeTruthy();

    await database.crash();
    const refused = await ada.request("POST", "/threads", {});
    expect([refused.status, refused.headers.has("retry-after")]).toEqual([503, true]);
    expect((await refused.json()).error.message).toContain("The database is not answering");
    expect((await ada.get("/health")).http).toBe(503);
    const metrics = await fetch(`${app.url}/metrics`, {
      headers: { authorization: `Bearer ${FOOTNOTE_METRICS_TOKEN}` },
    });
    expect(await metrics.text()).toContain("footnote_database_up 0");

    await database.start();
    expect(await answering).toMatchObject({ status: "done", text });
    await expect.poll(async () => (await ada.get(`/threads/${thread}`)).title).toBe("A written title");
  },
);
