import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import postgres from "postgres";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { freePort } from "../doubles/loopback";
import { modelDouble } from "../doubles/models";
import { freshDatabase, isolated, scratchFolder } from "../support/environment";
import { client, launch, newProfile } from "../support/launch";
import { KETTLE, makePdf } from "../support/pdfs";

const model = await modelDouble("openai");
let app;
let ada;
beforeAll(async () => {
  app = await launch(isolated({ ...(await freshDatabase()), ...model.settings, EMBEDDING_PROVIDER: "none" }));
  ada = await newProfile(app);
});
afterAll(() => Promise.all([app.stop(), model.close()]));

describe("a start that cannot go ahead gets one clear line", () => {
  it.each([
    ["a port in use", () => ({ PORT: app.settings.PORT }), /port \d+ is in use/],
    ["a second copy on the data folder", () => ({ FOOTNOTE_DATA_DIR: app.settings.FOOTNOTE_DATA_DIR }), /another copy/],
    ["a bad setting", () => ({ CRAG_STRONG_SCORE: "high" }), /CRAG_STRONG_SCORE must be a number from 0 to 1/],
    ["listening widely, unasked", () => ({ FOOTNOTE_HOST: "0.0.0.0" }), /FOOTNOTE_ALLOW_NETWORK/],
    [
      "a database that is not there",
      async () => ({ DATABASE_URL: `postgres://me:hunter2@127.0.0.1:${await freePort()}/db` }),
      /DATABASE_URL cannot be used/,
    ],
  ])("%s", async (_, settings, line) => {
    const refused = await launch(isolated({ FOOTNOTE_DATA_DIR: scratchFolder(), ...(await settings()) }));
    expect(refused.child.exitCode).toBe(1);
    expect(refused.output.trim().split("\n")).toEqual([expect.stringMatching(line)]);
    expect(refused.output).not.toContain("hunter2");
  });

  it("a bad setting in a .env that Notepad saved", async () => {
    const FOOTNOTE_DATA_DIR = scratchFolder();
    writeFileSync(join(FOOTNOTE_DATA_DIR, ".env"), Buffer.from("\uFEFFCRAG_GRADER=oracle\r\n", "utf16le"));
    expect((await launch(isolated({ FOOTNOTE_DATA_DIR }))).output).toContain("CRAG_GRADER must be one of local, model");
  });
});

describe("the launcher", () => {
  const works = () => expect.poll(async () => (await ada.say(await ada.thread(), "hello")).status).toBe("done");

  it.each(["database", "web", "worker"])("restarts the %s after kill -9, with nothing lost", async (program) => {
    const thread = await ada.thread();
    const { id } = await ada.upload(thread, await makePdf([program, ...KETTLE]));
    process.kill(app.pidOf(program), "SIGKILL");
    await expect.poll(async () => (await ada.get(`/documents/${id}`)).status).toBe("ready");
    await works();
  });

  it("restarts a database that hit a fatal error, instead of letting it hang", async () => {
    const before = app.pidOf("database");
    const sql = postgres({
      path: join(app.settings.FOOTNOTE_DATA_DIR, "run", "db"),
      user: "postgres",
      prepare: false,
      fetch_types: false,
    });
    const timesOutInTransaction = sql.begin(async (tx) => {
      await tx`set local idle_in_transaction_session_timeout = 1`;
      await sleep(200);
      await tx`select 1`;
    });
    await expect(timesOutInTransaction).rejects.toThrow();
    await sql.end({ timeout: 0 });
    await works();
    expect(app.output).toContain("the database hit a fatal error");
    expect(app.pidOf("database")).not.toBe(before);
  });

  it("takes its children with it when it alone is killed, and the partial answer is kept", async () => {
    const thread = await ada.thread();
    model.script.push({ text: "and on ".repeat(900), delay: 20 });
    ada.say(thread, "Write a saga").catch(() => {});
    await expect.poll(async () => (await ada.get(`/threads/${thread}`)).messages[1]?.text).toBeTruthy();
    app.child.kill("SIGKILL");
    await app.exited; // its output closes only when every child has gone
    app = await launch(app.settings);
    await expect
      .poll(async () => (await ada.get(`/threads/${thread}`)).messages[1])
      .toMatchObject({ status: "interrupted", text: expect.stringMatching(/^and/) });
  });
});

it("starts, and answers by quoting, when no model can be downloaded", async () => {
  const bare = await launch(
    isolated({ ...(await freshDatabase()), FOOTNOTE_MODELS_DIR: scratchFolder(), MODEL_PROVIDER: "builtin" }),
  );
  try {
    await expect.poll(async () => (await client(bare).get("/health")).modelsLoading).toBe(false);
    const { provider, local } = await client(bare).get("/models");
    expect([provider, ...new Set(local.map(({ state }) => state))]).toEqual(["none", "failed"]);
    const person = await newProfile(bare);
    const thread = await person.thread();
    await person.upload(thread, await makePdf(KETTLE));
    expect((await person.say(thread, "What does fault code E47 mean?")).text).toContain("the base is wet");
  } finally {
    await bare.stop();
  }
});
